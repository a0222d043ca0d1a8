"""The administrators' overview: queues, failures, connections and the audit log."""

from uuid import UUID

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import func

from humaninv import audit, queues
from humaninv.models import current_version
from humaninv.roles import administers, is_operator
from humaninv.store import Action, AuditEvent, Connection
from webhook.context import access, reader, service
from webhook.pages.navigation import Pager
from webhook.pages.sign_in import blueprint
from webhook.viewer import actor, find_document, require


@blueprint.get("/admin")
def admin() -> str:
    require(administers(access()))
    pager = Pager(queues.count_failures(reader(), access()))
    return render_template(
        "admin.html",
        queues=queues.queues(reader(), access()),
        failures=queues.failures(reader(), access(), pager.offset, pager.size),
        pager=pager,
        calls=queues.failed_calls(reader(), access()),
        connections=reader().scalars(access().connections().order_by(Connection.name)).all(),
        model=current_version(service().settings),
        operates=is_operator(access()),
    )


@blueprint.post("/admin/retry")
@blueprint.post("/admin/retry/<uuid:id>")
def retry(id: UUID | None = None) -> ResponseReturnValue:
    require(administers(access()))
    document = id and find_document(id).id
    count = queues.retry(service().database, service().broker, access(), document, actor())
    flash(f"Queued again: {count:,}.")
    return redirect(url_for(".admin"), 303)


@blueprint.post("/admin/retry-calls")
def retry_calls() -> ResponseReturnValue:
    require(administers(access()))
    flash(f"Queued again: {queues.retry_calls(service().database, access(), actor()):,}.")
    return redirect(url_for(".admin"), 303)


@blueprint.get("/admin/audit")
def audit_log() -> str:
    require(administers(access()))
    query = audit.events_within(access())
    if action := request.args.get("show", type=Action):
        query = query.where(AuditEvent.action == action)
    counted = query.with_only_columns(func.count(AuditEvent.id)).order_by(None)
    pager = Pager(reader().scalars(counted).one())
    events = reader().scalars(query.offset(pager.offset).limit(pager.size)).all()
    return render_template("audit.html", events=events, pager=pager, actions=Action, shown=action)
