"""Export and erasure, as Moodle's privacy API asks for them."""

from typing import Any

from sqlalchemy import select

from humaninv import audit, erasure
from humaninv.lms.activities import activities
from humaninv.lms.link import Link
from humaninv.lms.moodle.plugin import ACTOR
from humaninv.lms.shapes import Id, Shape
from humaninv.store import Action, Assignment, Submission


class Request(Shape):
    """One user's work, one team's, or with neither all of the assignment's."""

    assignment: Id
    user: Id | None
    team: Id | None


def erase(link: Link, request: Request) -> dict[str, Any]:
    if (assignment := _assignment(link, request)) is None:
        return {"erased": 0}
    if request.team is None:
        erased = erasure.erase(link.database, assignment, request.user, actor=ACTOR)
        return {"erased": erased.submissions}
    with link.database.write() as session:
        team = select(Submission.id).filter_by(assignment_id=assignment.id, team_id=request.team)
        erasure.delete_submissions(session, ids := list(session.scalars(team)))
        summary = f"Erased the work of one team (submissions: {len(ids)})"
        audit.record(session, ACTOR, Action.ERASE, assignment, summary)
    return {"erased": len(ids)}


def export(link: Link, request: Request) -> dict[str, Any]:
    """The user's own work, and their team's."""
    if (assignment := _assignment(link, request)) is None:
        return {"submissions": []}
    authors = [f"student:{request.user}", f"team:{request.team}"]
    theirs = select(Submission).filter_by(assignment_id=assignment.id)
    with link.database.read() as session:
        found = session.scalars(theirs.where(Submission.author.in_(authors))).all()
        records = [erasure.record_of(session, each) for each in found]
    if records:
        with link.database.write() as session:
            summary = f"Exported the work of one student (submissions: {len(records)})"
            audit.record(session, ACTOR, Action.EXPORT, assignment, summary, format="json")
    return {"submissions": records}


def _assignment(link: Link, request: Request) -> Assignment | None:
    # Moodle's ids are unique in the site, and a deleted assignment no longer knows its course.
    query = activities(link.id).where(Assignment.external_id == request.assignment)
    with link.database.read() as session:
        activity = session.scalar(query)
        return activity.assignment if activity else None
