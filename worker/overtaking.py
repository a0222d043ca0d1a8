"""Lets live work pass a scorer that is busy with a long bulk document.

The queues alone put a live document behind one bulk document, and a thesis takes many seconds.
The model runs outside Python's global lock, so a second thread can score beside it.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import select

from humaninv.store import Lane, Stage, Work
from worker.lease import Lease, LeaseLost

log = logging.getLogger(__name__)

# Most essays are scored before the first look.
LOOK_SECONDS = 0.5


@contextmanager
def overtaking(bulk: Lease, step: Callable[[Lease], object]) -> Iterator[None]:
    """While the block runs, give `step` each live document that waits to be scored."""
    done = threading.Event()
    thread = threading.Thread(target=_watch, args=[bulk, step, done], daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _watch(bulk: Lease, step: Callable[[Lease], object], done: threading.Event) -> None:
    waiting = (
        select(Work.document_id)
        .filter_by(stage=Stage.SCORE, lane=Lane.LIVE, lease=None)
        .where(Work.sent_at.is_not(None))
        .order_by(Work.due_at)
        .limit(1)
    )
    id = None
    while not done.wait(0 if id else LOOK_SECONDS):
        try:
            with bulk.database.read() as session:
                id = session.scalar(waiting)
            # Its message stays in the queue, and will find nothing to claim.
            if id and (live := Lease(bulk.database, id, bulk.seconds)).claim(Stage.SCORE):
                with suppress(LeaseLost), live.renewing():
                    step(live)
        except Exception:
            log.exception("Could not score live work beside bulk work; the sweeper will retry it.")
            return
