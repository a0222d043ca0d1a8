"""Which course an LTI message is about.

Only its context id can be trusted: through the API, a teacher can give a link any custom value.
"""

from contextlib import suppress

from sqlalchemy import select, update

from humaninv.database import get_or_create
from humaninv.lms.canvas import listing, polling
from humaninv.lms.errors import Rejected
from humaninv.lms.link import Link
from humaninv.store import Course
from humaninv.store.lms import Context


def course_of(link: Link, context_id: str) -> str:
    """The course's id in the REST API, or without a token the context id itself."""
    with link.database.read() as session:
        known = session.get(Context, (link.id, context_id))
    if known:
        return known.course
    if link.site.sealed_token is None:
        return context_id
    course = listing.course_named(link, f"lti_context_id:{context_id}").id
    with link.database.write() as session:
        mine = select(Course).filter_by(connection_id=link.id)
        if not session.scalar(mine.filter_by(external_id=course)):
            earlier = update(Course).filter_by(connection_id=link.id, external_id=context_id)
            session.execute(earlier.values(external_id=course))
        get_or_create(
            session, Context, {"course": course}, connection_id=link.id, context_id=context_id
        )
    return course


def adopt_courses(link: Link) -> None:
    """Once there is a token, give the courses that came without one their REST ids, and poll."""
    mine = select(Course).filter_by(connection_id=link.id)
    with link.database.read() as session:
        ids = [each.external_id for each in session.scalars(mine)]
    for id in ids:
        if not id.isdecimal():
            with suppress(Rejected):  # it has been deleted
                course_of(link, id)
    with link.database.write() as session:
        for course in session.scalars(mine).all():
            polling.start_polling(session, course)
