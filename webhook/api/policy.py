"""An assignment's threshold."""

from apiflask import Schema
from apiflask.fields import Float
from marshmallow import ValidationError

from humaninv.intake import IncomingAssignment, record_assignment
from humaninv.policy import checked_bst, effective_bst
from humaninv.store import Assignment, Connection, Course
from webhook.api.guard import blueprint, connection_id
from webhook.context import access, reader, service

PATH = "/courses/<id:course>/assignments/<id:assignment>/policy"


def _valid_bst(bst: float) -> None:
    try:
        checked_bst(bst)
    except ValueError as error:
        raise ValidationError(str(error)) from error


class Policy(Schema):
    bst = Float(
        required=True, validate=_valid_bst, metadata={"description": "At least 0 and under 1."}
    )


@blueprint.get(PATH)
@blueprint.output(Policy)
def get_policy(course: str, assignment: str) -> dict[str, float]:
    """The threshold that applies to an assignment, or would apply to its first submission."""
    in_course = Course.external_id == course
    query = access().assignments().where(in_course, Assignment.external_id == assignment)
    if known := reader().scalar(query):
        return {"bst": known.effective_bst}
    parent = reader().scalar(access().courses().where(in_course))
    site = reader().get_one(Connection, connection_id())
    return {"bst": effective_bst(site.bst, parent.bst if parent else None, None)}


@blueprint.put(PATH)
@blueprint.input(Policy, arg_name="policy")
@blueprint.output(Policy)
def put_policy(course: str, assignment: str, policy: dict[str, float]) -> dict[str, float]:
    """Set an assignment's threshold. Verdicts follow at once."""
    with service().database.write() as session:
        named = IncomingAssignment(course=course, assignment=assignment)
        record_assignment(session, connection_id(), named).bst = policy["bst"]
    return policy
