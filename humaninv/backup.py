"""A copy of the embedded data folder, taken while the service runs."""

import sqlite3
from contextlib import closing
from pathlib import Path

from humaninv.database import DATABASE_FILE
from humaninv.errors import UserError
from humaninv.settings import Settings


def back_up(settings: Settings, folder: Path) -> None:
    """The copy is itself a data folder. It appears only once it is whole."""
    if settings.database_url:
        raise UserError("Back up that database with its own tools, as docs/deployment.md shows.")
    source = settings.data_dir / DATABASE_FILE
    if not source.exists():
        raise UserError(f"{settings.data_dir} holds no database. Set HUMANINV_DATA_DIR.")
    if folder.exists():
        raise UserError(f"{folder} is there already. Give a new folder.")
    draft = folder.with_name(f"{folder.name}.partial")
    draft.mkdir(mode=0o700, parents=True)
    with closing(sqlite3.connect(source)) as database:
        database.execute("VACUUM INTO ?", [str(draft / DATABASE_FILE)])
    if not settings.secret_key:
        (draft / "secret").write_text(settings.secret())
    draft.rename(folder)
