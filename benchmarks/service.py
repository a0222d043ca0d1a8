"""Times a running `humaninv serve` over HTTP: python benchmarks/service.py [ESSAYS]

It uses a temporary data folder. HUMANINV_DATABASE_URL and HUMANINV_BROKER_URL are passed on, so
point them only at servers that you can throw away.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path
from uuid import uuid4

import docx
import httpx

from humaninv_cli.demo import SAMPLES

HUMANINV = Path(sys.executable).with_name("humaninv")
WORDS = ((SAMPLES / "human-franklin.txt").read_text().split() * 4)[:1000]


def essay():
    """A 1,000-word DOCX, unlike any other so that no stored score is reused."""
    document, data = docx.Document(), BytesIO()
    document.add_paragraph(f"{' '.join(WORDS)} {uuid4().hex}.")
    document.save(data)
    return data.getvalue()


def post(client, data):
    form = {"course": "benchmark", "assignment": "essay", "student": uuid4().hex}
    response = client.post("/submissions", data=form, files={"file": ("essay.docx", data)})
    return response.raise_for_status().json()["id"]


def wait(client, id, pause):
    while (status := client.get(f"/submissions/{id}").json()["status"]) == "queued":
        time.sleep(pause)
    assert status == "scored", status


def measure(client, count):
    idle = []
    for data in [essay() for _ in range(11)]:
        start = time.perf_counter()
        wait(client, post(client, data), 0.02)
        idle.append(time.perf_counter() - start)
    essays = [essay() for _ in range(count)]
    start = time.perf_counter()
    with ThreadPoolExecutor(8) as pool:
        ids = list(pool.map(lambda data: post(client, data), essays))
    accepted = time.perf_counter() - start
    for id in reversed(ids):
        wait(client, id, 0.2)
    scored = time.perf_counter() - start
    print("| measure | result |\n| --- | --- |")
    print(f"| Post to result when idle, median of 10 | {statistics.median(idle[1:]):.2f} s |")
    print(f"| Intake of {count} essays from 8 clients | {count / accepted:.0f} a second |")
    print(f"| The same, to their stored scores | {count / scored:.1f} a second |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HUMANINV_DATA_DIR"] = folder
        server = subprocess.Popen(
            [HUMANINV, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True
        )
        try:
            url = next(line.split()[2] for line in server.stdout if line.startswith("Serving on"))
            key = subprocess.check_output([HUMANINV, "keys", "create", "benchmark"], text=True)
            headers = {"Authorization": f"Bearer {key.strip()}"}
            with httpx.Client(
                base_url=f"{url}/api/v1", headers=headers, timeout=60, trust_env=False
            ) as client:
                measure(client, int(sys.argv[1]) if sys.argv[1:] else 150)
        finally:
            server.terminate()
            server.wait()
