"""What a view needs: the service's parts, a session to read with, and the viewer's access."""

from dataclasses import dataclass
from typing import Any

from flask import abort, current_app, g
from sqlalchemy import Select
from sqlalchemy.orm import Session

from humaninv.access import Access
from humaninv.broker import Broker
from humaninv.database import Database
from humaninv.settings import Settings


@dataclass(frozen=True)
class Service:
    settings: Settings
    database: Database
    broker: Broker


def service() -> Service:
    return current_app.extensions["humaninv"]


def reader() -> Session:
    """This request's read-only session. Changes go through `service().database.write()`."""
    if "reader" not in g:
        g.reader = service().database.read()
    return g.reader


def close_reader(_: BaseException | None) -> None:
    if "reader" in g:
        g.pop("reader").close()


def access() -> Access:
    """Set by the API's key check and by the pages' sign-in check."""
    return g.access


def one_or_404(query: Select[Any]) -> Any:
    """What the viewer may not see looks the same as what does not exist."""
    return reader().scalar(query) or abort(404)
