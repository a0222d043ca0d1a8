"""Finding a course or assignment by the ids that its sender gave it."""

from typing import Any

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from humaninv.errors import UserError
from humaninv.store import Assignment, Connection, Course, Place
from humaninv.store.places import within


def find_place(
    session: Session, connection: Connection | None, course: str | None, assignment: str | None
) -> Place | None:
    """The narrowest place that is named. A wider id may be left out if only one place fits."""
    if course is None and assignment is None:
        return connection
    query: Select[Any] = select(Course)
    name = f"course {course!r}"
    if assignment is not None:
        query = select(Assignment).join(Course).where(Assignment.external_id == assignment)
        name = f"assignment {assignment!r}"
    if course is not None:
        query = query.where(Course.external_id == course)
    found = session.scalars(query.where(within(connection)).limit(2)).all()
    if not found:
        raise UserError(f"There is no {name} there. Give its id, not its title.")
    if len(found) > 1:
        wider = "course" if course is None else "connection"
        raise UserError(f"There is more than one {name}. Name its {wider} too.")
    return found[0]
