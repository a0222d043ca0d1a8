import csv
from io import StringIO

import pytest
from sqlalchemy import event

from humaninv.store import Action, AuditEvent
from tests.classroom import (
    ASSIGNMENT,
    INCONCLUSIVE,
    MEETS,
    REVIEW,
    failed,
    page,
    post,
    scored,
    words,
)
from tests.configurations import embedded_only


@pytest.fixture
def browser(service):
    scored(service, REVIEW, student="1", student_name="Émile", file="draft.txt")
    scored(service, MEETS, "Other words.", student="1", student_name="Émile", attempt=2)
    scored(service, INCONCLUSIVE, student="2", student_name="bea", file="100%.txt")
    scored(service, REVIEW, student="3", student_name="Zoe")
    failed(service, student="4", student_name="Fay")
    service.submit(("cut.pdf", b"%PDF-1.4\n"), student="5", student_name="Nia")
    service.work()
    service.submit(text="x", student="6", student_name="Quin")
    return service.browser()


def names(browser, query=""):
    return " ".join(page(browser, f"/assignments/1?{query}").xpath("//*[@class='author']/text()"))


def rows(response):
    return list(csv.DictReader(StringIO(response.data.decode("utf-8-sig"))))


def test_the_list_has_each_latest_attempt_with_those_to_review_first(browser):
    found = page(browser, "/assignments/1")
    zoe, bea, fay, nia, quin, emile = map(words, found.xpath("//tbody/tr"))
    assert zoe.endswith("0.10 (0.00 to 0.30) Review Open")
    assert "Inconclusive" in bea
    assert "Ask an administrator" in fay
    assert "damaged" in nia
    assert "Queued" in quin
    assert emile == "Émileessay.txt 2 0.90 (0.70 to 1.00) Meets"
    assert found.xpath("//*[@class='tally']//b/text()") == ["1", "1", "1"]
    bins = words(found.get_element_by_id("histogram-bins"))
    assert bins == "0.05 to 0.10: 1. 0.35 to 0.40: 1. 0.85 to 0.90: 1."
    assert found.xpath("//*[@class='histogram']/*[@class='threshold']/@x1") == ["50.00%"]


@embedded_only
def test_the_list_is_sorted_searched_and_filtered(browser):
    for query, expected in {
        "sort=student": "bea Émile Fay Nia Quin Zoe",
        "sort=-student": "Zoe Quin Nia Fay Émile bea",
        "sort=involvement": "Zoe bea Émile Fay Nia Quin",
        "sort=-involvement": "Émile bea Zoe Fay Nia Quin",
        "sort=nonsense&show=nonsense&page=x&id=9&_anchor=x": "Zoe bea Fay Nia Quin Émile",
        "q=EMILE": "Émile",
        "q=%25": "bea",
        "q=draft": "",
        "q=%00": "",
        "show=review": "Zoe",
        "show=not_scored&q=cut+nia": "Nia",
    }.items():
        assert names(browser, query) == expected, query
    found = page(browser, "/assignments/1?show=review&q=z&sort=student")
    assert found.get_element_by_id("sort-student").get("href") == (
        "/assignments/1?q=z&show=review&sort=-student#documents"
    )


@embedded_only
def test_a_long_list_is_paged_with_no_more_queries_than_a_short_one(service):
    document, browser, statements = scored(service), service.browser(), []
    event.listen(service.database.engine, "before_execute", lambda *_: statements.append(1))

    def queries():
        urls = ["/", "/courses/1", "/assignments/1", f"/documents/{document}", "/admin/audit"]
        for _ in ("noting the view", "counting"):
            statements.clear()
            for url in urls:
                page(browser, url)
        return len(statements)

    few = queries()
    for number in range(51):
        id = scored(service, text=f"Essay {number}", student=f"{number % 50:02}")
        service.api.post(f"/api/v1/documents/{id}/reviews", json={"state": "cleared"})
    for number in range(3):
        scored(service, text=f"Draft {number}")
    assert queries() <= few + 1  # the audit log's second page no longer shows the first key
    assert len(names(browser, "sort=student").split()) == 50
    assert names(browser, "sort=student&page=2") == names(browser, "sort=student&page=99") == "s"


def test_the_csv_has_a_row_for_every_document(service, browser):
    download = browser.get("/assignments/1/report.csv")
    assert download.data.startswith(b"\xef\xbb\xbf")
    assert rows(download) == rows(service.api.get(f"{ASSIGNMENT}/report.csv"))
    assert [(r["author"], r["latest"], r["involvement"], r["verdict"]) for r in rows(download)] == [
        ("bea", "true", "0.4", "inconclusive"),
        ("Émile", "false", "0.1", "review"),
        ("Émile", "true", "0.9", "meets"),
        ("Fay", "true", "", ""),
        ("Nia", "true", "", ""),
        ("Quin", "true", "", ""),
        ("Zoe", "true", "0.1", "review"),
    ]
    assert rows(download)[4]["reason"] == "unreadable"
    assert len(service.rows(AuditEvent, action=Action.EXPORT)) == 2


@embedded_only
def test_names_stay_text_in_the_csv_and_its_headers(service):
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "＝1"]
    for number, name in enumerate([*formulas, 'a,"b";\nc']):
        scored(service, student=str(number), student_name=name, assignment_title='É"\r\nX-Evil: 1')
    response = service.api.get(f"{ASSIGNMENT}/report.csv")
    assert {row["author"] for row in rows(response)} == {'a,"b";\nc', *(f"'{f}" for f in formulas)}
    assert "X-Evil" not in response.headers
    assert response.headers["Content-Disposition"].endswith("''%C3%89-X-Evil-1.csv")


@embedded_only
def test_the_api_gives_the_same_list(service, browser):
    report = service.api.get(f"{ASSIGNMENT}/report?sort=-student&offset=1&limit=2").json
    assert [each["author"] for each in report["documents"]] == ["Quin", "Nia"]
    assert (report["total"], set(report["counts"].values())) == (6, {1})
    assert report["histogram"][1] == {"review": 1, "inconclusive": 0, "meets": 0}
    [zoe] = service.api.get(f"{ASSIGNMENT}/report?show=review").json["documents"]
    post(browser, f"/documents/{zoe['document']}/reviews", state="referred")
    assert words(page(browser, "/assignments/1").xpath("//tbody/tr")[0]).endswith("Referred")
    assert words(page(browser, "/courses/1").xpath("//tbody/tr")[0]) == "a 6 111 0.50"
