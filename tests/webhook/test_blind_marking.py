from io import BytesIO
from zipfile import ZipFile

import pypdfium2

from humaninv.store import Document
from tests.classroom import ASSIGNMENT, REVIEW, failed, page, post, scored, set_blind
from tests.configurations import embedded_only
from tests.service import HUMAN

ESSAY = f"By my friend Wilma\n\nI am quist, ZELDA, id u90417. Zelda hopes it will do.\n\n{HUMAN}"
TITLE = [{"start": 0, "end": 18, "why": "title"}]
WHO = {"student": "u90417", "student_name": "Zelda Will Quist"}


def readable(response):
    """A response's headers and everything in its body, in lower case."""
    data = response.data
    if response.mimetype == "application/pdf":
        pdf = pypdfium2.PdfDocument(data)
        data = (
            f"{[p.get_textpage().get_text_range() for p in pdf]}{pdf.get_metadata_dict()}".encode()
        )
    elif response.mimetype == "application/zip":
        archive = ZipFile(BytesIO(data))
        data = b"".join(name.encode() + archive.read(name) for name in archive.namelist())
    return f"{response.headers}{data.decode()}".lower()


def everything(service, document):
    """Follows every link from the first page, and adds the exports and the API."""
    browser, seen, waiting = service.browser(), {}, ["/"]
    while waiting:
        if (url := waiting.pop()) not in seen:
            seen[url] = response = browser.get(url)
            assert response.status_code == 200, url
            if response.mimetype == "text/html":
                links = page(browser, url).xpath("//a[starts-with(@href, '/')]/@href")
                waiting += [link for link in links if "?" not in link and "#" not in link]
    seen["export"] = post(browser, "/assignments/1/export", everyone="yes")
    submission = service.rows(Document, id=document)[0].submission_id
    [job] = service.api.get("/api/v1/rescore-jobs").json
    paths = [f"documents/{document}", f"submissions/{submission}", "failures", "audit"]
    paths += [f"rescore-jobs/{job['id']}/changes", f"documents/{document}/report.pdf"]
    paths += ["courses/c/assignments/a/report", "courses/c/assignments/a/report.csv"]
    seen |= {path: service.api.get(f"/api/v1/{path}") for path in paths}
    return {url: url.lower() + readable(response) for url, response in seen.items()}


@embedded_only
def test_no_name_file_name_or_id_appears_anywhere_until_they_are_revealed(service):
    scored(service, file="Quist-draft.txt", **WHO)
    document = scored(service, REVIEW, ESSAY, "Quist-final.txt", TITLE, attempt=2, **WHO)
    failed(service, student="u90418", student_name="Wilma", team="zeldas-team")
    note = {"state": "discussed", "note": "Zelda came by."}
    service.api.post(f"/api/v1/documents/{document}/reviews", json=note)
    service.api.post("/api/v1/rescore-jobs", json={})
    service.work()
    service.sweep()
    assert service.api.patch(f"{ASSIGNMENT}/settings", json={"blind": True}).json["blind"]
    shown = everything(service, document)
    assert len(shown) > 25
    assert any("/changes" in url and "document 1" in text for url, text in shown.items())
    for url, text in shown.items():
        for secret in ("zelda", "quist", "wilma", "u9041"):
            assert secret not in text, url
    assert "hopes it will" in shown[f"/documents/{document}/report.pdf"]
    assert len(service.api.get(f"/api/v1/documents/{document}").json["text"]) == len(ESSAY)

    set_blind(service, False)
    revealed = everything(service, document)
    for url in ("/assignments/1", "/assignments/1/report.csv", "export", f"documents/{document}"):
        assert "quist-final" in revealed[url]


@embedded_only
def test_neither_search_nor_order_gives_a_name_away(service):
    for letter in "abcdefghijkl":
        scored(service, student=f"id-{letter}", student_name=f"Name-{letter}", blind="true")
    for search in ("Name-a", "id-a", "essay"):
        assert service.api.get(f"{ASSIGNMENT}/report?q={search}").json["total"] == 0
    for sort in ("student", "verdict"):
        listed = service.api.get(f"{ASSIGNMENT}/report?sort={sort}").json["documents"]
        labels = [each["author"] for each in listed]
        assert labels == sorted(labels)
