"""Changing a threshold, and seeing first what the change would do."""

from statistics import mode
from typing import cast

from sqlalchemy import select
from sqlalchemy.orm import Session

from humaninv import audit
from humaninv.access import Access
from humaninv.policy import DEFAULT_BST, bst_text, checked_bst
from humaninv.store import (
    Action,
    Assignment,
    Connection,
    Course,
    Document,
    Place,
    Score,
    Submission,
)
from humaninv.store.places import parent, within

# Involvement, and the two ends of its interval.
Figures = tuple[float, float, float]


def source(place: Place | None) -> Place | None:
    """The place whose threshold applies here, or None where the built-in default does."""
    while place and place.bst is None:
        place = parent(place)
    return place


def applying(place: Place | None) -> float:
    found = source(place)
    return DEFAULT_BST if found is None or found.bst is None else found.bst


def set_threshold(session: Session, place: Place, bst: float | None, actor: str) -> None:
    """None makes the place inherit again. Verdicts are derived when read, and follow at once."""
    table = type(place)
    stored = select(table.bst).filter_by(id=place.id).with_for_update(key_share=True)
    if (before := session.scalar(stored)) == bst:
        return
    row = cast(Place, session.get_one(table, place.id))
    row.bst = None if bst is None else checked_bst(bst)
    old, new = ("inherited" if each is None else bst_text(each) for each in (before, bst))
    summary = f"Changed the threshold from {old} to {new}"
    audit.record(session, actor, Action.THRESHOLD, row, summary, before=before, after=bst)


def governed(session: Session, access: Access, place: Place) -> tuple[list[Figures], str | None]:
    """The latest scores that this place's threshold decides, and the model behind most of them."""
    query = access.documents().join(Document.score).where(within(place), Submission.latest)
    if not isinstance(place, Assignment):
        query = query.where(Assignment.bst.is_(None))
    if isinstance(place, Connection):
        query = query.where(Course.bst.is_(None))
    columns = query.with_only_columns(Score.involvement, Score.low, Score.high, Score.model)
    rows = session.execute(columns).all()
    return [(row[0], row[1], row[2]) for row in rows], mode([row[3] for row in rows] or [None])
