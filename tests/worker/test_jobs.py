"""Re-scoring, between the bundled model and a second one with other weights."""

from functools import partial

import pytest
from sqlalchemy import update

from humaninv.store import Document, Lane, Score, Stage, Work
from humaninv_core.scorer import Scorer
from tests.classroom import ASSIGNMENT, give_up, page, post, scored, second_model, words
from tests.configurations import embedded_only
from tests.servers import wait_for
from tests.service import GENERATED, HUMAN
from worker import jobs
from worker.score import score
from worker.sweeper import tidy

JOBS = "/api/v1/rescore-jobs"
SHORT = " ".join(HUMAN.split()[:60])


@pytest.fixture(scope="module")
def second(tmp_path_factory):
    return second_model(tmp_path_factory.mktemp("models") / "second")


@pytest.fixture(scope="module")
def second_scorer(second):
    return Scorer.load(second)


def start(service, **place):
    response = service.api.post(JOBS, json=place)
    assert response.status_code == 202
    return f"{JOBS}/{response.json['id']}"


def state(service, job):
    found = service.api.get(job).json
    return found["status"], found["done"], found["failed"], found["total"]


def run(service, scorer):
    service.sweep()
    for work in service.rows(Work, stage=Stage.SCORE):
        service.perform(Stage.SCORE, work.document_id, partial(score, scorer))
    service.sweep()


def essays(service, count, **fields):
    return [scored(service, text=f"{SHORT} {n}", student=str(n), **fields) for n in range(count)]


def test_a_job_keeps_old_scores_and_lists_the_verdicts_that_changed(
    service, scorer, second, second_scorer
):
    human = service.submit(text=HUMAN, student="Ada")
    service.submit(text=GENERATED, student="Bob", assignment="b")
    service.submit(text="Too short.", student="Cy")
    service.submit(("empty.txt", b""), student="Di")
    service.work()
    assert state(service, start(service)) == ("done", 4, 0, 4)
    [before] = service.result(human)["documents"]
    service.api.put(f"{ASSIGNMENT}/policy", json={"bst": before["involvement"] * 0.9})

    service.settings.model, browser = second, service.browser()
    assert "Scored by an earlier model: 1" in words(page(browser, "/assignments/1"))
    url = post(browser, "/assignments/1/rescore").location
    job = start(service, course="c", assignment="a")
    assert job.endswith(url)  # it was under way already
    assert state(service, job) == ("queued", 1, 0, 3)
    run(service, second_scorer)

    assert state(service, job) == ("done", 3, 0, 3)
    [change] = service.api.get(f"{job}/changes").json
    assert (change["author"], change["before"], change["after"]) == ("Ada", "meets", "review")
    assert words(page(browser, url).xpath("//tbody")[0]) == "Adatext a MeetsReview"
    report = service.api.get(f"/api/v1/documents/{change['document']}").json
    new, old = report["scores"]
    assert (old["model"], old["involvement"]) == (scorer.version, before["involvement"])
    assert (new["model"], new["current"]) == ("second", True)
    assert new["involvement"] < old["involvement"]
    assert scorer.version in words(page(browser, f"/documents/{change['document']}"))
    assert service.count(Score) == 3  # assignment b was left alone

    # The second model's error rates still go with its scores when it is no longer in use.
    tidy(service.database, service.settings)
    service.settings.model = None
    assert (
        service.api.get(f"/api/v1/documents/{change['document']}").json["error_rate"]
        == (report["error_rate"])
    )
    assert report["error_rate"]["human_texts"] == 1000


def test_a_job_shows_the_time_left_and_a_cancelled_one_stops(service, scorer, monkeypatch):
    monkeypatch.setattr(jobs, "IN_FLIGHT", 2)
    monkeypatch.setattr(jobs, "STEP", 1)
    essays(service, 5)
    job = start(service, course="c")
    assert service.api.get(job).json["seconds_left"] is None
    run(service, scorer)
    assert (state(service, job), service.count(Work)) == (("running", 2, 0, 5), 2)
    assert service.api.get(job).json["seconds_left"] > 0
    assert service.api.post(f"{job}/cancel").json["status"] == "cancelled"
    run(service, scorer)
    assert (state(service, job), service.count(Work)) == (("cancelled", 2, 0, 5), 0)
    assert len(service.rows(Document, model="old", status="scored")) == 3


def test_cancelling_spares_first_scorings_and_other_jobs(service, scorer):
    essays(service, 1)
    unscored = service.submit(text=SHORT, assignment="b")
    give_up(service, service.document_id(unscored))
    wide, narrow = start(service), start(service, assignment="a")
    service.sweep()
    service.api.post(f"{wide}/cancel")
    service.work()
    service.sweep()
    assert state(service, narrow) == ("done", 1, 0, 1)
    assert service.result(unscored)["status"] == "scored"
    assert not service.rows(Document, model="old")


def test_a_failed_item_keeps_its_score_and_can_be_retried(service, scorer):
    unlucky, _ = essays(service, 2)
    job = start(service)
    service.sweep()
    give_up(service, unlucky)
    run(service, scorer)
    assert state(service, job) == ("done", 1, 1, 2)
    [failure] = service.api.get(f"{job}/failures").json
    assert "ZeroDivisionError" in failure["error"]
    assert service.api.get(f"/api/v1/documents/{unlucky}").json["involvement"] == 0.9
    assert service.api.post(f"{job}/retry").json["status"] == "queued"
    run(service, scorer)
    assert state(service, job) == ("done", 2, 0, 2)


@embedded_only
def test_workers_with_another_model_fail_the_item_and_say_so(service, second_scorer):
    essays(service, 1)
    job = start(service)
    run(service, second_scorer)
    assert "workers run model second" in service.api.get(f"{job}/failures").json[0]["error"]


@embedded_only
def test_a_job_waits_for_work_under_way_and_outlasts_an_erasure(service, scorer):
    essays(service, 1)
    service.submit(text=SHORT, student="live")
    job = start(service)
    service.sweep()
    service.api.post("/api/v1/erasures", json={"student": "0"})
    service.sweep()
    assert state(service, job) == ("running", 0, 0, 1)
    service.work()
    service.sweep()
    assert state(service, job) == ("done", 1, 0, 1)
    assert service.api.get(f"{job}/changes").json == []


def test_live_work_is_scored_while_a_long_bulk_document_is_still_in_the_model(service, scorer):
    [bulk] = essays(service, 1)
    start(service)
    service.sweep()
    live = service.submit(text=GENERATED, student="live")
    service.perform(Stage.EXTRACT, service.document_id(live))

    class Slow:
        version = scorer.version

        def score(self, extraction):
            if extraction.text.startswith(SHORT):
                wait_for(lambda: service.result(live)["status"] == "scored", seconds=30)
            return scorer.score(extraction)

    service.perform(Stage.SCORE, bulk, partial(score, Slow()))
    assert len(service.rows(Document, model=scorer.version)) == 2


@embedded_only
def test_a_job_begun_by_the_command_survives_a_restart(service, cli, launch, second, monkeypatch):
    monkeypatch.setattr(jobs, "IN_FLIGHT", 3)
    monkeypatch.setattr(jobs, "STEP", 1)
    essays(service, 5)
    service.settings.model = second
    job = cli("rescore", "--course", "c").stdout.split()[1]
    # As a power cut leaves it: one document is with a dead worker, and the messages are gone.
    service.sweep()
    assert service.lease(service.rows(Work, lane=Lane.BULK)[0].document_id).claim(Stage.SCORE)
    for message in service.settings.private_dir("queue").glob("*.msg"):
        message.unlink()
    with service.database.write() as session:
        session.execute(update(Work).where(Work.lease.is_not(None)).values(due_at=Work.created_at))

    launch("worker", "--extractors", "0", "--scorers", "1")
    result = cli("rescore", "--job", job, "--wait")
    assert result.exit_code == 0
    assert "is done: 5 of 5 done.\nChanged: 5\n" in result.stdout
    assert "'a', '3', 'essay.txt': meets -> review" in result.stdout
    assert service.count(Score) == 10
