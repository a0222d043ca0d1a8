"""Administering the key's connection: queues, failures, keys, the audit log and its data."""

from typing import Any
from uuid import UUID

from apiflask import Schema, abort, fields
from apiflask.validators import Range
from flask import Response

from humaninv import audit, erasure, keys, queues, retention
from humaninv.lms.errands import Kind
from humaninv.store import Action, AuditEvent, ConnectionKind, Lane, Stage
from webhook.api.guard import blueprint
from webhook.api.ids import id_field
from webhook.api.places import named_place, own_connection
from webhook.api.shapes import Count, Mention, Paging, choice, file_response
from webhook.context import access, reader, service
from webhook.downloads import archive_download
from webhook.viewer import actor, find_document


class Queue(Schema):
    stage = choice([*Stage, *Kind])
    lane = choice(Lane)
    waiting = fields.Integer()
    running = fields.Integer()
    oldest_seconds = fields.Float()


class Failure(Mention):
    stage = choice(Stage)
    tries = fields.Integer()
    queued_at = fields.DateTime()


class FailedCalls(Count):
    kind = choice(Kind)
    error = fields.String()
    still_trying = fields.Integer()


class Key(Schema):
    prefix = fields.String()
    created_at = fields.DateTime()
    ends_at = fields.DateTime(allow_none=True)


class NewKey(Schema):
    key = fields.String(metadata={"description": "Shown this once."})


class ConnectionInfo(Schema):
    name = fields.String()
    kind = choice(ConnectionKind)
    keys = fields.List(fields.Nested(Key))


class RetentionPeriod(Schema):
    days = fields.Integer(
        required=True, allow_none=True, strict=True, validate=Range(1, retention.MAX_DAYS)
    )


class AuditQuery(Paging):
    action = choice(Action)
    document = fields.UUID()


class Event(Schema):
    at = fields.DateTime()
    actor = fields.String()
    action = choice(Action)
    summary = fields.String()
    detail = fields.Dict()
    course = fields.String(attribute="course.external_id", dump_default=None, allow_none=True)
    assignment = fields.String(
        attribute="assignment.external_id", dump_default=None, allow_none=True
    )
    document = fields.UUID(attribute="document_id", allow_none=True)


class Selection(Schema):
    """Null is refused, so that a client's missing value cannot widen an erasure."""

    course = id_field()
    assignment = id_field()
    student = id_field()


class Erased(Schema):
    submissions = fields.Integer()
    team_submissions = fields.Integer(metadata={"description": "Kept, without the student's id."})


@blueprint.get("/queues")
@blueprint.output(Queue(many=True))
def get_queues() -> list[dict[str, Any]]:
    """The depth and age of each queue that holds any of this connection's work."""
    return queues.queues(reader(), access())


@blueprint.get("/failures")
@blueprint.input(Paging, location="query", arg_name="paging")
@blueprint.output(Failure(many=True))
def get_failures(paging: dict[str, int]) -> list[dict[str, Any]]:
    """Documents that the service has given up on, and why."""
    return queues.failures(reader(), access(), **paging)


@blueprint.post("/failures/retry")
@blueprint.post("/failures/<uuid:id>/retry")
@blueprint.output(Count)
def retry_failures(id: UUID | None = None) -> dict[str, int]:
    """Queue one failed document again, or all of them."""
    database, broker, document = service().database, service().broker, id and find_document(id).id
    return {"count": queues.retry(database, broker, access(), document, actor())}


@blueprint.get("/failed-calls")
@blueprint.output(FailedCalls(many=True))
def get_failed_calls() -> list[dict[str, Any]]:
    """Calls to this connection's LMS that have gone wrong, grouped by cause."""
    return queues.failed_calls(reader(), access())


@blueprint.post("/failed-calls/retry")
@blueprint.output(Count)
def retry_failed_calls() -> dict[str, int]:
    """Make the failed calls again now."""
    return {"count": queues.retry_calls(service().database, access(), actor())}


@blueprint.get("/connection")
@blueprint.output(ConnectionInfo)
def get_connection() -> dict[str, Any]:
    """The connection that this key opens, and its keys."""
    found = own_connection()
    return {"name": found.name, "kind": found.kind, "keys": keys.keys_of(reader(), found)}


@blueprint.post("/keys")
@blueprint.output(NewKey, status_code=201)
def post_key() -> dict[str, str]:
    """Make another key for this connection."""
    name = own_connection().name
    with service().database.write() as session:
        return {"key": keys.create_key(session, name, actor())}


@blueprint.delete("/keys/<id:prefix>")
@blueprint.output(Count)
def delete_key(prefix: str) -> dict[str, int]:
    """Revoke the key that begins with these 12 characters."""
    name = own_connection().name
    with service().database.write() as session:
        count = keys.revoke_keys(session, name, prefix, actor=actor())
    return {"count": count or abort(404, "This connection has no such working key.")}


@blueprint.get("/retention")
@blueprint.output(RetentionPeriod)
def get_retention() -> dict[str, int | None]:
    """How many days work is kept. Null, the default, keeps it until it is erased."""
    return {"days": retention.retention_days(reader(), own_connection())}


@blueprint.put("/retention")
@blueprint.input(RetentionPeriod, arg_name="period")
@blueprint.output(RetentionPeriod)
def put_retention(period: dict[str, int | None]) -> dict[str, int | None]:
    """Set the retention period. Work that is older is erased within minutes."""
    connection = own_connection()
    with service().database.write() as session:
        retention.set_retention(session, connection, period["days"], actor())
    return period


@blueprint.get("/audit")
@blueprint.input(AuditQuery, location="query", arg_name="query")
@blueprint.output(Event(many=True))
def get_audit(query: dict[str, Any]) -> list[AuditEvent]:
    """Views, exports and changes, newest first."""
    events = audit.events_within(access())
    for name, column in {"action": AuditEvent.action, "document": AuditEvent.document_id}.items():
        if name in query:
            events = events.where(column == query[name])
    return list(reader().scalars(events.offset(query["offset"]).limit(query["limit"])))


@blueprint.post("/exports")
@blueprint.input(Selection, arg_name="selection")
@blueprint.doc(responses=file_response("application/zip"))
def post_export(selection: dict[str, str]) -> Response:
    """A zip of the work of a student, an assignment or a course, with its files."""
    return archive_download(*_selected(selection))


@blueprint.post("/erasures")
@blueprint.input(Selection, arg_name="selection")
@blueprint.output(Erased)
def post_erasure(selection: dict[str, str]) -> erasure.Erased:
    """Erase the work of a student, an assignment or a course, with its files. There is no undo."""
    return erasure.erase(service().database, *_selected(selection), actor=actor())


def _selected(selection: dict[str, str]) -> tuple[Any, str | None]:
    if not selection:
        abort(422, "Name a `student`, an `assignment` or a `course`.")
    student = selection.pop("student", None)
    return named_place(**selection), student
