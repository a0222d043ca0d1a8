"""What the LMS routes share: the connection in their path, and how they refuse."""

import logging
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeVar

from apiflask import APIBlueprint
from flask import abort, current_app, g, render_template, request

from humaninv.errors import UserError
from humaninv.intake import SwitchedOff
from humaninv.lms.errors import LmsError, Unavailable, Untrusted
from humaninv.lms.link import Link, NoSite, linked
from humaninv.store import ConnectionKind
from webhook.context import service
from webhook.pages.navigation import ID

log = logging.getLogger(__name__)

View = TypeVar("View", bound=Callable[..., Any])

blueprint = APIBlueprint(
    "lms", __name__, enable_openapi=False, static_folder="static", static_url_path="/lti/static"
)

CONNECTION = f"<{ID}:connection>"
# For everything but the plugin's files. A notice is a few kilobytes, and comes in batches.
MAX_MESSAGE_BYTES = 4 * 2**20
# The first that fits.
STATUSES = {NoSite: 404, SwitchedOff: 409, Unavailable: 503, LmsError: 502, UserError: 400}


def server_call(view: View) -> View:
    """Marks a route that the LMS's server calls, whose errors are therefore JSON."""
    view.is_server_call = True  # type: ignore[attr-defined]
    return view


def is_server_call() -> bool:
    return hasattr(current_app.view_functions.get(request.endpoint or ""), "is_server_call")


def link_to(connection: int, kind: ConnectionKind | None = None) -> Link:
    """Open until the request ends."""
    parts = service()
    opened = linked(parts.settings, parts.database, parts.broker, connection)
    link = g.setdefault("lms_links", ExitStack()).enter_context(opened)
    if kind and link.kind is not kind:
        abort(404)
    g.lms_origins = link.site.origins
    return link


@blueprint.before_request
def _limit_size() -> None:
    request.max_content_length = MAX_MESSAGE_BYTES


@blueprint.teardown_app_request
def _close_links(_: BaseException | None) -> None:
    g.pop("lms_links", ExitStack()).close()


@blueprint.errorhandler(UserError)
def _refuse(error: UserError) -> Any:
    status = next(status for kind, status in STATUSES.items() if isinstance(error, kind))
    if isinstance(error, Untrusted):
        status = 401 if is_server_call() else 403
    # Canvas shows nobody what we answer to a notice or an event.
    log.warning("Refused %s: %s", request.path, error)
    if is_server_call():
        return {"message": str(error)}, status
    return render_template("message.html", title="That did not work", message=str(error)), status
