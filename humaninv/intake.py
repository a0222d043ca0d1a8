"""The one way in. Each adapter turns what its LMS sends into an `IncomingSubmission`."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import IO, Self
from uuid import UUID

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from humaninv.broker import Broker
from humaninv.database import Database, get_or_create, lock
from humaninv.errors import UserError
from humaninv.pipeline import begin, end
from humaninv.store import (
    Assignment,
    Course,
    Document,
    File,
    Lane,
    Stage,
    Submission,
    SubmissionGroup,
    Work,
    now,
)
from humaninv.tokens import digest
from humaninv_core.extract.limits import MAX_BYTES, too_large
from humaninv_core.results import NotScored

_HISTORY = (
    select(Submission)
    .filter_by(assignment_id=bindparam("assignment"), author=bindparam("author"))
    .order_by(Submission.attempt, Submission.submitted_at, Submission.version)
    .execution_options(populate_existing=True)
)


class SwitchedOff(UserError):
    """The assignment does not take submissions."""


@dataclass(frozen=True)
class IncomingDocument:
    name: str
    # Tells changed content from a repeat, whether or not we hold the content.
    checksum: str
    content: bytes | NotScored

    @classmethod
    def read(cls, name: str, stream: IO[bytes]) -> Self:
        """A file over the limit is recorded as refused, and never held in memory."""
        checksum = hashlib.sha256()
        stream.seek(0)
        while chunk := stream.read(2**20):
            checksum.update(chunk)
        if stream.tell() > MAX_BYTES:
            return cls(name, checksum.hexdigest(), too_large(f"is over {MAX_BYTES >> 20} MB"))
        stream.seek(0)
        return cls(name, checksum.hexdigest(), stream.read())


@dataclass(frozen=True, kw_only=True)
class IncomingAssignment:
    """The sender's ids, and what it knows of them. None leaves a stored value as it is."""

    course: str
    assignment: str
    course_title: str | None = None
    assignment_title: str | None = None
    question: str | None = None
    blind: bool | None = None


@dataclass(frozen=True, kw_only=True)
class IncomingSubmission(IncomingAssignment):
    """Work by a `student`, or by a `team` whichever member handed it in."""

    documents: Sequence[IncomingDocument]
    student: str | None = None
    student_name: str | None = None
    team: str | None = None
    groups: Sequence[str] | None = None
    attempt: int = 1
    # With it, deliveries may come in any order. Without it, the last to arrive is the latest.
    submitted_at: datetime | None = None

    @property
    def author(self) -> str:
        return f"student:{self.student}" if self.team is None else f"team:{self.team}"

    @property
    def fingerprint(self) -> str:
        return digest(" ".join(sorted(document.checksum for document in self.documents)))


def accept(
    database: Database,
    broker: Broker,
    connection_id: int,
    incoming: IncomingSubmission,
    lane: Lane = Lane.LIVE,
) -> UUID:
    """Commit a submission with its files, wake the workers, and return its id."""
    with database.write() as session:
        assignment = record_assignment(session, connection_id, incoming)
        if not assignment.enabled:
            raise SwitchedOff("Scoring is switched off for this assignment.")
        history = locked_history(session, assignment.id, incoming.author)
        work: list[Work] = []
        if not (submission := _repeated(history, incoming)):
            submission = _new_version(session, assignment, history, incoming)
            work = _add_documents(session, submission, incoming.documents, lane)
        elif incoming.student_name and incoming.student == submission.student_id:
            submission.student_name = incoming.student_name
        if incoming.groups is not None:
            set_groups({*history, submission}, incoming.groups)
        _mark_latest(session, {*history, submission})
    broker.wake(work)
    return submission.id


def record_course(session: Session, connection_id: int, id: str, title: str | None) -> Course:
    course = get_or_create(session, Course, connection_id=connection_id, external_id=id)
    if title is not None:
        course.title = title
    return course


def record_assignment(
    session: Session, connection_id: int, incoming: IncomingAssignment
) -> Assignment:
    """Find or create an assignment and its course, and note what the sender says of them."""
    course = record_course(session, connection_id, incoming.course, incoming.course_title)
    assignment = get_or_create(
        session, Assignment, course_id=course.id, external_id=incoming.assignment
    )
    if incoming.assignment_title is not None:
        assignment.title = incoming.assignment_title
    if incoming.question is not None:
        assignment.question = incoming.question
    if incoming.blind is not None:
        assignment.blind = incoming.blind
    return assignment


def locked_history(session: Session, assignment_id: int, author: str) -> Sequence[Submission]:
    """An author's versions, oldest first. Others who would change them wait for the commit."""
    lock(session, digest(f"{assignment_id} {author}"))
    return session.scalars(_HISTORY, {"assignment": assignment_id, "author": author}).all()


def set_groups(versions: Iterable[Submission], groups: Collection[str]) -> None:
    """On earlier versions too, or a student's former tutor would go on seeing those."""
    for version in versions:
        version.groups = [SubmissionGroup(group_id=each) for each in set(groups)]


def withdraw(session: Session, history: Sequence[Submission], attempt: int) -> None:
    """The attempt was taken back. It is kept, and the one before is the current work again."""
    for version in history:
        if version.latest and version.attempt == attempt:
            version.latest = False
            session.flush()
            if earlier := [each for each in history if each.attempt < attempt]:
                earlier[-1].latest = True


def _repeated(history: Sequence[Submission], incoming: IncomingSubmission) -> Submission | None:
    """The version that this repeats: one next to it in time, with the same content.

    An equal version further back does not count, for then the work was changed and changed back.
    """
    versions = [each for each in history if each.attempt == incoming.attempt]
    when = incoming.submitted_at
    if when is None:
        neighbours = versions[-1:]
    else:
        before = [each for each in versions if each.submitted_at <= when]
        neighbours = before[-1:] + versions[len(before) :][:1]
    for version in neighbours:
        if version.fingerprint == incoming.fingerprint:
            # Else a late delivery of something from between the two would become the latest.
            version.submitted_at = max(version.submitted_at, when or version.submitted_at)
            return version
    return None


def _new_version(
    session: Session,
    assignment: Assignment,
    history: Sequence[Submission],
    incoming: IncomingSubmission,
) -> Submission:
    times = [each.submitted_at for each in history if each.attempt == incoming.attempt]
    numbers = [each.version for each in history if each.attempt == incoming.attempt]
    submission = Submission(
        assignment=assignment,
        author=incoming.author,
        student_id=incoming.student,
        student_name=incoming.student_name,
        team_id=incoming.team,
        attempt=incoming.attempt,
        version=max(numbers, default=0) + 1,
        latest=not history,
        fingerprint=incoming.fingerprint,
        submitted_at=incoming.submitted_at or max([now(), *times]),
    )
    session.add(submission)
    return submission


def _mark_latest(session: Session, versions: set[Submission]) -> None:
    latest = max(versions, key=lambda each: (each.attempt, each.submitted_at, each.version))
    if not latest.latest:
        for version in versions:
            version.latest = False
        session.flush()  # the unique index allows no moment with two
        latest.latest = True


def _add_documents(
    session: Session, submission: Submission, documents: Sequence[IncomingDocument], lane: Lane
) -> list[Work]:
    connection_id = submission.assignment.course.connection_id
    work = []
    # In checksum order, so that two submissions of the same files cannot deadlock.
    for position, incoming in sorted(enumerate(documents), key=lambda each: each[1].checksum):
        document = Document(submission=submission, position=position, name=incoming.name)
        session.add(document)
        if isinstance(incoming.content, NotScored):
            end(document, refusal=incoming.content)
        else:
            with session.no_autoflush:
                document.file = store_file(session, connection_id, incoming.content)
            work.append(begin(Work(document=document, lane=lane), Stage.EXTRACT))
            session.add(work[-1])
    return work


def store_file(session: Session, connection_id: int, data: bytes) -> File:
    sha256 = hashlib.sha256(data).hexdigest()
    return get_or_create(session, File, {"data": data}, connection_id=connection_id, sha256=sha256)
