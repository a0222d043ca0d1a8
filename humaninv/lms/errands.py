"""The queue of calls that we owe an LMS. Like the work queue, it is rows in SQL."""

from datetime import timedelta
from enum import StrEnum
from typing import Any
from uuid import uuid4

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from humaninv.database import Database, get_or_create
from humaninv.store import Lane, now
from humaninv.store.lms import Errand

# Renewed while the errand runs. Every errand is safe to repeat, should a renewal come too late.
LEASE = timedelta(seconds=30)
# Seconds before each further try: about three days in all, to outlast a weekend's outage.
RETRY_DELAYS = (2, 10, 60, 300, 900, *[3600] * 6, *[6 * 3600] * 11)
KEEP_FAILED = timedelta(days=30)


class Kind(StrEnum):
    POLL = "poll"  # look for a course's new submissions
    FETCH = "fetch"  # get one student's work over REST
    NOTICE = "notice"  # get the files that a notice names
    REPORT = "report"  # post one document's result
    REFRESH = "refresh"  # look for posted results that have changed


# These go on for as long as there is something to watch, and never fail for good.
RECURRING = {Kind.POLL, Kind.REFRESH}
MAX_RECURRING_DELAY = 900


def ask(
    session: Session, connection_id: int, kind: Kind, key: str, lane: Lane, **details: Any
) -> None:
    """Have an errand run soon. If it is running now, it runs again."""
    fresh = {"lane": lane, "details": details, "asked_at": now(), "due_at": now(), "tries": 0}
    errand = get_or_create(session, Errand, fresh, connection_id=connection_id, kind=kind, key=key)
    session.execute(update(Errand).filter_by(id=errand.id).values(lease=None, **fresh))


def waiting(database: Database) -> list[tuple[int, Lane]]:
    """The connections and lanes that have something due, the longest waiting first."""
    due = select(Errand.connection_id, Errand.lane).where(Errand.due_at <= now())
    due = due.group_by(Errand.connection_id, Errand.lane).order_by(func.min(Errand.due_at))
    with database.read() as session:
        return [(connection_id, lane) for connection_id, lane in session.execute(due)]


def claim(database: Database, connection_id: int, lane: Lane) -> Errand | None:
    due = select(Errand).filter_by(connection_id=connection_id, lane=lane)
    due = due.where(Errand.due_at <= now()).order_by(Errand.due_at).limit(1)
    with database.write() as session:
        if errand := session.scalar(due.with_for_update(skip_locked=True)):
            errand.lease, errand.due_at, errand.tries = uuid4(), now() + LEASE, errand.tries + 1
        return errand


def renew(database: Database, running: list[Errand]) -> None:
    for errand in running:
        errand.due_at = now() + LEASE
        held = update(Errand).filter_by(id=errand.id, lease=errand.lease)
        with database.write() as session:
            session.execute(held.values(due_at=errand.due_at))


def finish(database: Database, errand: Errand, again_in: float | None) -> None:
    if again_in is None:
        with database.write() as session:
            session.execute(delete(Errand).filter_by(id=errand.id, lease=errand.lease))
    else:
        _release(database, errand, again_in, tries=0, error=None)


def fail(database: Database, errand: Errand, error: str) -> None:
    delay = next(iter(RETRY_DELAYS[errand.tries - 1 :]), None)
    if errand.kind in RECURRING:
        delay = min(delay or MAX_RECURRING_DELAY, MAX_RECURRING_DELAY)
    _release(database, errand, delay, error=error)


def retry_failed(session: Session, connection_id: int) -> None:
    failing = update(Errand).filter_by(connection_id=connection_id, lease=None)
    session.execute(failing.where(Errand.error.is_not(None)).values(due_at=now(), tries=0))


def forget_failed(session: Session) -> None:
    old = Errand.asked_at < now() - KEEP_FAILED
    session.execute(delete(Errand).where(Errand.due_at.is_(None), old))


def _release(database: Database, errand: Errand, delay: float | None, **values: Any) -> None:
    due_at = None if delay is None else now() + timedelta(seconds=delay)
    held = update(Errand).filter_by(id=errand.id, lease=errand.lease)
    with database.write() as session:
        session.execute(held.values(lease=None, due_at=due_at, **values))
