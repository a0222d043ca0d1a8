"""The state of the queues, for an administrator: what waits, what failed, and trying again."""

from typing import Any
from uuid import UUID

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session, contains_eager

from humaninv import audit
from humaninv.access import Access, author_label, document_label
from humaninv.broker import Broker
from humaninv.database import Database
from humaninv.lms import errands
from humaninv.pipeline import begin
from humaninv.result import Status
from humaninv.roles import administered_ids
from humaninv.store import Action, Assignment, Connection, Course, Document, Submission, Work, now
from humaninv.store.lms import Errand


def queues(session: Session, access: Access) -> list[dict[str, Any]]:
    """Each queue that holds anything. Counted in SQL, so true even while the broker is down."""
    work = _depths(_work(access), Work, Work.stage, Work.created_at)
    owed = _calls(access).where(Errand.kind.not_in(errands.RECURRING))
    calls = _depths(owed, Errand, Errand.kind, Errand.asked_at)
    return [
        {
            "stage": stage,
            "lane": lane,
            "waiting": total - running,
            "running": running,
            "oldest_seconds": round((now() - oldest).total_seconds(), 1),
        }
        for query in (work, calls)
        for stage, lane, total, running, oldest in session.execute(query)
    ]


def _depths(query: Select[Any], table: type[Work | Errand], stage: Any, since: Any) -> Any:
    return (
        query.where(table.due_at.is_not(None))
        .with_only_columns(
            stage, table.lane, func.count(), func.count(table.lease), func.min(since)
        )
        .group_by(stage, table.lane)
        .order_by(table.lane.desc(), stage)
    )


def count_failures(session: Session, access: Access) -> int:
    return session.scalars(_failed(access).with_only_columns(func.count(Work.document_id))).one()


def failures(session: Session, access: Access, offset: int, limit: int) -> list[dict[str, Any]]:
    whole = contains_eager(Work.document, Document.submission, Submission.assignment)
    query = _failed(access).options(whole).order_by(Work.created_at.desc(), Work.document_id)
    return [
        {
            "document": work.document_id,
            "assignment": work.document.submission.assignment.label,
            "author": author_label(work.document.submission),
            "file": document_label(work.document),
            "stage": work.stage,
            "tries": work.tries,
            "error": work.error,
            "queued_at": work.created_at,
        }
        for work in session.scalars(query.offset(offset).limit(limit))
    ]


def retry(
    database: Database, broker: Broker, access: Access, document: UUID | None, actor: str
) -> int:
    """Queue one failed document again, or with None all of them. Returns how many."""
    query = _failed(access).with_for_update(of=Work)
    with database.write() as session:
        failed = session.scalars(query.where(Work.document_id == document) if document else query)
        again = [_begin_again(session, work, actor) for work in failed.all()]
    broker.wake(again)
    return len(again)


def failed_calls(session: Session, access: Access) -> list[dict[str, Any]]:
    """Calls to an LMS that have gone wrong, by cause. One may be a submission that we lack."""
    cause = Connection.name, Errand.kind, Errand.error
    query = (
        _calls(access)
        .join(Connection, Connection.id == Errand.connection_id)
        .where(Errand.error.is_not(None))
        .with_only_columns(*cause, func.count(), func.count(Errand.due_at))
        .group_by(*cause)
        .order_by(*cause)
    )
    names = ("connection", "kind", "error", "count", "still_trying")
    return [dict(zip(names, row, strict=True)) for row in session.execute(query)]


def retry_calls(database: Database, access: Access, actor: str) -> int:
    """Make every failed call again now. Returns how many."""
    with database.write() as session:
        failed = failed_calls(session, access)
        names = {each["connection"] for each in failed}
        for connection in session.scalars(select(Connection).where(Connection.name.in_(names))):
            errands.retry_failed(session, connection.id)
            audit.record(session, actor, Action.RETRY, connection, "Retried the calls to the LMS")
    return sum(each["count"] for each in failed)


def _begin_again(session: Session, work: Work, actor: str) -> Work:
    document = work.document
    if document.status is Status.FAILED:
        document.status, document.reason, document.message = Status.QUEUED, None, None
    work.created_at = now()
    audit.record(session, actor, Action.RETRY, document, f"Tried again to {work.stage}")
    return begin(work, work.stage)


def _work(access: Access) -> Select[Any]:
    query = select(Work).join(Document).join(Submission).join(Assignment).join(Course)
    return query.where(Course.connection_id.in_(administered_ids(access)))


def _failed(access: Access) -> Select[Any]:
    return _work(access).where(Work.due_at.is_(None))


def _calls(access: Access) -> Select[Any]:
    return select(Errand).where(Errand.connection_id.in_(administered_ids(access)))
