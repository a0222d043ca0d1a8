"""The list of courses, and one course's assignments."""

from collections import Counter, defaultdict

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from humaninv.assignments import create_assignment, create_course
from humaninv.database import get_or_create
from humaninv.distribution import verdict_counts
from humaninv.roles import is_operator, may_erase
from humaninv.store import Assignment, Connection, Course, Document, Score, Submission
from humaninv.thresholds import applying
from webhook.context import access, reader, service
from webhook.pages.fields import assignment_settings, text_field
from webhook.pages.navigation import ID, find_place, managed_place, place_url
from webhook.pages.sign_in import blueprint
from webhook.viewer import actor, manages, require

# Where the operator's courses go until they name another connection.
FIRST_CONNECTION = "local"


@blueprint.get("/")
def home() -> str:
    by_course = defaultdict(list)
    for each in reader().scalars(access().assignments().order_by(Assignment.id.desc())):
        by_course[each.course_id].append(each)
    courses = reader().scalars(access().courses().order_by(Course.id.desc())).all()
    connections = reader().scalars(access().connections().order_by(Connection.name)).all()
    return render_template("home.html", courses=courses, by_course=by_course, sites=connections)


@blueprint.post("/courses")
def add_course() -> ResponseReturnValue:
    chosen = request.form.get("connection", type=int)
    site = None
    if chosen is None:
        require(is_operator(access()))
    else:
        site = managed_place("connections", min(abs(chosen), 2**31 - 1))
    title = text_field("title", required=True)
    with service().database.write() as session:
        site = site or get_or_create(session, Connection, name=FIRST_CONNECTION)
        made = create_course(session, site.id, title, actor())
    return redirect(place_url(made), 303)


@blueprint.get(f"/courses/<{ID}:course_id>")
def course(course_id: int) -> str:
    found = find_place("courses", course_id)
    latest = access().documents().where(Course.id == course_id, Submission.latest)
    columns = Assignment.id, Score.involvement, Score.low, Score.high
    documents: Counter[int] = Counter()
    scores = defaultdict(list)
    for id, involvement, low, high in reader().execute(
        latest.outerjoin(Document.score).with_only_columns(*columns)
    ):
        documents[id] += 1
        if involvement is not None:
            scores[id].append((involvement, low, high))
    query = access().assignments().where(Course.id == course_id).order_by(Assignment.id.desc())
    rows = [
        (each, documents[each.id], verdict_counts(scores[each.id], each.effective_bst))
        for each in reader().scalars(query)
    ]
    return render_template(
        "course.html",
        course=found,
        rows=rows,
        bst=applying(found),
        manages=manages(found),
        erases=may_erase(reader(), access(), found),
    )


@blueprint.post(f"/courses/<{ID}:course_id>/assignments")
def add_assignment(course_id: int) -> ResponseReturnValue:
    managed_place("courses", course_id)
    settings = assignment_settings()
    with service().database.write() as session:
        made = create_assignment(session, course_id, actor(), **settings)
    return redirect(url_for(".upload", id=made.id), 303)
