"""Logging that keeps essays and secrets out."""

import logging
import traceback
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


def configure_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(DiscreetFormatter("%(asctime)s %(levelname)s %(processName)s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
