"""Courses and assignments. `external_id` is the sender's own id, and may be any text."""

from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from humaninv.policy import effective_bst
from humaninv.store.base import NEVER_REUSE_IDS, Base, bst_in_range, owner
from humaninv.store.connections import Connection, ConnectionKind

# Begins the `external_id` of a course or assignment that was made on the pages.
BY_HAND = "upload-"


class Titled:
    """What a course and an assignment have in common."""

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)
    external_id: Mapped[str]
    title: Mapped[str | None]
    # Null inherits; `Assignment.effective_bst` is what applies.
    bst: Mapped[float | None]

    @property
    def label(self) -> str:
        return self.title or self.external_id


class Course(Titled, Base):
    __tablename__ = "courses"
    __table_args__ = (
        UniqueConstraint("connection_id", "external_id"),
        bst_in_range(),
        NEVER_REUSE_IDS,
    )

    connection_id: Mapped[int] = owner("connections.id")

    connection: Mapped[Connection] = relationship(lazy="joined", innerjoin=True)


class Assignment(Titled, Base):
    __tablename__ = "assignments"
    __table_args__ = (UniqueConstraint("course_id", "external_id"), bst_in_range(), NEVER_REUSE_IDS)

    course_id: Mapped[int] = owner("courses.id")
    # Where a student repeats the question, it is left out of the score.
    question: Mapped[str | None]
    enabled: Mapped[bool] = mapped_column(default=True)
    blind: Mapped[bool] = mapped_column(default=False)

    course: Mapped[Course] = relationship(lazy="joined", innerjoin=True)

    @property
    def effective_bst(self) -> float:
        return effective_bst(self.course.connection.bst, self.course.bst, self.bst)

    @property
    def by_hand(self) -> bool:
        return self.external_id.startswith(BY_HAND)

    @property
    def takes_uploads(self) -> bool:
        """A zip does not identify students as their LMS does, so each would be listed twice."""
        return self.by_hand or self.course.connection.kind is ConnectionKind.API
