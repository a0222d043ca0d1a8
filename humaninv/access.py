"""Who may see what. Every page and API route starts its queries from these."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, exists, false, or_, select, true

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
class Scope:
    """What an LMS has let a person see for one visit. It replaces whatever role they have here."""

    course_id: int
    # None for the whole course. Else these assignments only: each whole (None), or some groups.
    reach: Mapping[int, Collection[str] | None] | None = None

    def covers_assignment(self) -> ColumnElement[bool]:
        return true() if self.reach is None else Assignment.id.in_(self.reach)

    def covers_submission(self) -> ColumnElement[bool]:
        if self.reach is None:
            return true()
        covered = (
            and_(Assignment.id == id, true() if groups is None else _in_any(groups))
            for id, groups in self.reach.items()
        )
        return or_(false(), *covered)


@dataclass(frozen=True)
class Access:
    """The rows open to a person, or to the holder of a connection's key."""

    viewer: Person | Connection
    scope: Scope | None = None

    def connections(self) -> Select[Any]:
        """The connections that the viewer administers."""
        viewer, query = self.viewer, select(Connection)
        if isinstance(viewer, Connection):
            return query.filter_by(id=viewer.id)
        if self.scope or viewer.role is Role.INSTRUCTOR:
            return query.where(false())
        return query if viewer.role is Role.OPERATOR else query.filter_by(id=viewer.connection_id)

    def courses(self) -> Select[Any]:
        return select(Course).where(self._may_see())

    def whole_courses(self) -> Select[Any]:
        """The courses in which the viewer sees every assignment and group."""
        whole = true() if not self.scope or self.scope.reach is None else false()
        return select(Course).where(whole, self._may_see(Teaching.all_groups.is_(True)))

    def assignments(self) -> Select[Any]:
        query = select(Assignment).join(Course).where(self._may_see())
        return query.where(self.scope.covers_assignment()) if self.scope else query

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
        query = query.join(Assignment).join(Course).where(self._may_see(in_reach))
        return query.where(self.scope.covers_submission()) if self.scope else query

    def _may_see(self, *teaching: ColumnElement[bool]) -> ColumnElement[bool]:
        viewer = self.viewer
        if self.scope:
            return Course.id == self.scope.course_id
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


def _in_any(groups: Collection[str]) -> ColumnElement[bool]:
    return Submission.groups.any(SubmissionGroup.group_id.in_(groups))


def author_label(submission: Submission) -> str:
    """What to call a submission's author. Blind marking hides the name and the id."""
    if submission.assignment.blind:
        return f"Submission {submission.id.hex[:6]}"
    if submission.team_id is not None:
        # An LMS gives a team's work no student, and the team's name.
        named = submission.student_name if submission.student_id is None else None
        return named or f"Team {submission.team_id}"
    return submission.student_name or submission.student_id or ""


def document_label(document: Document) -> str:
    """What to call a document. Students name files after themselves, so blind marking hides it."""
    blind = document.submission.assignment.blind
    return f"Document {document.position + 1}" if blind else document.name
