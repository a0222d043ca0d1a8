"""The plugin, LTI and backfill on a real Moodle, in a real browser. See docs/moodle.md."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from humaninv.settings import Settings
from humaninv.store import Assignment, Document, Submission
from humaninv_cli.demo import SAMPLES
from tests.lms.browser import chromium
from tests.lms.real_moodle import RealMoodle
from tests.lms.sites import printed
from tests.servers import free_port
from tests.service import GENERATED, HUMAN

URL, FOLDER = (os.environ.get(f"HUMANINV_TEST_MOODLE_{name}") for name in ("URL", "DIR"))
SCREENSHOTS = os.environ.get("HUMANINV_TEST_SCREENSHOTS")
pytestmark = pytest.mark.skipif(
    not URL, reason="HUMANINV_TEST_MOODLE_URL does not name a throwaway Moodle"
)
SCORED = r"Involvement \d\.\d\d: (meets|inconclusive|review) Report"


def html(text):
    return "".join(f"<p>{paragraph}</p>" for paragraph in text.strip().split("\n\n"))


def scored(badges):
    return sum(bool(re.fullmatch(SCORED, each)) for each in badges)


def screenshot(page, name):
    if SCREENSHOTS:
        page.screenshot(path=Path(SCREENSHOTS, name))


@pytest.fixture(scope="module")
def moodle(tmp_path_factory):
    """An administrator connects the site as the manual says."""
    assert FOLDER, "Set HUMANINV_TEST_MOODLE_DIR to that Moodle's folder, so that cron can be run."
    port = free_port()
    # Moodle is at 127.0.0.1, so to the browser the service is another site.
    data_dir = tmp_path_factory.mktemp("moodle") / "data"
    settings = Settings(data_dir=data_dir, public_url=f"http://localhost:{port}")
    with chromium() as browser:
        site = RealMoodle(URL, FOLDER, settings, browser)
        site.start_service()
        try:
            done = site.cli(
                "connect", "moodle", "campus", "--url", URL, "--token", input=site.token
            )
            assert done.exit_code == 0, done.output
            site.printed = printed(done.output)
            assert "Connected" in save_settings(site, site.printed["Secret"])
            yield site
        finally:
            site.stop_service()


def save_settings(moodle, secret):
    page = moodle.visit("admin", "/plagiarism/humaninv/settings.php")
    page.check("#id_enabled")
    page.check("#id_local")
    page.fill("#id_address", moodle.printed["Service address"])
    page.fill("#id_secret", secret)
    with page.expect_navigation():
        page.click("#id_submitbutton")
    assert moodle.printed["Secret"] not in page.content()
    return page.inner_text("#user-notifications")


def test_a_student_submits_cron_runs_and_the_teacher_opens_the_report(moodle):
    cmid = moodle.assignment("How I learned", threshold="0.45", groupmode=1)
    page = moodle.visit("ann", f"/mod/assign/view.php?id={cmid}&action=editsubmission")
    assert "Only teaching staff see the estimate" in page.inner_text("#region-main")
    page.click(".fp-btn-add a")
    page.get_by_role("tab", name="Upload a file").click()
    page.set_input_files("input[name=repo_upload_file]", str(SAMPLES / "human-keller.docx"))
    page.fill("input[name=title]", "my résumé #2.docx")
    page.click(".fp-upload-btn")
    page.wait_for_selector(".filemanager .fp-filename:has-text('my résumé')")
    with page.expect_navigation():
        page.click("#id_submitbutton")
    files = {"essay.pdf": str(SAMPLES / "generated-technology.pdf")}
    moodle.steps(cmid, ("ben", "save", "", files), ("cy", "save", "<p>Sorry, I was ill.</p>"))
    assert moodle.held(cmid) == []
    assert moodle.grading("teacher", cmid)[1] == ["Waiting to be sent"] * 3

    moodle.settle()
    page, badges = moodle.grading("teacher", cmid)
    assert scored(badges) == 2
    assert badges[2].startswith("Not scored. ")
    page.set_viewport_size({"width": 1560, "height": 1050})
    screenshot(page, "moodle-grading.png")
    link = page.locator(".plagiarism-humaninv a").first.get_attribute("href")
    report = moodle.open_report(page, "Ann")
    for shown in (
        "Ann Invented",
        "my résumé #2.docx",
        "honeysuckle",
        "0.45",
        badges[0].split()[1][:4],
    ):
        assert shown in report.inner_text("main")
    screenshot(report, "moodle-report.png")

    own = moodle.visit("ann", f"/mod/assign/view.php?id={cmid}")
    assert "my résumé" in own.inner_text("#region-main")
    assert not own.locator(".plagiarism-humaninv").count()
    assert own.request.get(report.url).status == 401
    page, badges = moodle.grading("tutor", cmid)
    assert len(badges) == 1
    for outsider in (own, page):
        refusal = outsider.request.get(link)
        assert refusal.url.startswith(moodle.url)
        assert "do not currently have permissions" in refusal.text()
    theirs = moodle.open_report(page, "Cy")
    anns = theirs.url.rpartition("/")[0] + "/" + report.url.rpartition("/")[2]
    assert theirs.goto(anns).status == 404


def test_the_connection_test_says_what_is_wrong(moodle):
    assert "signature is wrong" in save_settings(moodle, "not the secret")
    assert "Connected" in save_settings(moodle, moodle.printed["Secret"])
    assert "last called" in moodle.cli("doctor").output


def test_drafts_edits_new_attempts_and_removals(moodle):
    cmid, ann = moodle.assignment("Drafts", submissiondrafts=1), "Ann Invented"
    moodle.steps(cmid, ("ann", "save", html(HUMAN)))
    moodle.cron()
    assert moodle.held(cmid) == []
    assert moodle.grading("teacher", cmid)[1] == ["Not scored until it is submitted"]
    moodle.steps(cmid, ("ann", "submit"))
    moodle.cron()
    reopen = ("teacher", "reopen", moodle.users["ann"]["id"])
    moodle.steps(cmid, reopen, ("ann", "save", html(GENERATED)), ("ann", "submit"))
    moodle.settle()
    assert moodle.held(cmid) == [(ann, 1, False), (ann, 2, True)]
    page, badges = moodle.grading("teacher", cmid)
    assert scored(badges) == 1
    assert GENERATED[:40] in moodle.open_report(page, "Ann").inner_text("main")

    cmid = moodle.assignment("Edits")
    for text in ("<p>First.</p>", "<p>Second.</p>"):
        moodle.steps(cmid, ("ann", "save", text))
        moodle.cron()
    assert moodle.held(cmid) == [(ann, 1, False), (ann, 1, True)]
    moodle.steps(cmid, ("ann", "remove"))
    moodle.cron()
    assert moodle.held(cmid) == [(ann, 1, False), (ann, 1, False)]


def test_a_teams_blind_work_is_one_submission_and_is_named_only_when_revealed(moodle):
    cmid = moodle.assignment("Teams", teamsubmission=1, blindmarking=1, groupmode=1)
    files = {"Ann's essay.docx": str(SAMPLES / "human-keller.docx")}
    moodle.steps(cmid, ("ann", "save", html(HUMAN), files))
    moodle.settle()
    assert moodle.held(cmid) == [("Red", 1, True)]
    page, badges = moodle.grading("teacher", cmid)
    assert scored(badges) == len(badges) == 4  # a text and a file, beside each member
    report = moodle.open_report(page)
    assert not re.search(r"Ann\b|Red\b", report.content())
    moodle.steps(cmid, ("teacher", "reveal"))
    moodle.cron()
    report.reload()
    assert "Red" in report.inner_text("h1")
    assert moodle.grading("tutor", cmid)[1] == []


def test_an_outage_is_waited_out_and_the_sweep_finds_what_was_missed(moodle):
    cmid = moodle.assignment("Outage")
    moodle.stop_service()
    moodle.steps(cmid, ("ann", "save", "<p>During the outage.</p>"))
    moodle.cron()
    assert moodle.do("wait") == 1
    assert "keeps trying. The service cannot be reached" in moodle.grading("teacher", cmid)[1][0]
    moodle.start_service()
    moodle.do("configure", name="local", value="0")
    moodle.cron()
    assert "security settings block" in moodle.grading("teacher", cmid)[1][0]
    moodle.do("configure", name="local", value="1")
    moodle.cron()
    assert (len(moodle.held(cmid)), moodle.do("wait")) == (1, 0)
    moodle.steps(cmid, ("ben", "save", "<p>Its task is lost.</p>"))
    moodle.cron(losetasks=True)
    assert len(moodle.held(cmid)) == 2


def test_a_copy_keeps_the_settings_and_deleting_reaches_the_service(moodle):
    page = moodle.visit(
        "teacher", f"/course/modedit.php?add=assign&course={moodle.course}&section=0"
    )
    page.wait_for_load_state("networkidle")
    page.fill("#id_name", "Original")
    page.check("#id_assignsubmission_onlinetext_enabled")
    page.get_by_role("button", name="Student involvement (humaninv)").click()
    page.check("#id_humaninv_enabled")
    page.fill("#id_humaninv_threshold", "0,3")
    with page.expect_navigation():
        page.click("#id_submitbutton")
    copy = moodle.do("duplicate", cmid=int(re.search(r"id=(\d+)", page.url)[1]))
    page = moodle.settings_form(copy)
    assert page.is_checked("#id_humaninv_enabled")
    assert page.input_value("#id_humaninv_threshold") == "0.30"
    page.fill("#id_humaninv_threshold", "1")
    page.click("#id_submitbutton")
    expect(page.locator("#id_error_humaninv_threshold")).to_contain_text("0.99", timeout=120_000)
    moodle.steps(copy, ("ann", "save", "<p>Soon gone.</p>"))
    moodle.cron()
    assert moodle.held(copy, Assignment.bst) == [(0.3,)]
    moodle.do("delete", cmid=copy)
    moodle.settle()
    assert moodle.held(copy) == []


def test_backfill_brings_in_what_the_plugin_would_have_sent(moodle):
    plain = moodle.assignment("Last term", on=False, groupmode=1)
    teams = moodle.assignment("Last term's teams", on=False, teamsubmission=1)
    files = {"my résumé #2.docx": str(SAMPLES / "human-keller.docx")}
    for cmid in (plain, teams):
        reopen = ("teacher", "reopen", moodle.users["ann"]["id"])
        moodle.steps(cmid, ("ann", "save", "<p>Café &amp; :-)</p>", files), reopen)
    moodle.steps(plain, ("cy", "save", "<p>Only text.</p>"))
    moodle.cron()
    assert moodle.held(plain) == []
    command = "backfill", "campus", "--course", moodle.course
    for expected in ("2 new, 0 held", "0 new, 2 held"):
        done = moodle.cli(*command, "--assignment", plain, "--assignment", teams)
        assert (done.exit_code, f"Last term: {expected}" in done.output) == (0, True), done.output
    assert sorted(moodle.held(plain)) == [("Ann Invented", 1, True), ("Cy Invented", 1, True)]
    assert moodle.held(teams) == [("Red", 1, True)]

    before = moodle.rows(select(Document.id).order_by(Document.id))
    page = moodle.settings_form(plain)
    page.check("#id_humaninv_enabled")
    with page.expect_navigation():
        page.click("#id_submitbutton")
    moodle.settle()
    assert moodle.rows(select(Document.id).order_by(Document.id)) == before
    assert moodle.grading("tutor", plain)[1][0].startswith("Not scored. ")


def test_lti_registers_and_lets_in_only_staff_in_a_frame_with_no_cookies(moodle):
    cmid = moodle.assignment("For LTI", groupmode=1)
    moodle.steps(cmid, ("ann", "save", "<p>Red work.</p>"), ("cy", "save", "<p>Blue work.</p>"))
    moodle.settle()
    page = moodle.visit("admin", "/mod/lti/toolconfigure.php")
    page.wait_for_load_state("networkidle")
    page.fill("#tool-url", moodle.printed["Registration address"])
    page.click("#tool-create-button")
    page.wait_for_selector(".tool-card:has-text('Writing reports')")
    path = f"/mod/lti/view.php?id={moodle.do('tool', course=moodle.course)}"

    for who, names in {"teacher": ["Ann", "Cy"], "tutor": ["Cy"]}.items():
        page = moodle.visit(who, path)
        page.context.clear_cookies(domain="localhost")
        frame = page.frame_locator("#contentframe")
        # A click in the instant that another site's frame appears can be lost.
        frame.get_by_role("link", name="For LTI").press("Enter")
        frame.get_by_text("Cy Invented").wait_for()
        assert re.findall(r"(\w+) Invented", frame.locator("table").last.inner_text()) == names
        assert not page.context.cookies(moodle.settings.public_url)
    frame = moodle.visit("ann", path).frame_locator("#contentframe")
    frame.get_by_text("for the teachers of this course only").wait_for()
    assert "FAIL" not in moodle.cli("doctor").output


def test_privacy_export_and_erasure_reach_the_service(moodle):
    cmid, ben = moodle.assignment("Private"), moodle.users["ben"]["id"]
    moodle.steps(
        cmid, ("ben", "save", "<p>Ben took this back.</p>"), ("cy", "save", "<p>Cy's.</p>")
    )
    moodle.settle()
    moodle.steps(cmid, ("ben", "remove"))
    exported = str(moodle.do("export", userid=ben))
    assert "Ben took this back." in exported
    assert "Cy's" not in exported
    moodle.do("erase", userid=ben)
    moodle.settle()
    assert moodle.rows(select(Submission.id).filter_by(student_id=str(ben))) == []
    assert moodle.held(cmid) == [("Cy Invented", 1, True)]
    moodle.do("reset", course=moodle.course)
    moodle.settle()
    assert moodle.held(cmid) == []
