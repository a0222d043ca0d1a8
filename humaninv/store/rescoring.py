"""Re-scoring jobs, whose progress is in rows so as to outlast a restart, and the models used."""

from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import JSON, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from humaninv.policy import Verdict
from humaninv.store.base import Base, now, one_of, owner
from humaninv.store.documents import Document, Score
from humaninv.store.places import Placed


class JobStatus(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    CANCELLED = "cancelled"


class Job(Placed, Base):
    __tablename__ = "rescore_jobs"
    __table_args__ = (one_of("status", JobStatus),)

    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    model: Mapped[str]
    status: Mapped[JobStatus] = mapped_column(default=JobStatus.QUEUED, index=True)
    # Documents that needed nothing. They count as done, and have no item.
    up_to_date: Mapped[int] = mapped_column(default=0)
    actor: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)
    # When it last began to run. A retry begins it again.
    started_at: Mapped[datetime | None]

    @property
    def active(self) -> bool:
        return self.status in (JobStatus.QUEUED, JobStatus.RUNNING)


class ItemState(StrEnum):
    WAITING = "waiting"
    SENT = "sent"
    DONE = "done"
    FAILED = "failed"


class JobItem(Base):
    __tablename__ = "rescore_items"
    __table_args__ = (one_of("state", ItemState), Index(None, "job_id", "state"))

    job_id: Mapped[UUID] = owner("rescore_jobs.id", primary_key=True)
    document_id: Mapped[UUID] = owner("documents.id", primary_key=True, index=True)
    state: Mapped[ItemState] = mapped_column(default=ItemState.WAITING)
    # The document's score before the job.
    score_id: Mapped[int | None] = mapped_column(
        ForeignKey("scores.id", ondelete="SET NULL"), index=True
    )
    ended_at: Mapped[datetime | None]
    error: Mapped[str | None]
    # Both under the threshold that applied when the item ended. Null where there was no score.
    before: Mapped[Verdict | None]
    after: Mapped[Verdict | None]

    document: Mapped[Document] = relationship()
    score: Mapped[Score | None] = relationship()


class KnownModel(Base):
    """Lets a report give the error rates of the model that scored it, after that model has gone."""

    __tablename__ = "models"

    version: Mapped[str] = mapped_column(primary_key=True)
    error_rates: Mapped[dict[str, Any] | None] = mapped_column(JSON)
