"""Naming a place by the sender's own ids. With neither id, it is the key's whole connection."""

from typing import Any

from apiflask import Schema, abort

from humaninv.errors import UserError
from humaninv.lookup import find_place
from humaninv.store import Connection
from webhook.api.guard import connection_id
from webhook.api.ids import id_field
from webhook.context import reader

COURSE = "/courses/<id:course>"
ASSIGNMENT = f"{COURSE}/assignments/<id:assignment>"


class PlaceIds(Schema):
    course = id_field(allow_none=True)
    assignment = id_field(allow_none=True)


def own_connection() -> Connection:
    return reader().get_one(Connection, connection_id())


def named_place(course: str | None = None, assignment: str | None = None) -> Any:
    try:
        return find_place(reader(), own_connection(), course, assignment)
    except UserError as error:
        abort(404, str(error))
