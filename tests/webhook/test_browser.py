"""The pages in Chromium: accessibility at three widths, the keyboard, and the little script."""

import threading

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from humaninv.store import Assignment, Review, Stage
from tests.classroom import INCONCLUSIVE, MEETS, REVIEW, failed, scored
from tests.configurations import embedded_only
from tests.programs import require_program
from tests.service import HUMAN

pytestmark = embedded_only

WIDTHS = {"phone": 320, "iframe": 740, "desktop": 1280}
RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
CHECK = "rules => axe.run({runOnly: rules, resultTypes: []})"
ESSAY = f"A title\n\n{HUMAN}"
PATIENCE = 30_000


@pytest.fixture(scope="module")
def chromium():
    program = require_program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def open_tab(service, chromium):
    """Signs in. No page may meet a script error, break the content policy or call outside."""
    server = make_server("127.0.0.1", 0, service.app, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    url, problems, tabs = f"http://127.0.0.1:{server.port}", [], []

    def open_tab(**options):
        tabs.append(tab := chromium.new_page(base_url=url, **options))
        tab.on("pageerror", lambda error: problems.append(error))
        tab.on("console", lambda said: "Security Policy" in said.text and problems.append(said))
        tab.on("request", lambda sent: sent.url.startswith(url) or problems.append(sent))
        tab.goto(service.link())
        return tab

    yield open_tab
    for tab in tabs:
        tab.close()
    server.shutdown()
    assert problems == []


@pytest.fixture
def document(service):
    long = {"assignment_title": "W" * 80, "file": f"{'long' * 30}.docx"}
    scored(service, MEETS, student="1", student_name="Ada Meets", **long)
    scored(service, INCONCLUSIVE, student="2", student_name="Bo Between")
    scored(service, MEETS, student="3", student_name="Cy Review")
    title = [{"start": 0, "end": 7, "why": "title"}]
    return scored(service, REVIEW, ESSAY, excluded=title, student="3", student_name="Cy Review")


def tab_to(tab, target):
    """Press Tab until the target has the focus, and check that this can be seen."""
    for _ in range(60):
        tab.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            expect(target).to_have_css("outline-style", "solid")
            return
    pytest.fail(f"The keyboard does not reach {target}")


def test_every_page_passes_the_accessibility_check_and_fits_every_width(
    service, document, open_tab
):
    broken = failed(service, student="4")
    service.submit(text="Waiting.", student="5")
    service.api.post(f"/api/v1/documents/{document}/reviews", json={"state": "open", "note": "Hm"})
    service.api.put("/api/v1/courses/c/assignments/a/policy", json={"bst": 0.5})
    older = scored(service, (0, 0, 0), HUMAN, assignment="upload-1")
    job = service.api.post("/api/v1/rescore-jobs", json={"assignment": "upload-1"}).json["id"]
    service.sweep()
    service.perform(Stage.SCORE, older)
    service.sweep()
    paths = ["/", "/courses/1", "/courses/1/data", "/connections/1", "/admin", "/admin/audit"]
    paths += ["/assignments/1", "/assignments/1/threshold", "/assignments/1/threshold?bst=2"]
    paths += ["/assignments/1/files", "/assignments/2/settings", "/nowhere", "/rescore-jobs"]
    paths += [f"/documents/{document}", f"/documents/{broken}", f"/rescore-jobs/{job}"]
    tab, faults = open_tab(), []
    for path in paths:
        tab.goto(path)
        tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        tab.evaluate(Axe().axe_script)
        for name, width in WIDTHS.items():
            tab.set_viewport_size({"width": width, "height": 800})
            found = tab.evaluate(CHECK, RULES)
            assert found["passes"]
            faults += [(path, name, v["id"], v["nodes"][0]["html"]) for v in found["violations"]]
            if tab.evaluate("document.documentElement.scrollWidth") > width:
                faults.append((path, name, "scrolls sideways"))
    assert faults == []
    tab.evaluate("document.querySelector('h1').style.color = '#ccc'")  # which the check must see
    assert tab.evaluate(CHECK, RULES)["violations"][0]["id"] == "color-contrast"


def test_a_document_is_found_read_and_marked_with_the_keyboard_alone(service, document, open_tab):
    tab = open_tab()
    tab.goto("/assignments/1")
    tab_to(tab, tab.get_by_role("searchbox"))
    tab.keyboard.type("cy\n")
    expect(tab.locator("tbody tr")).to_have_count(1)
    tab_to(tab, tab.get_by_role("link", name="Cy Review"))
    tab.keyboard.press("Enter")

    word, passage = tab.locator("article u").first, tab.locator("article mark")
    expect(word).to_have_css("text-decoration-line", "underline")
    tab_to(tab, tab.get_by_label("Words that the student probably supplied"))
    tab.keyboard.press("Space")
    expect(word).to_have_css("text-decoration-line", "none")
    label = "passage => getComputedStyle(passage, '::before').content"
    assert "machine-worded" in passage.evaluate(label)  # so colour is not its only sign
    tab.keyboard.press("Tab")
    tab.keyboard.press("Space")
    expect(passage).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    assert passage.evaluate(label) == "none"

    for key in ("Tab", "ArrowDown", "Tab", "O", "K", "Tab", "Enter"):
        tab.keyboard.press(key)
    expect(tab.get_by_role("status")).to_have_text("Saved as discussed.", timeout=PATIENCE)
    assert [(each.state, each.note) for each in service.rows(Review)] == [("discussed", "OK")]


def test_presets_and_the_slider_preview_before_anything_is_saved(service, document, open_tab):
    tab = open_tab()
    tab.goto("/assignments/1/threshold")
    tab.get_by_role("link", name="AI for proofreading only").click()
    expect(tab.locator("#effect b")).to_have_text(["2", "0", "1"], timeout=PATIENCE)
    tab.get_by_label("Or choose a value").fill("1.5")
    expect(tab.locator("#effect")).to_contain_text("under 1", timeout=PATIENCE)
    tab.get_by_role("link", name="AI may reword my draft").press("Enter")
    tab_to(tab, tab.get_by_role("slider"))
    tab.keyboard.press("ArrowRight")
    expect(tab.locator("#effect h2")).to_contain_text("At 0.36", timeout=PATIENCE)
    expect(tab.locator("#effect b")).to_have_text(["1", "0", "2"])
    assert service.rows(Assignment)[0].bst is None
    tab_to(tab, tab.get_by_role("button", name="Save 0.36"))
    tab.keyboard.press("Enter")
    expect(tab.locator(".tally b")).to_have_text(["1", "0", "2"], timeout=PATIENCE)
    tab.wait_for_url("/assignments/1")
    assert service.rows(Assignment)[0].bst == 0.36


def test_the_threshold_can_be_set_without_scripts(service, document, open_tab):
    tab = open_tab(java_script_enabled=False)
    tab.goto("/assignments/1/threshold")
    tab.get_by_role("link", name="AI may reword my draft").click()
    tab.get_by_role("button", name="Save 0.35").click()
    tab.wait_for_url("/assignments/1")
    assert service.rows(Assignment)[0].bst == 0.35


def test_the_list_updates_while_uploads_are_scored_and_keeps_the_focus(service, document, open_tab):
    tab = open_tab()
    tab.goto("/assignments/1/files")
    file = {"name": "Dee.txt", "mimeType": "text/plain", "buffer": HUMAN.encode()}
    tab.get_by_label("Drop files").set_input_files(file)
    tab.get_by_role("button", name="Add and score").click()
    row, link = tab.get_by_role("row", name="Dee"), tab.get_by_role("link", name="Ada Meets")
    expect(row).to_contain_text("Queued", timeout=PATIENCE)
    expect(tab.get_by_label("Pause updates")).to_be_visible()
    link.focus()
    service.work()
    expect(row.locator(".figure")).to_be_visible(timeout=PATIENCE)
    expect(link).to_be_focused()
    expect(tab.get_by_label("Pause updates")).to_be_hidden()
