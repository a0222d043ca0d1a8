"""Prometheus metrics. They come from SQL, so any web process speaks for the whole service."""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from humaninv.access import Access
from humaninv.queues import queues
from humaninv.store import Lane, Person, Role, Score, Stage, Text, Work
from humaninv.store.lms import Errand

TIMED_SCORES = 200


@dataclass
class Metrics(Collector):
    session: Session

    def collect(self) -> Iterator[GaugeMetricFamily]:
        yield from self._queues()
        yield self._failures()
        yield self._stage_times()

    def _queues(self) -> Iterator[GaugeMetricFamily]:
        everything = Access(Person(role=Role.OPERATOR))
        busy = {(each["stage"], each["lane"]): each for each in queues(self.session, everything)}
        for figure, meaning in {
            "waiting": "Documents that wait for a worker",
            "running": "Documents that a worker holds",
            "oldest_seconds": "The age of the oldest document in the queue",
        }.items():
            gauge = GaugeMetricFamily(f"humaninv_queue_{figure}", meaning, labels=["stage", "lane"])
            for queue in ((stage, lane) for stage in Stage for lane in Lane):
                gauge.add_metric(queue, busy[queue][figure] if queue in busy else 0)
            yield gauge

    def _failures(self) -> GaugeMetricFamily:
        gauge = GaugeMetricFamily("humaninv_failures", "What needs a retry", labels=["of"])
        for name, failed in {
            "documents": Work.due_at.is_(None),
            "lms_calls": Errand.error.is_not(None),
        }.items():
            gauge.add_metric([name], self.session.scalars(select(func.count()).where(failed)).one())
        return gauge

    def _stage_times(self) -> GaugeMetricFamily:
        gauge = GaugeMetricFamily(
            "humaninv_stage_seconds",
            f"A worker's time on one document, over the last {TIMED_SCORES} scores",
            labels=["stage", "statistic"],
        )
        latest = select(Text.seconds, Score.seconds).join(Score.text).order_by(Score.id.desc())
        rows = self.session.execute(latest.limit(TIMED_SCORES)).all()
        for stage, seconds in zip(Stage, zip(*rows, strict=True), strict=False):
            for statistic in (statistics.median, max):
                gauge.add_metric([stage, statistic.__name__], statistic(seconds))
        return gauge
