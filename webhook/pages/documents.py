"""One document's report, its PDF, and its follow-up."""

from uuid import UUID

from flask import Response, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from humaninv import audit
from humaninv.errors import UserError
from humaninv.reviews import MAX_NOTE_LENGTH, add_review
from humaninv.roles import may_erase
from humaninv.store import ReviewState
from webhook.context import access, reader, service
from webhook.downloads import pdf_download
from webhook.pages.fields import text_field
from webhook.pages.marked_text import marked_html, parts_of
from webhook.pages.sign_in import blueprint
from webhook.viewer import actor, find_document, find_report, note_view

EVENTS_SHOWN = 20


@blueprint.get("/documents/<uuid:id>")
def document(id: UUID) -> str:
    report = find_report(id)
    note_view(report.document)
    parts = parts_of(report)
    return render_template(
        "document.html",
        report=report,
        parts=parts,
        text=marked_html(report, {part.start for part in parts}),
        events=reader().scalars(audit.events_about(report.document).limit(EVENTS_SHOWN)).all(),
        erases=may_erase(reader(), access(), report.document.submission.assignment),
        note_limit=MAX_NOTE_LENGTH,
    )


@blueprint.get("/documents/<uuid:id>/report.pdf")
def document_pdf(id: UUID) -> Response:
    return pdf_download(id)


@blueprint.post("/documents/<uuid:id>/reviews")
def review(id: UUID) -> ResponseReturnValue:
    found = find_document(id)
    if (state := request.form.get("state", type=ReviewState)) is None:
        raise UserError("Choose open, discussed, cleared or referred.")
    note = text_field("note", MAX_NOTE_LENGTH)
    with service().database.write() as session:
        add_review(session, found, state, note, actor())
    flash(f"Saved as {state}.")
    return redirect(url_for(".document", id=id), 303)
