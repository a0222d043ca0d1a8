"""Who comes in from Moodle, by LTI or by the plugin's link, and how much they may see."""

from uuid import UUID

from sqlalchemy import select

from humaninv.intake import record_course
from humaninv.lms.activities import activities
from humaninv.lms.link import Link
from humaninv.lms.lti.messages import LIS, Launch
from humaninv.lms.shapes import Id, Shape
from humaninv.lms.visits import Reach
from humaninv.store import Assignment, Course

# The tool's own parameters override those of an activity, so a teacher cannot set this one.
TOOL = {"scope": "", "custom_parameters": {"groups": "$Moodle.Person.userGroupIds"}, "messages": []}
SITE_ADMINISTRATOR = f"{LIS}system/person#Administrator"


class Ticket(Shape):
    """What the plugin's link says of the person who followed it."""

    sub: Id
    name: str
    course: Id
    assignment: Id
    document: UUID
    whole_course: bool
    # Otherwise this assignment only: all of it (null), or these groups.
    groups: list[Id] | None


def admit(link: Link, launch: Launch) -> tuple[Course, Reach | None]:
    """LTI calls a tutor an instructor like any other, so we go by what Moodle told us before."""
    with link.database.write() as session:
        course = record_course(session, link.id, launch.context.id, launch.context.title)
        known = session.scalars(activities(link.id).where(Course.id == course.id)).all()
    unrestricted = bool(known) and all(launch.user in each.unrestricted for each in known)
    if unrestricted or SITE_ADMINISTRATOR in launch.roles:
        return course, None
    own = launch.ids("groups") or []
    return course, {
        each.assignment_id: own
        if each.separate_groups and launch.user not in each.unrestricted
        else None
        for each in known
    }


def admit_ticket(link: Link, ticket: Ticket) -> tuple[Course, Reach | None] | None:
    query = select(Assignment).filter_by(external_id=ticket.assignment).join(Course)
    query = query.where(Course.connection_id == link.id, Course.external_id == ticket.course)
    with link.database.read() as session:
        if (assignment := session.scalar(query)) is None:
            return None
        return assignment.course, None if ticket.whole_course else {assignment.id: ticket.groups}
