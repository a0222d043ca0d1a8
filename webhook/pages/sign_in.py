"""Signing in by one-time link, and the check that stands before every page."""

from uuid import UUID

from apiflask import APIBlueprint
from flask import g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import delete

from humaninv.access import Access
from humaninv.lms.visits import access_of
from humaninv.people import SIGN_IN_PATH, redeem
from humaninv.store import Person
from humaninv.store.lms import Visit
from webhook.context import reader, service

public = APIBlueprint("public", __name__, enable_openapi=False)
blueprint = APIBlueprint("pages", __name__, enable_openapi=False)

HOW_TO_GET_A_LINK = "Ask your administrator for a link; the command “humaninv invite” makes one."


def start_session(person_id: UUID) -> None:
    session.clear()
    session["person"] = person_id


def signed_in() -> Person | None:
    return reader().get(Person, session["person"]) if "person" in session else None


@blueprint.before_request
def require_person() -> ResponseReturnValue | None:
    if g.get("visit"):
        g.access = access_of(g.visit)
        return None
    if person := signed_in():
        g.access = Access(person)
        return None
    message = f"Open the reports from your course, or follow a one-time link. {HOW_TO_GET_A_LINK}"
    return render_template("message.html", title="Sign in", message=message), 401


@public.get(SIGN_IN_PATH)
def sign_in() -> ResponseReturnValue:
    if request.method == "HEAD":  # a mail scanner, which must not use up the link
        return ""
    with service().database.write() as database:
        person_id = redeem(database, request.args.get("token", ""))
    if person_id:
        start_session(person_id)
    elif not signed_in():
        message = f"It has been used already, or has expired. {HOW_TO_GET_A_LINK}"
        return render_template(
            "message.html", title="This link no longer works", message=message
        ), 403
    return redirect(url_for("pages.home"))


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    session.clear()
    if g.get("visit"):
        with service().database.write() as database:
            database.execute(delete(Visit).filter_by(digest=g.visit.digest))
    return redirect(url_for("pages.home"), 303)
