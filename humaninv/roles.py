"""What a viewer may change. `access` says what they may see."""

from typing import Any

from sqlalchemy import Select, or_, select
from sqlalchemy.orm import Session

from humaninv.access import Access
from humaninv.store import Assignment, Connection, Course, Job, Person, Place, Role
from humaninv.store.places import connection_of


def is_operator(access: Access) -> bool:
    viewer = access.viewer
    return isinstance(viewer, Person) and viewer.role is Role.OPERATOR and not access.scope


def administers(access: Access) -> bool:
    viewer = access.viewer
    return not access.scope and (isinstance(viewer, Connection) or viewer.role != Role.INSTRUCTOR)


def administered_ids(access: Access) -> Select[Any]:
    return access.connections().with_only_columns(Connection.id).correlate(None)


def may_manage(session: Session, access: Access, place: Place | None) -> bool:
    """Whether the viewer may change what holds for everyone there. A group's tutor may not."""
    if place is None:
        return is_operator(access)
    if isinstance(place, Assignment) and place.id in _opened_whole(access):
        return True
    if isinstance(place, Connection):
        allowed = access.connections().where(Connection.id == place.id)
    else:
        course_id = place.id if isinstance(place, Course) else place.course_id
        allowed = access.whole_courses().where(Course.id == course_id)
    return bool(session.scalar(select(allowed.exists())))


def may_erase(session: Session, access: Access, place: Place) -> bool:
    """Administrators may export and erase anything of theirs; instructors, what they uploaded."""
    if isinstance(place, Assignment) and place.by_hand:
        return may_manage(session, access, place)
    return may_manage(session, access, connection_of(place))


def managed_jobs(access: Access) -> Select[Any]:
    """Newest first. A job lists students of every group, so it is for those who could start it."""
    jobs = select(Job).order_by(Job.created_at.desc())
    if is_operator(access):
        return jobs
    return jobs.where(
        or_(
            Job.connection_id.in_(administered_ids(access)),
            Job.course_id.in_(access.whole_courses().with_only_columns(Course.id)),
            Job.assignment_id.in_(_opened_whole(access)),
        )
    )


def _opened_whole(access: Access) -> list[int]:
    """The assignments that an LMS has opened for this visit, with all their groups."""
    reach = access.scope.reach if access.scope else None
    return [id for id, groups in (reach or {}).items() if groups is None]
