import hashlib
import re

import pypdfium2
import pytest

from humaninv.report import cut
from humaninv.store import Action, AuditEvent, KnownModel, Role, now
from tests.classroom import ASSIGNMENT, MEETS, RATES, REVIEW, page, post, scored, words
from tests.configurations import embedded_only
from tests.service import HUMAN

REFERENCES = "Franklin, B. (1791). Autobiography."
ESSAY = f"{HUMAN.strip()}\n\n{REFERENCES}"
EXCLUDED = [{"start": len(ESSAY) - len(REFERENCES), "end": len(ESSAY), "why": "references"}]


@pytest.fixture
def document(service):
    with service.database.write() as session:
        session.add(KnownModel(version="old", error_rates=RATES.model_dump()))
    scored(service, MEETS, file="first.txt")
    return scored(service, REVIEW, ESSAY, excluded=EXCLUDED, attempt=2)


def pdf_text(data):
    pages = pypdfium2.PdfDocument(data)
    return " ".join(word for each in pages for word in each.get_textpage().get_text_range().split())


def test_the_report_explains_its_number(service, document):
    found = page(service.browser(), f"/documents/{document}")
    summary = words(found.find_class("summary")[0])
    assert summary.startswith("This reads as begun by the student and then continued by AI.")
    assert "Involvement 0.10 90% interval 0.00 to 0.30" in summary
    assert "1.2% of wholly human texts (12 of 1,000)" in summary
    [excluded] = found.find_class("excluded")
    assert (excluded.text, excluded.get("data-why")) == (REFERENCES, "Not scored: references")
    assert "Attempt 1: first.txt 0.90 (0.70 to 1.00) Meets" in words(found)
    assert not re.search("cheat|plagiar|dishonest|suspic|guilt|fraud|caught", words(found), re.I)

    report = service.api.get(f"/api/v1/documents/{document}").json
    assert (report["pattern"], report["error_rate"]["rate"]) == ("continued", 0.012)
    assert [each["verdict"] for each in report["attempts"]] == ["review", "meets"]


@embedded_only
def test_only_long_work_has_a_chart_along_it_and_its_links_lead_into_the_text(service, document):
    browser = service.browser()
    found = page(browser, f"/documents/{document}")
    links = found.xpath("//a[starts-with(@href, '#at-')]/@href")
    assert len(found.xpath("//*[@class='along']/*[@class='section']")) == len(links) > 2
    assert [f"#{id}" for id in found.xpath("//article//@id")] == links
    assert not page(browser, f"/documents/{scored(service, student='short')}").find_class("along")


@embedded_only
def test_a_model_with_no_measured_rate_says_so(service):
    found = page(service.browser(), f"/documents/{scored(service)}")
    assert "No error rate has been measured for this model" in words(found)


def test_reviews_are_kept_with_who_and_when_and_views_are_logged_once_a_visit(service, document):
    browser, url = service.browser(Role.INSTRUCTOR, course="c"), f"/documents/{document}"
    post(browser, f"{url}/reviews", state="referred", note="Sent on.\r\nSee e-mail.")
    assert post(browser, f"{url}/reviews", state="guilty").status_code == 400
    assert post(browser, f"{url}/reviews", state="cleared", note="x" * 5001).status_code == 400
    service.api.post(f"/api/v1{url}/reviews", json={"state": "cleared", "note": "Saw drafts."})
    for _ in range(2):
        assert page(browser, url).xpath("//input[@name='state'][@checked]/@value") == ["cleared"]
    cleared, referred = service.api.get(f"/api/v1{url}").json["reviews"]
    assert (referred["note"], referred["by"]) == ("Sent on.\nSee e-mail.", "0")
    assert cleared["by"].startswith("API key hinv_")
    assert cleared["at"].startswith(f"{now():%Y-%m}")
    events = service.api.get(f"/api/v1/audit?document={document}").json
    assert [each["action"] for each in events] == ["view", "view", "review", "review"]
    assert (events[0]["course"], events[0]["assignment"]) == ("c", "a")


@embedded_only
def test_the_pdf_is_fixed_to_its_text_model_threshold_and_date(service, document):
    service.api.put(f"{ASSIGNMENT}/policy", json={"bst": 0.45})
    note = {"state": "referred", "note": "Private remark"}
    service.api.post(f"/api/v1/documents/{document}/reviews", json=note)
    response = service.browser().get(f"/documents/{document}/report.pdf")
    text = pdf_text(response.data)
    assert f"Model version old Threshold 0.45 Words scored {len(ESSAY.split())}" in text
    assert f"Date of this report {now().day} {now():%b %Y}" in text
    assert hashlib.sha256(ESSAY.encode()).hexdigest() in text
    assert "at most 1.2%" in text
    assert "Private remark" not in text
    furniture = (
        r" (Seems machine-worded|\d+ \w+ \d+, \S+ UTC · model old · threshold 0.45 · page \d)"
    )
    assert f"{' '.join(ESSAY.split())} Not scored: references" in re.sub(furniture, "", text)
    [event] = service.rows(AuditEvent, action=Action.EXPORT)
    assert event.detail["sha256"] == hashlib.sha256(response.data).hexdigest()


@embedded_only
def test_names_and_essays_stay_text_in_the_pdf(service):
    name = "Zoë Nguyễn Дарья 王小明 김민준"
    essay = f"{{nb}} **bold** <b>x</b> (a\\) 😀 \u202eabc \U00013000 محمد अनु {'w' * 300}"
    id = scored(service, text=essay, student_name=name, file='a"\\.txt', course_title="李 " * 120)
    response = service.api.get(f"/api/v1/documents/{id}/report.pdf")
    text = pdf_text(response.data)
    assert name in text
    assert "{nb} **bold** <b>x</b> (a\\) 😀 abc \ufffd" in text
    assert sum(map(len, re.findall("w{3,}", text))) == 300
    assert "could not be printed" in text
    assert (
        response.headers["Content-Disposition"] == f"attachment; filename=report-{id.hex[:8]}.pdf"
    )


@embedded_only
def test_a_document_with_no_score_says_why_and_has_no_pdf(service):
    id = service.document_id(service.submit(text="Far too short."))
    service.work()
    found = words(page(service.browser(), f"/documents/{id}"))
    assert "A score needs at least" in found
    assert "Far too short." in found
    assert service.api.get(f"/api/v1/documents/{id}/report.pdf").status_code == 409


def test_overlapping_layers_cut_the_text_at_every_edge():
    pieces = cut("abcdefg", [(1, 3), (3, 4)], [(2, 5)], [{"start": 5, "end": 6, "why": "code"}])
    assert [piece[1:] for piece in pieces] == [
        ("a", False, False, None),
        ("b", True, False, None),
        ("c", True, True, None),
        ("d", True, True, None),
        ("e", False, True, None),
        ("f", False, False, "code"),
        ("g", False, False, None),
    ]
