"""Sending a submission, and reading its results."""

from datetime import UTC, datetime
from io import BytesIO
from typing import Any
from uuid import UUID

from apiflask import Schema, abort, fields
from apiflask.validators import Length, Range
from sqlalchemy.orm import joinedload, selectinload

from humaninv.assignments import MAX_QUESTION_LENGTH
from humaninv.blind import shown_result
from humaninv.intake import IncomingDocument, IncomingSubmission, accept
from humaninv.policy import Verdict
from humaninv.result import Status
from humaninv.store import Document, Score, Submission
from webhook.api.guard import blueprint, connection_id
from webhook.api.ids import MAX_LENGTH, id_field
from webhook.api.shapes import choice
from webhook.context import access, one_or_404, service
from webhook.viewer import note_view

TEXT_ENTRY_NAME = "text"
PLAUSIBLE_TIME = Range(datetime(1970, 1, 1, tzinfo=UTC), datetime(3000, 1, 1, tzinfo=UTC))


class SubmissionForm(Schema):
    course = id_field(required=True)
    assignment = id_field(required=True)
    student = id_field(required=True)
    attempt = fields.Integer(validate=Range(0, 1_000_000))
    text = fields.String()
    file = fields.List(fields.File())
    student_name = fields.String(validate=Length(max=MAX_LENGTH))
    course_title = fields.String(validate=Length(max=MAX_LENGTH))
    assignment_title = fields.String(validate=Length(max=MAX_LENGTH))
    question = fields.String(validate=Length(max=MAX_QUESTION_LENGTH))
    team = id_field()
    blind = fields.Boolean()
    groups = fields.List(id_field(), data_key="group")
    submitted_at = fields.AwareDateTime(validate=PLAUSIBLE_TIME)


class Receipt(Schema):
    id = fields.UUID()


class Excluded(Schema):
    start = fields.Integer()
    end = fields.Integer()
    why = fields.String()


class DocumentResult(Schema):
    file = fields.String()
    status = choice(Status)
    reason = fields.String(allow_none=True)
    message = fields.String(allow_none=True)
    text = fields.String()
    words = fields.Integer(allow_none=True)
    involvement = fields.Float(allow_none=True)
    interval = fields.List(fields.Float(), allow_none=True)
    verdict = choice(Verdict, allow_none=True)
    human_spans = fields.List(fields.List(fields.Integer()))
    machine_spans = fields.List(fields.List(fields.Integer()))
    excluded = fields.List(fields.Nested(Excluded))
    notices = fields.List(fields.String())
    model = fields.String(allow_none=True)


class SubmissionResult(Receipt):
    status = choice(Status)
    documents = fields.List(fields.Nested(DocumentResult))
    document_ids = fields.List(fields.UUID(), metadata={"description": "In the same order."})


@blueprint.post("/submissions")
@blueprint.input(SubmissionForm, location="form_and_files", arg_name="form")
@blueprint.output(Receipt, status_code=202)
@blueprint.doc(responses={409: "Switched off", 413: "Too large", 503: "Not stored; send it again"})
def post_submission(form: dict[str, Any]) -> dict[str, UUID]:
    """Store a submission and queue it for scoring. A repeat gets the same id."""
    documents = [
        IncomingDocument.read((file.filename or "file")[-MAX_LENGTH:], file.stream)
        for file in form.pop("file", [])
        if file.filename or file.stream.read(1)  # else it is a form's unused file box
    ]
    text = form.pop("text", None)
    # Forms send an empty text box along with their files. Alone, it is an empty submission.
    if text is not None and (text.strip() or not documents):
        documents.append(IncomingDocument.read(TEXT_ENTRY_NAME, BytesIO(text.encode())))
    if not documents:
        abort(422, "Send `text`, or one or more `file` parts.")
    incoming = IncomingSubmission(documents=documents, **form)
    return {"id": accept(service().database, service().broker, connection_id(), incoming)}


@blueprint.get("/submissions/<uuid:id>")
@blueprint.output(SubmissionResult)
def get_submission(id: UUID) -> dict[str, Any]:
    """A submission's results. Its status is `queued` until every document has ended."""
    whole = selectinload(Submission.documents).options(
        joinedload(Document.text), joinedload(Document.score).undefer(Score.spans)
    )
    submission = one_or_404(access().submissions().where(Submission.id == id).options(whole))
    for document in submission.documents:
        if document.text:  # until then, a client that polls has seen nothing
            note_view(document)
    return {
        "id": submission.id,
        "status": submission.status,
        "documents": [shown_result(document) for document in submission.documents],
        "document_ids": [document.id for document in submission.documents],
    }
