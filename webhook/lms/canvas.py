"""What Canvas's servers call: the Document Processor's notices, and Live Events."""

from flask import request
from flask.typing import ResponseReturnValue

from humaninv.errors import UserError
from humaninv.lms.canvas import events, notices
from humaninv.lms.shapes import checked
from humaninv.store import ConnectionKind
from webhook.lms.base import CONNECTION, blueprint, link_to, server_call


@blueprint.post(f"/lti/{CONNECTION}/notices")
@server_call
def canvas_notices(connection: int) -> ResponseReturnValue:
    link, refusals = link_to(connection, ConnectionKind.CANVAS), []
    # One bad notice must not lose the others in its batch, since none is sent again.
    for notice in checked(notices.Batch, request.get_data()).notices:
        try:
            notices.receive(link, notice.jwt)
            link.note_heard()
        except UserError as refusal:
            refusals.append(refusal)
    if refusals:
        raise refusals[0]
    return {"status": "accepted"}, 202


@blueprint.post(f"/canvas/{CONNECTION}/events")
@server_call
def canvas_event(connection: int) -> ResponseReturnValue:
    link = link_to(connection, ConnectionKind.CANVAS)
    # In the query, because logs name the path.
    status = events.receive(link, request.args.get("secret", ""), request.get_data())
    link.note_heard()
    return {"status": status}, 202
