import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import CheckConstraint, delete, inspect, update
from sqlalchemy.exc import IntegrityError

from humaninv.logs import DiscreetFormatter
from humaninv.schema import migrate
from humaninv.store import (
    Assignment,
    Base,
    Connection,
    Document,
    File,
    Score,
    Submission,
    Text,
    Work,
)
from tests.configurations import embedded_only
from tests.service import GENERATED, HUMAN


def test_migrations_match_the_models(service):
    migrate(service.settings)
    with service.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []
        # Alembic does not compare these.
        for name, table in Base.metadata.tables.items():
            assert {check["name"] for check in inspect(connection).get_check_constraints(name)} == {
                each.name for each in table.constraints if isinstance(each, CheckConstraint)
            }


def test_the_database_refuses_what_must_never_be(service):
    service.submit(text="first")
    service.submit(text="second")
    for change in [
        update(Assignment).values(bst=1),
        update(Submission).values(latest=True),
        update(Submission).values(student_id=None),
        update(Document).values(status="not_scored"),
        update(Document).values(status="scored"),
        update(Work).values(due_at=None),
        delete(File),
    ]:
        with pytest.raises(IntegrityError), service.database.write() as session:
            session.execute(change)


def test_a_sql_error_is_logged_without_the_row(service):
    secret = "a private sentence"
    service.submit((secret, b"words"))
    with pytest.raises(IntegrityError) as caught, service.database.write() as session:
        session.execute(update(Document).values(status="scored", message=secret))
    logged = DiscreetFormatter().formatException((caught.type, caught.value, caught.tb))
    assert "IntegrityError" in logged
    assert secret not in logged


def test_deleting_a_submission_and_its_file_leaves_nothing_of_it(service):
    service.submit(text=HUMAN, group="g")
    service.work()
    with service.database.write() as session:
        session.execute(delete(Submission))
        session.execute(delete(File))
    assert [service.count(table) for table in (Document, Text, Score, Work)] == [0] * 4
    service.database.close()
    for path in service.settings.data_dir.glob("humaninv.db*"):
        assert b"odd volume" not in path.read_bytes()


def test_deleting_a_connection_takes_only_its_own_rows(service):
    service.submit(text=GENERATED)
    service.submit(text=GENERATED, client=service.client_of("other"))
    with service.database.write() as session:
        session.execute(delete(Connection).filter_by(name="other"))
    assert [service.count(table) for table in (Submission, Document, File, Work)] == [1] * 4


@embedded_only
def test_the_data_is_private_to_the_user(service):
    folder = service.settings.data_dir
    for path in [folder, folder / "secret", folder / "queue", *folder.glob("humaninv.db*")]:
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


@embedded_only
def test_processes_that_start_together_agree_on_the_secret(settings):
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: settings.secret(), range(8)))) == 1
