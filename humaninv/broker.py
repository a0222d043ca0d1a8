"""Waking the workers. A message holds only a document's id, and losing it loses nothing."""

import logging
import time
from collections.abc import Iterable
from typing import Any

from celery import Celery
from kombu.exceptions import ChannelError

from humaninv.errors import UserError
from humaninv.logs import describe
from humaninv.settings import Settings
from humaninv.store import Lane, Stage, Work

log = logging.getLogger(__name__)

# An idle worker looks this often; a document waits up to this long at each stage.
SPOOL_POLL_SECONDS = 0.025
# A sender gives up at once and then leaves the broker alone for a while: the sweeper catches up.
SENDER_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 0.5, "socket_timeout": 0.5}
REST_SECONDS = 3


def task_name(stage: Stage) -> str:
    return f"humaninv.{stage}"


def queue_name(stage: Stage, lane: Lane) -> str:
    return f"humaninv.{stage}.{lane}"


def celery_app(settings: Settings, **transport_options: Any) -> Celery:
    app = Celery("humaninv", set_as_current=False)
    if not settings.broker_url:
        folder = str(settings.private_dir("queue"))
        app.conf.broker_transport = "humaninv.spool:Transport"
        transport_options |= {
            "data_folder_in": folder,
            "data_folder_out": folder,
            "control_folder": folder,
            "polling_interval": SPOOL_POLL_SECONDS,
        }
    elif not settings.broker_url.startswith(("redis://", "rediss://", "redis+socket://")):
        raise UserError(
            "HUMANINV_BROKER_URL must begin with redis://, rediss:// or redis+socket://."
        )
    app.conf.update(
        broker_url=settings.broker_url or "filesystem://localhost",
        broker_transport_options=transport_options,
        accept_content=["json"],
        task_serializer="json",
        task_ignore_result=True,
        task_publish_retry=False,
    )
    return app


class Broker:
    def __init__(self, settings: Settings) -> None:
        self._app = celery_app(settings, **SENDER_OPTIONS)
        self._resting_until = 0.0

    def wake(self, work: Iterable[Work]) -> None:
        """Send a task for each committed row that is marked as sent. Never raises."""
        if time.monotonic() < self._resting_until:
            return
        try:
            for each in work:
                if each.sent_at:
                    queue = queue_name(each.stage, each.lane)
                    self._app.send_task(
                        task_name(each.stage),
                        [str(each.document_id)],
                        queue=queue,
                        ignore_result=True,
                    )
        except Exception as error:
            self._resting_until = time.monotonic() + REST_SECONDS
            log.warning("The broker is unavailable (%s); work waits in SQL.", describe(error))

    def depth(self, stage: Stage, lane: Lane) -> int:
        """How many messages wait in a queue. Raises if the broker is unavailable."""
        with self._app.pool.acquire(block=True) as connection:
            try:
                queue = queue_name(stage, lane)
                return connection.default_channel.queue_declare(queue, passive=True).message_count
            except ChannelError:  # Redis has no such thing as an empty list
                return 0
