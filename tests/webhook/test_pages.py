from datetime import timedelta

from lxml import html
from sqlalchemy import update

from humaninv.store import Assignment, Role
from tests.configurations import embedded_only
from tests.service import HUMAN
from webhook.pages.documents import highlight


def page(client, url):
    response = client.get(url)
    assert response.status_code == 200
    return html.fromstring(response.text)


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
    [form] = page(browser, "/").forms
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
        listed = {name for name in places for each in lists if f"<td>{name}</td>" in each.text}
        assert opened == listed == expected
        assert sum(each.status_code == 200 for each in lists) == assignments
        assert len(page(browser, "/").xpath("//main//a")) == assignments
    assert service.api.get(f"/documents/{documents['red']}").status_code == 401


@embedded_only
def test_users_text_stays_text_and_the_essay_is_shown_whole(service):
    markup = "<script>alert(1)</script>"
    names = dict.fromkeys(["student_name", "course_title", "assignment_title"], markup)
    id = service.submit((markup, f"{HUMAN} 😀 {markup} &amp;".encode()), **names)
    service.work()
    browser, url = service.browser(), f"/documents/{service.document_id(id)}"
    for each in ["/", "/assignments/1", url]:
        assert not page(browser, each).xpath("//script")
        assert "default-src 'none'" in browser.get(each).headers["Content-Security-Policy"]
    [result], [article] = service.result(id)["documents"], page(browser, url).xpath("//article")
    assert article.text_content() == result["text"]
    assert result["human_spans"]
    assert "".join(each.text for each in article.find_class("human")) == "".join(
        result["text"][start:end] for start, end in result["human_spans"]
    )


@embedded_only
def test_the_list_shows_only_the_latest_work(service):
    for name in ("draft.txt", "final.txt"):
        service.submit((name, name.encode()))
    assert page(service.browser(), "/assignments/1").xpath("//td/a/text()") == ["final.txt"]


@embedded_only
def test_blind_marking_hides_names_ids_and_file_names(service):
    id = service.submit(("Zelda.txt", b"x"), student="Zelda-7", student_name="Zelda")
    with service.database.write() as session:
        session.execute(update(Assignment).values(blind=True))
    for url in ["/assignments/1", f"/documents/{service.document_id(id)}"]:
        text = service.browser().get(url).text
        assert "Document 1" in text
        assert "Zelda" not in text


def test_overlapping_layers_cut_the_text_at_every_edge():
    pieces = highlight("abcdef", {"human": [(1, 3), (3, 4)], "machine": [(2, 5)]})
    assert list(pieces) == [
        ("a", []),
        ("b", ["human"]),
        ("c", ["human", "machine"]),
        ("d", ["human", "machine"]),
        ("e", ["machine"]),
        ("f", []),
    ]
