"""The audit log: who viewed, exported or changed what, and when."""

from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Select, select
from sqlalchemy.orm import Session

from humaninv.access import Access
from humaninv.database import Database
from humaninv.roles import administered_ids, is_operator
from humaninv.store import Action, AuditEvent, Document, Place, now
from humaninv.store.places import place_ids

COMMAND_LINE = "Command line"
# Sorting, paging and a page that updates itself are one visit.
VISIT = timedelta(minutes=15)

Subject = Place | Document | None


def record(
    session: Session, actor: str, action: Action, about: Subject, summary: str, **detail: Any
) -> None:
    """Call it in the transaction that makes the change. `summary` must name no student."""
    event = AuditEvent(actor=actor, action=action, summary=summary, detail=detail, **_ids(about))
    session.add(event)


def record_view(reader: Session, database: Database, actor: str, about: Subject) -> None:
    visit = events_about(about).filter_by(actor=actor, action=Action.VIEW)
    if not reader.scalar(
        visit.where(AuditEvent.at > now() - VISIT).with_only_columns(AuditEvent.id).limit(1)
    ):
        what = "report" if isinstance(about, Document) else "list"
        with database.write() as session:
            record(session, actor, Action.VIEW, about, f"Viewed the {what}")


def events_about(about: Subject) -> Select[Any]:
    """Newest first. A place's events do not include those of what it contains."""
    ids = {"document_id": about.id} if isinstance(about, Document) else _ids(about)
    return select(AuditEvent).filter_by(**ids).order_by(AuditEvent.id.desc())


def events_within(access: Access) -> Select[Any]:
    """Everything that happened in the connections that a viewer administers, newest first."""
    mine: ColumnElement[bool] = AuditEvent.connection_id.in_(administered_ids(access))
    if is_operator(access):
        mine |= AuditEvent.connection_id.is_(None)
    return select(AuditEvent).where(mine).order_by(AuditEvent.id.desc())


def _ids(about: Subject) -> dict[str, Any]:
    if isinstance(about, Document):
        return place_ids(about.submission.assignment) | {"document_id": about.id}
    return place_ids(about) | {"document_id": None}
