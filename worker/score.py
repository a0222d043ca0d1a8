"""The score stage: from a document's text to its score."""

from contextlib import nullcontext
from functools import partial

from sqlalchemy import select
from sqlalchemy.orm import Session

from humaninv.database import lock
from humaninv.pipeline import end, postpone
from humaninv.store import Lane, Score, Text, Work
from humaninv_core.results import Estimate, NotScored
from humaninv_core.scorer import Scorer
from worker.lease import Lease
from worker.overtaking import overtaking


def score(scorer: Scorer, lease: Lease) -> None:
    with lease.write() as (session, work):
        text = session.get_one(Text, (work.document_id, work.extractor))
        lock(session, text.digest)
        if session.scalar(select(Work.document_id).filter_by(running=text.digest)):
            # Another worker has the same text in the model. Waiting for it is not a try.
            work.tries -= 1
            return postpone(work, 0)
        same_text = select(Score).filter_by(model=scorer.version).join(Text)
        if known := session.scalar(same_text.filter_by(digest=text.digest).limit(1)):
            return _finish(session, work, scorer.version, known.estimate, lease.age())
        work.running = text.digest
    # A long document in a bulk job must not keep a student's submission waiting.
    sharing = overtaking(lease, partial(score, scorer)) if work.lane is Lane.BULK else nullcontext()
    outcome: Estimate | NotScored
    try:
        with sharing:
            outcome = scorer.score(text.extraction)
    except NotScored as refusal:
        outcome = refusal
    with lease.write() as (session, work):
        return _finish(session, work, scorer.version, outcome, lease.age())


def _finish(
    session: Session, work: Work, model: str, outcome: Estimate | NotScored, seconds: float
) -> None:
    version = {"document_id": work.document_id, "extractor": work.extractor, "model": model}
    # A document has this score already when the service returns to an earlier model.
    if isinstance(outcome, Estimate) and not session.scalar(select(Score.id).filter_by(**version)):
        session.add(Score.of(outcome, **version, seconds=seconds))
    end(work.document, work.extractor, model, outcome if isinstance(outcome, NotScored) else None)
    session.delete(work)
