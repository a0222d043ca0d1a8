"""From a submission that an LMS lists to one that is stored: download, check, accept."""

import base64
import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from io import BytesIO
from uuid import UUID

from sqlalchemy import ColumnElement, select

from humaninv.intake import IncomingDocument, IncomingSubmission, accept
from humaninv.lms.errors import LmsError, Unavailable
from humaninv.lms.link import Link
from humaninv.lms.outbound import Answer
from humaninv.store import Assignment, Course, Document, Lane, Submission
from humaninv.tokens import digest
from humaninv_core.extract.limits import MAX_BYTES, too_large
from humaninv_core.results import NotScored, Reason

TEXT_ENTRY_NAME = "Text entry"
# What an error or a login page comes as.
PAGE_TYPES = {"text/html", "application/xhtml+xml", "application/json"}
PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<!doctype html|<html|\{\s*\"error)", re.IGNORECASE)
# A document that stands in for a file that we could not download.
NOT_FETCHED = Document.file_id.is_(None) & (Document.reason == str(Reason.UNREADABLE))


@dataclass(frozen=True)
class RemoteFile:
    """What the LMS says of a file. A download counts only if it agrees."""

    name: str
    url: str
    size: int | None
    media_type: str | None
    sha256: str | None = None  # in base64
    is_text_entry: bool = False


@dataclass(frozen=True)
class Listed:
    """`submission` holds any text entry. Its files come before it, once `download` has got them."""

    submission: IncomingSubmission
    files: Sequence[RemoteFile]
    download: Callable[[str], Answer]


@dataclass(frozen=True)
class Taken:
    id: UUID
    # One for each of the listed files.
    documents: Sequence[IncomingDocument]
    problems: Sequence[LmsError]


def text_entry(text: str, is_html: bool = True) -> list[IncomingDocument]:
    """What was typed into an editor as a document, or nothing if it is empty."""
    if not plain_text(text) and "<img" not in text:
        return []
    return [_page(text) if is_html else _typed(text.strip())]


def plain_text(markup: str) -> str:
    """For an assignment's question, which is compared word by word with what students write."""
    if not markup:
        return ""
    from bs4 import BeautifulSoup

    page = BeautifulSoup(f"<div>{markup}</div>", "lxml")
    for block in page.find_all(re.compile(r"^(p|div|br|li|td|th|h\d)$")):
        block.insert_after("\n")
    return page.get_text().strip()


def oversized(name: str, size: int) -> IncomingDocument:
    return IncomingDocument(
        name, digest(f"{name} {size}"), too_large(f"is over {MAX_BYTES >> 20} MB")
    )


def take(link: Link, listed: Listed, lane: Lane) -> Taken:
    """A file that cannot be had is recorded as such, so that the instructor sees the gap."""
    documents, problems = [], []
    for file in listed.files:
        try:
            documents.append(_fetch(file, listed.download))
        except Unavailable:
            raise
        except LmsError as error:
            problems.append(error)
            message = f"The file could not be downloaded. {error} It says nothing about the work."
            refusal = NotScored(Reason.UNREADABLE, message)
            documents.append(IncomingDocument(file.name, digest(f"lost {file.name}"), refusal))
    incoming = replace(listed.submission, documents=[*documents, *listed.submission.documents])
    return Taken(accept(link.database, link.broker, link.id, incoming, lane), documents, problems)


def stored_as(submission: Submission, incoming: IncomingDocument) -> Document:
    """By content, because a repeat may have its files renamed or in another order."""
    return next(
        each
        for each in submission.documents
        if (each.file.sha256 == incoming.checksum if each.file else each.name == incoming.name)
    )


def holdings(
    link: Link, assignment: str, *where: ColumnElement[bool]
) -> dict[tuple[str, int], datetime]:
    """When each author's attempts were last submitted, of those that we hold in full."""
    query = (
        select(Submission.author, Submission.attempt, Submission.submitted_at)
        .join(Assignment)
        .join(Course)
        .where(Course.connection_id == link.id, Assignment.external_id == assignment)
        .where(~Submission.documents.any(NOT_FETCHED))
        .order_by(Submission.submitted_at)
    )
    with link.database.read() as session:
        rows = session.execute(query.where(*where))
        return {(author, attempt): when for author, attempt, when in rows}


def _fetch(file: RemoteFile, download: Callable[[str], Answer]) -> IncomingDocument:
    if file.size and file.size > MAX_BYTES:
        return oversized(file.name, file.size)
    answer = download(file.url)
    _check(file, answer)
    if file.is_text_entry:
        return _page(answer.body.decode(errors="replace"))
    return IncomingDocument.read(file.name, BytesIO(answer.body))


def _check(file: RemoteFile, answer: Answer) -> None:
    if file.sha256:
        if base64.b64encode(hashlib.sha256(answer.body).digest()).decode() != file.sha256:
            raise LmsError("What the LMS sent does not have the file's checksum.")
        return
    sent_as_page = answer.media_type in PAGE_TYPES and answer.media_type != file.media_type
    # Of a file that has its stated size, the content is the student's, whatever it looks like.
    if sent_as_page or (file.size != len(answer.body) and PAGE.match(answer.body)):
        raise LmsError("The LMS sent an error or a login page in place of the file.")
    if file.size is not None and file.size != len(answer.body):
        raise LmsError(f"The LMS sent {len(answer.body):,} bytes of a file of {file.size:,}.")


def _page(markup: str) -> IncomingDocument:
    # Declared, because a fragment such as "one <b>word</b>" would be read as plain text.
    return _typed(f'<!doctype html><meta charset="utf-8"><body>{markup.strip()}')


def _typed(text: str) -> IncomingDocument:
    return IncomingDocument.read(TEXT_ENTRY_NAME, BytesIO(text.encode(errors="replace")))
