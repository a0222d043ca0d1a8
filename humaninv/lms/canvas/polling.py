"""Fetching over REST the work of the assignments that are switched on."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from humaninv.lms import errands
from humaninv.lms.activities import activities, record_activity
from humaninv.lms.canvas import listing, rest
from humaninv.lms.errors import Rejected
from humaninv.lms.link import Link
from humaninv.lms.transfer import take
from humaninv.store import Assignment, Course, Lane, Submission, now
from humaninv.store.lms import Activity, Errand

# Covers a difference between the clocks, and a submission that was slow to be saved.
OVERLAP = timedelta(minutes=15)
# A course with nothing new for this long is polled less often, so that past terms cost little.
DORMANT, DORMANT_SLOWDOWN = timedelta(days=30), 12
# Keeps a request's address short.
ASSIGNMENTS_AT_ONCE = 50


def follow(session: Session, activity: Activity, on: bool = True) -> None:
    """Switching on also brings in the work that is there already."""
    if activity.followed != on:
        activity.followed, activity.polled_at = on, None
    if on and activity.polled_at is None:
        start_polling(session, activity.assignment.course)


def start_polling(session: Session, course: Course) -> None:
    """In the bulk lane, or a large school's round of polls would hold up its notices."""
    errands.ask(session, course.connection_id, errands.Kind.POLL, course.external_id, Lane.BULK)


def choices(link: Link, course_id: str) -> list[tuple[rest.Assignment, bool]]:
    """A course's assignments, and whether each is switched on."""
    assignments = listing.assignments_of(link, rest.Course(id=course_id))
    on = _followed(link, course_id)
    return [(each, each.key in on) for each in assignments]


def switch(link: Link, course_id: str, on: Collection[str] | None, off: Collection[str]) -> int:
    """By either kind of id, with None for all. Returns how many are now on, of those named."""
    course, count = listing.course_named(link, course_id), 0
    assignments, followed = listing.assignments_of(link, course), _followed(link, course.id)
    with link.database.write() as session:
        for each in assignments:
            wanted = on is None or not {each.id, each.key}.isdisjoint(on)
            if wanted or (each.id in off and each.key in followed):
                activity = record_activity(session, link.id, listing.describe(course, each))
                activity.rest_id = each.id
                follow(session, activity, wanted)
                count += wanted
    return count


def poll(link: Link, errand: Errand) -> float | None:
    followed, started = _followed(link, errand.key), now()
    if not followed or link.site.sealed_token is None:
        return None
    try:
        course = listing.course_named(link, errand.key)
    except Rejected as error:
        if error.code == 404:  # it has been deleted
            return None
        raise
    by_cursor = defaultdict(list)
    for assignment in listing.assignments_of(link, course):
        if activity := followed.get(assignment.key):
            by_cursor[activity.polled_at].append(assignment)
    for cursor, assignments in by_cursor.items():
        for at in range(0, len(assignments), ASSIGNMENTS_AT_ONCE):
            _poll(link, course, assignments[at : at + ASSIGNMENTS_AT_ONCE], cursor, started)
    return link.settings.poll_seconds * (DORMANT_SLOWDOWN if _dormant(link, errand) else 1)


def ask_for(session: Session, activity: Activity, user: str, lane: Lane) -> None:
    course, key = activity.assignment.course, f"{activity.rest_id} {user}"
    details = {"course": course.external_id, "assignment": activity.rest_id, "user": user}
    errands.ask(session, course.connection_id, errands.Kind.FETCH, key, lane, **details)


def fetch(link: Link, errand: Errand) -> None:
    course, id, user = (errand.details[name] for name in ("course", "assignment", "user"))
    path = rest.path("courses", course, "assignments", id)
    described = listing.record(link, rest.Course(id=course), rest.get(link, path, rest.Assignment))
    row = rest.get(link, path + rest.path("submissions", user), rest.Submission, listing.INCLUDE)
    lacking, _ = listing.missing(
        link, described, [row], listing.sections(link, course, row.user_id)
    )
    problems = [each for listed in lacking for each in take(link, listed, errand.lane).problems]
    if problems:
        raise problems[0]


def _poll(
    link: Link,
    course: rest.Course,
    assignments: list[rest.Assignment],
    cursor: datetime | None,
    started: datetime,
) -> None:
    query = listing.INCLUDE | {
        "student_ids[]": "all",
        "assignment_ids[]": [each.id for each in assignments],
    }
    if cursor:
        query["submitted_since"] = f"{cursor - OVERLAP:%Y-%m-%dT%H:%M:%SZ}"
    path, rows = rest.path("courses", course.id, "students", "submissions"), defaultdict(list)
    for row in rest.pages(link, path, list[rest.Submission], query):
        rows[row.assignment_id].append(row)
    for assignment in assignments:
        described = listing.describe(course, assignment)
        lacking, _ = listing.missing(link, described, rows[assignment.id], None)
        authors = {each.submission.author for each in lacking}
        with link.database.write() as session:
            activity = record_activity(session, link.id, described)
            activity.rest_id, activity.polled_at = assignment.id, started
            # An errand each, so that one bad file neither holds up the rest nor is forgotten.
            for row in rows[assignment.id]:
                if listing.authored(described, row).author in authors:
                    ask_for(session, activity, row.user_id, Lane.LIVE if cursor else Lane.BULK)


def _followed(link: Link, course_id: str) -> dict[str, Activity]:
    query = activities(link.id).where(Course.external_id == course_id, Activity.followed.is_(True))
    with link.database.read() as session:
        return {each.assignment.external_id: each for each in session.scalars(query)}


def _dormant(link: Link, errand: Errand) -> bool:
    since = now() - DORMANT
    recent = select(Submission.id).join(Assignment).join(Course).limit(1)
    recent = recent.where(Course.connection_id == link.id, Course.external_id == errand.key)
    with link.database.read() as session:
        return errand.asked_at < since and not session.scalar(
            recent.where(Submission.received_at > since)
        )
