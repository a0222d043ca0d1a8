"""Visits: the pages again, under /visit/TOKEN, for browsers that give a frame no cookies.

The prefix becomes the script name, so every link and form that `url_for` writes carries it.
"""

import hmac
import re
from collections.abc import Iterable
from typing import Any

from flask import Flask, Request, Response, abort, g, redirect, render_template, request, session
from flask.sessions import SecureCookieSessionInterface, SessionMixin, session_json_serializer
from flask.typing import ResponseReturnValue
from sqlalchemy import update

from humaninv.lms.visits import LIFETIME, Reach, begin_visit, find_visit
from humaninv.store import Course
from humaninv.store.lms import Site, Visit
from humaninv.tokens import digest, new_token
from webhook.context import reader, service

PREFIX = re.compile(r"/visit/([0-9a-f]+)(?=/)")
TOKEN = "humaninv.visit"
COOKIE = "humaninv_visit"


def install(app: Flask) -> None:
    inner = app.wsgi_app

    def mount(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        if found := PREFIX.match(environ["PATH_INFO"]):
            environ[TOKEN], environ["SCRIPT_NAME"] = found[1], found[0]
            environ["PATH_INFO"] = environ["PATH_INFO"][found.end() :]
        return inner(environ, start_response)

    app.wsgi_app = mount  # type: ignore[method-assign]
    app.session_interface = VisitSessions()
    # Before the check of a form's token, which is kept in the visit.
    app.before_request_funcs.setdefault(None, []).insert(0, _admit)


def enter(
    course: Course, user: str, name: str | None, reach: Reach | None, page: str, *, framed: bool
) -> ResponseReturnValue:
    """Begin a visit, and send the browser to a page within it."""
    cookie = None if framed else new_token()
    # Made now, or two pages that load at once would each make their own.
    flask_session = session_json_serializer.dumps({"csrf_token": new_token()})
    with service().database.write() as database:
        prefix = f"/visit/{begin_visit(database, course, user, name, reach, cookie, flask_session)}"
    response = redirect(prefix + page, 303)
    if cookie:
        secure = service().settings.base_url().startswith("https:")
        options: dict[str, Any] = {"httponly": True, "samesite": "Lax", "secure": secure}
        response.set_cookie(COOKIE, cookie, LIFETIME, path=prefix, **options)
    return response


class VisitSessions(SecureCookieSessionInterface):
    """In a visit, Flask's session is kept in the visit's row. Elsewhere it is the usual cookie."""

    def open_session(self, app: Flask, request: Request) -> Any:
        # It is filled in by `_admit`, where a database that is down gives the usual answer.
        return (
            self.session_class() if TOKEN in request.environ else super().open_session(app, request)
        )

    def save_session(self, app: Flask, session: SessionMixin, response: Response) -> None:
        if TOKEN not in request.environ:
            super().save_session(app, session, response)
        elif g.get("visit") and session.modified:
            row = update(Visit).filter_by(digest=digest(request.environ[TOKEN]))
            with service().database.write() as database:
                database.execute(row.values(session=self.serializer.dumps(dict(session))))


def _admit() -> ResponseReturnValue | None:
    if TOKEN not in request.environ or request.endpoint == "static":
        return None
    visit = find_visit(reader(), request.environ[TOKEN])
    if visit is None or not _same_browser(visit):
        g.frame_ancestors = "*"  # we no longer know whose frame it is, and it holds only this text
        message = "It has ended, or was begun in another window. Open it again from your course."
        title = "This page is no longer open"
        return render_template("message.html", title=title, message=message), 401
    g.visit = visit
    g.frame_ancestors = " ".join(reader().get_one(Site, visit.person.connection_id).origins)
    session.update(session_json_serializer.loads(visit.session))
    session.modified = False
    return None if request.blueprint == "pages" else abort(404)


def _same_browser(visit: Visit) -> bool:
    """So that an address that is copied and sent on opens nothing."""
    if visit.cookie_digest:
        return hmac.compare_digest(digest(request.cookies.get(COOKIE, "")), visit.cookie_digest)
    # With no cookie to go by, the request must come from one of our own pages.
    return request.headers.get("Sec-Fetch-Site", "same-origin") == "same-origin"
