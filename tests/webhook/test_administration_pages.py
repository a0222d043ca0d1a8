from datetime import timedelta

from lxml import html
from sqlalchemy import update

from humaninv.lms import errands
from humaninv.store import Lane, Role, Submission, Work, now
from humaninv.store.lms import Errand, Site
from tests.classroom import failed, page, post, scored, words
from tests.configurations import embedded_only


def confirm(browser, question):
    """Press the button on a page that asks first."""
    form = html.fromstring(question.text).xpath("//main//form")[0]
    return browser.post(form.action, data=dict(form.fields))


def test_queues_show_their_depth_and_age_within_the_connection(service):
    ids = [service.document_id(service.submit(text="x", student=each)) for each in "abc"]
    service.submit(text="x", client=service.client_of("other"))
    with service.database.write() as session:
        session.execute(update(Work).values(created_at=now() - timedelta(minutes=10)))
    service.lease(ids[0]).claim("extract")
    [queue] = service.api.get("/api/v1/queues").json
    assert 600 <= queue.pop("oldest_seconds") < 630
    assert queue == {"stage": "extract", "lane": "live", "waiting": 2, "running": 1}
    [row] = page(service.browser(), "/admin").xpath("//*[@id='queues']//tbody/tr")
    assert words(row) == "Extract, live 3 1 10 min"


def test_a_failure_shows_its_reason_and_its_button_tries_again(service):
    first, _ = (failed(service, student=each) for each in "ab")
    browser = service.browser(Role.ADMIN)
    [row] = page(browser, "/admin").xpath(f"//tr[.//a[contains(@href, '{first}')]]")
    assert "Could not extract: it met an error (ZeroDivisionError)" in words(row)
    browser.post(row.forms[0].action, data=dict(row.forms[0].fields))
    assert [each["author"] for each in service.api.get("/api/v1/failures").json] == ["b"]
    service.work()
    assert service.api.get(f"/api/v1/documents/{first}").json["reason"] == "too_short"
    assert service.api.post("/api/v1/failures/retry").json == {"count": 1}
    assert service.api.get("/api/v1/failures").json == []


def test_calls_to_an_lms_are_among_the_queues_and_the_failures(service):
    with service.database.write() as session:
        session.add(Site(connection_id=1, url="https://lms.test", origins=[], sealed_secret=""))
        session.flush()
        for key in "abc":
            errands.ask(session, 1, errands.Kind.FETCH, key, Lane.LIVE)
        given_up = update(Errand).values(due_at=None, error="It answered HTTP 401.")
        session.execute(given_up.where(Errand.key != "c"))
    assert service.client_of("other").get("/api/v1/failed-calls").json == []
    assert service.client_of("other").post("/api/v1/failed-calls/retry").json == {"count": 0}
    browser = service.browser(Role.ADMIN)
    shown = words(page(browser, "/admin"))
    assert "Fetch, live 1 0" in shown
    assert "school, fetch: It answered HTTP 401.Calls: 2. Still being tried: 0." in shown
    post(browser, "/admin/retry-calls")
    assert service.api.get("/api/v1/queues").json[0]["waiting"] == 3


@embedded_only
def test_a_key_is_shown_once_works_and_can_be_revoked(service):
    browser, client = service.browser(), service.app.test_client()
    made = post(browser, "/connections", name="New school")
    key = html.fromstring(made.text).find_class("secret")[0].text
    header = {"Authorization": f"Bearer {key}"}
    assert client.get("/api/v1/connection", headers=header).json["name"] == "New school"
    question = post(browser, "/connections/2/keys/revoke", key=key[:12])
    assert client.get("/api/v1/connection", headers=header).status_code == 200
    confirm(browser, question)
    assert client.get("/api/v1/connection", headers=header).status_code == 401
    log = browser.get("/admin/audit?show=key").text
    assert f"Revoked key {key[:12]}" in log
    assert key not in log + browser.get("/connections/2").text


@embedded_only
def test_erasing_asks_first_and_an_empty_box_does_not_mean_everyone(service):
    for student in "ab":
        scored(service, student=student)
    browser = service.browser(Role.ADMIN)
    for student in ("", "nobody"):
        refusal = post(browser, "/courses/1/erase", student=student, confirmed="yes")
        assert refusal.status_code == 400
    for body in ({}, {"course": "c", "student": None}, {"course": "c", "studnet": "a"}):
        assert service.api.post("/api/v1/erasures", json=body).status_code == 422
    question = post(browser, "/courses/1/erase", student="a")
    assert ("erase 1 submission," in question.text, service.count(Submission)) == (True, 2)
    confirm(browser, question)
    assert [each.student_id for each in service.rows(Submission)] == ["b"]
    confirm(browser, post(browser, "/assignments/1/erase", everyone="yes"))
    assert service.count(Submission) == 0


@embedded_only
def test_setting_a_retention_period_says_what_it_would_erase(service):
    scored(service)
    with service.database.write() as session:
        session.execute(update(Submission).values(received_at=now() - timedelta(days=40)))
    browser = service.browser(Role.ADMIN)
    for bad in ("0", "-1", "1.5", "a year"):
        assert post(browser, "/connections/1/retention", days=bad).status_code == 400
    question = post(browser, "/connections/1/retention", days="30")
    assert "within minutes: 1." in question.text
    assert service.api.get("/api/v1/retention").json == {"days": None}
    confirm(browser, question)
    assert service.api.get("/api/v1/retention").json == {"days": 30}
    post(browser, "/connections/1/retention", days="")
    assert service.api.get("/api/v1/retention").json == {"days": None}
