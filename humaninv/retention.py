"""Erasing work once it is older than its connection's retention period, if one is set."""

from datetime import timedelta
from typing import Any

from sqlalchemy import Select, exists, func, select
from sqlalchemy.orm import Session, aliased

from humaninv import audit
from humaninv.database import Database
from humaninv.erasure import BATCH, delete_submissions, selected
from humaninv.store import Action, Connection, Retention, Submission, now

MAX_DAYS = 36_500


def retention_days(session: Session, connection: Connection) -> int | None:
    return session.scalar(select(Retention.days).filter_by(connection_id=connection.id))


def set_retention(session: Session, connection: Connection, days: int | None, actor: str) -> None:
    if days is not None:
        session.merge(Retention(connection_id=connection.id, days=days))
    elif period := session.get(Retention, connection.id):
        session.delete(period)
    summary = f"Set the retention period to {days} days" if days else "Switched retention off"
    audit.record(session, actor, Action.RETENTION, connection, summary, days=days)


def count_expired(session: Session, connection: Connection, days: int) -> int:
    return session.scalars(_expired(connection, days).with_only_columns(func.count())).one()


def erase_expired(database: Database) -> bool:
    """One batch for each connection. Returns whether there may be more."""
    with database.read() as session:
        periods = session.execute(select(Connection, Retention.days).join(Retention)).all()
        batches = {
            connection: list(session.scalars(_expired(connection, days).limit(BATCH)))
            for connection, days in periods
        }
    for connection, ids in batches.items():
        if ids:
            with database.write() as session:
                delete_submissions(session, ids)
                summary = f"Erased expired work (submissions: {len(ids)})"
                audit.record(session, "Retention period", Action.ERASE, connection, summary)
    return any(batches.values())


def _expired(connection: Connection, days: int) -> Select[Any]:
    """An author's attempts at an assignment expire together, counted from the last to arrive."""
    cutoff, other = now() - timedelta(days), aliased(Submission)
    recent = exists().where(
        other.assignment_id == Submission.assignment_id,
        other.author == Submission.author,
        other.received_at >= cutoff,
    )
    return selected(connection).where(Submission.received_at < cutoff, ~recent)
