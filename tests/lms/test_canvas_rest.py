"""Live Events, polling and backfill."""

from datetime import timedelta

import pytest
from lxml import html
from sqlalchemy import delete

from humaninv.lms.canvas.rest import local_id
from humaninv.store import Assignment, Document, File, Lane, Stage, Submission, Text, Work, now
from humaninv.store.lms import Errand
from tests.lms.sites import both_ways, everything_stored, run_errands, visit_of
from tests.servers import wait_for
from tests.service import HUMAN, sample

ESSAY = sample("human-keller.docx")


def backfill(site, *options):
    return site.command("backfill", "canvas", "--course", 7, *options)


def followed(site, **fields):
    id = site.canvas.add_assignment(**fields)
    assert backfill(site, "--assignment", id, "--follow").exit_code == 0
    run_errands(site.service)
    return id


def held(service):
    return sorted((each.author, each.attempt) for each in service.rows(Submission))


@both_ways
def test_an_event_is_followed_by_a_fetch_of_the_whole_text(service, site, canvas):
    id = followed(site)
    canvas.submit(id, 1, text=f"<p>{HUMAN}</p>" * 6 + "<p>And that was the very end.</p>")
    event = canvas.event(id, 1)
    assert site.send_event(f'"{event}"').json == {"status": "accepted"}
    assert site.send_event(event).json == {"status": "duplicate"}
    run_errands(service)
    assert service.rows(Work)[0].lane is Lane.LIVE
    service.perform(Stage.EXTRACT, service.rows(Work)[0].document_id)
    assert service.rows(Text)[0].body.endswith("the very end.")
    assert held(service) == [("student:1", 1)]


def test_an_event_that_is_wrong_is_refused_and_one_of_no_concern_is_ignored(service, site, canvas):
    on, off = followed(site), canvas.add_assignment()
    for id in (on, off):
        canvas.submit(id, 1, text="<p>Words.</p>")
    before, address = everything_stored(service), site.printed["Live Events address"]
    for response, status, words in [
        (site.send_event(canvas.event(on, 1), address[:-1]), 401, "wrong secret"),
        (site.send_event(canvas.event(on, 1, key="lti")), 401, "signature is wrong"),
        (site.send_event(canvas.event(on, 1, root_account_uuid="other")), 401, "another account"),
        (site.send_event('{"metadata": {}, "body": {}}'), 401, "Sign Payload"),
        (site.send_event(b"\xff"), 401, "not a signed token"),
        (site.send_event(canvas.event(on, 1, name="grade_change")), 202, "ignored"),
        (site.send_event(canvas.event(off, 1)), 202, "ignored"),
    ]:
        assert (response.status_code, words in response.text) == (status, True), response.text
    assert everything_stored(service) == before


@pytest.mark.parametrize(
    ("id", "expected"),
    [("21070000000000565", "565"), ("565", "565"), ("99990000000000565", "99990000000000565")],
)
def test_only_the_schools_own_shard_is_taken_off_an_id(id, expected):
    assert local_id(id, "21070000000000001") == expected


def test_polling_finds_what_no_push_announced_in_the_assignments_that_are_on(service, site, canvas):
    on, withdrawn, off = followed(site), followed(site), canvas.add_assignment()
    canvas.assignments[withdrawn]["published"] = False
    canvas.submit(off, 1, text="<p>Not for us.</p>")
    canvas.submit(on, 1, files=[ESSAY], at=now() - timedelta(minutes=2))
    canvas.submit(on, 2, text="<p>First.</p>")
    canvas.submit(on, 2, text="<p>Second.</p>")
    canvas.submit(on, 3, text="user: 3, quiz: 1, score: 2.0", kind="online_quiz")
    for _ in range(2):
        run_errands(service, later=True)
    assert held(service) == [("student:1", 1), ("student:2", 1), ("student:2", 2)]
    assert len(canvas.asked_for("/download")) == 1
    assert "submitted_since" in canvas.asked_for("/students/")[-1]


def test_neither_polling_nor_grading_brings_back_erased_work(service, site, canvas):
    id = canvas.add_assignment()
    canvas.submit(id, 1, text="<p>Last month's.</p>", at=now() - timedelta(days=30))
    backfill(site, "--follow")
    run_errands(service)
    with service.database.write() as session:
        assert session.execute(delete(Submission)).rowcount == 1
    site.send_event(canvas.event(id, 1, name="submission_updated"))
    run_errands(service, later=True)
    assert held(service) == []


def test_switching_on_brings_in_earlier_work_and_switching_off_ends_the_polling(
    service, site, canvas
):
    id, client = canvas.add_assignment(), service.app.test_client()
    canvas.submit(id, 1, text="<p>Early.</p>", at=now() - timedelta(days=3))
    page = visit_of(site.launch()) + "/courses/1/canvas"

    def save(on):
        form = dict(html.fromstring(client.get(page).text).forms[-1].fields)
        assert client.post(page, data=form | {"on": on}).status_code == 303
        run_errands(service, later=True)

    save([id])
    assert service.rows(Work)[0].lane is Lane.BULK
    canvas.submit(id, 2, text="<p>Too late.</p>")
    save([])
    assert held(service) == [("student:1", 1)]
    assert service.count(Errand) == 0


def test_names_are_hidden_until_canvas_reveals_them(service, site, canvas):
    id = followed(site, anonymous_grading=True, anonymize_students=True)
    assert service.rows(Assignment)[0].blind
    canvas.assignments[id]["anonymize_students"] = False
    run_errands(service, later=True)
    assert not service.rows(Assignment)[0].blind


def test_backfill_follows_pages_and_waits_out_both_kinds_of_throttling(
    service, site, canvas, monkeypatch
):
    monkeypatch.setattr("humaninv.lms.outbound.THROTTLE_WAITS", (0, 0))
    canvas.page_size = 2
    canvas.add_assignment(published=False)
    canvas.add_assignment(submission_types=["online_quiz"])
    id = canvas.add_assignment()
    canvas.submit(id, 1, 2, 3, files=[ESSAY], group=5)
    for user in (4, 5, 6):
        canvas.submit(id, user, text=f"<p>By {user}.</p>")
    canvas.faults["/submissions"] = [("", 429), ("403 Forbidden (Rate Limit Exceeded)", 403)]
    assert f"Essay {id}: 4 new, 0 held already\nWhat" in backfill(site).output
    assert "0 new, 4 held already" in backfill(site).output
    assert len(canvas.asked_for("/download")) == 1
    assert {each.lane for each in service.rows(Work)} == {Lane.BULK}
    assert service.rows(Submission, team_id="5")[0].student_name == "Group 5"
    assert service.rows(Assignment)[0].question == "Describe how you learned something."


def test_a_login_page_is_listed_as_a_gap_and_fetched_by_the_next_run(service, site, canvas):
    id = canvas.add_assignment()
    canvas.submit(id, 1, files=[ESSAY, ("page.html", b"<html><p>Mine.</p>", "text/html")])
    canvas.faults["/download"] = [f"<!DOCTYPE html><p>{HUMAN}</p>"] * 2
    done = backfill(site)
    assert (done.exit_code, "login page in place of the file. (2 times)" in done.output) == (
        1,
        True,
    )
    assert [each.status for each in service.rows(Document)] == ["not_scored"] * 2
    assert service.count(File) == 0
    assert backfill(site).exit_code == 0
    assert service.count(File) == 2
    assert service.rows(Submission, latest=True)[0].version == 2


def test_the_token_follows_no_link_to_another_origin(site, canvas):
    canvas.add_assignment()
    canvas.faults["/assignments"] = [([], {"Link": f'<{canvas.file_host.url}/1>; rel="next"'})]
    assert "to another site" in backfill(site).output


def test_backfill_names_what_it_cannot_find(site):
    assert "Course 9 cannot be read" in site.command("backfill", "canvas", "--course", 9).output
    assert "no assignment 5" in backfill(site, "--assignment", 5).output
    assert "not to an LMS" in site.command("backfill", "school", "--course", 7).output


def test_a_running_service_fetches_and_reports_by_itself(service, site, canvas, launch):
    site.attach(id := canvas.add_assignment())
    canvas.submit(id, 1, files=[ESSAY])
    assert site.notify(canvas.notice(id, 1)).status_code == 202
    launch("worker", "--extractors", "1", "--scorers", "1")
    wait_for(lambda: any("result" in history[-1] for history in canvas.reports.values() if history))
    assert held(service) == [("student:1", 1)]
