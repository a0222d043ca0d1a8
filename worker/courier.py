"""Runs the errands: fetching from an LMS, and posting results back.

They wait on the network, not the CPU, so they are threads beside the sweeper, not more processes.
"""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from humaninv.broker import Broker
from humaninv.database import Database
from humaninv.errors import UserError
from humaninv.intake import SwitchedOff
from humaninv.lms import errands
from humaninv.lms.canvas import notices, polling, reports
from humaninv.lms.errors import Unavailable
from humaninv.lms.link import Link, NoSite, linked
from humaninv.lms.signatures import forget_nonces
from humaninv.lms.visits import forget_visits
from humaninv.logs import describe
from humaninv.settings import Settings
from humaninv.store import Lane, now
from humaninv.store.lms import Errand

log = logging.getLogger(__name__)

LOOK_SECONDS = 0.5
TIDY_SECONDS = 600
# One for each connection and lane that has errands: a slow site holds up no other, and Canvas
# seldom throttles requests that come one at a time.
MAX_THREADS = 12
# After this a thread gives up its place, and the next reads the connection's settings afresh.
TURN_SECONDS = 30

# Each returns the seconds until it should run again, or None when it is done.
HANDLERS: dict[str, Callable[[Link, Errand], float | None]] = {
    errands.Kind.POLL: polling.poll,
    errands.Kind.FETCH: polling.fetch,
    errands.Kind.NOTICE: notices.fetch,
    errands.Kind.REPORT: reports.post,
    errands.Kind.REFRESH: reports.refresh,
}


class Courier:
    """Safe to run in several processes."""

    def __init__(self, settings: Settings, database: Database, broker: Broker) -> None:
        self._parts = settings, database, broker
        self._database = database
        self._threads: dict[tuple[int, Lane], threading.Thread] = {}
        self._running: set[Errand] = set()

    def run(self) -> None:
        tidied, failing = time.monotonic(), False
        while True:
            try:
                self._start_turns()
                self._renew_leases()
                if time.monotonic() - tidied > TIDY_SECONDS:
                    self.tidy()
                    tidied = time.monotonic()
                failing = False
            except Exception as error:
                if not failing:
                    log.warning("The courier will keep trying: %s", describe(error))
                failing = True
            time.sleep(LOOK_SECONDS)

    def take_turn(self, connection_id: int, lane: Lane) -> None:
        deadline = time.monotonic() + TURN_SECONDS
        try:
            with suppress(NoSite), linked(*self._parts, connection_id) as link:
                while time.monotonic() < deadline and self._run_one(link, lane):
                    pass
        except Exception as error:
            log.warning("Errands for connection %s must wait: %s", connection_id, describe(error))

    def tidy(self) -> None:
        with self._database.write() as session:
            for forget in (forget_nonces, forget_visits, errands.forget_failed):
                forget(session)

    def _renew_leases(self) -> None:
        soon = now() + errands.LEASE / 2
        ending = [each for each in self._running.copy() if each.due_at and each.due_at < soon]
        errands.renew(self._database, ending)

    def _start_turns(self) -> None:
        self._threads = {key: each for key, each in self._threads.items() if each.is_alive()}
        for key in errands.waiting(self._database):
            if key not in self._threads and len(self._threads) < MAX_THREADS:
                self._threads[key] = threading.Thread(target=self.take_turn, args=key, daemon=True)
                self._threads[key].start()

    def _run_one(self, link: Link, lane: Lane) -> bool:
        """Returns whether it is worth going on to the next."""
        if (errand := errands.claim(link.database, link.id, lane)) is None:
            return False
        self._running.add(errand)
        try:
            again_in = HANDLERS[errand.kind](link, errand)
        except SwitchedOff:
            again_in = None
        except UserError as error:
            log.warning("Connection %s could not %s: %s", link.id, errand.kind, error)
            errands.fail(link.database, errand, str(error))
            return not isinstance(error, Unavailable)
        except Exception as error:
            log.exception("Connection %s could not %s.", link.id, errand.kind)
            errands.fail(link.database, errand, f"It met an error ({type(error).__name__}).")
            return True
        finally:
            self._running.remove(errand)
        errands.finish(link.database, errand, again_in)
        return True


def start_courier(settings: Settings) -> None:
    courier = Courier(settings, Database(settings), Broker(settings))
    threading.Thread(target=courier.run, daemon=True).start()
