import json
from datetime import timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest
from sqlalchemy import select, update

from humaninv import erasure
from humaninv.store import AuditEvent, Base, Document, File, Submission, now
from tests.classroom import scored
from tests.configurations import embedded_only
from worker.sweeper import tidy


@pytest.fixture
def school(service):
    """Each essay's text says where it is. Ada and Bob hand in the very same file once."""
    for course, assignment, student in ["c1a", "c1b", "c2a", "d1a"]:
        ids = {"course": course, "assignment": assignment, "student": student}
        scored(service, text=f"{course}{assignment}{student}", **ids)
    scored(service, text="shared", assignment="1", student="a", attempt=2)
    scored(service, text="shared", assignment="1", student="b", attempt=2)
    scored(service, text="foreign", assignment="1", student="a", client=service.client_of("other"))
    return service


def files(service):
    with service.database.read() as session:
        return " ".join(sorted(data.decode() for data in session.scalars(select(File.data))))


def exported(service, **selection):
    archive = ZipFile(BytesIO(service.api.post("/api/v1/exports", json=selection).data))
    return {name: archive.read(name) for name in archive.namelist()}


def erased(service, **selection):
    return service.api.post("/api/v1/erasures", json=selection).json


def test_erasure_takes_what_was_named_with_its_files_and_nothing_else(school, monkeypatch):
    monkeypatch.setattr(erasure, "BATCH", 1)
    for selection, count, left in [
        ({"student": "a", "course": "c", "assignment": "1"}, 2, "c1b c2a d1a foreign shared"),
        ({"course": "c", "assignment": "1"}, 2, "c2a d1a foreign"),
        ({"course": "d"}, 1, "c2a foreign"),
        ({"student": "a"}, 1, "foreign"),
        ({"student": "a"}, 0, "foreign"),
    ]:
        assert erased(school, **selection)["submissions"] == count
        assert files(school) == left


@embedded_only
def test_an_assignment_id_that_two_courses_share_erases_neither(school):
    assert "Name its course" in erased(school, assignment="1")["message"]
    assert school.count(Submission) == 7


def test_nothing_of_an_erased_student_is_left_in_any_table_or_on_the_disk(service):
    id = scored(
        service, text="Zelda's words", file="Zelda.txt", student="Zelda-1", student_name="Zelda"
    )
    service.api.post(f"/api/v1/documents/{id}/reviews", json={"state": "cleared", "note": "Zelda"})
    service.api.get(f"/api/v1/documents/{id}/report.pdf")
    service.api.post("/api/v1/rescore-jobs", json={})
    exported(service, student="Zelda-1")
    erased(service, student="Zelda-1")
    with service.database.read() as session:
        for table in Base.metadata.tables.values():
            assert "Zelda" not in repr(session.execute(select(table)).all()), table.name
    assert {"review", "export", "erase"} < {event.action for event in service.rows(AuditEvent)}
    tidy(service.database, service.settings)
    for path in service.settings.data_dir.glob("humaninv.db*"):
        assert b"Zelda" not in path.read_bytes()


def test_a_teams_work_outlasts_the_member_who_handed_it_in(service):
    scored(service, team="t", student="a", student_name="Ada")
    scored(service, team="u", student="b", student_name="Bob")
    assert erased(service, student="a") == {"submissions": 0, "team_submissions": 1}
    left = {each.team_id: (each.student_id, each.student_name) for each in service.rows(Submission)}
    assert left == {"t": (None, None), "u": ("b", "Bob")}


def test_an_export_holds_every_attempt_with_its_file_text_score_and_notes(school):
    id = scored(school, text="odd", file="../../evil.txt", course="e", student="a")
    school.api.post(f"/api/v1/documents/{id}/reviews", json={"state": "cleared", "note": "Fine"})
    contents = exported(school, student="a")
    originals = sorted(data for name, data in contents.items() if not name.endswith(".json"))
    assert originals == [b"c1a", b"c2a", b"d1a", b"odd", b"shared"]
    folder = school.rows(Document, id=id)[0].submission_id
    [document] = json.loads(contents[f"{folder}/submission.json"])["documents"]
    assert contents[f"{folder}/{document['saved_as']}"] == b"odd"
    assert "/" not in document["saved_as"]
    assert (document["text"], document["reviews"][0]["note"]) == ("odd", "Fine")
    assert document["scores"][0]["involvement"] == 0.9
    assert len(exported(school, course="c")) == 2 * 5


def test_retention_is_off_until_set_and_then_takes_only_what_has_expired(school):
    with school.database.write() as session:
        session.execute(update(Submission).values(received_at=now() - timedelta(days=31)))
    scored(school, text="recent", course="d", assignment="1", student="a", attempt=2)
    assert not tidy(school.database, school.settings)
    school.api.put("/api/v1/retention", json={"days": 32})
    assert not tidy(school.database, school.settings)
    school.api.put("/api/v1/retention", json={"days": 30})
    assert tidy(school.database, school.settings)
    assert files(school) == "d1a foreign recent"
    assert school.api.get("/api/v1/audit?action=erase").json[0]["actor"] == "Retention period"
