"""Times live submissions during a re-scoring job: python benchmarks/rescoring.py [DOCUMENTS]

It runs `humaninv serve` in a temporary data folder. HUMANINV_DATABASE_URL and HUMANINV_BROKER_URL
are passed on, so point them only at servers that you can throw away.
"""

import os
import statistics
import sys
import tempfile
import time
from uuid import uuid4

from school import CONNECTION, add_class, essay, marks
from serving import serving, wait

from humaninv.database import Database
from humaninv.schema import migrate
from humaninv.settings import Settings

LIVE = 5


def prepare(documents):
    migrate(Settings())
    database = Database(Settings())
    add_class(database, "essays", "a", [essay(1000) for _ in range(documents)], marks(""))
    add_class(database, "theses", "a", [essay(50_000) for _ in range(20)], marks(""))


def time_live(client):
    form = {"course": "live", "assignment": "a", "student": uuid4().hex, "text": essay(1000)}
    start = time.perf_counter()
    id = client.post("/submissions", data=form).raise_for_status().json()["id"]
    wait(client, id, 0.05)
    return time.perf_counter() - start


def report(client, name):
    times = [time_live(client) for _ in range(LIVE)]
    print(f"| {name} | {statistics.median(times):.2f} s | {max(times):.2f} s |")


def measure(client, documents):
    print(f"| A live 1,000-word essay, from post to score | median of {LIVE} | worst |")
    print("| --- | --- | --- |")
    time_live(client)
    report(client, "With no job")
    for course, name in {
        "essays": f"During a job of {documents:,} essays of 1,000 words",
        "theses": "During a job of 20 theses of 50,000 words",
    }.items():
        job = f"/rescore-jobs/{client.post('/rescore-jobs', json={'course': course}).json()['id']}"
        time.sleep(3)  # until the queue is full and every scorer is busy
        report(client, name)
        assert client.get(job).json()["status"] == "running"
        client.post(f"{job}/cancel").raise_for_status()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HUMANINV_DATA_DIR"] = folder
        documents = int(sys.argv[1]) if sys.argv[1:] else 10_000
        prepare(documents)
        with serving(CONNECTION) as (client, _):
            measure(client, documents)
