"""People who may read reports. They have no passwords; `humaninv.access` says what they see."""

from datetime import datetime
from enum import StrEnum
from uuid import UUID, uuid4

from sqlalchemy import CheckConstraint, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from humaninv.store.base import NEVER_REUSE_IDS, Base, one_of, owner


class Role(StrEnum):
    OPERATOR = "operator"  # runs the service, and sees every connection
    ADMIN = "admin"  # sees all of one connection
    INSTRUCTOR = "instructor"  # sees the courses that they teach


class Person(Base):
    __tablename__ = "people"
    __table_args__ = (
        UniqueConstraint("connection_id", "external_id"),
        one_of("role", Role),
        CheckConstraint("(role = 'operator') = (connection_id IS NULL)", name="has_connection"),
    )

    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    connection_id: Mapped[int | None] = owner("connections.id")
    # The LMS's user id, or whatever `invite` was given.
    external_id: Mapped[str]
    name: Mapped[str | None]
    role: Mapped[Role] = mapped_column(default=Role.INSTRUCTOR)


class Teaching(Base):
    """An instructor's place in a course."""

    __tablename__ = "teachings"
    __table_args__ = (UniqueConstraint("person_id", "course_id"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    person_id: Mapped[UUID] = owner("people.id")
    course_id: Mapped[int] = owner("courses.id", index=True)
    # Stated apart from `groups`, so that a tutor who is left with no group sees nobody.
    all_groups: Mapped[bool] = mapped_column(default=False)

    groups: Mapped[list["TeachingGroup"]] = relationship(
        cascade="all, delete-orphan", passive_deletes=True
    )


class TeachingGroup(Base):
    __tablename__ = "teaching_groups"

    teaching_id: Mapped[int] = owner("teachings.id", primary_key=True)
    group_id: Mapped[str] = mapped_column(primary_key=True)


class SignInLink(Base):
    """A link that has not been used yet."""

    __tablename__ = "sign_in_links"

    digest: Mapped[str] = mapped_column(primary_key=True)
    person_id: Mapped[UUID] = owner("people.id", index=True)
    expires_at: Mapped[datetime]
