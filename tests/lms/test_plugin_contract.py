"""The plugin's own PHP makes each message, and the real service answers it. No Moodle is needed."""

import hashlib
import json
import re
import subprocess
import zipfile
from io import BytesIO
from pathlib import Path
from uuid import uuid4

import pytest
from sqlalchemy import update

from humaninv.policy import Verdict
from humaninv.result import Status
from humaninv.store import Assignment, AuditEvent, Document, File, Stage, Submission, Text
from humaninv_core.extract.limits import MAX_BYTES
from tests.lms.real_moodle import ROOT, build_plugin
from tests.lms.sites import both_ways, command, everything_stored, local, printed
from tests.programs import require_program
from tests.service import HUMAN, sample
from webhook.app import MAX_REQUEST_BYTES

PLUGIN = ROOT / "deploy" / "moodle" / "humaninv"
STRINGS = (PLUGIN / "lang" / "en" / "plagiarism_humaninv.php").read_text()
ESSAY = sample("human-keller.docx")


def php(*arguments, input=None):
    program = require_program("php")
    done = subprocess.run([program, "-n", *arguments], input=input, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    return done.stdout


def call(name, *arguments):
    return {"call": name, "with": arguments}


def evaluate(expression):
    return json.loads(
        php(Path(__file__).with_name("plugin_messages.php"), input=json.dumps(expression))
    )


def assignment(cmid=34, threshold=None, blind=False):
    return call(
        "assignment", 2, "Writing", cmid, "Essay", "<p>Why?</p>", blind, threshold, True, [3]
    )


def author(user=5, team=0, groups=(1,)):
    return call("author", user, team, f"Zoë {user or team}", groups)


class Plugin:
    def __init__(self, service, url, name="campus"):
        shown = printed(command(service.settings, "connect", "moodle", name, "--url", url).output)
        self.address, self.secret = local(shown["Service address"]), shown["Secret"]
        self.url, self.service = url, service

    def signed(self, action, message, secret=None, site=None):
        return evaluate(call("request", secret or self.secret, site or self.url, action, message))

    def send(self, action, message, token, files=()):
        parts = {f"file{at}": (BytesIO(data), name) for at, (name, data) in enumerate(files)}
        return self.service.app.test_client().post(
            f"{self.address}/{action}",
            data={"message": message} | parts,
            headers={"Authorization": f"Bearer {token}"},
            content_type="multipart/form-data",
        )

    def post(self, action, message, files=()):
        response = self.send(action, *self.signed(action, message), files)
        assert response.status_code in (200, 202), response.text
        return response.json

    def delivery(self, files=(), text="", by=None, to=None, attempt=0, format=1):
        listed = [call("file", n, len(data), hashlib.sha256(data).hexdigest()) for n, data in files]
        to, by = to or assignment(), by or author()
        return call("delivery", to, by, attempt, 1_790_000_000, listed, text, format)

    def submit(self, files=(), **details):
        return self.post("submission", self.delivery(files, **details), files)

    def sync(self, *known, **changes):
        return self.post("sync", call("sync", assignment(**changes), known))["submissions"]

    def link(self, document, whole=False, groups=None, seconds=60):
        ticket = call("ticket", 3, "Tess", 2, 34, document, whole, groups)
        token = evaluate(call("token", self.secret, self.url, "open", ticket, seconds))
        return f"{self.address}/open?token={token}"


@pytest.fixture
def plugin(service, fake_moodle):
    return Plugin(service, fake_moodle.url)


def test_the_manuals_command_builds_a_zip_whose_every_file_is_valid_php(tmp_path):
    with zipfile.ZipFile(build_plugin(tmp_path)) as built:
        assert {name.split("/")[0] for name in built.namelist()} == {"humaninv"}
        assert "humaninv/version.php" in built.namelist()
        built.extractall(tmp_path)
    for path in tmp_path.rglob("*.php"):
        assert php("-d", "error_reporting=-1", "-l", path).startswith("No syntax errors")


def test_the_plugin_words_every_outcome_and_knows_the_services_limits():
    strings = set(re.findall(r"\$string\['(.+?)'\]", STRINGS))
    results = [{"status": status, "verdict": verdict} for status in Status for verdict in Verdict]
    source = "".join(path.read_text() for path in PLUGIN.rglob("*.php"))
    used = re.findall(
        r"get_string\('(\w+)', 'plagiarism_|(?:service_exception|line)\('(\w+)'", source
    )
    assert {*evaluate([call("wording", each) for each in results]), *map("".join, used)} <= strings
    constants = (
        r"use plagiarism_humaninv\protocol as p; echo p::MAX_FILE_BYTES, ' ', p::MAX_TOTAL_BYTES;"
    )
    file, total = map(
        int, php("-r", f"require '{PLUGIN}/classes/protocol.php'; {constants}").split()
    )
    assert (file, total < MAX_REQUEST_BYTES) == (MAX_BYTES, True)


@both_ways
def test_a_delivery_is_scored_and_its_results_come_back_in_its_own_order(service, plugin):
    assert plugin.post("ping", []) == {"connection": "campus"}
    files, text = [ESSAY, ("empty.txt", b"")], f"<p>{HUMAN}</p>"
    first = plugin.submit(files, text=text)
    again = plugin.submit([("renamed.txt", b""), ESSAY], text=text)
    ids = [each["id"] for each in first["documents"]]
    assert [each["id"] for each in again["documents"]] == [ids[1], ids[0], ids[2]]
    service.work()
    [result] = plugin.sync(call("known", first["id"], author(), False), threshold=0.25)
    essay, empty, entry = result["documents"]
    assert (essay["status"], empty["status"], entry["threshold"]) == (
        "scored",
        "not_scored",
        "0.25",
    )
    # Whatever the language strings put in their text.
    wanted = re.findall(
        r"'(?:score_help|scored_\w+|not_scored)'\] = (.*)",
        STRINGS,
    )
    assert set(re.findall(r"\$a->(\w+)", "".join(wanted))) <= set(essay)
    assert empty["message"]


def test_a_file_that_is_too_large_to_send_is_recorded_and_an_empty_delivery_is_not(service, plugin):
    assert plugin.submit(text="<p> </p>") == {"id": None, "documents": []}
    delivery = call(
        "delivery", assignment(), author(), 0, 1, [call("file", "a.mov", 2**30, None)], "", 1
    )
    [document] = plugin.post("submission", delivery)["documents"]
    assert "over 100 MB" in document["message"]


def test_text_from_a_plain_box_keeps_its_lines_and_a_large_file_is_taken(service, plugin):
    plugin.submit([("big.txt", b"word " * 2**20)], text="If a <b then\n\nb > a.", format=2)
    service.perform(Stage.EXTRACT, service.rows(Document, position=1)[0].id)
    assert service.rows(Text)[0].body == "If a <b then\n\nb > a."
    assert service.count(File) == 2


def test_a_call_that_is_wrong_in_any_way_is_refused_and_stores_nothing(service, plugin):
    delivery = plugin.delivery([ESSAY])
    used = plugin.signed("submission", delivery)
    assert plugin.send("submission", *used, [ESSAY]).status_code == 202
    before, changed = everything_stored(service), plugin.delivery([ESSAY], by=author(6))
    message, token = plugin.signed("submission", changed)
    claims = {"sha256": hashlib.sha256(message.encode()).hexdigest()}
    expired = evaluate(call("token", plugin.secret, plugin.url, "submission", claims, -300))
    for reason, sent in {
        "used already": (*used, [ESSAY]),
        "signature is wrong": (*plugin.signed("submission", changed, secret="x" * 48), [ESSAY]),
        "another site": (
            *plugin.signed("submission", changed, site="https://staging.example"),
            [ESSAY],
        ),
        "another audience": (*plugin.signed("ping", changed), [ESSAY]),
        "expired": (message, expired, [ESSAY]),
        "not a valid": (message, "", [ESSAY]),
        "not the one that was signed": (message.replace("6", "7"), token, [ESSAY]),
        "not the one signed for": (message, token, [(ESSAY[0], b"other bytes")]),
    }.items():
        response = plugin.send("submission", *sent)
        assert (response.status_code, reason in response.json["message"]) == (401, True), reason
        assert everything_stored(service) == before, reason


def test_one_sites_plugin_reaches_nothing_of_anothers(service, plugin):
    other, theirs = Plugin(service, plugin.url, "other"), plugin.submit(text="Ours.")
    assert plugin.send("ping", *other.signed("ping", [])).status_code == 401
    assert other.sync(call("known", theirs["id"], author(), True)) == []
    assert other.post("export", call("subject", 34, 5, None)) == {"submissions": []}
    assert other.post("erase", call("subject", 34, None, None)) == {"erased": 0}
    link = other.link(theirs["documents"][0]["id"], whole=True)
    assert service.app.test_client().get(link, follow_redirects=True).status_code == 404


def test_moodles_threshold_is_recorded_and_replaces_ours_only_when_it_changes(service, plugin):
    plugin.sync(threshold=0.3)
    assert [each.action for each in service.rows(AuditEvent, actor="Moodle")] == ["threshold"]
    with service.database.write() as session:
        session.execute(update(Assignment).values(bst=0.6))
    for threshold, expected in [(0.3, 0.6), (0.0, 0.0), (None, None)]:
        plugin.sync(threshold=threshold)
        assert service.rows(Assignment)[0].bst == expected


@both_ways
def test_removing_an_attempt_makes_the_one_before_current(service, plugin):
    first, second = (plugin.submit(text=f"Attempt {n}.", attempt=n)["id"] for n in range(2))
    plugin.sync(call("known", second, author(), True), call("known", first, author(), False))
    assert [str(each.id) for each in service.rows(Submission, latest=True)] == [first]
    plugin.submit(text="Attempt 1.", attempt=1)
    assert [str(each.id) for each in service.rows(Submission, latest=True)] == [second]


@both_ways
def test_a_link_works_once_and_opens_only_what_moodle_allowed(service, plugin):
    sent = [
        plugin.submit(text="Red.", by=author(5, groups=[1])),
        plugin.submit(text="Blue.", by=author(6, groups=[2])),
        plugin.submit(text="Elsewhere.", to=assignment(35)),
    ]
    documents = [each["documents"][0]["id"] for each in sent]

    def opens(**scope):
        browser = service.app.test_client()
        visit = browser.get(plugin.link(uuid4().hex, **scope)).location.partition("/documents")[0]
        return [browser.get(f"{visit}/documents/{id}").status_code == 200 for id in documents]

    assert opens(whole=True) == [True, True, True]
    assert opens() == [True, True, False]
    assert opens(groups=[1]) == [True, False, False]
    assert opens(groups=[]) == [False, False, False]
    plugin.sync(call("known", sent[0]["id"], author(5, groups=[2]), False))
    assert opens(groups=[2]) == [True, True, False]
    link, browser = plugin.link(documents[0]), service.app.test_client()
    assert [browser.get(link).status_code for _ in range(2)] == [303, 403]
    assert browser.get(plugin.link(documents[0], seconds=-300)).status_code == 403


def test_export_and_erasure_take_a_user_a_team_or_everyone(service, plugin):
    for by in (author(5), author(6), author(0, 1), author(0, 0)):
        plugin.submit(text=f"By {by['with'][:2]}.", by=by)
    exported = plugin.post("export", call("subject", 34, 5, 1))["submissions"]
    assert sorted(each["author"] for each in exported) == ["Zoë 1", "Zoë 5"]
    for subject, left in [((5, None), 3), ((None, 0), 2), ((None, None), 0)]:
        plugin.post("erase", call("subject", 34, *subject))
        assert service.count(Submission) == service.count(File) == left
