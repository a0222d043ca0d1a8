"""Making and describing courses and assignments where no LMS does."""

from typing import Any
from uuid import uuid4

from sqlalchemy.orm import Session

from humaninv import audit
from humaninv.store import Action, Assignment, Course
from humaninv.store.courses import BY_HAND

MAX_TITLE_LENGTH = 255
MAX_QUESTION_LENGTH = 50_000


def create_course(session: Session, connection_id: int, title: str, actor: str) -> Course:
    course = Course(connection_id=connection_id, external_id=_new_id(), title=title)
    _create(session, course, actor)
    return course


def create_assignment(session: Session, course_id: int, actor: str, **settings: Any) -> Assignment:
    assignment = Assignment(course_id=course_id, external_id=_new_id(), **settings)
    _create(session, assignment, actor)
    return assignment


def change_settings(session: Session, assignment: Assignment, actor: str, **settings: Any) -> None:
    """Takes `title`, `question` and `blind`. A new question applies to old work once re-scored."""
    for name, value in settings.items():
        if getattr(assignment, name) != value:
            setattr(assignment, name, value)
            summary = f"Changed the {name}"
            if name == "blind":
                summary = "Hid the students’ names" if value else "Revealed the students’ names"
            audit.record(session, actor, Action.SETTINGS, assignment, summary)


def _create(session: Session, place: Course | Assignment, actor: str) -> None:
    session.add(place)
    session.flush()
    summary = f"Created the {type(place).__name__.lower()}"
    audit.record(session, actor, Action.SETTINGS, place, summary)


def _new_id() -> str:
    return f"{BY_HAND}{uuid4().hex[:12]}"
