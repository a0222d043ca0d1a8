"""The instructors' pages. A module adds its routes to `blueprint`, and is imported here."""

from flask import Flask

from humaninv.access import author_label, document_label
from humaninv.policy import verdict
from webhook.pages import assignments, documents
from webhook.pages.sign_in import blueprint, public

__all__ = ["assignments", "documents", "install"]


def install(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    for function in (author_label, document_label, verdict):
        app.add_template_global(function)
    app.register_blueprint(public)
    app.register_blueprint(blueprint)
