"""The person or key behind a request: what they may change, and what the audit log calls them."""

from uuid import UUID

from flask import abort, g
from sqlalchemy.orm import joinedload

from humaninv import audit
from humaninv.report import Report, build_report
from humaninv.roles import managed_jobs, may_manage
from humaninv.store import Document, Job, Person, Place, Score
from webhook.context import access, one_or_404, reader, service


def actor() -> str:
    viewer = access().viewer
    if not isinstance(viewer, Person):
        return f"API key {g.key_prefix}"
    return f"{viewer.name} ({viewer.external_id})" if viewer.name else viewer.external_id


def manages(place: Place | None) -> bool:
    return may_manage(reader(), access(), place)


def require(allowed: bool) -> None:
    if not allowed:
        abort(403, "Your role does not allow this. Ask whoever leads the course, or the service.")


def note_view(about: audit.Subject) -> None:
    audit.record_view(reader(), service().database, actor(), about)


def find_document(id: UUID) -> Document:
    return one_or_404(access().documents().where(Document.id == id))


def find_report(id: UUID) -> Report:
    whole = joinedload(Document.text), joinedload(Document.score).undefer(Score.spans)
    document = one_or_404(access().documents().where(Document.id == id).options(*whole))
    return build_report(reader(), service().settings, access(), document)


def find_job(id: UUID) -> Job:
    return one_or_404(managed_jobs(access()).where(Job.id == id))
