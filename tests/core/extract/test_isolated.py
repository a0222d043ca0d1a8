import multiprocessing
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from humaninv_core.extract.document import extract
from humaninv_core.extract.isolated import Extractor, Interrupted
from tests.core.extract.files import FORMATS, ONE, docx, essay, refusal

SLOW = docx("<w:p/>" * 2_500_000)


@pytest.fixture
def own():
    with Extractor() as extractor:
        extractor.extract(b"Started.")
        yield extractor


def test_one_child_gives_the_same_results_for_every_format(own):
    child = own._child
    for kind in FORMATS:
        assert own.extract(essay(kind), ONE) == extract(essay(kind), ONE)
    assert refusal(b"", own.extract).reason == "no_text"
    assert own._child is child


@pytest.mark.parametrize(
    ("limit", "hint"), [({"cpu_seconds": 1}, "too long"), ({"memory_bytes": 300 << 20}, "memory")]
)
def test_a_file_past_a_limit_is_refused_and_the_next_is_unaffected(limit, hint):
    with Extractor(**limit) as extractor:
        refused = refusal(SLOW, extractor.extract)
        assert (refused.reason, hint in refused.message) == ("too_large", True)
        assert extractor.extract(essay("docx")) == extract(essay("docx"))


def test_waiting_for_the_processor_does_not_count_against_a_file():
    with Extractor(cpu_seconds=1) as extractor:
        extractor.extract(b"Started.")
        child = extractor._child
        child.send_signal(signal.SIGSTOP)
        threading.Timer(1.5, child.send_signal, [signal.SIGCONT]).start()
        assert extractor.extract(ONE.encode()).text == ONE


def test_a_crash_blames_the_file_but_a_kill_from_outside_does_not(own):
    threading.Timer(0.3, own._child.kill).start()
    with pytest.raises(Interrupted):
        own.extract(SLOW)
    own.extract(b"Started again.")
    threading.Timer(0.3, own._child.send_signal, [signal.SIGSEGV]).start()
    assert refusal(SLOW, own.extract).reason == "unreadable"


def test_a_child_that_died_while_idle_is_replaced(own):
    own._child.kill()
    own._child.wait()
    assert own.extract(b"Again.").text == "Again."


def test_the_child_outlives_the_thread_that_started_it():
    with Extractor() as extractor:
        with ThreadPoolExecutor(1) as pool:
            pool.submit(extractor.extract, b"Started.").result()
        child = extractor._child
        assert (extractor.extract(b"Again.").text, extractor._child) == ("Again.", child)
    assert child.poll() is not None


def test_it_works_inside_a_daemon_process():
    def work():
        with Extractor() as extractor:
            assert extractor.extract(b"Inside.").text == "Inside."

    process = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    process.start()
    process.join(60)
    assert process.exitcode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_busy_child_dies_with_its_parent(tmp_path):
    (tmp_path / "slow").write_bytes(SLOW)
    script = (
        "import os, sys, threading; from humaninv_core.extract.isolated import Extractor\n"
        "e = Extractor(); e.extract(b'Started.'); print(e._child.pid, flush=True)\n"
        "threading.Timer(0.3, os._exit, [0]).start(); e.extract(open(sys.argv[1], 'rb').read())"
    )
    pid = int(subprocess.check_output([sys.executable, "-c", script, tmp_path / "slow"]))
    deadline = time.monotonic() + 30
    while is_running(pid) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not is_running(pid)


def is_running(pid):
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


def test_a_text_file_loads_no_other_formats_library():
    script = (
        "import sys; from humaninv_core.extract.document import extract; extract(b'Some words.')\n"
        "print({'pypdfium2', 'tinycss2', 'spellchecker', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
