"""The instructors' pages. A module adds its routes to `blueprint`, and is imported here."""

from flask import Flask, render_template
from flask.typing import ResponseReturnValue

from humaninv import wording
from humaninv.errors import UserError
from humaninv.policy import bst_text, score_text
from humaninv.roles import administers
from humaninv.store.places import place_label
from webhook.pages import (
    administration,
    assignments,
    connections,
    courses,
    documents,
    erasure,
    navigation,
    rescoring,
    thresholds,
    uploads,
)
from webhook.pages.sign_in import blueprint, public

__all__ = [
    "administration",
    "assignments",
    "connections",
    "courses",
    "documents",
    "erasure",
    "install",
    "rescoring",
    "thresholds",
    "uploads",
]


def install(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(
        administers=administers,
        wording=wording,
        place_label=place_label,
        place_url=navigation.place_url,
        trail=navigation.trail,
        url_with=navigation.url_with,
    )
    app.jinja_env.filters.update(
        bst=bst_text,
        moment=wording.moment,
        score=score_text,
        number="{:,}".format,
        # A position on a chart. Percentages let it stretch while its text stays the same size.
        percent="{:.2%}".format,
    )
    app.register_blueprint(public)
    app.register_blueprint(blueprint)


@blueprint.errorhandler(UserError)
def _refused(error: UserError) -> ResponseReturnValue:
    return render_template("message.html", title="That did not work", message=str(error)), 400
