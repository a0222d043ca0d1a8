"""Feeds re-scoring jobs to the workers, a few documents at a time."""

from uuid import UUID

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from humaninv.database import Database, lock
from humaninv.pipeline import bring_up_to_date
from humaninv.rescoring import ACTIVE, LOCK, finish, settle
from humaninv.store import ItemState, Job, JobItem, JobStatus, Work, now

# A job has no more documents than this with the workers, so jobs share them and cancel at once.
IN_FLIGHT = 200
# Documents to a transaction. On SQLite, intake waits while one is open.
STEP = 25


def advance_jobs(database: Database) -> None:
    """Safe to run in several processes."""
    with database.read() as session:
        active = session.scalars(select(Job.id).where(ACTIVE).order_by(Job.created_at)).all()
    for id in active:
        for _ in range(IN_FLIGHT // STEP):
            with database.write() as session:
                if not _advance(session, id):
                    break


def _advance(session: Session, id: UUID) -> bool:
    """Returns whether there is room and work for another step."""
    lock(session, LOCK)
    job = session.get(Job, id)
    if not (job and job.active):
        return False
    if job.status is JobStatus.QUEUED:
        job.status, job.started_at = JobStatus.RUNNING, now()
    settle(session, job)
    own = JobItem.job_id == id
    sent = session.scalars(select(func.count()).where(own, JobItem.state == ItemState.SENT)).one()
    # Work that is under way may be for another model or question, so its document waits its turn.
    busy = exists().where(Work.document_id == JobItem.document_id, Work.due_at.is_not(None))
    ready = select(JobItem).where(own, JobItem.state == ItemState.WAITING, ~busy)
    batch = session.scalars(ready.limit(max(min(STEP, IN_FLIGHT - sent), 0))).all()
    for item in batch:
        if item.score_id is None:  # it may have had its first score since the job began
            item.score = item.document.score
        if bring_up_to_date(session, item.document, job.model):
            item.state = ItemState.SENT
        else:
            finish(item)
    unfinished = exists().where(own, JobItem.state.in_([ItemState.WAITING, ItemState.SENT]))
    if not session.scalar(select(unfinished)):
        job.status = JobStatus.DONE
    return len(batch) == STEP
