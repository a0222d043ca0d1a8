"""Logging that keeps essays and secrets out."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime
from typing import Any

from sqlalchemy.exc import OperationalError


def describe(error: BaseException) -> str:
    """An error's type, with its message only where that is about the machine.

    Other messages may quote what was being handled: PostgreSQL, for one, repeats a refused row.
    """
    name = type(error).__name__
    if isinstance(error, OperationalError):
        return f"{name}: {str(error.orig).partition(chr(10))[0]}"
    return f"{name}: {error}" if isinstance(error, OSError) else name


class DiscreetFormatter(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        _, error, frames = ei
        return f"Traceback:\n{''.join(traceback.format_tb(frames))}{describe(error)}"


class JsonFormatter(DiscreetFormatter):
    """One object a line. `extra={"fields": {...}}` adds to it."""

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "process": record.processName,
            "message": record.getMessage(),
        } | getattr(record, "fields", {})
        if record.exc_info:
            entry["error"] = self.formatException(record.exc_info)
        return json.dumps(entry, default=str)


def configure_logging() -> None:
    """Warnings as plain text on a terminal. Anywhere else JSON, with our own events too."""
    handler = logging.StreamHandler()
    if sys.stderr.isatty():
        line = "%(asctime)s %(levelname)s %(processName)s %(message)s"
        handler.setFormatter(DiscreetFormatter(line))
    else:
        handler.setFormatter(JsonFormatter())
        # Not the libraries' events: those of an HTTP client quote URLs, which may hold tokens.
        for package in ("humaninv_cli", "worker"):
            logging.getLogger(package).setLevel(logging.INFO)
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
