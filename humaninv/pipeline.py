"""A document's steps from stage to stage, as changes to its rows."""

from datetime import timedelta

from sqlalchemy.orm import Session

from humaninv.result import Status
from humaninv.store import Document, Lane, Stage, Text, Work, now
from humaninv.tokens import digest
from humaninv_core.extract import VERSION
from humaninv_core.results import NotScored

# Seconds before each further try. When they run out, the document has failed.
RETRY_DELAYS = {Stage.EXTRACT: (1, 5, 15, 30), Stage.SCORE: (1, 5, 15, 30)}


def extractor_version(question: str | None) -> str:
    """The extraction half of a pipeline version. The question decides what is excluded."""
    return f"{VERSION}+{digest(question)[:12]}" if question else VERSION


def begin(work: Work, stage: Stage) -> Work:
    """Queue a stage. After the commit, pass the row to `Broker.wake`."""
    work.stage, work.due_at, work.tries, work.error = stage, now(), 0, None
    # Bulk work is left to the sweeper, which feeds it in as the workers have room.
    work.sent_at = work.due_at if work.lane is Lane.LIVE else None
    work.lease = work.running = None
    return work


def postpone(work: Work, seconds: float) -> None:
    """Give up the lease. The sweeper sends the work again when the time has passed."""
    work.lease = work.running = work.sent_at = None
    work.due_at = now() + timedelta(seconds=seconds)


def retry_or_fail(work: Work, reason: str, error: str) -> None:
    delays = RETRY_DELAYS[work.stage]
    work.error = error
    if work.tries <= len(delays):
        postpone(work, delays[work.tries - 1])
        return
    work.lease = work.running = work.sent_at = work.due_at = None
    document = work.document
    # A failed re-scoring leaves the result that the document already has.
    if document.status is Status.QUEUED:
        document.status, document.reason = Status.FAILED, reason
        document.message = (
            f"The service tried {work.tries} times to {work.stage} this document: {error}."
            " It says nothing about the work. Ask an administrator to try again."
        )


def end(
    document: Document,
    extractor: str | None = None,
    model: str | None = None,
    refusal: NotScored | None = None,
) -> None:
    """Make this pipeline version's score, or its refusal, the document's result."""
    document.extractor, document.model = extractor, model
    document.status = Status.NOT_SCORED if refusal else Status.SCORED
    document.reason = str(refusal.reason) if refusal else None
    document.message = refusal.message if refusal else None


def bring_up_to_date(
    session: Session, document: Document, model: str, lane: Lane = Lane.BULK
) -> Work | None:
    """Queue what a document lacks of the current pipeline version, or retry it if it failed.

    Returns its work row, or None if there is nothing to do. `model` is the workers' model version.
    The present result stays until the new one is there, and earlier scores are kept.
    """
    # The work row before the document, as the workers do; they cannot then end it under us.
    session.get(Work, document.id, with_for_update=True)
    session.refresh(document, with_for_update={"key_share": True})
    work = session.get(Work, document.id, populate_existing=True)
    if work and work.due_at:
        return work
    extractor = extractor_version(document.submission.assignment.question)
    # A refusal by the extractor names no model, and holds under any.
    current = document.extractor == extractor and document.model in (model, None)
    if current or document.file_id is None:
        if work:
            session.delete(work)
        return None
    if document.status is Status.FAILED:
        document.status, document.reason, document.message = Status.QUEUED, None, None
    has_text = session.get(Text, (document.id, extractor)) is not None
    work = work or Work(document=document)
    work.lane, work.extractor, work.created_at = lane, extractor, now()
    session.add(begin(work, Stage.SCORE if has_text else Stage.EXTRACT))
    return work
