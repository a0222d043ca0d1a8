"""Letting someone whom an LMS vouches for into one course's reports, for a while."""

from collections.abc import Mapping
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from humaninv.access import Access, Scope
from humaninv.database import get_or_create
from humaninv.store import Course, Person, now
from humaninv.store.lms import Visit
from humaninv.tokens import digest, new_token

Reach = Mapping[int, list[str] | None]

# Someone who is taken off a course keeps their access for at most this long.
LIFETIME = timedelta(hours=4)


def begin_visit(
    session: Session,
    course: Course,
    user: str,
    name: str | None,
    reach: Reach | None,
    cookie: str | None,
    flask_session: str,
) -> str:
    """Returns the token for the visit's URLs."""
    # Apart from the ids that `invite` is given, so that neither can pass for the other.
    who = {"connection_id": course.connection_id, "external_id": f"lms:{user}"}
    person = get_or_create(session, Person, None, **who)
    person.name = name or person.name
    token = new_token()
    visit = Visit(
        digest=digest(token),
        person_id=person.id,
        course_id=course.id,
        reach=reach,
        cookie_digest=cookie and digest(cookie),
        session=flask_session,
        ends_at=now() + LIFETIME,
    )
    session.add(visit)
    return token


def find_visit(session: Session, token: str) -> Visit | None:
    return session.scalar(
        select(Visit).filter_by(digest=digest(token)).where(Visit.ends_at > now())
    )


def access_of(visit: Visit) -> Access:
    reach = None if visit.reach is None else {int(id): each for id, each in visit.reach.items()}
    return Access(visit.person, Scope(visit.course_id, reach))


def forget_visits(session: Session) -> None:
    session.execute(delete(Visit).where(Visit.ends_at < now()))
