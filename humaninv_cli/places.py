"""The connection, course or assignment that a command's options name."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from sqlalchemy import select
from sqlalchemy.orm import Session

from humaninv.database import Database
from humaninv.erasure import selected
from humaninv.errors import UserError
from humaninv.keys import connection_named
from humaninv.lookup import find_place
from humaninv.schema import ensure_schema
from humaninv.settings import Settings
from humaninv.store import Connection, Place
from humaninv_cli.startup import configured


@contextmanager
def opened() -> Iterator[tuple[Settings, Database]]:
    """For a command that needs more than one transaction."""
    with configured() as settings:
        ensure_schema(settings)
        with closing(Database(settings)) as database:
            yield settings, database


def named_place(
    session: Session, connection: str | None, course: str | None, assignment: str | None
) -> Place | None:
    site = None if connection is None else connection_named(session, connection)
    return find_place(session, site, course, assignment)


def selected_place(
    session: Session,
    connection: str | None,
    course: str | None,
    assignment: str | None,
    student: str | None,
) -> Place:
    """Where to export or erase. It is never more than one connection, nor empty."""
    if course is None and assignment is None and student is None:
        raise UserError("Give --student, --assignment or --course.")
    if not (place := named_place(session, connection, course, assignment)):
        sites = session.scalars(select(Connection)).all()
        if len(sites) != 1:
            raise UserError("Give --connection: the same id may be another student's elsewhere.")
        place = sites[0]
    if not session.scalar(selected(place, student).limit(1)):
        raise UserError("No work matches that. An assignment's CSV lists its students' ids.")
    return place
