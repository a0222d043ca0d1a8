"""Thresholds: a site's, overridden by a course's, overridden by an assignment's."""

from contextlib import suppress
from typing import Any

from apiflask import Schema, fields
from marshmallow import ValidationError

from humaninv.database import get_or_create
from humaninv.distribution import verdict_counts
from humaninv.errors import UserError
from humaninv.intake import IncomingAssignment, record_assignment
from humaninv.lookup import find_place
from humaninv.models import current_version, error_rates
from humaninv.policy import PRESETS, checked_bst
from humaninv.store import Connection, Course, Place
from humaninv.store.places import parent
from humaninv.thresholds import applying, governed, set_threshold
from webhook.api.guard import blueprint, connection_id
from webhook.api.places import ASSIGNMENT, COURSE, named_place, own_connection
from webhook.api.shapes import Counts, ErrorRate, error_rate
from webhook.context import access, reader, service
from webhook.viewer import actor


def _valid_bst(bst: float) -> None:
    try:
        checked_bst(bst)
    except ValueError as error:
        raise ValidationError(str(error)) from error


class Policy(Schema):
    bst = fields.Float(
        required=True, validate=_valid_bst, metadata={"description": "At least 0 and under 1."}
    )


class NamedPolicy(Policy):
    name = fields.String()
    allows = fields.String()


class Preview(Policy):
    verdicts = fields.Nested(Counts)
    error_rate = fields.Nested(ErrorRate, allow_none=True)


@blueprint.get("/policy/presets")
@blueprint.output(NamedPolicy(many=True))
def get_presets() -> list[dict[str, Any]]:
    """Thresholds in an instructor's words."""
    return [preset._asdict() for preset in PRESETS]


@blueprint.get("/policy")
@blueprint.get(f"{COURSE}/policy")
@blueprint.get(f"{ASSIGNMENT}/policy")
@blueprint.output(Policy)
def get_policy(course: str | None = None, assignment: str | None = None) -> dict[str, float]:
    """The threshold that applies here, or would apply to the first submission."""
    nearest: Place | None = own_connection()
    with suppress(UserError):
        for ids in ((course, None), (course, assignment)):
            nearest = find_place(reader(), own_connection(), *ids)
    return {"bst": applying(nearest)}


@blueprint.put("/policy")
@blueprint.put(f"{COURSE}/policy")
@blueprint.put(f"{ASSIGNMENT}/policy")
@blueprint.input(Policy, arg_name="policy")
@blueprint.output(Policy)
def put_policy(
    policy: dict[str, float], course: str | None = None, assignment: str | None = None
) -> dict[str, float]:
    """Set a threshold. Verdicts follow at once, and the audit log records the change."""
    with service().database.write() as session:
        place: Place = session.get_one(Connection, connection_id())
        if course and assignment:
            named = IncomingAssignment(course=course, assignment=assignment)
            place = record_assignment(session, connection_id(), named)
        elif course:
            place = get_or_create(session, Course, connection_id=place.id, external_id=course)
        set_threshold(session, place, policy["bst"], actor())
    return policy


@blueprint.delete("/policy")
@blueprint.delete(f"{COURSE}/policy")
@blueprint.delete(f"{ASSIGNMENT}/policy")
@blueprint.output(Policy)
def delete_policy(**ids: str) -> dict[str, float]:
    """Inherit the threshold again. Answers with the one that now applies."""
    place = named_place(**ids)
    with service().database.write() as session:
        set_threshold(session, place, None, actor())
    return {"bst": applying(parent(place))}


@blueprint.get("/policy/preview")
@blueprint.get(f"{COURSE}/policy/preview")
@blueprint.get(f"{ASSIGNMENT}/policy/preview")
@blueprint.input(Policy, location="query", arg_name="policy")
@blueprint.output(Preview)
def preview_policy(policy: dict[str, float], **ids: str) -> dict[str, Any]:
    """The verdicts that a threshold would give the latest work here. Nothing is changed."""
    bst, settings = policy["bst"], service().settings
    scores, model = governed(reader(), access(), named_place(**ids))
    rates = error_rates(reader(), settings, model or current_version(settings))
    return policy | {"verdicts": verdict_counts(scores, bst), "error_rate": error_rate(rates, bst)}
