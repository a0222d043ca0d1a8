"""A running `humaninv serve`, for the benchmarks that time it over HTTP."""

import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

HUMANINV = Path(sys.executable).with_name("humaninv")


@contextmanager
def serving(connection):
    """Yields a client with a key of that connection, and the server's process id."""
    command = [HUMANINV, "serve", "--port", "0"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    try:
        url = next(line.split()[2] for line in server.stdout if line.startswith("Serving on"))
        key = subprocess.check_output([HUMANINV, "keys", "create", connection], text=True)
        headers = {"Authorization": f"Bearer {key.strip()}"}
        with httpx.Client(
            base_url=f"{url}/api/v1", headers=headers, timeout=60, trust_env=False
        ) as client:
            yield client, server.pid
    finally:
        server.terminate()
        server.wait()


def wait(client, id, pause):
    while (status := client.get(f"/submissions/{id}").json()["status"]) == "queued":
        time.sleep(pause)
    assert status == "scored", status
