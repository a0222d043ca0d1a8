"""Exporting and erasing students' work: all of a place, or one student's within it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any
from uuid import UUID
from zipfile import ZIP_DEFLATED, ZipFile

from sqlalchemy import Select, delete, exists, func, select, update
from sqlalchemy.orm import Session

from humaninv import audit
from humaninv.access import author_label
from humaninv.blind import shown_result
from humaninv.database import Database
from humaninv.lms.canvas.forgetting import forget_errands
from humaninv.reviews import reviews_of
from humaninv.store import Action, Assignment, Course, Document, File, Place, Score, Submission
from humaninv.store.places import within

# Submissions to a transaction. On SQLite, intake waits while one is open.
BATCH = 100


@dataclass(frozen=True)
class Erased:
    submissions: int
    # Work that is also other students'. It stays, and loses this student's id and name.
    team_submissions: int

    @property
    def warning(self) -> str:
        """For asking before it is done."""
        count, teams = self.submissions, self.team_submissions
        kept = f" Team submissions ({teams:,}) will stay, without this student’s id and name."
        return (
            f"This will erase {count:,} submission{'' if count == 1 else 's'}, with all files,"
            f" texts, scores and notes.{kept if teams else ''}"
        )


def selected(place: Place, student: str | None = None) -> Select[Any]:
    """The ids of the submissions, with every attempt and version."""
    query = select(Submission.id).join(Assignment).join(Course).where(within(place))
    return query if student is None else query.where(Submission.student_id == student)


def would_erase(session: Session, place: Place, student: str | None = None) -> Erased:
    counts = selected(place, student).with_only_columns(
        func.count(Submission.id), func.count(Submission.team_id)
    )
    total, teams = session.execute(counts).one()
    return Erased(total, 0) if student is None else Erased(total - teams, teams)


def erase(database: Database, place: Place, student: str | None = None, *, actor: str) -> Erased:
    """Texts, scores, reviews and files go too. The course and assignment stay, with their settings.

    If it is interrupted, calling it again does the rest.
    """
    doomed = selected(place, student)
    with database.write() as session:
        erased = would_erase(session, place, student)
        whose = "every student" if student is None else "one student"
        summary = f"Erased the work of {whose} (submissions: {erased.submissions})"
        audit.record(session, actor, Action.ERASE, place, summary, **vars(erased))
        forget_errands(session, place, student)
        if student is not None:
            teams = Submission.id.in_(doomed.where(Submission.team_id.is_not(None)))
            session.execute(
                update(Submission).where(teams).values(student_id=None, student_name=None)
            )
    while True:
        with database.write() as session:
            if not (batch := list(session.scalars(doomed.limit(BATCH)))):
                return erased
            delete_submissions(session, batch)


def delete_submissions(session: Session, ids: list[UUID]) -> None:
    files = list(session.scalars(select(Document.file_id).where(Document.submission_id.in_(ids))))
    session.execute(delete(Submission).where(Submission.id.in_(ids)))
    # Another student may have handed in the very same file.
    unused = ~exists().where(Document.file_id == File.id)
    session.execute(delete(File).where(File.id.in_(files), unused))


def records(session: Session, place: Place, student: str | None = None) -> Iterator[dict[str, Any]]:
    return (record_of(session, each) for each in _submissions(session, place, student))


def record_of(session: Session, submission: Submission) -> dict[str, Any]:
    """All that is held of a submission but its files, ready for JSON."""
    assignment = submission.assignment
    return {
        "id": str(submission.id),
        "course": assignment.course.external_id,
        "course_title": assignment.course.title,
        "assignment": assignment.external_id,
        "assignment_title": assignment.title,
        "author": author_label(submission),
        "student": None if assignment.blind else submission.student_id,
        "team": None if assignment.blind else submission.team_id,
        "attempt": submission.attempt,
        "latest": submission.latest,
        "submitted_at": submission.submitted_at.isoformat(),
        "bst": assignment.effective_bst,
        "documents": [
            shown_result(document)
            | {"scores": _scores(session, document), "reviews": reviews_of(session, document)}
            for document in submission.documents
        ],
    }


def write_archive(
    session: Session, stream: IO[bytes], place: Place, student: str | None = None
) -> int:
    """A zip with a folder for each submission: its record and its files. Returns how many."""
    count = 0
    with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for submission in _submissions(session, place, student):
            record = record_of(session, submission)
            # A file cannot be masked. Whoever asks for one student's work knows whose it is.
            record["files_withheld"] = submission.assignment.blind and student is None
            for document, entry in zip(submission.documents, record["documents"], strict=True):
                data = session.scalar(select(File.data).filter_by(id=document.file_id))
                if data is not None and not record["files_withheld"]:
                    entry["saved_as"] = f"{document.position + 1}-{_portable(entry['file'])}"
                    archive.writestr(f"{submission.id}/{entry['saved_as']}", data)
            written = json.dumps(record, ensure_ascii=False, indent=1)
            archive.writestr(f"{submission.id}/submission.json", written)
            count += 1
    return count


def export(
    database: Database, stream: IO[bytes], place: Place, student: str | None = None, *, actor: str
) -> int:
    """`write_archive`, noted in the audit log."""
    with database.read() as session:
        count = write_archive(session, stream, place, student)
    whose = "every student" if student is None else "one student"
    with database.write() as session:
        summary = f"Exported the work of {whose} (submissions: {count})"
        audit.record(session, actor, Action.EXPORT, place, summary, format="zip")
    return count


def _submissions(session: Session, place: Place, student: str | None) -> Iterator[Submission]:
    """One at a time, so that a course's texts are never all in memory."""
    for id in session.scalars(selected(place, student).order_by(Submission.received_at)).all():
        if submission := session.get(Submission, id):
            yield submission


def _scores(session: Session, document: Document) -> list[dict[str, Any]]:
    return [
        {
            "model": score.model,
            "involvement": score.involvement,
            "interval": [score.low, score.high],
            "at": score.created_at.isoformat(),
        }
        for score in session.scalars(select(Score).filter_by(document_id=document.id))
    ]


def _portable(name: str) -> str:
    """A name that cannot leave its folder, and that every file system takes."""
    return re.sub(r"[^\w .()-]", "_", name)[-60:].rstrip(" .")
