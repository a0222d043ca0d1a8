import copy
from functools import partial

import pytest
from sqlalchemy import update

from humaninv.pipeline import bring_up_to_date
from humaninv.store import Assignment, Document, Lane, Score, Stage, Text, Work
from tests.service import HUMAN
from worker.score import score


@pytest.fixture
def newer(scorer):
    newer = copy.copy(scorer)
    newer.version = "newer"
    return newer


def refresh(service, id, model):
    with service.database.write() as session:
        return bring_up_to_date(session, session.get(Document, service.document_id(id)), model)


def test_a_current_document_needs_nothing(service, scorer):
    ids = [service.submit(text=text) for text in (HUMAN, "Too short.", "")]
    service.work()
    assert [refresh(service, id, scorer.version) for id in ids] == [None] * 3


def test_a_new_model_adds_a_score_and_keeps_the_old_one(service, scorer, newer):
    id = service.submit(text=HUMAN)
    service.work()
    before = service.result(id)
    work = refresh(service, id, "newer")
    assert (work.stage, work.lane) == (Stage.SCORE, Lane.BULK)
    assert service.result(id) == before

    service.sweep()
    service.perform(Stage.SCORE, work.document_id, partial(score, newer))
    assert service.result(id)["documents"][0]["model"] == "newer"

    refresh(service, id, scorer.version)
    service.work()
    assert service.result(id) == before
    assert sorted(each.model for each in service.rows(Score)) == sorted([scorer.version, "newer"])


def test_a_new_question_means_extracting_again(service, scorer):
    id = service.submit(text=HUMAN)
    service.work()
    with service.database.write() as session:
        session.execute(update(Assignment).values(question="How did you learn to write?"))
    assert refresh(service, id, scorer.version).stage is Stage.EXTRACT
    service.work()
    assert (service.count(Text), service.count(Score), service.count(Work)) == (2, 2, 0)
    assert refresh(service, id, scorer.version) is None


def test_a_failed_rescoring_leaves_the_old_result(service):
    id = service.submit(text=HUMAN)
    service.work()
    before = service.result(id)
    work = refresh(service, id, "newer")
    for _ in range(5):
        service.sweep(after_seconds=60)
        service.perform(Stage.SCORE, work.document_id, lambda lease: 1 / 0)
    assert service.rows(Work)[0].due_at is None
    assert service.result(id) == before
