"""The exports, the same from a page and from the API. Each goes into the audit log."""

import re
import tempfile
from io import BytesIO
from uuid import UUID

from flask import Response, send_file

from humaninv import audit, erasure
from humaninv.handout.pdf import export_handout
from humaninv.listing import entries, ordered
from humaninv.spreadsheet import report_csv
from humaninv.store import Action, Assignment, Place
from humaninv.store.places import place_label
from webhook.context import access, reader, service
from webhook.viewer import actor, find_report


def csv_download(assignment: Assignment, encoding: str) -> Response:
    listed = ordered(entries(reader(), access(), assignment, earlier=True), "student")
    data = report_csv(listed, assignment.effective_bst).encode(encoding)
    with service().database.write() as session:
        audit.record(session, actor(), Action.EXPORT, assignment, "Exported the CSV", format="csv")
    return send_file(BytesIO(data), "text/csv", True, _named(assignment, "csv"))


def pdf_download(document_id: UUID) -> Response:
    data = export_handout(service().database, find_report(document_id), actor())
    return send_file(BytesIO(data), "application/pdf", True, f"report-{document_id.hex[:8]}.pdf")


def archive_download(place: Place, student: str | None) -> Response:
    # In the data folder, because the system's temporary folder may be small or shared.
    archive = tempfile.TemporaryFile(dir=service().settings.private_dir())  # noqa: SIM115
    erasure.export(service().database, archive, place, student, actor=actor())
    archive.seek(0)
    return send_file(archive, "application/zip", True, _named(place, "zip"))  # which closes it


def _named(place: Place, extension: str) -> str:
    stem = re.sub(r"\W+", "-", place_label(place))[:60].strip("-")
    return f"{stem or 'report'}.{extension}"
