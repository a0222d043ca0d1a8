"""Keeps a set of processes running, and takes them along when it goes."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import Self

from humaninv.errors import UserError

log = logging.getLogger(__name__)

STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}
# Time to finish the request or document in hand. What is cut off resumes when its lease lapses.
STOP_SECONDS = 15
TICK_SECONDS = 0.5


class Supervisor:
    """The parts are forked, so enter it with no threads running and no database open."""

    def __init__(self, parts: Mapping[str, Callable[[], None]]) -> None:
        self._parts = parts
        self._children: dict[str, BaseProcess] = {}
        self._signals = 0

    def __enter__(self) -> Self:
        for number in STOP_SIGNALS:
            signal.signal(number, self._count_signal)
        for name in self._parts:
            self._start(name)
        return self

    def watch(self) -> None:
        """Restart the parts that die, until a signal comes or one says that it cannot run."""
        while not self._signals:
            for name, child in self._children.items():
                if child.exitcode == os.EX_CONFIG:
                    raise UserError(f"Stopping, because {name} cannot run.")
                if child.exitcode is not None:
                    log.warning("%s ended with status %s; restarting it.", name, child.exitcode)
                    _kill_group(child)
                    self._start(name)
            time.sleep(TICK_SECONDS)

    def __exit__(self, *_: object) -> None:
        for child in self._children.values():
            child.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        for child in self._children.values():
            # A second Ctrl-C does not wait.
            while child.is_alive() and time.monotonic() < deadline and self._signals < 2:
                time.sleep(0.05)
            _kill_group(child)

    def _count_signal(self, *_: object) -> None:
        self._signals += 1

    def _start(self, name: str) -> None:
        fork = multiprocessing.get_context("fork")
        child = fork.Process(target=_run, args=(self._parts[name], os.getpid()), name=name)
        # Held back until the child has dropped our handlers, which would swallow them.
        signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        child.start()
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
        self._children[name] = child
        log.info("Started %s as process %s.", name, child.pid)


def _run(part: Callable[[], None], supervisor: int) -> None:
    # A group of its own: Ctrl-C reaches only the supervisor, and a part's children end with it.
    # Not a session, since Linux shares the processor among those whatever their priority.
    os.setpgrp()
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    threading.Thread(target=_end_with, args=[supervisor], daemon=True).start()
    try:
        part()
    except UserError as error:
        log.error("%s", error)
        sys.exit(os.EX_CONFIG)
    except Exception:
        log.exception("Stopped by an error.")
        sys.exit(1)


def _end_with(supervisor: int) -> None:
    while os.getppid() == supervisor:
        time.sleep(TICK_SECONDS)
    os.killpg(0, signal.SIGKILL)


def _kill_group(child: BaseProcess) -> None:
    assert child.pid
    child.kill()
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)
    child.join()
