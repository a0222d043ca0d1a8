"""Serving the application with gunicorn."""

import gc
import socket

from flask import Flask
from gunicorn.app.base import BaseApplication

from humaninv.errors import UserError
from humaninv.settings import Settings
from webhook.app import create_app

# Slow uploads each hold a thread.
THREADS = 8


def listen(host: str, port: int) -> socket.socket:
    """Bind before anything starts, so that a taken port is the first and only error."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0].lower()
        raise UserError(
            f"Cannot listen on {host} port {port}: {cause}. Choose another with --port or --host."
        ) from error


class WebServer(BaseApplication):
    def __init__(self, settings: Settings, listener: socket.socket, processes: int) -> None:
        self._settings = settings
        self._options = {
            # gunicorn closes the descriptor that it is given.
            "bind": f"fd://{listener.detach()}",
            "workers": processes,
            "worker_class": "gthread",
            "threads": THREADS,
            "graceful_timeout": 10,
            "limit_request_line": 8190,  # room for two ids of full length, percent-encoded
            "loglevel": "warning",
            "control_socket_disable": True,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        app = create_app(self._settings)
        # Else each full collection walks all that was imported, and stalls every request.
        gc.freeze()
        return app


def run_web(settings: Settings, listener: socket.socket, processes: int) -> None:
    WebServer(settings, listener, processes).run()
