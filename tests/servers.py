"""Throwaway servers: PostgreSQL, Redis, and our own commands."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from uuid import uuid4

import psutil
import psycopg
import redis

from tests.programs import require_program

HUMANINV = [sys.executable, "-c", "from humaninv_cli.main import app; app(prog_name='humaninv')"]


def wait_for(condition, seconds=120, ignoring=()):
    """The first true value that `condition` gives."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if value := condition():
                return value
        except ignoring:
            pass
        time.sleep(0.05)
    raise TimeoutError(f"Waited {seconds} s for {condition}")


def all_gone(processes):
    return not any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in processes)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Postgres:
    def __init__(self):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        initdb = Path(require_program("initdb", debian)).resolve()
        self.program, self.port = initdb.with_name("postgres"), free_port()
        # It refuses to run as root, and another user cannot enter pytest's own folders.
        self.folder = tempfile.mkdtemp(prefix="humaninv-postgres-")
        self.options = {"cwd": self.folder, "user": "nobody" if os.geteuid() == 0 else None}
        if self.options["user"]:
            shutil.chown(self.folder, "nobody")
        command = [initdb, "-D.", "-Utest", "-Atrust", "-EUTF8", "--no-locale", "--no-sync"]
        subprocess.run(command, check=True, capture_output=True, **self.options)

    def url(self, database="postgres"):
        return f"postgresql://test@127.0.0.1:{self.port}/{database}"

    def start(self):
        command = [self.program, "-D", ".", "-F", "-k", "", "-h", "127.0.0.1", "-p", str(self.port)]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **self.options)
        wait_for(lambda: psycopg.connect(self.url()), ignoring=psycopg.OperationalError).close()

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()

    def new_database(self):
        name = f"test_{uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class Redis:
    """Keeps nothing on disk, so a restart also flushes it."""

    def __init__(self):
        self.program, self.port = require_program("redis-server"), free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)

    def start(self):
        command = [self.program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_for(self.client.ping, ignoring=redis.ConnectionError)

    def stop(self):
        self.process.terminate()
        self.process.wait()


def environment(settings):
    """This process's environment, with these settings."""
    given = settings.model_dump(exclude_defaults=True)
    return os.environ | {f"HUMANINV_{name.upper()}": str(value) for name, value in given.items()}


class Running:
    """A `humaninv` command that keeps running, such as `serve`."""

    def __init__(self, settings, *arguments, prelude=""):
        """`prelude` is Python to run first, in the same process."""
        command = [*HUMANINV[:-1], f"{prelude}\n{HUMANINV[-1]}", *arguments]
        self.log = settings.data_dir.parent / f"{arguments[0]}-{uuid4().hex}.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                command, env=environment(settings), stdout=log, stderr=log
            )

    def printed(self, pattern):
        """Wait for output that matches, and return its first group."""

        def found():
            alive = self.process.poll() is None
            match = re.search(pattern, self.log.read_text())
            assert match or alive, self.log.read_text()
            return match

        return wait_for(found)[1]

    @property
    def url(self):
        return self.printed(r"Serving on (\S+)\s")

    @property
    def sign_in_link(self):
        return self.printed(r"one-time link: (\S+)\s")

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)
