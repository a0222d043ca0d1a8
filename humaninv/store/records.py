"""What people did and decided: reviews, the audit log and retention periods."""

from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import UUID

from sqlalchemy import JSON, CheckConstraint, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from humaninv.store.base import NEVER_REUSE_IDS, Base, now, one_of, owner
from humaninv.store.places import Placed


class ReviewState(StrEnum):
    OPEN = "open"  # takes back a mark, or carries only a note
    DISCUSSED = "discussed"
    CLEARED = "cleared"
    REFERRED = "referred"


class Review(Base):
    """Rows are only added. A document's last one gives its state."""

    __tablename__ = "reviews"
    __table_args__ = (one_of("state", ReviewState), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    document_id: Mapped[UUID] = owner("documents.id", index=True)
    state: Mapped[ReviewState]
    note: Mapped[str]
    actor: Mapped[str]
    at: Mapped[datetime] = mapped_column(default=now)


class Action(StrEnum):
    VIEW = "view"
    EXPORT = "export"
    THRESHOLD = "threshold"
    REVIEW = "review"
    UPLOAD = "upload"
    SETTINGS = "settings"
    RESCORE = "rescore"
    RETRY = "retry"
    KEY = "key"
    RETENTION = "retention"
    ERASE = "erase"


class AuditEvent(Placed, Base):
    """It outlasts erasure, so it holds nothing of a student's: no id, name, note or score."""

    __tablename__ = "audit_events"
    __table_args__ = (Index(None, "assignment_id", "document_id"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime] = mapped_column(default=now)
    # Text, so that it still says who after the person or key has been removed.
    actor: Mapped[str]
    action: Mapped[Action]
    document_id: Mapped[UUID | None] = mapped_column(
        ForeignKey("documents.id", ondelete="SET NULL"), index=True
    )
    summary: Mapped[str]
    detail: Mapped[dict[str, Any]] = mapped_column(JSON)


class Retention(Base):
    """A connection with no row keeps its work for ever."""

    __tablename__ = "retention"
    __table_args__ = (CheckConstraint("days >= 1", name="at_least_a_day"),)

    connection_id: Mapped[int] = owner("connections.id", primary_key=True, autoincrement=False)
    days: Mapped[int]
