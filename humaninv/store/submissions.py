"""A submission is one version of one attempt, by a student or a team."""

from datetime import datetime
from typing import TYPE_CHECKING
from uuid import UUID, uuid4

from sqlalchemy import CheckConstraint, Index, UniqueConstraint, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from humaninv.result import Status
from humaninv.store.base import Base, now, owner
from humaninv.store.courses import Assignment

if TYPE_CHECKING:
    from humaninv.store.documents import Document


class Submission(Base):
    __tablename__ = "submissions"
    __table_args__ = (
        UniqueConstraint("assignment_id", "author", "attempt", "version"),
        Index(
            "one_latest_submission",
            "assignment_id",
            "author",
            unique=True,
            sqlite_where=text("latest = 1"),
            postgresql_where=text("latest"),
        ),
        CheckConstraint("student_id IS NOT NULL OR team_id IS NOT NULL", name="has_author"),
        CheckConstraint("attempt >= 0 AND version >= 1", name="numbered"),
    )

    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    assignment_id: Mapped[int] = owner("assignments.id")
    # "team:ID" or "student:ID": whose earlier work this follows.
    author: Mapped[str]
    student_id: Mapped[str | None] = mapped_column(index=True)
    student_name: Mapped[str | None]
    team_id: Mapped[str | None]
    attempt: Mapped[int]
    # Counts in order of arrival, which a late delivery makes differ from `submitted_at`.
    version: Mapped[int]
    # The author's current work: the last submitted version of the highest attempt.
    latest: Mapped[bool]
    fingerprint: Mapped[str]
    submitted_at: Mapped[datetime]
    received_at: Mapped[datetime] = mapped_column(default=now)

    assignment: Mapped[Assignment] = relationship()
    documents: Mapped[list["Document"]] = relationship(
        back_populates="submission",
        order_by="Document.position",
        cascade="all, delete-orphan",
        passive_deletes=True,
    )
    groups: Mapped[list["SubmissionGroup"]] = relationship(
        cascade="all, delete-orphan", passive_deletes=True
    )

    @property
    def status(self) -> Status:
        """Queued until every document has ended. After that, a failure is what matters most."""
        found = {document.status for document in self.documents}
        order = (Status.QUEUED, Status.FAILED, Status.SCORED)
        return next((status for status in order if status in found), Status.NOT_SCORED)


class SubmissionGroup(Base):
    """A separate group that the author is in. Its tutors may see the submission."""

    __tablename__ = "submission_groups"

    submission_id: Mapped[UUID] = owner("submissions.id", primary_key=True)
    group_id: Mapped[str] = mapped_column(primary_key=True)
