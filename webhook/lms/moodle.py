"""What the Moodle plugin calls, and where its report links lead."""

from collections.abc import Callable
from typing import Any

from flask import abort, current_app, request, url_for
from flask.typing import ResponseReturnValue

from humaninv.lms.link import Link
from humaninv.lms.moodle import plugin, privacy
from humaninv.lms.moodle.launches import Ticket, admit_ticket
from humaninv.lms.shapes import Model, Shape, checked
from humaninv.lms.signatures import Claims
from humaninv.store import ConnectionKind
from webhook.lms.base import CONNECTION, blueprint, link_to, server_call
from webhook.lms.visits import enter

ACTIONS: dict[str, tuple[type[Shape], Callable[[Link, Any], ResponseReturnValue]]] = {
    "ping": (Shape, lambda link, _: {"connection": link.site.connection.name}),
    "sync": (plugin.Sync, plugin.synchronise),
    "export": (privacy.Request, privacy.export),
    "erase": (privacy.Request, privacy.erase),
}


@blueprint.post(f"/moodle/{CONNECTION}/submission")
@server_call
def moodle_submission(connection: int) -> ResponseReturnValue:
    link, claims, delivery = _signed(connection, "submission", plugin.Delivery)
    files = plugin.signed_files(delivery, {name: f.stream for name, f in request.files.items()})
    plugin.consume(link, claims)
    return plugin.receive(link, delivery, files), 202


@blueprint.post(f"/moodle/{CONNECTION}/<any({', '.join(ACTIONS)}):action>")
@server_call
def moodle_call(connection: int, action: str) -> ResponseReturnValue:
    shape, act = ACTIONS[action]
    link, claims, message = _signed(connection, action, shape)
    plugin.consume(link, claims)
    return act(link, message)


@blueprint.get(f"/moodle/{CONNECTION}/open")
def moodle_report(connection: int) -> ResponseReturnValue:
    link = link_to(connection, ConnectionKind.MOODLE)
    claims = plugin.authenticate(link, request.args.get("token", ""), "open")
    ticket = checked(Ticket, claims)
    course, reach = admit_ticket(link, ticket) or abort(404, "There is no such report.")
    plugin.consume(link, claims)
    page = url_for("pages.document", id=ticket.document)
    return enter(course, ticket.sub, ticket.name, reach, page, framed=False)


def _signed(connection: int, action: str, shape: type[Model]) -> tuple[Link, Claims, Model]:
    """The header signs the part `message`, and that names each file's checksum."""
    link, given = link_to(connection, ConnectionKind.MOODLE), request.authorization
    claims = plugin.authenticate(link, (given and given.token) or "", action)
    # Only now that we know the sender is the body read, and allowed to be large.
    request.max_content_length = current_app.config["MAX_CONTENT_LENGTH"]
    message = request.form.get("message", "").encode()
    return link, claims, plugin.signed_message(claims, shape, message)
