"""Times `humaninv backfill` from local stand-ins for each LMS: python benchmarks/backfill.py [N]

No worker runs meanwhile, so its time is all ours, or the stand-in's. Scoring is timed on a sample.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from io import BytesIO
from pathlib import Path

import docx

from humaninv_cli.demo import SAMPLES
from humaninv_core.extract.document import extract
from humaninv_core.scorer import Scorer

sys.path.append(str(Path(__file__).parents[1]))
from tests.lms import fake_canvas, fake_moodle

HUMANINV = Path(sys.executable).with_name("humaninv")
WORDS = ((SAMPLES / "human-franklin.txt").read_text().split() * 4)[:1000]
SAMPLE = 10


def essays(count):
    """1,000-word DOCX files, which differ in their zip comments so that each is stored."""
    document, data = docx.Document(), BytesIO()
    document.add_paragraph(" ".join(WORDS))
    document.save(data)
    for number in range(count):
        with zipfile.ZipFile(data, "a") as archive:
            archive.comment = str(number).encode()
        yield [("essay.docx", data.getvalue())]


def moodle_with(count):
    moodle = fake_moodle.FakeMoodle()
    for user, files in enumerate(essays(count), 1):
        moodle.submit(user, files=files)
    return ["moodle", "--url", moodle.url], fake_moodle.TOKEN, fake_moodle.COURSE


def canvas_with(count):
    canvas = fake_canvas.FakeCanvas()
    assignment = canvas.add_assignment(7)
    for user, files in enumerate(essays(count), 100):
        canvas.submit(assignment, user, files=files)
    options = ["--url", canvas.url, "--self-hosted", "--allow", canvas.file_host.url]
    return ["canvas", *options], fake_canvas.TOKEN, 7


def run(*arguments, input=None):
    """Returns its output, its seconds, and its seconds of CPU."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    output = subprocess.check_output([HUMANINV, *map(str, arguments)], input=input, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return output, time.perf_counter() - start, sum(after[:2]) - sum(before[:2])


def scoring_cpu(count):
    scorer, [[(_, data)]] = Scorer.load(None, "cpu"), essays(1)
    scorer.score(extract(data))
    start = time.process_time()
    for _ in range(SAMPLE):
        scorer.score(extract(data))
    return (time.process_time() - start) / SAMPLE * count


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 2000
    scoring = scoring_cpu(count)
    print(f"| {count:,} submissions | time | our CPU time | beside scoring | run again |")
    print("| --- | --- | --- | --- | --- |")
    for prepare in (moodle_with, canvas_with):
        (lms, *options), token, course = prepare(count)
        with tempfile.TemporaryDirectory() as folder:
            os.environ["HUMANINV_DATA_DIR"] = folder
            run("connect", lms, "site", *options, "--token", input=token)
            output, seconds, cpu = run("backfill", "site", "--course", course)
            assert f" {count} new" in output, output
            again = run("backfill", "site", "--course", course)[1]
        figures = f"{seconds:.1f} s | {cpu:.1f} s | {cpu / scoring:.1%} | {again:.1f} s"
        print(f"| Backfill from {lms.title()} | {figures} |")
    print(f"| Reading and scoring them, from a sample of {SAMPLE} | | {scoring:.0f} s | | |")
