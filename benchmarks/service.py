"""Times a running `humaninv serve` over HTTP: python benchmarks/service.py CORPUS [--memory]

It uses a temporary data folder. HUMANINV_DATABASE_URL and HUMANINV_BROKER_URL are passed on, so
point them only at servers that you can throw away. The clients run on the same cores.
"""

import os
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path
from uuid import uuid4

import docx
import psutil
from serving import serving, wait
from speed import ESSAYS, corpus_essays

REPORT = "/courses/benchmark/assignments/essay/report.csv"


def as_docx(words):
    document, data = docx.Document(), BytesIO()
    document.add_paragraph(" ".join(words))
    document.save(data)
    return data.getvalue()


def post(client, data):
    form = {"course": "benchmark", "assignment": "essay", "student": uuid4().hex}
    response = client.post("/submissions", data=form, files={"file": ("essay", data)})
    return response.raise_for_status().json()["id"]


def timed(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def post_all(client, files):
    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(lambda data: post(client, data), files))


def score_all(client, files, pause):
    """Reading every result back would be timed too, so one list says when all have ended."""
    wait(client, post_all(client, files)[-1], pause)
    while ",queued," in client.get(REPORT).raise_for_status().text:
        time.sleep(pause)


def paced(client, files, rate):
    """The time of each post, counted from when it was due."""
    start = time.perf_counter()

    def send(number, data):
        time.sleep(max(0, (due := start + number / rate) - time.perf_counter()))
        post(client, data)
        return time.perf_counter() - due

    with ThreadPoolExecutor(32) as pool:
        return list(pool.map(send, range(len(files)), files))


def peak_megabytes(pid):
    """Of the largest process, which is a scorer."""
    statuses = (Path(f"/proc/{each.pid}/status") for each in psutil.Process(pid).children())
    return max(int(path.read_text().split("VmHWM:")[1].split()[0]) for path in statuses) / 1024


def memory(client, pid, words):
    answers = [" ".join(words[100 * n : 100 * n + 60 + n % 100]).encode() for n in range(5000)]
    for start, end in ((0, 1000), (1000, 5000)):
        score_all(client, answers[start:end], 1)
        yield f"After {end:,} more documents of 60 to 160 words", f"{peak_megabytes(pid):.0f} MB"
    seconds = timed(score_all, client, [as_docx(words[:199_000])], 0.5)
    yield "A 199,000-word DOCX", f"{seconds:.0f} s, {peak_megabytes(pid):.0f} MB"


def figures(client, pid, texts):
    files, words = [text.encode() for text in texts], " ".join(texts[ESSAYS:]).split()
    essays = [as_docx(words[start : start + 1000]) for start in range(0, 11_000, 1000)]
    idle = [timed(score_all, client, [data], 0.02) for data in essays]
    yield "A 1,000-word DOCX when idle, post to result", f"{statistics.median(idle[1:]):.2f} s"
    seconds = timed(score_all, client, files[:ESSAYS], 0.2)
    yield f"The {ESSAYS} essays, first post to last result", f"{seconds:.1f} s"
    yield "A scorer's peak memory by then", f"{peak_megabytes(pid):.0f} MB"
    if "--memory" in sys.argv:
        yield from memory(client, pid, words)
    delays = paced(client, files[ESSAYS : ESSAYS + 500], 50)
    p99 = statistics.quantiles(delays, n=100)[-1]
    yield "Intake at 50 a second while scoring, p99", f"{p99 * 1000:.0f} ms"
    seconds = timed(post_all, client, files[ESSAYS + 500 : ESSAYS + 1500])
    yield "Intake from 8 clients while scoring", f"{1000 / seconds:.0f} a second"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HUMANINV_DATA_DIR"] = folder
        with serving("benchmark") as (client, pid):
            print("| measure | result |\n| --- | --- |")
            for name, figure in figures(client, pid, corpus_essays(Path(sys.argv[1]))):
                print(f"| {name} | {figure} |", flush=True)
