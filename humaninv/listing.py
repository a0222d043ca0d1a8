"""An assignment's documents as a list to count, search and sort.

One query fetches a few numbers for each document, and the rest is done here: verdicts then come
from the one rule in `policy`, and search treats accents and capitals alike on both databases.
"""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy.orm import Session

from humaninv.access import Access, author_label, document_label
from humaninv.policy import Verdict, verdict
from humaninv.result import Status
from humaninv.reviews import CURRENT_STATE
from humaninv.store import Assignment, Document, ReviewState, Score, Submission

# A document's verdict, or else why it has none. In the order in which they need attention.
OUTCOMES = (
    Verdict.REVIEW,
    Verdict.INCONCLUSIVE,
    Status.FAILED,
    Status.NOT_SCORED,
    Status.QUEUED,
    Verdict.MEETS,
)


@dataclass(slots=True)
class Entry:
    """Under blind marking it holds no name, id or file name, so no use of it can leak one."""

    document: UUID
    submission: UUID
    author: str
    student: str | None
    team: str | None
    file: str
    attempt: int
    latest: bool
    submitted_at: datetime
    status: Status
    reason: str | None
    message: str | None
    words: int | None
    involvement: float | None
    low: float | None
    high: float | None
    verdict: Verdict | None
    review: ReviewState
    model: str | None

    @property
    def outcome(self) -> Verdict | Status:
        return self.verdict or self.status


class _Submission(NamedTuple):
    """What the labels read. A thousand of these cost a tenth of a thousand ORM objects."""

    assignment: Assignment
    id: UUID
    student_id: str | None
    student_name: str | None
    team_id: str | None


class _Document(NamedTuple):
    submission: _Submission
    position: int
    name: str


def entries(
    session: Session, access: Access, assignment: Assignment, *, earlier: bool = False
) -> list[Entry]:
    """The latest work, and with `earlier` also the attempts and drafts that it replaced."""
    query = access.documents().outerjoin(Document.score).where(Assignment.id == assignment.id)
    query = query.with_only_columns(
        *(Document.id, Document.submission_id, Document.position, Document.name, Document.model),
        *(Document.status, Document.reason, Document.message, CURRENT_STATE.label("review")),
        *(Submission.student_id, Submission.student_name, Submission.team_id),
        *(Submission.attempt, Submission.latest, Submission.submitted_at),
        *(Score.words, Score.involvement, Score.low, Score.high),
    ).order_by(Submission.submitted_at, Document.position)
    rows = session.execute(query if earlier else query.where(Submission.latest))
    bst = assignment.effective_bst
    return [_entry(row, assignment, bst) for row in rows]


def _entry(row: Any, assignment: Assignment, bst: float) -> Entry:
    blind = assignment.blind
    submission: Any = _Submission(
        assignment, row.submission_id, row.student_id, row.student_name, row.team_id
    )
    document: Any = _Document(submission, row.position, row.name)
    scored = row.involvement is not None
    return Entry(
        document=row.id,
        submission=row.submission_id,
        author=author_label(submission),
        student=None if blind else row.student_id,
        team=None if blind else row.team_id,
        file=document_label(document),
        attempt=row.attempt,
        latest=row.latest,
        submitted_at=row.submitted_at,
        status=row.status,
        reason=row.reason,
        message=row.message,
        words=row.words,
        involvement=row.involvement,
        low=row.low,
        high=row.high,
        verdict=verdict(row.involvement, (row.low, row.high), bst) if scored else None,
        review=row.review or ReviewState.OPEN,
        model=row.model,
    )


def tally(listed: Iterable[Entry]) -> dict[str, int]:
    counts = Counter(entry.outcome for entry in listed)
    return {str(outcome): counts[outcome] for outcome in OUTCOMES}


def matching(listed: Iterable[Entry], search: str = "", outcome: str = "") -> list[Entry]:
    """Those with this outcome, and every word of the search in their name, id or file name."""
    found = [entry for entry in listed if not outcome or entry.outcome == outcome]
    for word in _plain(search).split():
        found = [e for e in found if word in _plain(f"{e.author} {e.student or ''} {e.file}")]
    return found


SORT_KEYS: dict[str, Callable[[Entry], Any]] = {
    "verdict": lambda entry: (OUTCOMES.index(entry.outcome), entry.involvement or 0),
    "student": lambda entry: _plain(entry.author),
    "attempt": lambda entry: entry.attempt,
    "involvement": lambda entry: entry.involvement or 0,
    "review": lambda entry: list(ReviewState).index(entry.review),
}


def ordered(listed: Iterable[Entry], sort: str = "verdict") -> list[Entry]:
    """`sort` is one of `SORT_KEYS`, after a minus sign for descending order."""
    key = sort.removeprefix("-")
    by_name = sorted(listed, key=SORT_KEYS["student"])
    result = sorted(by_name, key=SORT_KEYS[key], reverse=sort != key)
    if key == "involvement":  # no score is not a low score
        result.sort(key=lambda entry: entry.involvement is None)
    return result


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
