"""The Flask application."""

import logging
from datetime import timedelta
from importlib.metadata import version
from typing import Any

from apiflask import APIFlask, HTTPError
from flask import Response, g, render_template, request
from flask_wtf import CSRFProtect
from werkzeug.exceptions import HTTPException, ServiceUnavailable

from humaninv.broker import Broker
from humaninv.database import UNAVAILABLE, Database
from humaninv.logs import describe
from humaninv.settings import Settings
from humaninv_core.extract.limits import MAX_BYTES
from webhook import api, lms, monitoring, pages
from webhook.context import Service, close_reader

log = logging.getLogger(__name__)

# Well above one file's limit, so that an oversized file is recorded with its reason.
MAX_REQUEST_BYTES = 3 * MAX_BYTES
CONTENT_POLICY = (
    "default-src 'none'; style-src 'self'; img-src 'self'; script-src 'self'; connect-src 'self';"
    " base-uri 'none'"
)
# A view may set its own value for any of these.
SECURITY_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def create_app(settings: Settings) -> APIFlask:
    app = APIFlask(
        "webhook",
        title="humaninv",
        version=version("humaninv"),
        spec_path=api.SPEC_PATH,
        docs_path=None,  # APIFlask's page loads its scripts from a CDN
        json_errors=False,
    )
    app.config.update(
        SECRET_KEY=settings.secret(),
        SESSION_COOKIE_NAME="humaninv_session",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=(settings.public_url or "").startswith("https:"),
        PERMANENT_SESSION_LIFETIME=timedelta(hours=12),
        WTF_CSRF_TIME_LIMIT=None,  # a token lasts as long as its session
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=None,  # a text entry has the same limits as a file
    )
    app.extensions["humaninv"] = Service(settings, Database(settings), Broker(settings))
    app.teardown_appcontext(close_reader)
    app.after_request(_add_security_headers)
    app.error_processor(_api_error)
    app.register_error_handler(HTTPException, _error)
    # An upload that cannot be spooled to a full disk is an OSError.
    for kind in (*UNAVAILABLE, OSError):
        app.register_error_handler(kind, _storage_unavailable)
    api.install(app)
    app.register_blueprint(monitoring.blueprint)
    lms.install(app)
    pages.install(app)
    # A key travels in a header, which another site cannot make a browser send. An LMS signs.
    protection = CSRFProtect(app)
    protection.exempt(api.blueprint)
    protection.exempt(lms.blueprint)
    return app


def _add_security_headers(response: Response) -> Response:
    for name, value in SECURITY_HEADERS.items():
        response.headers.setdefault(name, value)
    # The LMS that a request comes from may frame the answer, and be posted to from it.
    sites = " ".join(g.get("lms_origins", ()))
    ancestors = g.get("frame_ancestors") or sites or "'none'"
    policy = f"{CONTENT_POLICY}; form-action 'self' {sites}".strip()
    response.headers.setdefault("Content-Security-Policy", f"{policy}; frame-ancestors {ancestors}")
    return response


def _api_error(error: HTTPError) -> Any:
    return {"message": error.message, "detail": error.detail}, error.status_code, error.headers


def _error(error: HTTPException) -> Any:
    headers = {name: value for name, value in error.get_headers() if name != "Content-Type"}
    message = error.description
    if error.code == 413:
        message = f"A request may hold up to {MAX_REQUEST_BYTES >> 20} MB, in up to 1,000 parts."
    if api.is_api_request() or lms.is_server_call() or request.blueprint == "monitoring":
        return _api_error(HTTPError(error.code, message, headers=headers))
    return render_template("message.html", title=error.name, message=message), error.code, headers


def _storage_unavailable(error: Exception) -> Any:
    log.error("Storage is unavailable: %s", describe(error))
    return _error(
        ServiceUnavailable("The database or disk is unavailable. Try again.", retry_after=5)
    )
