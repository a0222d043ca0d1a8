"""The service with an LMS connected, and the courier run by hand."""

import re
from urllib.parse import urlsplit

import httpx
import pytest
from lxml import html
from sqlalchemy import func, select, update
from typer.testing import CliRunner

from humaninv.lms import errands
from humaninv.store import Base, now
from humaninv.store.lms import Errand
from humaninv_cli.main import app
from tests.lms.fake_canvas import ACCOUNT, TOKEN
from tests.servers import environment
from worker.courier import Courier

both_ways = pytest.mark.parametrize("configuration", ["embedded", "scaled"])


def command(settings, *arguments, input=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input, environment(settings))


def printed(output):
    """The addresses and secrets that `connect` prints, by name."""
    return dict(re.findall(r"^  (\w[\w ]+): (\S+)$", output, re.MULTILINE))


def local(url):
    """One of the service's addresses, for its test client."""
    return urlsplit(url)._replace(scheme="", netloc="").geturl()


def visit_of(response):
    """The path under which a launch's pages are."""
    assert response.status_code == 200, response.text
    return re.match("/visit/[^/]+", response.request.path)[0]


def everything_stored(service):
    with service.database.read() as session:
        tables = Base.metadata.tables.items()
        return {name: session.scalar(select(func.count()).select_from(t)) for name, t in tables}


def run_errands(service, later=False):
    """Run all that is due. `later` is as if every wait had passed once."""
    if later:
        with service.database.write() as session:
            session.execute(update(Errand).where(Errand.due_at.is_not(None)).values(due_at=now()))
    courier = Courier(service.settings, service.database, service.broker)
    for _ in range(50):
        if not (waiting := errands.waiting(service.database)):
            return
        for each in waiting:
            courier.take_turn(*each)
    raise AssertionError("The errands never end.")


class CanvasSite:
    """Connected by the real command, and registered through the address that it prints."""

    def __init__(self, service, canvas, name="canvas", token=True):
        self.service, self.canvas, self.name = service, canvas, name
        options = ["--url", canvas.url, "--self-hosted", "--allow", canvas.file_host.url]
        if token:
            events = ["--account-uuid", ACCOUNT, "--events-keys-url", f"{canvas.url}/events/jwks"]
            options += ["--token", *events]
        done = self.command("connect", "canvas", name, *options, input=TOKEN)
        assert done.exit_code == 0, done.output
        self.printed = printed(done.output)

    def command(self, *arguments, input=None):
        return command(self.service.settings, *arguments, input=input)

    def register(self, **changes):
        url = httpx.URL(self.printed["Registration address"])
        url = url.copy_merge_params(self.canvas.registration_query() | changes)
        return self.service.app.test_client().get(local(str(url)))

    def begin(self, browser, **launch):
        """Log in, and return the form that the platform then has the browser post."""
        response = browser.post(
            local(self.printed["Login address"]), data=self.canvas.login(**launch)
        )
        assert response.status_code == 302, response.text
        return self.canvas.answer(dict(httpx.URL(response.location).params))

    def finish(self, browser, form):
        return browser.post(local(self.printed["Launch address"]), data=form, follow_redirects=True)

    def launch(self, **launch):
        browser = self.service.app.test_client()
        return self.finish(browser, self.begin(browser, **launch))

    def attach(self, assignment):
        [form] = html.fromstring(self.launch(**self.canvas.attaching(assignment)).text).forms
        assert (
            httpx.post(
                form.action,
                data=dict(form.fields),
                headers={"User-Agent": "Mozilla/5.0"},
                trust_env=False,
            ).text
            == "Attached"
        )

    def notify(self, *notices):
        address = self.printed["Launch address"].replace("/launch", "/notices")
        return self.service.app.test_client().post(local(address), json={"notices": notices})

    def send_event(self, body, address=None):
        address = address or self.printed["Live Events address"]
        return self.service.app.test_client().post(local(address), data=body)
