"""Exporting and erasing work. A student's id travels in a form, so that no URL or log holds it."""

from flask import Response, flash, redirect, render_template, request
from flask.typing import ResponseReturnValue

from humaninv import erasure
from humaninv.errors import UserError
from humaninv.roles import may_erase
from humaninv.store import Place
from humaninv.store.places import place_label
from webhook.context import access, reader, service
from webhook.downloads import archive_download
from webhook.pages.fields import text_field
from webhook.pages.navigation import PLACE, find_place, place_url
from webhook.pages.sign_in import blueprint
from webhook.viewer import actor, require


@blueprint.get(f"{PLACE}/data")
def data(kind: str, id: int) -> str:
    return render_template("data.html", place=_erasable(kind, id))


@blueprint.post(f"{PLACE}/export")
def export(kind: str, id: int) -> Response:
    place = _erasable(kind, id)
    return archive_download(place, _student(place))


@blueprint.post(f"{PLACE}/erase")
def erase(kind: str, id: int) -> ResponseReturnValue:
    place = _erasable(kind, id)
    student = _student(place)
    if "confirmed" not in request.form:
        return render_template(
            "confirm.html",
            place=place,
            title="Erase this student’s work?" if student else "Erase everyone’s work?",
            message=f"{erasure.would_erase(reader(), place, student).warning} It cannot be undone.",
            button=f"Erase from {place_label(place)}",
            fields={"student": student} if student else {"everyone": "yes"},
        )
    erased = erasure.erase(service().database, place, student, actor=actor())
    flash(f"Submissions erased: {erased.submissions:,}.")
    return redirect(place_url(place), 303)


def _erasable(kind: str, id: int) -> Place:
    place = find_place(kind, id)
    require(may_erase(reader(), access(), place))
    return place


def _student(place: Place) -> str | None:
    """A box left empty never means everyone."""
    if "everyone" in request.form:
        return None
    student = text_field("student", required=True)
    if not reader().scalar(erasure.selected(place, student).limit(1)):
        raise UserError("There is no work here by a student with that id. The CSV lists the ids.")
    return student
