"""What an LMS calls, and where it sends a browser. A module adds its routes to `blueprint`."""

from flask import Flask

from webhook.lms import canvas, lti, moodle, switches, visits
from webhook.lms.base import blueprint, is_server_call

__all__ = ["blueprint", "canvas", "install", "is_server_call", "lti", "moodle", "switches"]


def install(app: Flask) -> None:
    """Call it before the pages are installed, since it adds one to them."""
    visits.install(app)
    app.register_blueprint(blueprint)
