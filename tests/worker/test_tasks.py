import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from sqlalchemy import delete

from humaninv.pipeline import bring_up_to_date
from humaninv.store import Document, Score, Stage, Submission, Text, Work
from humaninv_core.results import Extraction
from tests.configurations import embedded_only
from tests.service import GENERATED, HUMAN, sample
from worker.extract import extract
from worker.lease import Lease, LeaseLost
from worker.score import score


class Watched:
    """The real scorer, counting its runs and calling `during` inside each."""

    def __init__(self, scorer, during=lambda: None):
        self.scorer, self.version, self.during, self.runs = scorer, scorer.version, during, 0

    def score(self, extraction):
        self.runs += 1
        self.during()
        return self.scorer.score(extraction)


def extracted(service, **fields):
    id = service.document_id(service.submit(**fields))
    service.perform(Stage.EXTRACT, id)
    return id


def test_the_stored_result_is_what_the_model_said(service, scorer, extractor):
    id = service.submit(text=HUMAN)
    service.work()
    estimate = scorer.score(extractor.extract(HUMAN.encode(), None))
    [result] = service.result(id)["documents"]
    assert (result["involvement"], result["model"]) == (estimate.involvement, scorer.version)
    with service.database.read() as session:
        assert session.get(Document, service.document_id(id)).score.estimate == estimate


def test_each_bad_file_ends_with_its_reason_and_holds_up_no_other(service):
    pdf = sample("human-russell.pdf")
    id = service.submit(("empty.txt", b""), ("cut.pdf", pdf[1][:300]), sample("too-short.txt"), pdf)
    service.work()
    *bad, good = service.result(id)["documents"]
    assert [each["reason"] for each in bad] == ["no_text", "unreadable", "too_short"]
    for each in bad:
        assert (each["status"], each["involvement"], each["verdict"]) == ("not_scored", None, None)
        assert each["message"]
    assert "not finished" in bad[2]["text"]
    assert good["status"] == service.result(id)["status"] == "scored"


def test_characters_that_a_database_refuses_keep_their_place(service):
    class Odd:
        def extract(self, data, question):
            return Extraction("a\x00b\ud800c")

    id = service.document_id(service.submit(text="x"))
    service.perform(Stage.EXTRACT, id, partial(extract, Odd()))
    assert service.rows(Text)[0].body == "a\ufffdb\ufffdc"


def test_copies_of_a_task_do_the_work_once(service, scorer):
    id, watched = extracted(service, text=HUMAN), Watched(scorer)
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(lambda _: service.perform(Stage.SCORE, id, partial(score, watched)), range(4))
        )
    service.perform(Stage.EXTRACT, id)
    assert (watched.runs, service.count(Score), service.count(Work)) == (1, 1, 0)


def test_equal_text_runs_through_the_model_once_in_each_connection(service, scorer):
    first, twin = (extracted(service, text=GENERATED, student=each) for each in "ab")
    foreign = extracted(service, text=GENERATED, client=service.client_of("other"))
    second_worker = Watched(scorer)
    try_twin = partial(service.perform, Stage.SCORE, twin, partial(score, second_worker))
    service.perform(Stage.SCORE, first, partial(score, Watched(scorer, during=try_twin)))
    service.sweep()
    try_twin()
    assert (second_worker.runs, service.count(Score)) == (0, 2)
    service.perform(Stage.SCORE, foreign, partial(score, second_worker))
    assert (second_worker.runs, service.count(Score)) == (1, 3)


def test_long_work_keeps_its_lease(service):
    lease = Lease(service.database, service.document_id(service.submit(text="x")), seconds=2)
    assert lease.claim(Stage.EXTRACT)
    with lease.renewing():
        time.sleep(2.5)
        service.sweep()
        assert service.rows(Work)[0].lease == lease.token


def test_a_worker_that_lost_its_lease_writes_nothing(service):
    id = service.submit(text=HUMAN)
    stalled = service.lease(service.document_id(id))
    assert stalled.claim(Stage.EXTRACT)
    service.sweep(after_seconds=21)
    service.sweep(after_seconds=1)
    with pytest.raises(LeaseLost), stalled.write():
        pass
    service.work()
    assert service.result(id)["status"] == "scored"


def test_a_document_that_keeps_killing_its_worker_fails_and_can_be_retried(service, scorer):
    id = service.submit(text=HUMAN)
    document = service.document_id(id)
    deaths = 0
    while service.lease(document).claim(Stage.EXTRACT):
        deaths += 1
        service.sweep(after_seconds=21)
        service.sweep(after_seconds=30)
    [result] = service.result(id)["documents"]
    assert (deaths, result["status"], result["reason"]) == (5, "failed", "worker_stopped")
    assert result["involvement"] is None

    with service.database.write() as session:
        bring_up_to_date(session, session.get(Document, document), scorer.version)
    service.work()
    assert service.result(id)["status"] == "scored"


@embedded_only
def test_an_error_is_tried_again_only_after_a_wait(service):
    id = service.submit(text=HUMAN)
    for _ in ("the task", "a stray copy"):
        service.perform(Stage.EXTRACT, service.document_id(id), lambda lease: 1 / 0)
    assert service.rows(Work)[0].tries == 1
    service.sweep(after_seconds=1)
    service.work()
    assert service.result(id)["status"] == "scored"


def test_a_submission_erased_while_it_is_scored_stays_erased(service, scorer):
    def erase():
        with service.database.write() as session:
            session.execute(delete(Submission))

    id = extracted(service, text=HUMAN)
    service.perform(Stage.SCORE, id, partial(score, Watched(scorer, during=erase)))
    assert service.count(Score) == service.count(Text) == 0
