"""Choosing a threshold. The page shows what a value would do, and saves only what it has shown."""

from typing import Any

from flask import flash, redirect, render_template, request
from flask.typing import ResponseReturnValue

from humaninv import audit
from humaninv.distribution import histogram, verdict_counts
from humaninv.models import current_version, error_rates
from humaninv.policy import PRESETS, bst_text, checked_bst
from humaninv.store import Action, Place
from humaninv.store.places import parent
from humaninv.thresholds import applying, governed, set_threshold, source
from webhook.context import access, reader, service
from webhook.pages.navigation import PLACE, managed_place, place_url
from webhook.pages.sign_in import blueprint
from webhook.viewer import actor

CHANGES_SHOWN = 20


@blueprint.route(f"{PLACE}/threshold", methods=["GET", "POST"])
def threshold(kind: str, id: int) -> ResponseReturnValue:
    place = managed_place(kind, id)
    saving = request.method == "POST"
    typed = request.form.get("bst", "") if saving else request.args.get("bst")
    try:
        bst = None if typed is None or "inherit" in request.form else _parse(typed)
    except ValueError as error:
        return _preview(place, applying(place), typed=typed, error=str(error)), 400
    if not saving:
        return _preview(place, applying(place) if bst is None else bst)
    with service().database.write() as session:
        set_threshold(session, place, bst, actor())
    now = applying(parent(place)) if bst is None else bst
    flash(f"The threshold is now {bst_text(now)}, and the verdicts follow it.")
    return redirect(place_url(place), 303)


def _parse(typed: str) -> float:
    try:
        number = float(typed.replace(",", "."))
    except ValueError:
        raise ValueError("The threshold must be a number, at least 0 and under 1.") from None
    return checked_bst(number)


def _preview(place: Place, bst: float, **refusal: Any) -> str:
    settings = service().settings
    scores, model = governed(reader(), access(), place)
    changes = audit.events_about(place).filter_by(action=Action.THRESHOLD).limit(CHANGES_SHOWN)
    return render_template(
        "threshold.html",
        place=place,
        bst=bst,
        present=applying(place),
        source=source(place),
        inherited=applying(parent(place)),
        counts=verdict_counts(scores, bst),
        counts_now=verdict_counts(scores, applying(place)),
        bins=histogram(scores, bst),
        presets=PRESETS,
        rates=error_rates(reader(), settings, model or current_version(settings)),
        changes=reader().scalars(changes).all(),
        **refusal,
    )
