"""`connect` and `doctor`."""

import pytest

from humaninv.lms.connecting import Changes, connect
from humaninv.lms.vault import Vault
from humaninv.store import ConnectionKind
from humaninv.store.lms import Site
from tests.lms import fake_canvas
from tests.lms.fake_moodle import TOKEN
from tests.lms.sites import command, printed


def connect_moodle(service, moodle, token=TOKEN):
    arguments = "connect", "moodle", "campus", "--url", f"{moodle.url}/", "--token"
    return command(service.settings, *arguments, input=f"{token}\r\n")


def failures(done):
    assert done.exit_code == 1, done.output
    return " ".join(line for line in done.output.splitlines() if "FAIL" in line)


def test_no_secret_is_readable_in_the_database(service, site, fake_moodle):
    shown = printed(connect_moodle(service, fake_moodle).output)
    site.command("doctor")
    secrets = [fake_canvas.TOKEN, TOKEN, shown["Secret"], "RS256"]
    secrets += [
        each.rpartition("=")[2]
        for each in (shown["Registration address"], site.printed["Live Events address"])
    ]
    stored = b"".join(each.read_bytes() for each in service.settings.data_dir.glob("humaninv.db*"))
    assert b"campus" in stored
    assert [each for each in secrets if each.encode() in stored] == []


def test_connecting_again_changes_only_what_is_given(service, fake_moodle):
    first = printed(connect_moodle(service, fake_moodle).output)
    again = command(service.settings, "connect", "moodle", "campus")
    assert "accepts the token" in again.output
    assert printed(again.output) == {k: v for k, v in first.items() if k != "Registration address"}
    renewed = command(service.settings, "connect", "moodle", "campus", "--new-secret")
    assert printed(renewed.output)["Secret"] != first["Secret"]


def test_what_is_wrong_with_moodles_web_services_is_named(service, fake_moodle):
    assert "does not know the token" in failures(connect_moodle(service, fake_moodle, "0" * 32))
    del fake_moodle.functions["mod_assign_get_submissions"]
    assert "functions mod_assign_get_submissions." in failures(connect_moodle(service, fake_moodle))
    info = {"siteurl": "https://moodle.example", "functions": [], "downloadfiles": 0}
    fake_moodle.answers["core_webservice_get_site_info"] = info
    found = failures(command(service.settings, "doctor", "campus"))
    assert "--url https://moodle.example" in found
    assert "Can download files" in found
    fake_moodle.stop()
    assert "cannot be reached" in failures(command(service.settings, "doctor"))
    fake_moodle.start()


def test_what_is_wrong_with_canvas_is_named(site, canvas):
    assert site.command("doctor").exit_code == 0
    canvas.tool["scope"] = canvas.tool["scope"].replace("scope/report", "")
    found = failures(site.command("connect", "canvas", "canvas", "--token", input="expired"))
    assert "does not accept the token" in found
    assert "scope https://purl.imsglobal.org/spec/lti/scope/report" in found


def test_a_changed_secret_key_is_named_and_can_be_recovered_from(service, fake_moodle, monkeypatch):
    connect_moodle(service, fake_moodle)
    monkeypatch.setenv("HUMANINV_SECRET_KEY", "k" * 32)
    assert "another secret key" in failures(command(service.settings, "doctor"))
    command(service.settings, "connect", "moodle", "campus", "--new-secret")
    assert connect_moodle(service, fake_moodle).exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["moodle", "new"], "needs --url"),
        (["moodle", "new", "--url", "moodle.example"], "must begin with https://"),
        (["moodle", "new", "--url", "http://moodle.example"], "--plain-http"),
        (["canvas", "school", "--url", "https://canvas.example"], "another kind"),
        (["canvas", "new", "--url", "https://canvas.example", "--token"], "not a token"),
        (["canvas", "new", "--url", "https://canvas.example", "--deployment", "1"], "--client-id"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_saved_or_called(service, arguments, words):
    done = command(service.settings, "connect", *arguments, input="Bearer token")
    assert (done.exit_code, words in done.output) == (1, True), done.output
    assert service.count(Site) == 0


def test_hosted_canvas_gets_instructures_login_host_and_self_hosted_does_not(service):
    for name, changes, origins in [
        ("beta", Changes("https://school.beta.instructure.com/courses/1"), 3),
        ("own", Changes("https://canvas.example", self_hosted=True), 1),
    ]:
        with service.database.write() as session:
            site = connect(session, Vault(service.settings), ConnectionKind.CANVAS, name, changes)
        assert (len(site.origins), site.url in site.origins) == (origins, True)
        assert ("https://sso.beta.canvaslms.com" in site.origins) == (name == "beta")
