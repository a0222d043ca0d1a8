"""One document's full report, its PDF and its follow-up."""

from typing import Any
from uuid import UUID

from apiflask import Schema, fields
from apiflask.validators import Length
from flask import Response

from humaninv.pattern import Pattern
from humaninv.policy import Verdict
from humaninv.result import Status
from humaninv.reviews import MAX_NOTE_LENGTH, add_review, reviews_of
from humaninv.store import ReviewState
from webhook.api.guard import blueprint
from webhook.api.shapes import ErrorRate, choice, error_rate, file_response
from webhook.api.submissions import DocumentResult
from webhook.context import service
from webhook.downloads import pdf_download
from webhook.viewer import actor, find_document, find_report, note_view


class Review(Schema):
    state = choice(ReviewState, required=True)
    note = fields.String(load_default="", validate=Length(max=MAX_NOTE_LENGTH))
    by = fields.String(dump_only=True)
    at = fields.String(dump_only=True, metadata={"format": "date-time"})


class ListedReview(Review):
    """APIFlask describes a schema twice if it is used both alone and nested."""


class Section(Schema):
    start = fields.Integer()
    end = fields.Integer()
    involvement = fields.Float()


class Figures(Schema):
    involvement = fields.Float(allow_none=True)
    interval = fields.List(fields.Float(), allow_none=True)
    verdict = choice(Verdict, allow_none=True)


class ModelScore(Figures):
    model = fields.String()
    at = fields.DateTime()
    current = fields.Boolean()


class Attempt(Figures):
    document = fields.UUID()
    file = fields.String()
    status = choice(Status)
    attempt = fields.Integer()
    latest = fields.Boolean()
    submitted_at = fields.DateTime()


class DocumentReport(DocumentResult):
    author = fields.String()
    bst = fields.Float()
    error_rate = fields.Nested(ErrorRate, allow_none=True)
    pattern = choice(Pattern, allow_none=True)
    sentence = fields.String(allow_none=True)
    sections = fields.List(fields.Nested(Section))
    scores = fields.List(fields.Nested(ModelScore))
    attempts = fields.List(fields.Nested(Attempt))
    reviews = fields.List(fields.Nested(ListedReview))


@blueprint.get("/documents/<uuid:id>")
@blueprint.output(DocumentReport)
def get_document(id: UUID) -> dict[str, Any]:
    """A document's result, with its sentence, earlier scores, other attempts and reviews."""
    report = find_report(id)
    note_view(report.document)
    derived = {"sentence": report.sentence, "error_rate": error_rate(report.rates, report.bst)}
    return report.result | vars(report) | derived


@blueprint.get("/documents/<uuid:id>/report.pdf")
@blueprint.doc(responses={**file_response("application/pdf"), 409: "The document has no score"})
def get_document_pdf(id: UUID) -> Response:
    """The report to hand to the student, fixed to its text, model, threshold and date."""
    return pdf_download(id)


@blueprint.post("/documents/<uuid:id>/reviews")
@blueprint.input(Review, arg_name="review")
@blueprint.output(Review, status_code=201)
def post_review(id: UUID, review: dict[str, str]) -> dict[str, str]:
    """Mark a document as discussed, cleared, referred or open again."""
    document = find_document(id)
    with service().database.write() as session:
        add_review(session, document, ReviewState(review["state"]), review["note"], actor())
        return reviews_of(session, document)[0]
