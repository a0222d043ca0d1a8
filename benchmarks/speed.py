"""Times `humaninv score` beside an open detector: python benchmarks/speed.py CORPUS

CORPUS is a corpus file or a folder of them, from which the essays are drawn. Each contender is a
fresh process that reads every word of the same text files. Needs the `train` extra.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from serving import HUMANINV

from humaninv_core.labeling.corpus import Row, read_rows

ESSAYS = 150
PEER = [sys.executable, Path(__file__).with_name("peer.py")]


def run(*command):
    """Seconds, and the peak megabytes of the largest process."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def median_seconds(*command):
    return statistics.median(run(*command)[0] for _ in range(5))


def corpus_essays(corpus):
    texts = [row.text for row in read_rows([corpus], Row) if len(row.text.split()) >= 250]
    Random(0).shuffle(texts)
    return texts


def main(folder, texts):
    (essays := folder / "essays").mkdir()
    for number, text in enumerate(texts[:ESSAYS]):
        (essays / f"{number}.txt").write_text(text)
    (short := folder / "short.txt").write_text(" ".join(texts[-1].split()[:250]))
    run(*PEER, "export", folder)

    words = sum(len(text.split()) for text in texts[:ESSAYS])
    print(
        f"| {ESSAYS} essays, {words:,} words | seconds | times the peer | MB |\n"
        + "| --- " * 4
        + "|"
    )
    peer = None
    for name, command in {
        "The peer: fp32 in transformers": [*PEER, "torch", folder],
        "The peer as int8 ONNX": [*PEER, "onnx", folder],
        "`humaninv score`": [HUMANINV, "score", essays, "--json"],
    }.items():
        seconds, megabytes = run(*command)
        peer = peer or seconds
        print(f"| {name} | {seconds:.1f} | {peer / seconds:.1f} | {megabytes:,.0f} |", flush=True)
    print("\n| from cold, median of 5 | seconds |\n| --- | --- |")
    print(f"| `humaninv --help` | {median_seconds(HUMANINV, '--help'):.2f} |")
    print(f"| `humaninv score`, 250 words | {median_seconds(HUMANINV, 'score', short):.2f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), corpus_essays(Path(sys.argv[1])))
