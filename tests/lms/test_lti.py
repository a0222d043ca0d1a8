import json
import time

import httpx
import pytest
from lxml import html
from sqlalchemy import update

from humaninv.store import Assignment, Course, now
from humaninv.store.lms import Registration, Site, Visit
from tests.lms.browser import chromium, new_page
from tests.lms.fake_canvas import context_id
from tests.lms.fake_platform import CLIENT, DEPLOYMENT, LIS, STUDENT, FakePlatform
from tests.lms.serving import Served
from tests.lms.sites import CanvasSite, both_ways, everything_stored, local, printed, visit_of


def with_work(site, course=7, users=(1, 2)):
    """Returns the path of the assignment's page."""
    id = site.canvas.add_assignment(course)
    for user in users:
        site.canvas.submit(id, user, text=f"<p>Words by {user}.</p>")
    assert site.command("backfill", site.name, "--course", course).exit_code == 0
    return f"/assignments/{site.service.count(Assignment)}"


def test_a_registration_address_works_once_and_only_for_the_connections_own_lms(service, canvas):
    site = CanvasSite(service, canvas)
    elsewhere = Served(lambda *_: pytest.fail("An unlisted origin was called."))
    assert site.register(secret="wrong").status_code == 403
    assert canvas.asked_for("/api/lti") == []
    refused = site.register(openid_configuration=elsewhere.url)
    elsewhere.stop()
    assert "is not among this connection" in refused.text
    assert service.count(Registration) == 0
    assert 'data-step="registered"' in site.register().text
    assert site.register().status_code == 403
    site.printed |= printed(site.command("connect", "canvas", "canvas", "--lti").output)
    with service.database.write() as session:
        session.execute(update(Site).values(invitation_ends_at=now()))
    assert "expired" in site.register().text


def test_the_key_set_is_public_and_holds_nothing_private(service):
    [key] = service.app.test_client().get("/lti/jwks").json["keys"]
    assert set(key) == {"kty", "n", "e", "kid", "alg", "use"}
    assert service.app.test_client().get("/lti/jwks").json["keys"] == [key]


@both_ways
def test_a_teacher_gets_into_the_launched_course_and_no_other(service, site):
    own, other = with_work(site), with_work(site, course=8, users=[3])
    # A teacher can give a link any custom value, and this must not widen anything.
    response = site.launch(custom={"course_id": "8"})
    visit, stranger = visit_of(response), service.app.test_client()
    assert "Writing" in response.text
    assert (
        site.canvas.url in response.headers["Content-Security-Policy"].split("frame-ancestors")[1]
    )
    assert "Student 1" in stranger.get(visit + own).text
    assert "History" not in stranger.get(f"{visit}/", follow_redirects=True).text
    assert stranger.get(visit + other).status_code == 404
    assert stranger.get(f"{visit}/admin").status_code in (403, 404)
    assert stranger.get(f"{visit}/api/v1/openapi.json").status_code == 404
    assert stranger.get(own).status_code == 401


def test_a_teacher_who_is_kept_to_a_section_sees_only_that(service, site):
    page = with_work(site)
    variables = {"$Canvas.course.sectionRestricted": True, "$Canvas.course.sectionIds": "2"}
    visit = visit_of(site.launch(variables=variables))
    listed = service.app.test_client().get(visit + page).text
    assert ("Student 1" in listed, "Student 2" in listed) == (False, True)
    assert service.app.test_client().get(f"{visit}/courses/1/canvas").status_code == 404


def test_a_launch_that_is_wrong_in_any_way_is_refused_and_stores_nothing(service, site, subtests):
    assert site.launch().status_code == 200
    before, elsewhere = everything_stored(service), f"{LIS}institution/person#"
    for launch, reason in [
        ({"roles": STUDENT}, "teachers of this course"),
        (
            {"roles": [*STUDENT, f"{elsewhere}Instructor", f"{elsewhere}Administrator"]},
            "teachers of",
        ),
        (
            {"roles": [f"{LIS}membership#Mentor", f"{LIS}membership#ContentDeveloper"]},
            "teachers of",
        ),
        ({"roles": []}, "teachers of this course"),
        ({"jwt": {"signed_by": "events"}}, "signature is wrong"),
        ({"jwt": {"exp": int(time.time()) - 300}}, "expired"),
        ({"jwt": {"aud": "another", "azp": "another"}}, "another audience"),
        ({"jwt": {"aud": [CLIENT, "another"], "azp": "another"}}, "another tool"),
        ({"jwt": {"iss": "https://canvas.test.instructure.com"}}, "another site"),
        ({"jwt": {"nonce": "of another login"}}, "another login"),
        ({"deployment_id": "107:other"}, "--deployment 107:other"),
    ]:
        with subtests.test(str(launch)):
            response = site.launch(course=8, **launch)
            assert (response.status_code, reason in response.text) == (403, True), response.text
            assert everything_stored(service) == before


def test_a_launch_works_once_and_only_in_the_browser_that_began_it(service, site):
    browser, thief = service.app.test_client(), service.app.test_client()
    form = site.begin(browser)
    assert site.finish(thief, form | {"proof": ""}).status_code == 403
    assert site.finish(browser, form | {"state": form["state"][:-4] + "AAAA"}).status_code == 403
    assert site.finish(browser, form).status_code == 200
    assert "used already" in site.finish(browser, form).text
    assert service.count(Visit) == 1


def test_another_deployment_can_be_added(site):
    assert site.launch().status_code == 200
    site.command("connect", "canvas", "canvas", "--client-id", CLIENT, "--deployment", "107:b")
    assert site.launch(deployment_id="107:b").status_code == site.launch().status_code == 200


def test_a_tool_that_is_set_up_by_hand_launches(service, canvas, site):
    by_hand = CanvasSite(service, canvas, "by-hand")
    by_hand.command(
        "connect", "canvas", "by-hand", "--client-id", CLIENT, "--deployment", DEPLOYMENT
    )
    canvas.tool["redirect_uris"].append(by_hand.printed["Launch address"])
    assert by_hand.launch(deployment_id="other").status_code == 403
    assert by_hand.launch().status_code == 200


def test_two_sites_with_the_same_issuer_and_ids_share_nothing(service, site):
    twin = FakePlatform(site.canvas.tool_keys)
    twin.keys = ["events"]
    other = CanvasSite(service, twin, "twin")
    assert other.register().status_code == 200
    ours, theirs = with_work(site), with_work(other)
    client, visit = service.app.test_client(), visit_of(other.launch())
    assert (client.get(visit + theirs).status_code, client.get(visit + ours).status_code) == (
        200,
        404,
    )
    assert site.notify(twin.notice(100, 1, key="events")).status_code == 401
    assert site.finish(client, other.begin(client)).status_code == 403
    twin.close()


def test_a_new_platform_key_is_fetched_and_a_known_one_outlasts_an_outage(site, monkeypatch):
    monkeypatch.setattr("humaninv.lms.signatures.KEYS_RETRY_SECONDS", 0)
    assert site.launch().status_code == 200
    site.canvas.keys.append("events")
    assert site.launch().status_code == 200
    monkeypatch.setattr("humaninv.lms.signatures.KEYS_FRESH_SECONDS", 0)
    site.canvas.faults["jwks"] = [("", 503)]
    assert site.launch().status_code == 200


def test_a_visits_address_is_of_no_use_when_it_is_passed_on_or_has_ended(service, site):
    stranger, in_frame = service.app.test_client(), visit_of(site.launch()) + "/courses/1"
    for source, status in {"same-origin": 200, "none": 401, "cross-site": 401}.items():
        assert stranger.get(in_frame, headers={"Sec-Fetch-Site": source}).status_code == status
    own_window = service.app.test_client()
    own_window.environ_base["HTTP_SEC_FETCH_DEST"] = "document"
    page = visit_of(site.finish(own_window, site.begin(own_window))) + "/courses/1"
    assert (own_window.get(page).status_code, stranger.get(page).status_code) == (200, 401)
    with service.database.write() as session:
        session.execute(update(Visit).values(ends_at=now()))
    assert "Open it again from your course" in own_window.get(page).text


def test_a_form_in_a_visit_needs_that_visits_token_and_no_cookie(service, site):
    id, client = site.canvas.add_assignment(), service.app.test_client(use_cookies=False)
    pages = [visit_of(site.launch()) + "/courses/1/canvas" for _ in range(2)]
    own, other = (dict(html.fromstring(client.get(each).text).forms[-1].fields) for each in pages)
    for token in ("", other["csrf_token"]):
        assert client.post(pages[0], data={"on": id, "csrf_token": token}).status_code == 400
    saved = client.post(pages[0], data=own | {"on": id}, follow_redirects=True)
    assert "Saved." in saved.text
    assert "Saved." not in client.get(saved.request.url).text


def test_courses_that_came_without_a_token_keep_their_work_when_one_is_added(service, canvas):
    site = CanvasSite(service, canvas, token=False)
    site.register()
    assert site.launch().status_code == 200
    assert [each.external_id for each in service.rows(Course)] == [context_id(7)]
    CanvasSite(service, canvas)
    assert [each.external_id for each in service.rows(Course)] == ["7"]


def test_in_chromium_a_frame_with_no_cookies_launches_saves_and_attaches(service, canvas):
    ours = Served(service.app)
    # Canvas is at 127.0.0.1, so to the browser the service is another site.
    service.settings.public_url = f"http://localhost:{ours.port}"
    site = CanvasSite(service, canvas)
    site.register()
    with_work(site)

    def frame(**launch):
        page.goto(
            str(
                httpx.URL(
                    f"{canvas.url}/page", params={"login": json.dumps(canvas.login(**launch))}
                )
            )
        )
        return page.frame_locator("#tool")

    with chromium() as browser:
        page = new_page(browser)
        tool = frame()
        tool.get_by_role("link", name="Choose the Canvas assignments").click()
        tool.get_by_label("Essay 100").check()
        tool.get_by_role("button", name="Save").click()
        tool.get_by_text("Saved.").wait_for()
        tool.get_by_role("link", name="Essay 100").click()
        tool.get_by_text("Student 1").wait_for()
        assert new_page(browser).goto(page.frame("tool").url).status == 401

        canvas.renames_frames = True  # which leaves only the platform's storage
        frame(**canvas.attaching(100)).get_by_text("Attached").wait_for()
        frame(roles=STUDENT).get_by_text("teachers of this course only").wait_for()
        assert page.context.cookies() == []
    ours.stop()
    assert local(canvas.handler).endswith("/notices")
