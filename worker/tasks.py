"""The Celery worker. Each process serves one stage, one document at a time unless on a GPU."""

import logging
import os
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from uuid import UUID

from celery.exceptions import SecurityWarning

from humaninv.broker import Broker, celery_app, queue_name, task_name
from humaninv.database import UNAVAILABLE, Database
from humaninv.errors import UserError
from humaninv.logs import describe
from humaninv.pipeline import retry_or_fail
from humaninv.settings import Settings
from humaninv.store import Lane, Stage, Work
from humaninv_core.extract.isolated import Extractor
from humaninv_core.results import NotScored
from worker.extract import extract
from worker.lease import Lease, LeaseLost

log = logging.getLogger(__name__)

# Intake and pages come first on a shared machine: a student waits for those, and not for a score.
NICENESS = 10

# Does one stage under a lease. Returns the work row if it has queued a further stage.
Step = Callable[[Lease], Work | None]


def perform(stage: Stage, step: Step, lease: Lease, broker: Broker) -> None:
    """One task. Safe to repeat, and to run twice at once."""
    try:
        if lease.claim(stage) and (following := _attempt(stage, step, lease)):
            broker.wake([following])
    except LeaseLost:
        log.warning("Document %s is no longer this worker's to %s.", lease.document_id, stage)
    except UNAVAILABLE as error:
        log.warning("Document %s waits for the database: %s", lease.document_id, describe(error))


def _attempt(stage: Stage, step: Step, lease: Lease) -> Work | None:
    try:
        with lease.renewing():
            following = step(lease)
    except LeaseLost:
        raise
    except Exception as error:
        log.exception("Could not %s document %s.", stage, lease.document_id)
        with lease.write() as (_, work):
            retry_or_fail(work, "error", f"it met an error ({type(error).__name__})")
        return None
    fields = {"stage": stage, "document": lease.document_id, "seconds": round(lease.age(), 3)}
    log.info("Finished a stage.", extra={"fields": fields})
    return following


def load_step(stage: Stage, settings: Settings) -> tuple[Step, int]:
    """The step, and how many to run at once.

    The slow set-up comes before any work is claimed, so that no document is blamed for it.
    """
    if stage is Stage.EXTRACT:
        extractor = Extractor()
        with suppress(NotScored):
            extractor.extract(b"Start the child process.", None)
        return partial(extract, extractor), 1
    # Only scoring processes pay for onnxruntime, and only after the fork.
    from humaninv_core.scorer import Scorer
    from worker.score import score

    try:
        scorer = Scorer.load(settings.model, settings.device)
    except Exception as error:
        raise UserError(f"The model could not be loaded: {error}") from error
    return partial(score, scorer), scorer.at_once


def run_worker(settings: Settings, stage: Stage) -> None:
    os.nice(NICENESS)
    step, at_once = load_step(stage, settings)
    database, broker = Database(settings), Broker(settings)
    # Under root, each process would print a screenful about a --uid option that we do not have.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    app = celery_app(settings)
    app.conf.update(
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        # No task is acknowledged late, so this only ends a warning at each lost connection.
        worker_cancel_long_running_tasks_on_connection_loss=True,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
    )

    # Messages are acknowledged on receipt: the lease, not the broker, brings lost work back.
    @app.task(name=task_name(stage), shared=False)
    def task(document_id: str) -> None:
        perform(stage, step, Lease(database, UUID(document_id), settings.lease_seconds), broker)

    app.Worker(
        hostname=f"{stage}-{os.getpid()}@humaninv",
        queues=[queue_name(stage, lane) for lane in Lane],
        # Inline, so a busy worker holds no other message, and a crash takes one document with it.
        pool="solo" if at_once == 1 else "threads",
        concurrency=at_once,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
        quiet=True,
    ).start()
