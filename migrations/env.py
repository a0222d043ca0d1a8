"""Run by `humaninv migrate`, and by `alembic -c migrations/alembic.ini revision --autogenerate`."""

from typing import Any, Literal

from alembic import context
from sqlalchemy import Connection, TypeDecorator

from humaninv.database import Database
from humaninv.settings import Settings
from humaninv.store import Base


def render_item(kind: str, item: Any, _: object) -> str | Literal[False]:
    """Write our column types as the plain ones beneath, so that no migration imports the models."""
    return f"sa.{item.impl!r}" if kind == "type" and isinstance(item, TypeDecorator) else False


def run(connection: Connection) -> None:
    context.configure(
        connection, target_metadata=Base.metadata, render_as_batch=True, render_item=render_item
    )
    context.run_migrations()


if given := context.config.attributes.get("connection"):
    run(given)
else:
    with Database(Settings()).write() as session:
        run(session.connection())
