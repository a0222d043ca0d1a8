"""Finding and noting an LMS's courses and assignments."""

from typing import Any

from sqlalchemy import Select, select
from sqlalchemy.orm import Session, contains_eager

from humaninv.database import get_or_create
from humaninv.intake import IncomingAssignment, record_assignment
from humaninv.store import Assignment, Course
from humaninv.store.lms import Activity


def record_activity(session: Session, connection_id: int, incoming: IncomingAssignment) -> Activity:
    assignment = record_assignment(session, connection_id, incoming)
    if known := session.get(Activity, assignment.id):
        return known
    # Until the LMS says that marking is not blind, we take it to be.
    if incoming.blind is None:
        assignment.blind = True
    return get_or_create(session, Activity, assignment_id=assignment.id)


def activities(connection_id: int) -> Select[Any]:
    query = select(Activity).join(Assignment).join(Course)
    loaded = contains_eager(Activity.assignment).contains_eager(Assignment.course)
    return query.where(Course.connection_id == connection_id).options(loaded)
