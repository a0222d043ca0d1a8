"""The page on which a teacher chooses which Canvas assignments are fetched over REST."""

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from humaninv.lms.canvas import polling
from humaninv.store import ConnectionKind, Course
from humaninv.store.lms import Site
from webhook.context import access, one_or_404, reader
from webhook.lms.base import link_to
from webhook.pages.navigation import ID
from webhook.pages.sign_in import blueprint


@blueprint.app_template_global()
def can_choose_assignments(course: Course) -> bool:
    site = reader().get(Site, course.connection_id)
    if not (site and site.sealed_token and site.connection.kind is ConnectionKind.CANVAS):
        return False
    return reader().scalar(access().whole_courses().where(Course.id == course.id)) is not None


@blueprint.route(f"/courses/<{ID}:course_id>/canvas", methods=["GET", "POST"])
def canvas_assignments(course_id: int) -> ResponseReturnValue:
    course = one_or_404(access().whole_courses().where(Course.id == course_id))
    if not can_choose_assignments(course):
        abort(404)
    link = link_to(course.connection_id)
    if request.method != "POST":
        choices = polling.choices(link, course.external_id)
        return render_template("lms/switches.html", course=course, choices=choices)
    # Only what the form showed as on is switched off, so that a stale page undoes nobody's choice.
    on, shown_on = request.form.getlist("on"), request.form.getlist("was_on")
    polling.switch(link, course.external_id, on, shown_on)
    flash("Saved. Work that has been handed in already will arrive in the next few minutes.")
    return redirect(url_for("pages.course", course_id=course.id), 303)
