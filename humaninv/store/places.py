"""A place is a connection, a course or an assignment: what a threshold, job or erasure covers."""

from sqlalchemy import ColumnElement, true
from sqlalchemy.orm import Mapped, declared_attr, relationship

from humaninv.store.base import owner
from humaninv.store.connections import Connection
from humaninv.store.courses import Assignment, Course

Place = Connection | Course | Assignment


def within(place: Place | None) -> ColumnElement[bool]:
    """For a query that joins assignments and courses. None is everywhere."""
    match place:
        case Assignment():
            return Assignment.id == place.id
        case Course():
            return Course.id == place.id
        case Connection():
            return Course.connection_id == place.id
    return true()


def parent(place: Place) -> Place | None:
    if isinstance(place, Assignment):
        return place.course
    return place.connection if isinstance(place, Course) else None


def connection_of(place: Place) -> Connection:
    if isinstance(place, Connection):
        return place
    return place.connection if isinstance(place, Course) else place.course.connection


def place_ids(place: Place | None) -> dict[str, int | None]:
    """The values for a `Placed` row's columns."""
    ids: dict[str, int | None] = dict.fromkeys(["connection_id", "course_id", "assignment_id"])
    while place:
        ids[f"{type(place).__name__.lower()}_id"] = place.id
        place = parent(place)
    return ids


def place_label(place: Place | None) -> str:
    if place is None:
        return "Every connection"
    return place.name if isinstance(place, Connection) else place.label


class Placed:
    """A row about one place. It names the places around that one too; none means everywhere."""

    connection_id: Mapped[int | None] = owner("connections.id", index=True)
    course_id: Mapped[int | None] = owner("courses.id", index=True)
    assignment_id: Mapped[int | None] = owner("assignments.id", index=True)

    @declared_attr
    def connection(cls) -> Mapped[Connection | None]:
        return relationship(Connection, lazy="selectin")

    @declared_attr
    def course(cls) -> Mapped[Course | None]:
        return relationship(Course, lazy="selectin")

    @declared_attr
    def assignment(cls) -> Mapped[Assignment | None]:
        return relationship(Assignment, lazy="selectin")

    @property
    def place(self) -> Place | None:
        return self.assignment or self.course or self.connection
