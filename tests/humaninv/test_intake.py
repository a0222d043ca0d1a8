from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

from sqlalchemy import update

from humaninv.store import Assignment, Document, File, Submission, Work
from tests.configurations import embedded_only


def latest(service, **where):
    [submission] = service.rows(Submission, latest=True, **where)
    return str(submission.id)


def test_a_repeat_gets_the_same_id_and_no_more_work(service):
    files = ("a.txt", b"one"), ("b.txt", b"two")
    assert service.submit(*files) == service.submit(*reversed(files))
    assert service.count(Work) == 2


def test_repeats_at_the_same_moment_get_one_id(service):
    with ThreadPoolExecutor(8) as pool:
        ids = set(pool.map(lambda _: service.submit(text="same"), range(8)))
    assert len(ids) == service.count(Submission) == service.count(Document) == 1


def test_changes_at_the_same_moment_each_get_a_version(service):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: service.submit(text=str(number)), range(8)))
    assert sorted(each.version for each in service.rows(Submission)) == list(range(1, 9))
    assert latest(service, version=8)


def test_content_that_is_changed_back_is_the_latest_again(service):
    ids = [service.submit(text=text) for text in ("first", "second", "first")]
    assert len(set(ids)) == 3
    assert latest(service) == ids[2]
    assert service.count(File) == 2


def test_dated_deliveries_end_with_the_right_latest_in_any_order(service):
    edits = [("first", 1), ("second", 2), ("first", 3)]
    for student, order in enumerate(permutations(edits)):
        for _ in ("delivered", "delivered again"):
            ids = {
                day: service.submit(
                    text=text, student=student, submitted_at=f"2026-01-0{day}T00:00Z"
                )
                for text, day in order
            }
            assert latest(service, student_id=str(student)) == ids[3]


def test_an_earlier_attempt_that_arrives_late_is_not_the_latest(service):
    second = service.submit(text="same", attempt=1)
    assert service.submit(text="same", attempt=0) != second
    assert latest(service) == second


@embedded_only
def test_a_teams_work_is_one_submission_whoever_sends_it(service):
    first = service.submit(text="ours", student="ann", team="7")
    assert service.submit(text="ours", student="ben", team="7") == first
    assert service.submit(text="ours", student="7") != first


def test_connections_share_no_files(service):
    assert service.submit(text="x") != service.submit(text="x", client=service.client_of("other"))
    assert service.count(File) == 2


@embedded_only
def test_an_oversized_file_is_recorded_and_its_neighbour_is_queued(service, monkeypatch):
    monkeypatch.setattr("humaninv.intake.MAX_BYTES", 1000)
    id = service.submit(("big.pdf", b"x" * 1001), ("small.txt", b"x" * 1000))
    big, small = service.result(id)["documents"]
    assert (big["status"], big["reason"], big["involvement"]) == ("not_scored", "too_large", None)
    assert small["status"] == "queued"
    assert service.count(File) == 1


@embedded_only
def test_an_assignment_that_is_switched_off_stores_nothing(service):
    service.submit(text="before")
    with service.database.write() as session:
        session.execute(update(Assignment).values(enabled=False))
    assert service.post(text="after").status_code == 409
    assert service.count(Submission) == 1
