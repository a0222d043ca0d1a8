from datetime import timedelta

from humaninv.store import Assignment, Role
from tests.classroom import page, post
from tests.configurations import embedded_only
from tests.service import HUMAN


def test_a_link_works_once_and_a_scanner_does_not_use_it_up(service):
    link = service.link()
    scanner, person, thief = (service.app.test_client() for _ in range(3))
    assert scanner.head(link).status_code == 200
    assert scanner.get("/").status_code == 401
    for _ in ("the first click", "a second click"):
        assert person.get(link, follow_redirects=True).status_code == 200
    assert thief.get(link).status_code == 403
    assert thief.get("/").status_code == 401


@embedded_only
def test_an_expired_link_says_how_to_get_another(service):
    response = service.app.test_client().get(service.link(lifetime=timedelta(seconds=-1)))
    assert response.status_code == 403
    assert "humaninv invite" in response.text


@embedded_only
def test_signing_out_needs_the_forms_token(service):
    browser = service.browser()
    assert browser.post("/sign-out").status_code == 400
    form = page(browser, "/").forms[0]
    assert browser.post("/sign-out", data=dict(form.fields)).status_code == 303
    assert browser.get("/").status_code == 401


def test_each_role_sees_only_its_own(service):
    places = {
        "red": {"group": ["red", "green"]},
        "blue": {"group": "blue"},
        "ungrouped": {},
        "other-course": {"course": "d", "group": "red"},
        "other-site": {"client": service.client_of("other"), "group": "red"},
    }
    documents = {
        name: service.document_id(service.submit(text="x", student=name, **fields))
        for name, fields in places.items()
    }
    in_course = {"red", "blue", "ungrouped"}
    for browser, expected, assignments in [
        (service.browser(), set(places), 3),
        (service.browser(Role.ADMIN), in_course | {"other-course"}, 2),
        (service.browser(Role.INSTRUCTOR, course="c"), in_course, 1),
        (service.browser(Role.INSTRUCTOR, course="c", groups=["red"]), {"red"}, 1),
        (service.browser(Role.INSTRUCTOR, course="c", groups=[]), set(), 1),
        (service.browser(Role.INSTRUCTOR), set(), 0),
    ]:
        opened = {
            name
            for name, id in documents.items()
            if browser.get(f"/documents/{id}").status_code == 200
        }
        lists = [browser.get(f"/assignments/{each.id}") for each in service.rows(Assignment)]
        listed = {name for name in places for each in lists if f'"author">{name}<' in each.text}
        assert opened == listed == expected
        assert sum(each.status_code == 200 for each in lists) == assignments
        assert len(page(browser, "/").xpath("//main//li/a")) == assignments
    assert service.api.get(f"/documents/{documents['red']}").status_code == 401


@embedded_only
def test_users_text_stays_text_and_the_essay_is_shown_whole(service):
    markup = "<script>alert(1)</script>"
    names = dict.fromkeys(["student_name", "course_title", "assignment_title"], markup)
    id = service.submit((markup, f"{HUMAN} 😀 {markup} &amp;".encode()), **names)
    service.work()
    browser, url = service.browser(), f"/documents/{service.document_id(id)}"
    post(browser, f"{url}/reviews", state="discussed", note=markup)
    others = ["/courses/1", "/assignments/1/threshold", "/courses/1/data", "/admin/audit"]
    for each in ["/", f"/assignments/1?q={markup}", url, *others]:
        found = page(browser, each)
        assert markup in found.text_content()
        assert [script.get("src") for script in found.xpath("//script")] == ["/static/live.js"]
        policy = browser.get(each).headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
    [result], [article] = service.result(id)["documents"], page(browser, url).xpath("//article")
    assert article.text_content() == result["text"]
    for tag, layer in {"u": "human_spans", "mark": "machine_spans"}.items():
        marked = "".join(each.text_content() for each in article.iter(tag))
        assert marked == "".join(result["text"][start:end] for start, end in result[layer])
