"""The list of assignments, and one assignment's submissions."""

from flask import render_template
from sqlalchemy.orm import contains_eager, joinedload

from humaninv.store import Assignment, Course, Document, Submission
from webhook.context import access, one_or_404, reader
from webhook.pages.sign_in import blueprint


@blueprint.get("/")
def home() -> str:
    query = access().assignments().order_by(Course.connection_id, Course.id, Assignment.id)
    return render_template("home.html", assignments=reader().scalars(query).all())


# The bound keeps an id within what the databases can compare.
@blueprint.get("/assignments/<int(max=2147483647):id>")
def assignment(id: int) -> str:
    found = one_or_404(access().assignments().where(Assignment.id == id))
    # An order by name would undo blind marking.
    order = [] if found.blind else [Submission.student_name, Submission.author]
    documents = reader().scalars(
        access()
        .documents()
        .where(Submission.assignment_id == id, Submission.latest)
        .options(contains_eager(Document.submission), joinedload(Document.score))
        .order_by(*order, Submission.id, Document.position)
    )
    return render_template("assignment.html", assignment=found, documents=documents.all())
