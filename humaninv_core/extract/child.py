"""The process behind `isolated.Extractor`: requests on standard input, answers on its output."""

import contextlib
import json
import os
import pickle
import resource
import signal
import sys
import threading
import time
from dataclasses import asdict

from humaninv_core.extract.document import extract
from humaninv_core.results import NotScored


def serve(parent: int, cpu_seconds: float, memory_bytes: int) -> None:
    # A library's stray print must neither break the protocol nor put an essay in a log.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with contextlib.suppress(ValueError):  # The host's own limit is already lower.
        resource.setrlimit(resource.RLIMIT_AS, (memory_bytes, memory_bytes))
    requests = os.fdopen(0, "rb")
    while requests.peek(1):
        request = pickle.load(requests)
        # SIGPROF has no handler, so the kernel ends us even in the middle of native code.
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
        try:
            answer = asdict(extract(*request))
        except NotScored as refusal:
            answer = {"reason": refusal.reason, "message": refusal.message}
        signal.setitimer(signal.ITIMER_PROF, 0)
        del request
        print(json.dumps(answer), file=answers, flush=True)


def _exit_with(parent: int) -> None:
    # Not PR_SET_PDEATHSIG: that fires when the *thread* that started us ends.
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(0)


if __name__ == "__main__":
    serve(int(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3]))
