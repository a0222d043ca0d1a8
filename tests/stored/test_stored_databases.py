import json
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from humaninv.database import DATABASE_FILE
from humaninv.schema import migrate
from humaninv.store import Document
from tests.service import Service

HERE = Path(__file__).parent


def holds(now, then):
    """Later releases may add fields, but keep those that were there."""
    if isinstance(then, dict):
        return all(holds(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("schema", ["0001"])
def test_a_stored_database_opens_whole_and_its_queue_goes_on(settings, request, schema):
    name = f"{schema}-{'postgresql' if settings.database_url else 'sqlite'}"
    dump = (HERE / f"{name}.sql").read_text()
    if settings.database_url:
        with psycopg.connect(settings.database_url) as database:
            database.execute(dump)
    else:
        with closing(sqlite3.connect(settings.private_dir() / DATABASE_FILE)) as database:
            database.executescript(dump)
    migrate(settings)

    then = json.loads((HERE / f"{name}.json").read_text())
    service = Service(settings, request.getfixturevalue)
    for path, answer in then["answers"].items():
        now = service.api.get(path, headers={"Authorization": then["authorization"]}).json
        assert holds(now, answer), path
    service.work()
    endings = sorted(row.status for row in service.rows(Document))
    assert endings == ["not_scored", "scored", "scored"]
    service.database.close()
