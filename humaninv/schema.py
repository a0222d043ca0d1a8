"""Bringing a database up to the schema that this code expects."""

import fcntl
from contextlib import closing
from importlib.resources import files

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, event

from humaninv.database import Database, lock
from humaninv.errors import UserError
from humaninv.settings import Settings


def migrate(settings: Settings) -> None:
    """Safe to run from several processes at once."""
    with closing(Database(settings)) as database:
        if database.engine.dialect.name != "sqlite":
            return _upgrade(database)
        # Alembic alters a SQLite table by copying and dropping it, and the drop must not cascade.
        pragmas = "PRAGMA journal_mode = WAL; PRAGMA foreign_keys = OFF"
        event.listen(database.engine, "connect", lambda raw, _: raw.executescript(pragmas))
        # SQLite does not wait for its own lock when it changes the journal mode.
        with (settings.private_dir() / "migration.lock").open("w") as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            return _upgrade(database)


def ensure_schema(settings: Settings) -> None:
    """Migrate the embedded database. One that others share is migrated only on request."""
    if not settings.database_url:
        return migrate(settings)
    with closing(Database(settings)) as database, database.engine.connect() as connection:
        if is_current(connection):
            return None
    raise UserError("The database does not have this version's tables. Run `humaninv migrate`.")


def is_current(connection: Connection) -> bool:
    found = MigrationContext.configure(connection).get_current_revision()
    return found == ScriptDirectory.from_config(_config()).get_current_head()


def _upgrade(database: Database) -> None:
    with database.write() as session:
        lock(session, "migration")
        config = _config()
        config.attributes["connection"] = session.connection()
        command.upgrade(config, "head")


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(files("migrations")).replace("%", "%%"))
    return config
