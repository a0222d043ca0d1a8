"""Re-scoring jobs."""

from typing import Any
from uuid import UUID

from apiflask import fields
from sqlalchemy.orm import Session

from humaninv import rescoring
from humaninv.models import current_model
from humaninv.policy import Verdict
from humaninv.roles import managed_jobs
from humaninv.store import Job, JobStatus
from webhook.api.guard import blueprint
from webhook.api.places import PlaceIds, named_place
from webhook.api.shapes import Mention, Paging, choice
from webhook.context import access, reader, service
from webhook.viewer import actor, find_job, note_view

JOB = "/rescore-jobs/<uuid:id>"


class JobState(PlaceIds):
    id = fields.UUID()
    status = choice(JobStatus)
    done = fields.Integer(metadata={"description": "With those that were up to date already."})
    failed = fields.Integer()
    total = fields.Integer()
    changed = fields.Integer(metadata={"description": "Verdicts that have changed so far."})
    seconds_left = fields.Float(allow_none=True)
    model = fields.String()
    created_at = fields.DateTime()


class Outcome(Mention):
    before = choice(Verdict, allow_none=True)
    after = choice(Verdict, allow_none=True)


def _state(session: Session, id: UUID) -> dict[str, Any]:
    job = session.get_one(Job, id)
    return vars(rescoring.progress(session, job)) | {
        "id": job.id,
        "status": job.status,
        "model": job.model,
        "created_at": job.created_at,
        "course": job.course and job.course.external_id,
        "assignment": job.assignment and job.assignment.external_id,
    }


@blueprint.post("/rescore-jobs")
@blueprint.input(PlaceIds, arg_name="ids")
@blueprint.output(JobState, status_code=202)
def post_job(ids: dict[str, str]) -> dict[str, Any]:
    """Bring an assignment, a course or everything up to the present model."""
    place, model = named_place(**ids), current_model(service().settings).version
    with service().database.write() as session:
        return _state(session, rescoring.start_job(session, place, model, actor()).id)


@blueprint.get("/rescore-jobs")
@blueprint.input(Paging, location="query", arg_name="paging")
@blueprint.output(JobState(many=True))
def get_jobs(paging: dict[str, int]) -> list[dict[str, Any]]:
    """Newest first."""
    jobs = managed_jobs(access()).offset(paging["offset"]).limit(paging["limit"])
    return [_state(reader(), job.id) for job in reader().scalars(jobs).all()]


@blueprint.get(JOB)
@blueprint.output(JobState)
def get_job(id: UUID) -> dict[str, Any]:
    """A job's progress."""
    job = find_job(id)
    return _state(reader(), job.id)


@blueprint.get(f"{JOB}/changes")
@blueprint.input(Paging, location="query", arg_name="paging")
@blueprint.output(Outcome(many=True))
def get_job_changes(id: UUID, paging: dict[str, int]) -> list[dict[str, Any]]:
    """The documents whose verdict the job changed. Null stands for no score."""
    note_view((job := find_job(id)).place)
    return rescoring.outcomes(reader(), job, rescoring.CHANGED, **paging)


@blueprint.get(f"{JOB}/failures")
@blueprint.input(Paging, location="query", arg_name="paging")
@blueprint.output(Outcome(many=True))
def get_job_failures(id: UUID, paging: dict[str, int]) -> list[dict[str, Any]]:
    """The documents that could not be re-scored. They keep their earlier result."""
    return rescoring.outcomes(reader(), find_job(id), rescoring.FAILED, **paging)


@blueprint.post(f"{JOB}/cancel")
@blueprint.output(JobState)
def cancel_job(id: UUID) -> dict[str, Any]:
    """Stop a job. What it has re-scored stays re-scored."""
    job = find_job(id)
    with service().database.write() as session:
        rescoring.cancel_job(session, job, actor())
        return _state(session, id)


@blueprint.post(f"{JOB}/retry")
@blueprint.output(JobState)
def retry_job(id: UUID) -> dict[str, Any]:
    """Try a job's failed documents again."""
    job, model = find_job(id), current_model(service().settings).version
    with service().database.write() as session:
        rescoring.retry_job(session, job, model, actor())
        return _state(session, id)
