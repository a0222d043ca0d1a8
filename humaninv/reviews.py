"""An instructor's follow-up of one document."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from humaninv import audit
from humaninv.blind import masked
from humaninv.store import Action, Document, Review, ReviewState

MAX_NOTE_LENGTH = 5000

# For a query over documents. Null until one has been reviewed.
CURRENT_STATE = (
    select(Review.state)
    .where(Review.document_id == Document.id)
    .order_by(Review.id.desc())
    .limit(1)
    .correlate(Document)
    .scalar_subquery()
)


def add_review(
    session: Session, document: Document, state: ReviewState, note: str, actor: str
) -> None:
    session.add(Review(document_id=document.id, state=state, note=note.strip(), actor=actor))
    audit.record(session, actor, Action.REVIEW, document, f"Marked the document as {state}")


def reviews_of(session: Session, document: Document) -> Sequence[dict[str, str]]:
    """Newest first."""
    query = select(Review).filter_by(document_id=document.id).order_by(Review.id.desc())
    return [
        {
            "state": str(review.state),
            "note": masked(review.note, document.submission),
            "by": review.actor,
            "at": review.at.isoformat(timespec="seconds"),
        }
        for review in session.scalars(query)
    ]
