"""What each service command does first, and how it reports what its user must put right."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from pydantic import ValidationError
from sqlalchemy.orm import Session

from humaninv.database import UNAVAILABLE, Database
from humaninv.errors import UserError
from humaninv.logs import configure_logging, describe
from humaninv.schema import ensure_schema
from humaninv.settings import ENV_PREFIX, Settings
from humaninv_cli.progress import stop


@contextmanager
def configured() -> Iterator[Settings]:
    configure_logging()
    try:
        settings = Settings()
    except ValidationError as error:
        problems = [f"{ENV_PREFIX}{e['loc'][0]}".upper() + f": {e['msg']}." for e in error.errors()]
        stop("\n".join(problems))
    try:
        yield settings
    except (UserError, OSError) as error:
        stop(str(error))
    except UNAVAILABLE as error:
        stop(f"The database is unavailable. {describe(error)}")


@contextmanager
def transaction(settings: Settings) -> Iterator[Session]:
    """One change to the database, which is closed again afterwards."""
    ensure_schema(settings)
    with closing(Database(settings)) as database, database.write() as session:
        yield session
