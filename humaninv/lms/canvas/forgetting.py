"""Erasure's reach into the errands that failed: they name a student, and would bring work back."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from humaninv.lms.errands import Kind
from humaninv.lms.lti.messages import CLAIM
from humaninv.store import Assignment, Course, Place
from humaninv.store.lms import Activity, Context, Errand
from humaninv.store.places import connection_of


def forget_errands(session: Session, place: Place, student: str | None) -> None:
    failing = select(Errand).where(Errand.kind.in_([Kind.FETCH, Kind.NOTICE]))
    failing = failing.filter_by(connection_id=connection_of(place).id)
    for errand in session.scalars(failing.where(Errand.error.is_not(None))).all():
        if student in (None, errand.details["user"]) and _lies_in(session, errand, place):
            session.delete(errand)


def _lies_in(session: Session, errand: Errand, place: Place) -> bool:
    """A notice names things by their LTI ids, and a fetch by their REST ids."""
    notice = errand.details.get("notice")
    if isinstance(place, Assignment):
        if notice:
            return notice[f"{CLAIM}activity"]["id"] == place.external_id
        activity = session.get(Activity, place.id)
        return activity is not None and activity.rest_id == errand.details["assignment"]
    if isinstance(place, Course):
        if not notice:
            return errand.details["course"] == place.external_id
        context_id = notice[f"{CLAIM}context"]["id"]
        context = session.get(Context, (place.connection_id, context_id))
        return (context.course if context else context_id) == place.external_id
    return True
