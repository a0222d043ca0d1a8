"""Who may see what. Every page and API route starts its queries from these."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, exists, or_, select, true

from humaninv.store import (
    Assignment,
    Connection,
    Course,
    Document,
    Person,
    Role,
    Submission,
    SubmissionGroup,
    Teaching,
    TeachingGroup,
)


@dataclass(frozen=True)
class Access:
    """The rows open to a person, or to the holder of a connection's key."""

    viewer: Person | Connection

    def courses(self) -> Select[Any]:
        return select(Course).where(self._may_see())

    def assignments(self) -> Select[Any]:
        return select(Assignment).join(Course).where(self._may_see())

    def submissions(self) -> Select[Any]:
        return self._through_submission(select(Submission))

    def documents(self) -> Select[Any]:
        return self._through_submission(select(Document).join(Submission))

    def _through_submission(self, query: Select[Any]) -> Select[Any]:
        shares_group = (
            exists()
            .where(
                TeachingGroup.teaching_id == Teaching.id,
                TeachingGroup.group_id == SubmissionGroup.group_id,
                SubmissionGroup.submission_id == Submission.id,
            )
            .correlate(Teaching, Submission)
        )
        in_reach = or_(Teaching.all_groups, shares_group)
        return query.join(Assignment).join(Course).where(self._may_see(in_reach))

    def _may_see(self, *teaching: ColumnElement[bool]) -> ColumnElement[bool]:
        viewer = self.viewer
        if isinstance(viewer, Connection):
            return Course.connection_id == viewer.id
        if viewer.role is Role.OPERATOR:
            return true()
        own_connection = Course.connection_id == viewer.connection_id
        if viewer.role is Role.ADMIN:
            return own_connection
        teaches = exists().where(
            Teaching.person_id == viewer.id, Teaching.course_id == Course.id, *teaching
        )
        return and_(own_connection, teaches.correlate(Course, Submission))


def author_label(submission: Submission) -> str:
    """What to call a submission's author. Blind marking hides the name and the id."""
    if submission.assignment.blind:
        return f"Submission {submission.id.hex[:6]}"
    if submission.team_id is not None:
        return f"Team {submission.team_id}"
    return submission.student_name or submission.student_id or ""


def document_label(document: Document) -> str:
    """What to call a document. Students name files after themselves, so blind marking hides it."""
    blind = document.submission.assignment.blind
    return f"Document {document.position + 1}" if blind else document.name
