"""The real commands, as separate processes, over HTTP."""

import json
import signal

import httpx
import psutil
from lxml import html

from humaninv.store import Stage, Work
from tests.configurations import embedded_only, scaled_only
from tests.servers import all_gone, wait_for
from tests.service import HUMAN, IDS, sample

SMALL = ["--extractors", "1", "--scorers", "1"]


def api(url, cli):
    key = cli("keys", "create", "school").stdout.strip()
    headers = {"Authorization": f"Bearer {key}"}
    return httpx.Client(base_url=f"{url}/api/v1", headers=headers, timeout=120, trust_env=False)


def ended(client, receipt):
    assert receipt.status_code == 202
    path = f"/submissions/{receipt.json()['id']}"
    wait_for(lambda: client.get(path).json()["status"] != "queued")
    return client.get(path).json()["documents"]


def descendants(running):
    return psutil.Process(running.process.pid).children(recursive=True)


def test_a_posted_docx_and_pdf_are_scored_and_shown(launch, cli):
    server = launch("serve", "--port", "0", *SMALL)
    files = [("file", sample("human-keller.docx")), ("file", sample("generated-technology.pdf"))]
    with api(server.url, cli) as client:
        human, generated = ended(client, client.post("/submissions", data=IDS, files=files))
        policy = client.put("/courses/a%2Fb/assignments/%E6%95%B0/policy", json={"bst": 0.25})
        assert policy.json() == {"bst": 0.25}
    assert human["status"] == generated["status"] == "scored"
    assert "honeysuckle" in human["text"]
    assert "digital landscape" in generated["text"]
    assert 0 <= generated["involvement"] < human["involvement"] <= 1

    with httpx.Client(base_url=server.url, follow_redirects=True, trust_env=False) as browser:
        assert "a/b" in browser.get(server.sign_in_link).text
        assert f"{human['involvement']:.2f}" in browser.get("/assignments/1").text

    children = descendants(server)
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(60) == 0
    wait_for(lambda: all_gone(children), ignoring=psutil.NoSuchProcess)
    assert "Traceback" not in server.log.read_text()


@scaled_only
def test_separate_parts_outlast_a_broker_that_loses_everything(launch, cli, redis):
    cli("migrate")
    web, _ = launch("web", "--port", "0", "--processes", "1"), launch("worker", *SMALL)
    with api(web.url, cli) as client:
        ended(client, client.post("/submissions", data=IDS | {"text": "The workers are up."}))
        redis.stop()
        try:
            receipt = client.post("/submissions", data=IDS | {"text": HUMAN})
        finally:
            redis.start()
        assert ended(client, receipt)[0]["status"] == "scored"


@embedded_only
def test_work_resumes_after_every_part_is_killed_and_no_orphan_outlives_serve(service, launch):
    service.settings.lease_seconds = 2
    server = launch("serve", "--port", "0", *SMALL)
    assert server.url
    id = service.submit(text=HUMAN * 10)
    wait_for(lambda: any(work.running for work in service.rows(Work, stage=Stage.SCORE)))
    for child in psutil.Process(server.process.pid).children():
        child.kill()
    wait_for(lambda: service.result(id)["status"] == "scored")
    assert "has stopped" in server.log.read_text()
    assert httpx.get(f"{server.url}/healthz", timeout=120, trust_env=False).status_code == 200

    children = descendants(server)
    server.process.kill()
    wait_for(lambda: all_gone(children), ignoring=psutil.NoSuchProcess)


def test_a_worker_that_batches_as_on_a_gpu_scores_every_document(service, launch):
    ids = [service.submit(text=f"{n}. {HUMAN[:400]}", student=str(n)) for n in range(12)]
    as_on_a_gpu = (
        "from humaninv_core import runtime, scorer\n"
        "scorer.onnx_encoder = lambda graph, *_: runtime.batched_encoder(graph, runtime.CPU)"
    )
    worker = launch("worker", *SMALL, prelude=as_on_a_gpu)
    wait_for(lambda: {service.result(id)["status"] for id in ids} == {"scored"})
    assert worker.stop() == 0
    events = [json.loads(line) for line in worker.log.read_text().splitlines() if "{" in line]
    assert sum(event.get("stage") == "score" for event in events) >= len(ids)


@embedded_only
def test_a_model_that_cannot_load_stops_the_service_and_blames_no_document(
    service, launch, tmp_path
):
    id = service.submit(text=HUMAN)
    service.settings.model = str(tmp_path)
    worker = launch("worker", *SMALL)
    assert worker.process.wait(120) == 1
    assert "manifest.json" in worker.log.read_text()
    assert service.result(id)["status"] == "queued"


@embedded_only
def test_the_demo_can_be_run_twice(launch):
    tables = []
    for _ in range(2):
        demo = launch("demo", "--port", "0")
        with httpx.Client(base_url=demo.url, timeout=120, trust_env=False) as browser:
            browser.get(demo.sign_in_link)
            wait_for(lambda: "Queued" not in browser.get("/assignments/1").text)
            [table] = html.fromstring(browser.get("/assignments/1").text).xpath("//tbody")
        tables.append(html.tostring(table, encoding="unicode"))
        assert demo.stop() == 0
    assert tables[0] == tables[1]
    assert (tables[0].count("(invented)"), tables[0].count("Not scored")) == (9, 1)
