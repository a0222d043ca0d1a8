import json
from collections import defaultdict
from pathlib import Path

import pytest

from humaninv.store import Assignment, Document, File, Submission, SubmissionGroup, Text
from tests.lms.fake_moodle import CMID, COURSE, TOKEN, failure
from tests.lms.sites import both_ways, command
from tests.service import HUMAN, sample

ESSAY = sample("human-keller.docx")
RECORDED = Path(__file__).parents[3] / "shared" / "lms" / "recorded"


@pytest.fixture
def backfill(service, fake_moodle):
    connect = "connect", "moodle", "campus", "--url", fake_moodle.url, "--token"
    assert command(service.settings, *connect, input=TOKEN).exit_code == 0
    return lambda *more: command(service.settings, "backfill", "campus", "--course", COURSE, *more)


def held(service):
    return sorted((each.author, each.attempt, each.latest) for each in service.rows(Submission))


@both_ways
def test_every_submitted_attempt_comes_once_and_no_draft_does(service, fake_moodle, backfill):
    fake_moodle.submit(1, "one <b>bold</b> word", [ESSAY])
    fake_moodle.submit(2, "<p>The first attempt.</p>")
    fake_moodle.submit(2, status="reopened", attempt=1)
    fake_moodle.submit(3, "<p>A draft.</p>", status="draft")
    fake_moodle.submit(4, "<p>&nbsp;</p>")
    assert "Essay: 2 new, 0 held" in backfill().output
    assert "Essay: 0 new, 2 held" in backfill("--assignment", CMID).output
    assert fake_moodle.fetched == [ESSAY[0]]
    assert held(service) == [("student:1", 1, True), ("student:2", 1, True)]
    assert [each.group_id for each in service.rows(SubmissionGroup)] == ["1"]
    assert service.rows(Assignment)[0].question == "Why?"
    service.work()
    assert "one bold word" in [each.body for each in service.rows(Text)]

    fake_moodle.submit(1, "<p>Edited.</p>", modified=1_790_000_100)
    assert "1 new, 1 held" in backfill().output
    assert service.rows(Submission, student_id="1", latest=True)[0].version == 2


def test_what_comes_in_place_of_a_file_is_never_stored(service, fake_moodle, backfill):
    fake_moodle.downloads = {
        "error.docx": {"error": "A required parameter was missing", "errorcode": "missingparam"},
        "missing.docx": ({"error": "Not found", "errorcode": "filenotfound"}, 404),
        "broken.docx": ("", 500),
        "login.docx": f"<!DOCTYPE html><p>{HUMAN}</p>",
        "cut.docx": (ESSAY[1][:-1], {"Content-Type": "application/octet-stream"}),
    }
    fake_moodle.submit(1, files=[(name, ESSAY[1]) for name in fake_moodle.downloads])
    fake_moodle.submit(2, files=[ESSAY])
    done = backfill()
    assert (done.exit_code, done.output.count("was not downloaded")) == (1, 5)
    assert sorted(each.status for each in service.rows(Document)) == ["not_scored"] * 5 + ["queued"]
    assert service.count(File) == 1
    fake_moodle.downloads = {}
    assert "1 new, 1 held" in backfill().output


def test_names_are_added_once_the_token_may_read_them(service, fake_moodle, backfill, caplog):
    fake_moodle.submit(1, files=[ESSAY])
    fake_moodle.answers["core_enrol_get_enrolled_users_with_capability"] = failure("nopermissions")
    assert backfill().exit_code == 0
    assert "no names or groups" in caplog.text
    fake_moodle.answers.clear()
    backfill()
    assert [each.student_name for each in service.rows(Submission)] == ["Student 1"]


def test_a_file_over_the_limit_is_recorded_without_being_downloaded(service, fake_moodle, backfill):
    fake_moodle.submit(1, files=[ESSAY])
    fake_moodle.rows[0]["plugins"][1]["fileareas"][0]["files"][0]["filesize"] = 2**30
    assert backfill().exit_code == 0
    assert (service.rows(Document)[0].reason, fake_moodle.fetched) == ("too_large", [])


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (failure("invalidtoken"), "does not know the token"),
        (failure("accessexception"), "does not let the token call mod_assign_get_submissions"),
        ({"assignments": [], "warnings": [{"warningcode": "1"}]}, "does not show the token"),
        ("<html>Sign in</html>", "something other than its API's answer"),
        (("", 503), "Run the command again"),
    ],
)
def test_an_error_is_told_and_not_taken_for_an_empty_assignment(
    fake_moodle, backfill, answer, words
):
    fake_moodle.answers["mod_assign_get_submissions"] = answer
    done = backfill()
    assert (done.exit_code, words in done.output) == (1, True), done.output


@pytest.mark.skipif(not RECORDED.is_dir(), reason="../shared/lms/recorded is absent")
def test_answers_recorded_from_a_real_moodle_are_read(service, fake_moodle, backfill):
    def recorded(name):
        text = (RECORDED / f"{name}.json").read_text()
        return json.loads(text.replace("http://127.0.0.1:8471", fake_moodle.url))["body"]

    fake_moodle.answers = {
        "mod_assign_get_assignments": recorded("get_assignments"),
        "mod_assign_get_submission_status": recorded("get_submission_status_previous_attempt"),
    }
    fake_moodle.files = defaultdict(lambda: ("file", b"x" * 1385))
    for cmid, name in {2: "plain", 3: "drafts", 4: "team", 5: "blind", 6: "empty"}.items():
        fake_moodle.answers["mod_assign_get_submissions"] = recorded(f"get_submissions_{name}")
        done = backfill("--assignment", cmid)
        # One file in "plain" has another size than the stand-in sends.
        assert done.exit_code == (name == "plain"), done.output
    authors = ["student:5", "student:5", "student:6", "student:7", "team:0", "team:1"]
    assert [author for author, *_ in held(service)] == authors
    assert [each.external_id for each in service.rows(Assignment, blind=True)] == ["5"]
