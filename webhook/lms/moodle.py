"""What the Moodle plugin calls, and where its report links lead."""

from collections.abc import Callable
from typing import Any

from flask import abort, current_app, request, url_for
from flask.typing import ResponseReturnValue

from humaninv.lms.doctor import note_heard
from humaninv.lms.link import Link
from humaninv.lms.moodle import plugin, privacy
from humaninv.lms.moodle.launches import Ticket, admit_ticket
from humaninv.lms.shapes import Shape, checked
from humaninv.lms.signatures import use_once
from humaninv.store import ConnectionKind
from webhook.lms.base import CONNECTION, blueprint, link_to, server_call
from webhook.lms.visits import enter


def _receive(link: Link, delivery: plugin.Delivery) -> ResponseReturnValue:
    uploads = {name: file.stream for name, file in request.files.items()}
    return plugin.receive(link, delivery, uploads), 202


ACTIONS: dict[str, tuple[type[Shape], Callable[[Link, Any], ResponseReturnValue]]] = {
    "ping": (Shape, lambda link, _: {"connection": link.site.connection.name}),
    "submission": (plugin.Delivery, _receive),
    "sync": (plugin.Sync, plugin.synchronise),
    "export": (privacy.Request, privacy.export),
    "erase": (privacy.Request, privacy.erase),
}


@blueprint.post(f"/moodle/{CONNECTION}/<any({', '.join(ACTIONS)}):action>")
@server_call
def moodle_call(connection: int, action: str) -> ResponseReturnValue:
    """The header signs the part `message`, and that names each file's checksum."""
    link, given = link_to(connection, ConnectionKind.MOODLE), request.authorization
    claims = plugin.authenticate(link, (given and given.token) or "", action)
    # Only now that we know the sender is the body read, and allowed to be large.
    request.max_content_length = current_app.config["MAX_CONTENT_LENGTH"]
    message = request.form.get("message", "").encode()
    plugin.consume(link, claims, message)
    note_heard(link)
    shape, act = ACTIONS[action]
    return act(link, checked(shape, message))


@blueprint.get(f"/moodle/{CONNECTION}/open")
def moodle_report(connection: int) -> ResponseReturnValue:
    link = link_to(connection, ConnectionKind.MOODLE)
    claims = plugin.authenticate(link, request.args.get("token", ""), "open")
    ticket = checked(Ticket, claims)
    course, reach = admit_ticket(link, ticket) or abort(404, "There is no such report.")
    with link.database.write() as session:
        use_once(session, link.id, claims["jti"])
    page = url_for("pages.document", id=ticket.document)
    return enter(course, ticket.sub, ticket.name, reach, page, framed=False)
