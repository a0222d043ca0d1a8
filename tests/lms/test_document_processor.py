import time

from sqlalchemy import delete, update

from humaninv.erasure import erase
from humaninv.store import Assignment, Document, File, Score, Submission
from humaninv.store.lms import Errand
from tests.lms.sites import CanvasSite, both_ways, everything_stored, run_errands
from tests.service import HUMAN, sample

ESSAY = sample("human-keller.docx")


def notified(site, assignment, user):
    assert site.notify(site.canvas.notice(assignment, user)).status_code == 202
    run_errands(site.service)


def latest_reports(canvas):
    return [history[-1] for history in canvas.reports.values()]


def review(site, asset, **launch):
    return site.launch(kind="LtiReportReviewRequest", asset={"id": asset}, **launch)


@both_ways
def test_from_attaching_to_the_report_in_speedgrader(service, site, canvas):
    id = canvas.add_assignment()
    site.attach(id)
    assert [item["type"] for item in canvas.items] == ["ltiAssetProcessor"]
    canvas.submit(id, 1, files=[ESSAY, ("photo.png", b"\x89PNG and so on", "image/png")])
    notified(site, id, 1)
    assert [each["processingProgress"] for each in latest_reports(canvas)] == ["Processing"] * 2
    service.work()
    run_errands(service, later=True)

    essay, photo = latest_reports(canvas)
    [submission] = service.rows(Submission)
    page = review(site, essay["assetId"])
    assert (essay["processingProgress"], photo["errorCode"]) == (
        "Processed",
        "UNSUPPORTED_ASSET_TYPE",
    )
    assert essay["result"] in page.text
    assert "Student 1" in page.text
    assert submission.student_id == "1"
    assert not any(
        each["visibleToOwner"] for history in canvas.reports.values() for each in history
    )
    assert review(site, essay["assetId"], course=8).status_code == 404
    settings = site.launch(**canvas.attaching(id) | {"kind": "LtiAssetProcessorSettingsRequest"})
    assert f"Essay {id}" in settings.text

    for bst, verdict in [(0.0, "meets"), (0.55, "inconclusive"), (0.7, "review")]:
        with service.database.write() as session:
            session.execute(update(Assignment).values(bst=bst))
            session.execute(update(Score).values(involvement=0.5, low=0.4, high=0.6))
        run_errands(service, later=True)
        assert latest_reports(canvas)[0]["indicationAlt"].lower() == verdict
    assert latest_reports(canvas)[0]["priority"] > 0
    posted = len(canvas.asked_for("/reports"))
    run_errands(service, later=True)
    assert len(canvas.asked_for("/reports")) == posted


def test_a_notice_an_event_and_polling_make_one_submission_of_a_groups_work(service, site, canvas):
    id = canvas.add_assignment()
    site.attach(id)
    run_errands(service)
    for content in ({"files": [ESSAY]}, {"text": f"<p>{HUMAN}</p>"}):
        canvas.submit(id, 1, 2, group=5, **content)
        site.send_event(canvas.event(id, 2))
        run_errands(service)
        notified(site, id, 1)
        run_errands(service, later=True)
    held = [(each.team_id, each.attempt, each.latest) for each in service.rows(Submission)]
    assert sorted(held) == [("5", 1, False), ("5", 2, True)]
    assert service.count(Document) == len(canvas.reports) == 2


def test_a_repeated_notice_posts_the_report_again_and_stores_nothing_new(service, site, canvas):
    site.attach(id := canvas.add_assignment())
    canvas.submit(id, 1, text="<p>Too short.</p>")
    notified(site, id, 1)
    service.work()
    run_errands(service, later=True)
    [history] = canvas.reports.values()
    notified(site, id, 1)
    assert [each.get("errorCode") for each in history] == [
        None,
        "ASSET_TOO_SMALL",
        "ASSET_TOO_SMALL",
    ]
    assert service.count(Document) == 1


def test_a_notice_that_is_wrong_in_any_way_is_refused_and_stores_nothing(
    service, site, canvas, subtests
):
    id = canvas.add_assignment()
    site.attach(id)
    canvas.submit(id, 1, files=[ESSAY])
    good = canvas.notice(id, 1)
    site.notify(good)
    run_errands(service)
    before = everything_stored(service)
    for reason, notice in {
        "used already": good,
        "signature is wrong": canvas.notice(id, 1, key="events"),
        "not a signed token": {"jwt": "words"},
        "expired": canvas.notice(id, 1, jwt={"exp": int(time.time()) - 300}),
        "another audience": canvas.notice(id, 1, jwt={"aud": "another"}),
        "--deployment 9:x": canvas.notice(id, 1, deployment_id="9:x"),
        "not among": canvas.notice(
            id, 1, assetreport={"report_url": f"http://localhost:{canvas.port}/"}
        ),
        "assetservice": canvas.notice(id, 1, assetservice={"assets": []}),
    }.items():
        with subtests.test(reason):
            response = site.notify(notice)
            assert (response.status_code >= 400, reason in response.json["message"]) == (True, True)
            assert everything_stored(service) == before
    assert (
        site.notify(canvas.notice(id, 1, notice={"type": "LtiHelloWorldNotice"})).status_code == 202
    )
    assert everything_stored(service) == before


def test_a_bad_notice_does_not_lose_the_good_one_beside_it(service, site, canvas):
    id = canvas.add_assignment()
    site.launch()
    canvas.submit(id, 1, files=[ESSAY])
    assert site.notify({"jwt": "words"}, canvas.notice(id, 1)).status_code == 401
    run_errands(service)
    assert service.count(Submission) == 1


def test_a_download_with_the_wrong_checksum_is_reported_and_never_scored(service, site, canvas):
    site.attach(id := canvas.add_assignment())
    canvas.submit(id, 1, files=[ESSAY])
    canvas.faults = {"/assets/": [f"<html><p>Log in. {HUMAN}</p>"], "/students/": [("", 404)] * 9}
    notified(site, id, 1)
    assert service.count(File) == 0
    assert latest_reports(canvas)[0]["errorCode"] == "DOWNLOAD_FAILED"
    assert "checksum" in site.command("doctor").output
    run_errands(service, later=True)
    service.work()
    run_errands(service, later=True)
    assert latest_reports(canvas)[0]["processingProgress"] == "Processed"


def test_a_notice_outlasts_an_outage_and_a_revoked_access_token(service, site, canvas):
    id = canvas.add_assignment()
    site.attach(id)
    canvas.submit(id, 1, files=[ESSAY])
    assert site.notify(canvas.notice(id, 1)).status_code == 202
    canvas.stop()
    run_errands(service)
    assert "cannot be reached" in site.command("doctor").output
    canvas.start()
    run_errands(service, later=True)
    canvas.tokens.clear()
    service.work()
    run_errands(service, later=True)
    assert latest_reports(canvas)[0]["processingProgress"] == "Processed"
    assert site.command("doctor").exit_code == 0


def test_erasure_takes_the_students_failing_notice_and_no_other(service, site, canvas):
    first, second = canvas.add_assignment(), canvas.add_assignment()
    for id, user in [(first, 1), (first, 2), (first, 3), (second, 3)]:
        site.attach(id)
        canvas.submit(id, user, files=[ESSAY])
        assert site.notify(canvas.notice(id, user)).status_code == 202
    with service.database.write() as session:
        session.execute(update(Errand).filter_by(kind="notice").values(error="It failed."))
        assignment = session.get(Assignment, 1)
        course = assignment.course
    for place, student, left in [
        (course.connection, "1", ["2", "3", "3"]),
        (assignment, "3", ["2", "3"]),
        (course, None, []),
    ]:
        erase(service.database, place, student, actor="test")
        assert sorted(row.details["user"] for row in service.rows(Errand, kind="notice")) == left


def test_a_newer_report_or_erased_work_ends_the_errand(service, site, canvas):
    site.attach(id := canvas.add_assignment())
    for user in (1, 2):
        canvas.submit(id, user, text="<p>Too short.</p>")
        notified(site, id, user)
    service.work()
    with service.database.write() as session:
        session.execute(delete(Submission).filter_by(student_id="2"))
    canvas.faults["/reports"] = [({}, 409)]
    run_errands(service, later=True)
    assert canvas.faults["/reports"] == service.rows(Errand, kind="report") == []


def test_without_a_token_names_stay_hidden_until_canvas_says_grading_is_not_anonymous(
    service, canvas
):
    site = CanvasSite(service, canvas, token=False)
    site.register()
    id = canvas.add_assignment()
    site.attach(id)
    canvas.submit(id, 1, files=[ESSAY])
    notified(site, id, 1)
    [asset], variable = canvas.assets, "$com.instructure.Assignment.anonymous_grading"
    for variables, named in [({}, False), ({variable: True}, False), ({variable: "false"}, True)]:
        page = review(site, asset, variables=variables).text
        assert ("Student 1" in page, ESSAY[0] in page) == (named, named)
    assert canvas.asked_for("/api/v1") == []
