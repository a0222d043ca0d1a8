"""Real processes and servers are killed in the middle of a run, and nothing is lost."""

import re
import resource
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from uuid import UUID

import httpx
import psutil

from humaninv.store import Document, Score, Submission
from humaninv.store.lms import Errand
from tests.configurations import embedded_only, scaled_only
from tests.servers import all_gone, free_port, wait_for
from tests.service import HUMAN, IDS, sample

SUBMISSIONS = 500
POISON = "This sentence kills the worker that scores it."
TEXTS = [POISON] + [f"{n}: {' '.join(HUMAN.split()[:52])}" for n in range(1, SUBMISSIONS)]

# Every task is sent twice, the poison works, and its tries are not a minute apart.
SABOTAGE = f"""
import os
from humaninv import broker, pipeline
from humaninv_core.scorer import Scorer

wake, score = broker.Broker.wake, Scorer.score
broker.Broker.wake = lambda self, work: wake(self, [*work] * 2)
Scorer.score = lambda self, e: os.kill(os.getpid(), 9) if e.text == {POISON!r} else score(self, e)
pipeline.RETRY_DELAYS.update(dict.fromkeys(pipeline.RETRY_DELAYS, (1, 1, 1, 1)))
"""


class Sender:
    """An LMS, which sends until it is told 202."""

    def __init__(self, service, port):
        key = {"Authorization": service.api.environ_base["HTTP_AUTHORIZATION"]}
        url = f"http://127.0.0.1:{port}"
        self.client = httpx.Client(base_url=url, headers=key, timeout=60, trust_env=False)

    def post(self, number):
        form = IDS | {"student": str(number), "text": TEXTS[number]}
        return self.client.post("/api/v1/submissions", data=form)

    def deliver(self, number):
        def accepted():
            response = self.post(number)
            assert response.status_code in (202, 503)
            return response.json().get("id")

        return UUID(wait_for(accepted, ignoring=httpx.TransportError))


def part(server, name):
    """The newest process of that name, with its children."""
    pid = re.findall(rf"Started {name} as process (\d+)", server.log.read_text())[-1]
    return family(int(pid))


def family(pid):
    with suppress(psutil.NoSuchProcess):
        return [process := psutil.Process(pid), *process.children(recursive=True)]
    return []


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def test_every_accepted_submission_ends_with_one_score_or_one_reason(
    service, launch, configuration, request, canvas, site
):
    service.settings.lease_seconds = 3
    port = free_port()
    sender = Sender(service, port)
    site.attach(essay := canvas.add_assignment())

    def start():
        sizes = ["--extractors", "2", "--scorers", "2"]
        return launch("serve", "--port", str(port), *sizes, prelude=SABOTAGE)

    def kill_everything():
        nonlocal server
        kill(victims := family(server.process.pid))
        wait_for(lambda: all_gone(victims), ignoring=psutil.NoSuchProcess)
        server = start()

    def take_the_lms_away():
        canvas.submit(essay, 1, files=[sample("human-keller.docx")])
        assert site.notify(canvas.notice(essay, 1)).status_code == 202
        canvas.stop()
        wait_for(lambda: any(errand.error for errand in service.rows(Errand)))
        canvas.start()

    def restart(name):
        other = request.getfixturevalue(name)
        other.stop()
        time.sleep(2)
        other.start()

    faults = [
        lambda: kill(part(server, "score-1") + part(server, "extract-1")),
        lambda: kill(part(server, "web")),
        take_the_lms_away,
        kill_everything,
    ]
    if configuration == "scaled":
        flush = request.getfixturevalue("redis").client.flushall
        faults += [flush, lambda: restart("redis"), lambda: restart("postgres")]

    server, receipts = start(), []
    with ThreadPoolExecutor(4) as pool:
        for turn, fault in enumerate(faults):
            numbers = range(SUBMISSIONS)[turn :: len(faults)]
            # Each is delivered twice at once, and the fault comes a third of the way through.
            sent = [(n, pool.submit(sender.deliver, n)) for n in numbers for _ in range(2)]
            sent[len(sent) // 3][1].result()
            fault()
            scored = service.count(Score)
            wait_for(lambda before=scored: service.count(Score) > before, seconds=60)
            receipts += [(number, future.result()) for number, future in sent]
    wait_for(lambda: service.rows(Submission, assignment_id=1))
    wait_for(lambda: not service.rows(Document, status="queued"), seconds=240)

    assert len(set(receipts)) == SUBMISSIONS
    assert {id for _, id in receipts} == {
        row.id for row in service.rows(Submission, assignment_id=2)
    }
    # One was the poison, and one more came from Canvas.
    endings = Counter((row.status, row.reason) for row in service.rows(Document))
    assert endings == {("scored", None): SUBMISSIONS, ("failed", "worker_stopped"): 1}
    assert service.result(dict(receipts)[0])["status"] == "failed"
    assert service.count(Score) == SUBMISSIONS
    logs = "".join(log.read_text() for log in server.log.parent.glob("*.log"))
    assert " ".join(HUMAN.split()[:6]) not in logs


@scaled_only
def test_intake_refuses_while_the_database_is_down(service, postgres):
    postgres.stop()
    try:
        assert service.post(text=HUMAN).status_code == 503
    finally:
        postgres.start()
    assert service.post(text=HUMAN).status_code == 202


@embedded_only
def test_intake_refuses_while_the_disk_takes_no_more(service, launch):
    port = free_port()
    server, sender = launch("web", "--port", str(port), "--processes", "1"), Sender(service, port)
    sender.deliver(1)

    def limit_files(size):
        for process in family(server.process.pid):
            process.rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    limit_files(4096)
    assert sender.post(2).status_code == 503
    limit_files(resource.RLIM_INFINITY)
    assert service.count(Submission) == 1
    assert sender.post(2).status_code == 202
