"""Giving people their roles, and signing them in by one-time link."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from sqlalchemy import delete
from sqlalchemy.orm import Session

from humaninv.database import get_or_create, lock
from humaninv.store import Course, Person, Role, SignInLink, Teaching, TeachingGroup, now
from humaninv.tokens import digest, new_token

SIGN_IN_PATH = "/sign-in"
LINK_LIFETIME = timedelta(days=3)


def operator(session: Session) -> Person:
    # Its connection is null, and a unique constraint lets nulls repeat.
    lock(session, "operator")
    return get_or_create(session, Person, external_id="operator", role=Role.OPERATOR)


def teach(session: Session, person: Person, course: Course, groups: Collection[str] | None) -> None:
    """Let a person see a course: all of it when `groups` is None, else only those groups."""
    teaching = get_or_create(session, Teaching, person_id=person.id, course_id=course.id)
    teaching.all_groups = groups is None
    teaching.groups = [TeachingGroup(group_id=group) for group in set(groups or ())]


def sign_in_link(
    session: Session, person: Person, base_url: str, lifetime: timedelta = LINK_LIFETIME
) -> str:
    session.execute(delete(SignInLink).where(SignInLink.expires_at <= now()))
    token = new_token()
    session.add(SignInLink(digest=digest(token), person_id=person.id, expires_at=now() + lifetime))
    # In the query, because error logs name the path.
    return f"{base_url}{SIGN_IN_PATH}?token={token}"


def redeem(session: Session, token: str) -> UUID | None:
    """Use up a link. Gives its person's id, or None if it is unknown, used or expired."""
    return session.scalar(
        delete(SignInLink)
        .where(SignInLink.digest == digest(token), SignInLink.expires_at > now())
        .returning(SignInLink.person_id)
    )
