"""Starting, following, cancelling and retrying re-scoring jobs. The sweeper drives them."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Select,
    and_,
    delete,
    func,
    insert,
    literal,
    or_,
    select,
    update,
)
from sqlalchemy.orm import Session, contains_eager, joinedload

from humaninv import audit
from humaninv.access import author_label, document_label
from humaninv.database import lock
from humaninv.pipeline import extractor_version
from humaninv.result import Status
from humaninv.store import (
    Action,
    Assignment,
    Course,
    Document,
    ItemState,
    Job,
    JobItem,
    JobStatus,
    Lane,
    Place,
    Score,
    Stage,
    Submission,
    Work,
    now,
)
from humaninv.store.places import place_ids, within

# Whoever changes a job takes this lock first.
LOCK = "rescoring"
ACTIVE = Job.status.in_([JobStatus.QUEUED, JobStatus.RUNNING])
SCORING = Work.stage.in_([Stage.EXTRACT, Stage.SCORE])
CHANGED = and_(JobItem.state == ItemState.DONE, JobItem.before.is_distinct_from(JobItem.after))
FAILED = JobItem.state == ItemState.FAILED
# The time left is worked out from the pace over this long, so it recovers after a stoppage.
PACE_WINDOW = timedelta(minutes=2)


@dataclass(frozen=True)
class Progress:
    done: int
    failed: int
    total: int
    changed: int
    seconds_left: float | None


def start_job(session: Session, place: Place | None, model: str, actor: str) -> Job:
    """Bring every document in a place to this model. If that is under way, returns that job."""
    lock(session, LOCK)
    ids = place_ids(place)
    if same := session.scalar(select(Job).filter_by(model=model, **ids).where(ACTIVE)):
        return same
    job = Job(model=model, actor=actor, **ids)
    session.add(job)
    session.flush()
    by_extractor = defaultdict(list)
    for id, question in session.execute(
        select(Assignment.id, Assignment.question).join(Course).where(within(place))
    ):
        by_extractor[extractor_version(question)].append(id)
    for extractor, assignments in by_extractor.items():
        _add_items(session, job, extractor, assignments)
    everything = select(func.count(Document.id)).join(Submission).join(Assignment).join(Course)
    items = _count(session, job)
    job.up_to_date = max(session.scalars(everything.where(within(place))).one() - items, 0)
    if not items:
        job.status = JobStatus.DONE
    audit.record(session, actor, Action.RESCORE, place, f"Started re-scoring with model {model}")
    return job


def _add_items(session: Session, job: Job, extractor: str, assignments: list[int]) -> None:
    # A refusal by the extractor names no model, and holds under any.
    stale = or_(Document.extractor.is_distinct_from(extractor), Document.model != job.model)
    documents = (
        select(literal(job.id), Document.id, Score.id)
        .join_from(Document, Submission)
        .outerjoin(Document.score)
        .where(Submission.assignment_id.in_(assignments), Document.file_id.is_not(None), stale)
    )
    session.execute(insert(JobItem).from_select(["job_id", "document_id", "score_id"], documents))


def cancel_job(session: Session, job: Job, actor: str) -> None:
    """Documents that it has not reached keep their scores."""
    job = _locked(session, job)
    if not job.active:
        return
    job.status = JobStatus.CANCELLED
    settle(session, job)
    sent = select(JobItem.document_id).filter_by(state=ItemState.SENT)
    session.execute(
        delete(Work).where(
            Work.document_id.in_(sent.filter_by(job_id=job.id)),
            Work.document_id.not_in(sent.join(Job).where(ACTIVE)),
            # A document with no result yet would be left without one for ever.
            ~Work.document.has(status=Status.QUEUED),
            Work.lane == Lane.BULK,
            SCORING,
        )
    )
    audit.record(session, actor, Action.RESCORE, job.place, "Cancelled re-scoring")


def retry_job(session: Session, job: Job, model: str, actor: str) -> None:
    """Try the failed items again, with the present model. A cancelled job stays cancelled."""
    job = _locked(session, job)
    if job.status is JobStatus.CANCELLED or not _count(session, job, FAILED):
        return
    failed = update(JobItem).filter_by(job_id=job.id).where(FAILED)
    session.execute(failed.values(state=ItemState.WAITING, error=None, ended_at=None))
    job.model = model
    if not job.active:
        job.status = JobStatus.QUEUED
    audit.record(session, actor, Action.RETRY, job.place, "Retried a re-scoring job’s failures")


def settle(session: Session, job: Job) -> None:
    """Note the outcome of each item whose work has ended."""
    ended = (
        select(JobItem, Work.error)
        .outerjoin(Work, and_(Work.document_id == JobItem.document_id, SCORING))
        .where(JobItem.job_id == job.id, JobItem.state == ItemState.SENT, Work.due_at.is_(None))
    )
    # The documents are read afterwards, so that none is older than its work's end.
    errors = {item.document_id: error for item, error in session.execute(ended)}
    for item in session.scalars(_items(job, JobItem.document_id.in_(errors))):
        if error := errors[item.document_id]:
            fail(item, f"It could not be scored: {error}.")
        elif (used := item.document.model) not in (job.model, None):
            fail(item, f"The workers run model {used}, not {job.model}. Check HUMANINV_MODEL.")
        else:
            finish(item)


def finish(item: JobItem) -> None:
    bst, score = item.document.submission.assignment.effective_bst, item.document.score
    item.state, item.ended_at = ItemState.DONE, now()
    item.before = item.score.verdict(bst) if item.score else None
    item.after = score.verdict(bst) if score else None


def fail(item: JobItem, error: str) -> None:
    item.state, item.ended_at, item.error = ItemState.FAILED, now(), error


def _items(job: Job, *conditions: ColumnElement[bool]) -> Select[Any]:
    document = contains_eager(JobItem.document)
    return (
        select(JobItem)
        .join(JobItem.document)
        .where(JobItem.job_id == job.id, *conditions)
        .options(joinedload(JobItem.score), document.joinedload(Document.score))
        .options(document.joinedload(Document.submission).joinedload(Submission.assignment))
    )


def progress(session: Session, job: Job) -> Progress:
    by_state = select(JobItem.state, func.count()).filter_by(job_id=job.id).group_by(JobItem.state)
    counts = Counter(dict(session.execute(by_state).all()))
    seconds_left = None
    if job.status is JobStatus.RUNNING and job.started_at:
        since = max(job.started_at, now() - PACE_WINDOW)
        if recent := _count(session, job, JobItem.ended_at >= since):
            left = counts[ItemState.WAITING] + counts[ItemState.SENT]
            seconds_left = round(left * (now() - since).total_seconds() / recent, 1)
    return Progress(
        done=job.up_to_date + counts[ItemState.DONE],
        failed=counts[ItemState.FAILED],
        total=job.up_to_date + counts.total(),
        changed=_count(session, job, CHANGED),
        seconds_left=seconds_left,
    )


def outcomes(
    session: Session, job: Job, which: ColumnElement[bool], offset: int, limit: int | None
) -> list[dict[str, Any]]:
    """The `CHANGED` or the `FAILED` items, as a page or export may show them."""
    query = _items(job, which).order_by(JobItem.ended_at, JobItem.document_id)
    return [
        {
            "document": item.document_id,
            "assignment": item.document.submission.assignment.label,
            "author": author_label(item.document.submission),
            "file": document_label(item.document),
            "before": item.before,
            "after": item.after,
            "error": item.error,
        }
        for item in session.scalars(query.offset(offset).limit(limit))
    ]


def _locked(session: Session, job: Job) -> Job:
    lock(session, LOCK)
    return session.get_one(Job, job.id, populate_existing=True)


def _count(session: Session, job: Job, *conditions: ColumnElement[bool]) -> int:
    return session.scalars(select(func.count()).where(JobItem.job_id == job.id, *conditions)).one()
