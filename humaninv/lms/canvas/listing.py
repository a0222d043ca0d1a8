"""From what the REST API lists to the submissions that we lack."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import asdict, replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from humaninv.intake import IncomingAssignment, IncomingSubmission
from humaninv.lms.activities import record_activity
from humaninv.lms.adapter import Batch
from humaninv.lms.canvas import rest
from humaninv.lms.errors import LmsError, Rejected
from humaninv.lms.link import Link
from humaninv.lms.transfer import Listed, RemoteFile, holdings, plain_text, text_entry
from humaninv.store import Submission

INCLUDE: dict[str, Any] = {"include[]": ["submission_history", "group", "user"]}
# Canvas saves each member's copy of a group's work in turn. One who joined late counts attempts
# from 1 again, so the number alone does not tell that we have the work.
TOGETHER = timedelta(seconds=5)


def describe(course: rest.Course, assignment: rest.Assignment) -> IncomingAssignment:
    blind = assignment.anonymize_students
    return IncomingAssignment(
        course=course.id,
        course_title=course.name,
        assignment=assignment.key,
        assignment_title=assignment.name,
        question=plain_text(assignment.description or ""),
        blind=bool(assignment.anonymous_grading) if blind is None else blind,
    )


def record(link: Link, course: rest.Course, assignment: rest.Assignment) -> IncomingAssignment:
    described = describe(course, assignment)
    with link.database.write() as session:
        record_activity(session, link.id, described).rest_id = assignment.id
    return described


def course_named(link: Link, id: str) -> rest.Course:
    try:
        return rest.get(link, rest.path("courses", id), rest.Course)
    except Rejected as error:
        raise Rejected(f"Course {id} cannot be read. {error}", error.code) from None


def assignments_of(link: Link, course: rest.Course) -> list[rest.Assignment]:
    """Asking for an unpublished one's submissions would fail the whole request."""
    path = rest.path("courses", course.id, "assignments")
    found = rest.pages(link, path, list[rest.Assignment])
    return [each for each in found if each.published and each.takes_writing]


def sections(link: Link, course: str, user: str | None = None) -> Mapping[str, list[str]] | None:
    """Each student's sections. Without them, a teacher who is kept to some sections sees nobody."""
    query = {"user_id": user} if user else {"type[]": "StudentEnrollment"}
    found, path = defaultdict(list), rest.path("courses", course, "enrollments")
    try:
        for each in rest.pages(link, path, list[rest.Enrollment], query):
            found[each.user_id].append(each.course_section_id)
    except Rejected:
        return None
    return found


def authored(described: IncomingAssignment, row: rest.Submission) -> IncomingSubmission:
    """A group's work is one submission, whichever member's copy we see."""
    incoming = IncomingSubmission(**asdict(described), documents=[])
    if row.group and row.group.id:
        return replace(incoming, team=row.group.id, student_name=row.group.name)
    return replace(incoming, student=row.user_id, student_name=row.user.name if row.user else None)


def missing(
    link: Link,
    described: IncomingAssignment,
    rows: Iterable[rest.Submission],
    in_sections: Mapping[str, list[str]] | None,
) -> tuple[list[Listed], int]:
    """An attempt never changes in Canvas, so one that we hold is not fetched again."""
    copies: dict[str, list[rest.Submission]] = defaultdict(list)
    for row in rows:
        copies[authored(described, row).author].append(row)
    held = holdings(link, described.assignment, Submission.author.in_(copies))
    lacking, count = [], 0
    for members in copies.values():
        fullest = max(members, key=lambda each: each.attempt or 0)
        incoming = authored(described, fullest)
        if in_sections is not None:
            groups = [id for member in members for id in in_sections.get(member.user_id, ())]
            incoming = replace(incoming, groups=groups)
        for listed in _attempts(link, incoming, fullest):
            if _is_held(listed.submission, held):
                count += 1
            else:
                lacking.append(listed)
    return lacking, count


def batches(link: Link, course_id: str, wanted: Collection[str]) -> Iterator[Batch]:
    course = course_named(link, course_id)
    assignments = assignments_of(link, course)
    if unknown := set(wanted) - {id for each in assignments for id in (each.id, each.key)}:
        raise LmsError(
            f"Course {course_id} has no assignment {min(unknown)} that is published and takes"
            " files or text."
        )
    in_sections = sections(link, course.id)

    def of(assignment: rest.Assignment) -> tuple[list[Listed], int]:
        path = rest.path("courses", course.id, "assignments", assignment.id, "submissions")
        rows = list(rest.pages(link, path, list[rest.Submission], INCLUDE))
        return missing(link, record(link, course, assignment), rows, in_sections)

    for each in assignments:
        if not wanted or {each.id, each.key} & set(wanted):
            yield Batch(each.name or each.id, partial(of, each))


def _attempts(link: Link, incoming: IncomingSubmission, row: rest.Submission) -> Iterator[Listed]:
    for version in {each.attempt: each for each in (*(row.submission_history or ()), row)}.values():
        # By type, because a quiz has a body too, and a text entry can keep older attachments.
        kind = version.submission_type
        files = [
            RemoteFile(each.display_name, each.url, each.size, each.content_type)
            for each in (version.attachments if kind == "online_upload" else None) or ()
        ]
        text = text_entry(version.body or "") if kind == "online_text_entry" else []
        if version.attempt and version.submitted_at and (files or text):
            submission = replace(
                incoming, documents=text, attempt=version.attempt, submitted_at=version.submitted_at
            )
            yield Listed(submission, files, partial(rest.download, link))


def _is_held(submission: IncomingSubmission, held: Mapping[tuple[str, int], datetime]) -> bool:
    when = held.get((submission.author, submission.attempt))
    if when and submission.team and submission.submitted_at:
        return abs(when - submission.submitted_at) <= TOGETHER
    return when is not None
