"""The key check that stands before everything under /api/v1."""

from typing import Any

from apiflask import APIBlueprint, abort
from flask import g, request

from humaninv.access import Access
from humaninv.errors import UserError
from humaninv.keys import PREFIX_LENGTH, connection_for_key
from webhook.context import service

PREFIX = "/api/v1"
SPEC_PATH = f"{PREFIX}/openapi.json"

blueprint = APIBlueprint("api", __name__, url_prefix=PREFIX, tag="API")


@blueprint.errorhandler(UserError)
def _refused(error: UserError) -> tuple[dict[str, Any], int]:
    return {"message": str(error), "detail": {}}, 409


def is_api_request() -> bool:
    return f"{request.path}/".startswith(f"{PREFIX}/")


def require_key() -> None:
    if not is_api_request() or request.path == SPEC_PATH:
        return
    given, connection = request.authorization, None
    if given and given.type == "bearer" and given.token:
        # A session of its own, so that none is held while an upload trickles in.
        with service().database.read() as session:
            connection = connection_for_key(session, given.token)
    if connection is None:
        message = "Send a valid key in the header `Authorization: Bearer KEY`."
        abort(401, message, headers={"WWW-Authenticate": "Bearer"})
    g.access, g.key_prefix = Access(connection), str(given and given.token)[:PREFIX_LENGTH]


def connection_id() -> int:
    """The connection whose key came with this request."""
    return g.access.viewer.id
