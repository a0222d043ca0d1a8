"""What the plugin tells us, and what we answer. Its side is in deploy/moodle."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import IO, Annotated, Any
from uuid import UUID

from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from humaninv.database import lock
from humaninv.intake import (
    IncomingAssignment,
    IncomingDocument,
    IncomingSubmission,
    accept,
    locked_history,
    set_groups,
    withdraw,
)
from humaninv.lms.activities import record_activity
from humaninv.lms.errors import Untrusted
from humaninv.lms.link import Link
from humaninv.lms.shapes import Attempt, Id, Malformed, Model, Shape, checked
from humaninv.lms.signatures import Claims, shared_key, use_once, verify
from humaninv.lms.transfer import oversized, plain_text, stored_as, text_entry
from humaninv.policy import bst_text
from humaninv.store import Assignment, Document, Submission
from humaninv.thresholds import set_threshold
from humaninv.tokens import digest

ACTOR = "Moodle"
# The other formats of online text come from a plain box, where a line break is one.
FORMAT_HTML = 1
UnixTime = Annotated[int, Field(ge=0, le=2**34)]


class Described(Shape):
    """An assignment. Its id is the course-module id, which is the one in Moodle's URLs."""

    course: Id
    course_title: str
    id: Id
    title: str
    question: str
    blind: bool
    threshold: Annotated[float, Field(ge=0, lt=1)] | None
    separate_groups: bool
    unrestricted: list[Id]


class Author(Shape):
    """A user, or a team. Students who are in no team share team 0."""

    user: Id | None
    team: Id | None
    name: str | None
    groups: list[Id]


class File(Shape):
    name: str
    size: int
    # Null for a file that is too large to send.
    sha256: str | None


class Delivery(Shape):
    assignment: Described
    author: Author
    attempt: Attempt
    modified: UnixTime
    files: list[File]
    text: str
    format: int


class Known(Shape):
    id: UUID
    author: Author
    withdrawn: bool


class Sync(Shape):
    assignment: Described
    submissions: list[Known]


def authenticate(link: Link, token: str, action: str) -> Claims:
    """The issuer keeps a copy of the site, which has the same secret, from acting as the site."""
    try:
        key, required = shared_key(link.secret.encode()), ("exp", "iat", "jti")
        return verify(token, key, required, issuer=link.site.url, audience=action)
    except Untrusted as error:
        raise Untrusted(f"{error} It must be signed by {link.site.url} with its secret.") from None


def signed_message(claims: Claims, shape: type[Model], message: bytes) -> Model:
    if hashlib.sha256(message).hexdigest() != claims.get("sha256"):
        raise Untrusted("The message was refused. It is not the one that was signed.")
    return checked(shape, message)


def signed_files(delivery: Delivery, uploads: Mapping[str, IO[bytes]]) -> list[IncomingDocument]:
    return [_file(each, uploads.get(f"file{at}")) for at, each in enumerate(delivery.files)]


def consume(link: Link, claims: Claims) -> None:
    """The last check: that it has not come before."""
    with link.database.write() as session:
        use_once(session, link.id, claims["jti"])
    link.note_heard()


def receive(link: Link, delivery: Delivery, files: list[IncomingDocument]) -> dict[str, Any]:
    documents = files + text_entry(delivery.text, delivery.format == FORMAT_HTML)
    author = delivery.author
    if (author.user is None) == (author.team is None):
        raise Malformed("A submission must have either a user or a team.")
    if not documents:
        return {"id": None, "documents": []}
    with link.database.write() as session:
        assignment = _record(session, link, delivery.assignment)
    incoming = IncomingSubmission(
        course=delivery.assignment.course,
        assignment=delivery.assignment.id,
        documents=documents,
        student=author.user,
        team=author.team,
        student_name=author.name,
        groups=author.groups,
    )
    id = accept(
        link.database, link.broker, link.id, dated(incoming, delivery.attempt, delivery.modified)
    )
    with link.database.read() as session:
        stored = _submissions(session, assignment, [id])[id]
        # In the order of this delivery, by which the plugin knows which is which.
        return _results(stored, [stored_as(stored, each) for each in documents])


def dated(incoming: IncomingSubmission, attempt: int, modified: int) -> IncomingSubmission:
    """Moodle stores attempts from 0, and shows them from 1."""
    return replace(
        incoming, attempt=attempt + 1, submitted_at=datetime.fromtimestamp(modified, UTC)
    )


def synchronise(link: Link, sync: Sync) -> dict[str, Any]:
    """Note what has changed in Moodle, and answer with the present results."""
    with link.database.write() as session:
        assignment = _record(session, link, sync.assignment)
        held = _submissions(session, assignment, [each.id for each in sync.submissions])
        for known in sync.submissions:
            if submission := held.get(known.id):
                _update(session, submission, known)
        return {"submissions": [_results(each, each.documents) for each in held.values()]}


def _update(session: Session, submission: Submission, known: Known) -> None:
    regrouped = {each.group_id for each in submission.groups} != set(known.author.groups)
    if regrouped or (known.withdrawn and submission.latest):
        history = locked_history(session, submission.assignment_id, submission.author)
        set_groups(history, known.author.groups)
        if known.withdrawn:
            withdraw(session, history, submission.attempt)
    submission.student_name = known.author.name or submission.student_name


def _record(session: Session, link: Link, described: Described) -> Assignment:
    incoming = IncomingAssignment(
        course=described.course,
        course_title=described.course_title,
        assignment=described.id,
        assignment_title=described.title,
        question=plain_text(described.question),
        blind=described.blind,
    )
    # Deliveries and syncs of one assignment take turns, since each may change these rows.
    lock(session, digest(f"{link.id} {described.id}"))
    activity = record_activity(session, link.id, incoming)
    activity.separate_groups = described.separate_groups
    activity.unrestricted = described.unrestricted
    if activity.bst != described.threshold:
        activity.bst = described.threshold
        set_threshold(session, activity.assignment, described.threshold, ACTOR)
    return activity.assignment


def _file(file: File, upload: IO[bytes] | None) -> IncomingDocument:
    if file.sha256 is None:
        return oversized(file.name, file.size)
    document = IncomingDocument.read(file.name, upload) if upload else None
    if document is None or document.checksum != file.sha256:
        raise Untrusted("The message was refused. A file is missing, or not the one signed for.")
    return document


def _submissions(
    session: Session, assignment: Assignment, ids: list[UUID]
) -> dict[UUID, Submission]:
    query = select(Submission).filter_by(assignment_id=assignment.id).where(Submission.id.in_(ids))
    documents = selectinload(Submission.documents).joinedload(Document.score)
    found = session.scalars(query.options(documents, selectinload(Submission.groups)))
    return {each.id: each for each in found}


def _results(submission: Submission, documents: list[Document]) -> dict[str, Any]:
    bst = submission.assignment.effective_bst
    return {"id": submission.id, "documents": [_result(each, bst) for each in documents]}


def _result(document: Document, bst: float) -> dict[str, Any]:
    """The numbers are text, so that the grading table shows just what the report does."""
    result: dict[str, Any] = {
        "id": document.id,
        "status": document.status,
        "message": document.message,
    }
    if score := document.score:
        figures = {"involvement": score.involvement, "low": score.low, "high": score.high}
        result |= {name: f"{figure:.2f}" for name, figure in figures.items()}
        result |= {"verdict": score.verdict(bst), "threshold": bst_text(bst)}
    return result
