"""Extraction in a process of its own, so that no file can hang or crash its caller."""

import contextlib
import json
import os
import pickle
import signal
import subprocess
import sys
import threading
from typing import Self

from humaninv_core.extract import limits, refusals
from humaninv_core.results import Exclusion, Extraction, NotScored, Reason

# Only for a child that gets no CPU at all. It ends in an error to retry, never in a refusal.
STALL_SECONDS = 600
CRASHES = {signal.SIGSEGV, signal.SIGBUS, signal.SIGABRT, signal.SIGILL, signal.SIGTRAP}


class Interrupted(RuntimeError):
    """The child was stopped by something other than the document. Try again."""


class Extractor:
    """One child, started on first use and replaced when it dies. Use one Extractor a thread."""

    def __init__(
        self,
        cpu_seconds: float = limits.MAX_CPU_SECONDS,
        memory_bytes: int = limits.MAX_MEMORY_BYTES,
    ) -> None:
        self._limits = [str(cpu_seconds), str(memory_bytes)]
        self._child: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def extract(self, data: bytes, question: str | None = None) -> Extraction:
        limits.check_size(len(data))
        child = self._running()
        assert child.stdin
        assert child.stdout
        stall = threading.Timer(STALL_SECONDS, child.kill)
        stall.daemon = True
        stall.start()
        try:
            with contextlib.suppress(BrokenPipeError):
                pickle.dump((data, question), child.stdin)
                child.stdin.flush()
            # JSON on the way back: the child has parsed a stranger's file, so is not trusted.
            line = child.stdout.readline()
            if not line.endswith(b"\n"):
                raise _cause_of_death(child.wait())
        except BaseException:
            # Were the child kept, its late answer would be taken for the next document's.
            self.close()
            raise
        finally:
            stall.cancel()
        answer = json.loads(line)
        if "reason" in answer:
            raise NotScored(Reason(answer["reason"]), answer["message"])
        excluded = tuple(Exclusion(**each) for each in answer["excluded"])
        return Extraction(answer["text"], excluded, tuple(answer["notices"]))

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            with contextlib.suppress(BrokenPipeError), child:
                child.kill()
            child.wait()

    def _running(self) -> "subprocess.Popen[bytes]":
        if self._child is None or self._child.poll() is not None:
            self.close()
            module = "humaninv_core.extract.child"
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", module, str(os.getpid()), *self._limits],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                # Our import path, and none of the service's secrets.
                env={"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                # Ctrl-C reaches only the caller, which may want to finish its document.
                process_group=0,
            )
        return self._child


def _cause_of_death(status: int) -> Exception:
    if -status == signal.SIGPROF:
        return limits.too_large("takes too long to read")
    if -status in CRASHES:
        return refusals.damaged()
    return Interrupted(f"The extraction process ended with status {status}.")
