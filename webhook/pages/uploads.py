"""Dropping files into an assignment, and the settings of one that was made here."""

from flask import flash, redirect, render_template, request
from flask.typing import ResponseReturnValue

from humaninv import uploads
from humaninv.assignments import change_settings
from humaninv.errors import UserError
from humaninv.store import Assignment
from webhook.context import service
from webhook.pages.fields import assignment_settings, text_field
from webhook.pages.navigation import ID, managed_place, place_url
from webhook.pages.sign_in import blueprint
from webhook.viewer import actor, require


@blueprint.route(f"/assignments/<{ID}:id>/files", methods=["GET", "POST"])
def upload(id: int) -> ResponseReturnValue:
    assignment = managed_place("assignments", id)
    require(assignment.takes_uploads)
    if request.method != "POST":
        return render_template("upload.html", assignment=assignment)
    files = [
        (file.filename, file.stream) for file in request.files.getlist("file") if file.filename
    ]
    try:
        student = text_field("student", uploads.MAX_NAME_LENGTH) or None
        count = uploads.upload(
            service().database, service().broker, assignment, files, student, actor()
        )
    except UserError as error:
        return render_template("upload.html", assignment=assignment, error=str(error)), 400
    flash(f"Received {count:,} submission{'' if count == 1 else 's'}.")
    return redirect(place_url(assignment), 303)


@blueprint.route(f"/assignments/<{ID}:id>/settings", methods=["GET", "POST"])
def assignment_details(id: int) -> ResponseReturnValue:
    assignment = managed_place("assignments", id)
    require(assignment.by_hand)  # elsewhere, only the sender may reveal the names
    if request.method != "POST":
        return render_template("settings.html", assignment=assignment)
    settings = assignment_settings()
    with service().database.write() as session:
        change_settings(session, session.get_one(Assignment, id), actor(), **settings)
    flash("The settings are saved.")
    return redirect(place_url(assignment), 303)
