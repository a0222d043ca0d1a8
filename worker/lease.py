"""A worker's hold on one document: short, renewed while it works, and checked before it writes."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from uuid import UUID, uuid4

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from humaninv.database import UNAVAILABLE, Database
from humaninv.logs import describe
from humaninv.store import Stage, Work, now

log = logging.getLogger(__name__)


class LeaseLost(Exception):
    """The work was erased, cancelled or given to another worker. Nothing may be written."""


@dataclass(frozen=True)
class Lease:
    database: Database
    document_id: UUID
    seconds: float
    token: UUID = field(default_factory=uuid4)
    began: float = field(default_factory=time.monotonic)

    def age(self) -> float:
        return time.monotonic() - self.began

    def claim(self, stage: Stage) -> bool:
        """Take the work if it waits at this stage. Of several copies of a task, one succeeds."""
        with self.database.write() as session:
            claimed = session.scalar(
                update(Work)
                .filter_by(document_id=self.document_id, stage=stage, lease=None)
                .where(Work.sent_at.is_not(None))
                # Counted now, because a worker that the document kills cannot count it later.
                .values(lease=self.token, due_at=self._end(), sent_at=None, tries=Work.tries + 1)
                .returning(Work.document_id)
            )
        return claimed is not None

    @contextmanager
    def renewing(self) -> Iterator[None]:
        done = threading.Event()
        threading.Thread(target=self._renew_until, args=[done], daemon=True).start()
        try:
            yield
        finally:
            done.set()

    @contextmanager
    def read(self) -> Iterator[Work]:
        with self.database.read() as session:
            yield _held(session.scalar(select(Work).filter_by(lease=self.token)))

    @contextmanager
    def write(self) -> Iterator[tuple[Session, Work]]:
        with self.database.write() as session:
            query = select(Work).filter_by(lease=self.token).with_for_update()
            yield session, _held(session.scalar(query))

    def _end(self) -> datetime:
        return now() + timedelta(seconds=self.seconds)

    def _renew_until(self, done: threading.Event) -> None:
        while not done.wait(self.seconds / 4):
            try:
                with suppress(LeaseLost), self.write() as (_, work):
                    work.due_at = self._end()
            except UNAVAILABLE as error:
                log.warning("Could not renew a lease: %s", describe(error))


def _held(work: Work | None) -> Work:
    if work is None:
        raise LeaseLost
    return work
