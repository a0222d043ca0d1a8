"""What is still to be done. These rows are the queue; the broker only wakes the workers."""

from datetime import datetime
from enum import StrEnum
from uuid import UUID

from sqlalchemy import CheckConstraint, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from humaninv.store.base import Base, now, one_of, owner
from humaninv.store.documents import Document


class Stage(StrEnum):
    EXTRACT = "extract"
    SCORE = "score"


class Lane(StrEnum):
    LIVE = "live"
    BULK = "bulk"


class Work(Base):
    """One document on its way. The row goes when the document ends, and stays if it fails."""

    __tablename__ = "work"
    __table_args__ = (
        one_of("stage", Stage),
        one_of("lane", Lane),
        CheckConstraint("stage != 'score' OR extractor IS NOT NULL", name="score_has_text"),
        CheckConstraint("due_at IS NOT NULL OR error IS NOT NULL", name="failure_has_error"),
        Index(None, "stage", "lane", "due_at"),
    )

    document_id: Mapped[UUID] = owner("documents.id", primary_key=True)
    stage: Mapped[Stage]
    lane: Mapped[Lane]
    # Which of the document's texts to score.
    extractor: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(default=now)
    # When the sweeper should act: a lease's end, or the time of the next try. Null once failed.
    due_at: Mapped[datetime | None]
    # Null while the broker is known to hold no message for it.
    sent_at: Mapped[datetime | None]
    lease: Mapped[UUID | None] = mapped_column(index=True)
    # The digest of the text that the lease's holder is running through the model.
    running: Mapped[str | None] = mapped_column(index=True)
    tries: Mapped[int] = mapped_column(default=0)
    error: Mapped[str | None]

    document: Mapped[Document] = relationship()
