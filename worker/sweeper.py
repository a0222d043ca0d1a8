"""Sends again whatever the broker or a worker has lost, feeds in bulk work, and tidies up."""

import logging
import sqlite3
import time
from contextlib import closing, suppress
from datetime import timedelta

from sqlalchemy import Select, func, select

from humaninv.broker import Broker
from humaninv.database import Database
from humaninv.errors import UserError
from humaninv.logs import describe
from humaninv.models import current_model, remember_model
from humaninv.pipeline import retry_or_fail
from humaninv.retention import erase_expired
from humaninv.settings import Settings
from humaninv.store import Lane, Stage, Work, now
from worker.jobs import advance_jobs

log = logging.getLogger(__name__)

SWEEP_SECONDS = 1
TIDY_SECONDS = 60
# Until it has waited this long, a message that is not in the queue may just be on its way.
GRACE = timedelta(seconds=5)
# The sweeper fills a queue no further than this; the rest waits in SQL.
DEPTH = {Lane.LIVE: 5000, Lane.BULK: 200}


def run_sweeper(settings: Settings) -> None:
    database, broker = Database(settings), Broker(settings)
    failing, tidy_at = False, 0.0
    while True:
        try:
            if time.monotonic() >= tidy_at:
                # Set first, so that a fault in tidying costs one sweep and not all of them.
                tidy_at = time.monotonic() + TIDY_SECONDS
                if tidy(database, settings):
                    tidy_at = 0
            sweep(database, broker)
            failing = False
        except Exception as error:
            if not failing:
                log.warning("The sweeper will keep trying: %s", describe(error))
            failing = True
        time.sleep(SWEEP_SECONDS)


def sweep(database: Database, broker: Broker) -> None:
    """Safe to run in several processes."""
    _release_lapsed(database)
    # While live work is backed up, bulk work is held back.
    clear = [stage for stage in Stage if not _send_missing(database, broker, stage, Lane.LIVE)]
    advance_jobs(database)
    for stage in clear:
        _send_missing(database, broker, stage, Lane.BULK)


def tidy(database: Database, settings: Settings) -> bool:
    """What need not be done at every sweep. Returns whether more is left to do."""
    with suppress(UserError):  # the scorers say what is wrong with a model
        manifest = current_model(settings)
        with database.write() as session:
            remember_model(session, manifest)
    more = erase_expired(database)
    if database.engine.dialect.name == "sqlite":
        # Erased text lingers in the write-ahead log until that is emptied. With no timeout, a
        # long reader makes this give up until next time, where it would hold up every writer.
        with closing(sqlite3.connect(str(database.engine.url.database), timeout=0)) as raw:
            raw.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return more


def _release_lapsed(database: Database) -> None:
    lapsed = select(Work).where(Work.lease.is_not(None), Work.due_at < now())
    with database.write() as session:
        for work in session.scalars(lapsed.with_for_update(skip_locked=True)).all():
            log.warning("The worker that had document %s has stopped.", work.document_id)
            retry_or_fail(work, "worker_stopped", "its worker stopped")


def _send_missing(database: Database, broker: Broker, stage: Stage, lane: Lane) -> bool:
    """Send the work that has no message in its queue. Returns whether any is overdue.

    Age cannot tell a lost message from one in a long queue, but counting can: only as many are
    sent again as the queue is short of.
    """
    waiting = select(Work).filter_by(stage=stage, lane=lane, lease=None).where(Work.due_at <= now())
    unsent = waiting.filter_by(sent_at=None).order_by(Work.due_at)
    sent = waiting.where(Work.sent_at.is_not(None))
    overdue = sent.where(Work.sent_at < now() - GRACE).order_by(Work.sent_at)
    any_overdue = bool(_count(database, overdue.limit(1)))
    if not any_overdue and not _count(database, unsent.limit(1)):
        return False
    depth = broker.depth(stage, lane)
    room = max(DEPTH[lane] - depth, 0)
    lost = min(max(_count(database, sent) - depth, 0), room)
    with database.write() as session:
        batch = [*session.scalars(overdue.limit(lost).with_for_update(skip_locked=True))]
        batch += session.scalars(unsent.limit(room - len(batch)).with_for_update(skip_locked=True))
        for work in batch:
            work.sent_at = now()
    broker.wake(batch)
    return any_overdue


def _count(database: Database, query: Select) -> int:
    with database.read() as session:
        return session.scalars(select(func.count()).select_from(query.subquery())).one()
