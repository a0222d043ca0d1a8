"""A real Moodle with the plugin installed, connected to a real `humaninv serve`."""

import json
import re
import secrets
import shutil
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

from sqlalchemy import select

from humaninv.database import Database
from humaninv.store import Assignment, Submission, Work
from tests.lms.browser import new_page
from tests.lms.sites import command
from tests.servers import Running, wait_for

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "moodle.md").read_text()
PASSWORD = f"Aa1-{secrets.token_hex(8)}"
# How Moodle shows a PHP error, an exception, or a warning for developers other than that
# it has blocked a call, which one test has it do.
COMPLAINTS = re.compile(r"Warning:|Notice:|Deprecated:|Fatal error|\+\+ (?!Blocked).*\n\* line \d")


def build_plugin(folder):
    """Runs the manual's own command, and returns the zip."""
    words = re.search(r"python (-m zipfile .*)", MANUAL)[1].split()
    words[3] = folder / words[3]
    subprocess.run([sys.executable, *words], cwd=ROOT, check=True)
    return words[3]


class RealMoodle:
    def __init__(self, url, folder, settings, browser):
        self.url, self.folder, self.settings = url.rstrip("/"), Path(folder), settings
        self._browser, self._pages = browser, {}
        shutil.rmtree(self.folder / "plagiarism" / "humaninv", ignore_errors=True)
        with zipfile.ZipFile(build_plugin(settings.data_dir.parent)) as plugin:
            plugin.extractall(self.folder / "plagiarism")
        self.php(self.folder / "admin/cli/upgrade.php", "--non-interactive")
        # The token gets what the manual lists, and nothing more.
        site = self.do(
            "prepare",
            password=PASSWORD,
            functions=sorted(set(re.findall(r"`((?:core|mod)_\w+_get_\w+)`", MANUAL))),
            capabilities=re.findall(r"`((?:moodle|mod|webservice)/\w+:\w+)`", MANUAL),
        )
        self.course, self.token, self.users = site["course"], site["token"], site["users"]

    def start_service(self):
        port = self.settings.public_url.rpartition(":")[2]
        small = "--extractors", "1", "--scorers", "1"
        self._service = Running(self.settings, "serve", "--port", port, *small)
        assert self._service.url

    def stop_service(self):
        self._service.stop()
        assert "Traceback" not in self._service.log.read_text()

    def php(self, *arguments):
        done = subprocess.run(["php", *map(str, arguments)], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        assert not COMPLAINTS.search(done.stdout), done.stdout
        return done.stdout

    def do(self, action, **arguments):
        script = Path(__file__).with_name("moodle_site.php")
        return json.loads(
            self.php(script, self.folder, action, json.dumps(arguments)).split("\n")[-1]
        )

    def cli(self, *arguments, input=None):
        return command(self.settings, *arguments, input=input)

    def assignment(self, name, threshold="", on=True, **settings):
        """A new assignment, which the teacher switches on in its settings form."""
        cmid = self.do("assignment", course=self.course, settings=settings | {"name": name})
        if on:
            page = self.settings_form(cmid)
            page.get_by_label("Estimate student involvement", exact=True).check()
            page.fill("#id_humaninv_threshold", threshold)
            with page.expect_navigation():
                page.click("#id_submitbutton")
        return cmid

    def settings_form(self, cmid):
        page = self.visit("teacher", f"/course/modedit.php?update={cmid}&showonly=humaninv")
        page.wait_for_load_state("networkidle")
        return page

    def steps(self, cmid, *steps):
        self.do("steps", cmid=cmid, steps=[[self.users[who]["id"], *rest] for who, *rest in steps])

    def cron(self, **options):
        self.do("wait", **options)
        self.php(self.folder / "admin/cli/cron.php", "--keep-alive=0")

    def settle(self):
        """Cron sends, the service scores, and cron fetches the results."""
        self.cron()
        wait_for(lambda: not self.rows(select(Work.document_id)))
        self.cron()

    def rows(self, query):
        with closing(Database(self.settings)) as database, database.read() as session:
            return [tuple(row) for row in session.execute(query)]

    def held(self, cmid, *columns):
        """The service's submissions to an assignment, in order of arrival."""
        columns = columns or (Submission.student_name, Submission.attempt, Submission.latest)
        query = select(*columns).select_from(Submission).join(Assignment)
        query = query.where(Assignment.external_id == str(cmid))
        return self.rows(query.order_by(Submission.received_at))

    def visit(self, who, path):
        if who not in self._pages:
            page = self._pages[who] = new_page(self._browser)
            form = page.request.get(f"{self.url}/login/index.php").text()
            login = {"username": self.users[who]["username"], "password": PASSWORD}
            login["logintoken"] = re.search(r'name="logintoken" value="(\w+)"', form)[1]
            page.request.post(f"{self.url}/login/index.php", form=login, max_redirects=0)
        page = self._pages[who]
        page.goto(self.url + path)
        assert not COMPLAINTS.search(page.inner_text("body")), page.inner_text("body")
        return page

    def grading(self, who, cmid):
        """The grading table's page, and what the plugin shows in it."""
        page = self.visit(who, f"/mod/assign/view.php?id={cmid}&action=grading")
        return page, page.locator(".plagiarism-humaninv").all_inner_texts()

    def open_report(self, page, row=""):
        link = page.locator("tr", has_text=row).locator(".plagiarism-humaninv a").first
        with page.expect_popup() as opened:
            link.click()
        opened.value.wait_for_url("**/documents/*")
        return opened.value
