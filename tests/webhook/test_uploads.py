from io import BytesIO
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest
from sqlalchemy import update

from humaninv import uploads
from humaninv.store import Assignment, Connection, Document, Role, Submission
from tests.classroom import ASSIGNMENT, page, post, words
from tests.configurations import embedded_only
from tests.service import sample


def zipped(*paths, method=ZIP_DEFLATED):
    data = BytesIO()
    with ZipFile(data, "w", method) as archive:
        for path in paths:
            archive.writestr(path, f"The words of {path}")
    return data.getvalue()


@pytest.fixture
def drop(service):
    service.api.patch(f"{ASSIGNMENT}/settings", json={})

    def drop(*files, **fields):
        parts = [(BytesIO(data), name) for name, data in files]
        return service.api.post(f"{ASSIGNMENT}/uploads", data=fields | {"file": parts})

    return drop


def listed(service):
    documents = service.api.get(f"{ASSIGNMENT}/report").json["documents"]
    return sorted((each["author"], each["file"]) for each in documents)


def test_an_invited_instructor_creates_an_assignment_and_drops_in_files(service):
    browser = service.browser(Role.INSTRUCTOR, course="c")
    assert post(browser, "/courses/1/assignments", title=" ").status_code == 400
    made = post(browser, "/courses/1/assignments", title="Essay", question="Why read?")
    files = [(BytesIO(data), name) for name, data in [sample("human-keller.docx")]]
    assert post(browser, made.location, file=files).location == "/assignments/1"
    assert "Received 1 submission." in words(page(browser, "/assignments/1"))
    service.work()
    assert "human-keller" in words(page(browser, "/assignments/1").xpath("//tbody")[0])
    assert service.rows(Document)[0].status == "scored"
    assert "no files" in post(browser, made.location).text


@embedded_only
def test_the_operator_of_an_empty_service_can_begin_with_a_course(service):
    browser = service.browser()
    course = post(browser, "/courses", title="Year 9").location
    assert words(page(browser, course).xpath("//h1")[0]) == "Year 9"
    assert service.rows(Connection, name="local")


@embedded_only
@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodles_zip_is_sorted_by_student(service, drop, joint):
    archive = zipped(
        f"Zoë O'Neil_12_assignsubmission_file{joint}my_essay_2.docx",
        f"Zoë O'Neil_12_assignsubmission_onlinetext{joint}onlinetext.html",
        f"Zoë O'Neil_12_assignsubmission_onlinetext{joint}photo.png",
        f"Repacked/Zoë O'Neil_13_assignsubmission_file{joint}work/essay.pdf",
        f"Default group_assignsubmission_file{joint}team.zip",
        "Repacked/",
        "__MACOSX/._essay.pdf",
        ".DS_Store",
    )
    for _ in ("once", "again"):
        assert drop(("ENG101-Essay-7.ZIP", archive)).json == {"count": 3}
    assert service.count(Submission) == 3
    assert listed(service) == [
        ("Default group", "team.zip"),
        ("Zoë O'Neil", "my_essay_2.docx"),
        ("Zoë O'Neil", "onlinetext.html"),
        ("Zoë O'Neil", "work/essay.pdf"),
    ]


@embedded_only
def test_canvass_zip_is_sorted_by_student_and_a_later_one_brings_new_versions(service, drop):
    paths = ["doejane_101_9001_Essay_1_2.docx", "doejane_101_9002_notes.txt", "liwei_7_text.html"]
    drop(("submissions.zip", zipped(*paths, "müllerjo_LATE_102_9003_essay.pdf")))
    drop(("submissions.zip", zipped(*paths, "müllerjo_LATE_102_9004_better.pdf")))
    assert service.count(Submission) == 4
    assert listed(service) == [
        ("doejane", "Essay_1_2.docx"),
        ("doejane", "notes.txt"),
        ("liwei", "text.html"),
        ("müllerjo", "better.pdf"),
    ]


@embedded_only
@pytest.mark.parametrize(
    "path", ["LATE_anon_x7Kq2_9001_Zelda.txt", "Participant_55_assignsubmission_file/Zelda.txt"]
)
def test_an_anonymous_zip_stays_anonymous_until_the_instructor_reveals_it(service, path):
    browser = service.browser(Role.INSTRUCTOR, course="c")
    upload = post(browser, "/courses/1/assignments", title="Essay").location
    post(browser, upload, file=(BytesIO(zipped(path)), "all.zip"))
    assert "Zelda" not in browser.get("/assignments/1").text
    post(browser, "/assignments/1/settings", title="Essay")
    assert "Zelda" in browser.get("/assignments/1").text


@embedded_only
def test_loose_files_of_one_name_never_replace_each_other(service, drop):
    drop(("essay.txt", b"One"), ("essay.txt", b"Two"), ("plan_2025_10_a.txt", b"Three"))
    drop(("essay.txt", b"One"), ("essay.txt", b"Four"))
    assert [author for author, _ in listed(service)] == ["essay"] * 3 + ["plan_2025_10_a"]


@embedded_only
def test_a_named_student_gets_all_the_files_as_their_latest_work(service, drop):
    drop(("draft.txt", b"One"), student="Ada")
    drop(("a.txt", b"Two"), ("b.txt", b"Three"), student="Ada")
    assert listed(service) == [("Ada", "a.txt"), ("Ada", "b.txt")]


@embedded_only
def test_a_bad_zip_is_refused_with_its_cause_and_nothing_is_stored(service, drop, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_FILES", 2)
    locked = bytearray(zipped("a.txt"))
    locked[locked.index(b"PK\x01\x02") + 8] |= 1
    good = ("good.txt", b"Words")
    for response, cause in [
        (drop(good, ("cut.zip", zipped("a.txt")[:40])), "damaged"),
        (drop(good, ("locked.zip", bytes(locked))), "password"),
        (drop(good, ("many.zip", zipped("a", "b", "c"))), "too large"),
        (drop(good, ("odd.zip", zipped("a", method=ZIP_BZIP2))), "compression"),
        (drop(("empty.zip", zipped())), "no files"),
        (drop(("all.zip", zipped("a_1_2_x.txt", "b_3_4_x.txt")), student="Ada"), "several"),
    ]:
        assert (response.status_code, cause in response.json["message"]) == (409, True)
    with service.database.write() as session:
        session.execute(update(Connection).values(kind="moodle"))
    assert "from the LMS" in drop(good).json["message"]
    assert (service.count(Submission), service.count(Assignment)) == (0, 1)


@embedded_only
def test_one_damaged_file_in_a_zip_is_listed_as_such(service, drop):
    archive = bytearray(zipped("a.txt", "b.txt"))
    archive[40] ^= 0xFF
    drop(("some.zip", bytes(archive)))
    assert {each.name: each.reason for each in service.rows(Document)} == {
        "a.txt": "unreadable",
        "b.txt": None,
    }
