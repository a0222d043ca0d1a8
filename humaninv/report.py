"""One document's report: what its page, its PDF and the API all show."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from humaninv.access import Access, author_label, document_label
from humaninv.blind import shown_result
from humaninv.models import error_rates
from humaninv.pattern import SENTENCES, Pattern, machine_share, pattern
from humaninv.reviews import reviews_of
from humaninv.settings import Settings
from humaninv.store import Document, Score, Submission
from humaninv_core.manifest import ErrorRates
from humaninv_core.results import Span


@dataclass(frozen=True)
class Report:
    """Apart from `document`, all of it is safe to show under blind marking."""

    document: Document
    author: str
    result: dict[str, Any]
    bst: float
    rates: ErrorRates | None
    pattern: Pattern | None
    machine_share: float | None
    sections: list[dict[str, Any]]
    # Every score that this document has had, newest first.
    scores: list[dict[str, Any]]
    # The author's documents for this assignment, this one among them, newest first.
    attempts: list[dict[str, Any]]
    reviews: Sequence[dict[str, str]]

    @property
    def sentence(self) -> str | None:
        return SENTENCES[self.pattern] if self.pattern else None

    def pieces(self) -> Iterator[tuple[int, str, bool, bool, str | None]]:
        """The text cut at every edge: offset, piece, is human, is machine, why it is excluded."""
        return cut(
            self.result["text"],
            self.result["human_spans"],
            self.result["machine_spans"],
            self.result["excluded"],
            [section["start"] for section in self.sections],
        )


def build_report(
    session: Session, settings: Settings, access: Access, document: Document
) -> Report:
    bst = document.submission.assignment.effective_bst
    found, share, sections = None, None, []
    if document.score and document.text:
        extraction, estimate = document.text.extraction, document.score.estimate
        found, share = pattern(extraction, estimate), machine_share(extraction, estimate)
        sections = [asdict(section) for section in estimate.sections]
    history = select(Score).filter_by(document_id=document.id).order_by(Score.id.desc())
    return Report(
        document=document,
        author=author_label(document.submission),
        result=shown_result(document),
        bst=bst,
        rates=error_rates(session, settings, document.model),
        pattern=found,
        machine_share=share,
        sections=sections,
        scores=[
            _figures(score, bst)
            | {"model": score.model, "at": score.created_at, "current": score is document.score}
            for score in session.scalars(history)
        ],
        attempts=_attempts(session, access, document.submission, bst),
        reviews=reviews_of(session, document),
    )


def _attempts(
    session: Session, access: Access, submission: Submission, bst: float
) -> list[dict[str, Any]]:
    query = (
        access.documents()
        .outerjoin(Document.score)
        .add_columns(Submission, Score)
        .where(Submission.assignment_id == submission.assignment_id)
        .where(Submission.author == submission.author)
        .order_by(Submission.attempt.desc(), Submission.submitted_at.desc())
        .order_by(Submission.version.desc(), Document.position)
    )
    return [
        _figures(score, bst)
        | {
            "document": document.id,
            "file": document_label(document),
            "status": document.status,
            "attempt": version.attempt,
            "latest": version.latest,
            "submitted_at": version.submitted_at,
        }
        for document, version, score in session.execute(query)
    ]


def _figures(score: Score | None, bst: float) -> dict[str, Any]:
    if score is None:
        return dict.fromkeys(["involvement", "interval", "verdict"])
    interval = [score.low, score.high]
    return {"involvement": score.involvement, "interval": interval, "verdict": score.verdict(bst)}


def cut(
    text: str,
    human: Sequence[Span],
    machine: Sequence[Span],
    excluded: Sequence[Mapping[str, Any]],
    breaks: Sequence[int] = (),
) -> Iterator[tuple[int, str, bool, bool, str | None]]:
    """Within one layer, spans are in order and do not overlap."""
    words, passages = _switches(human), _switches(machine)
    reasons = {part["end"]: None for part in excluded} | {p["start"]: p["why"] for p in excluded}
    edges = sorted({0, len(text), *words, *passages, *reasons, *breaks})
    is_human, is_machine, why = False, False, None
    for start, end in pairwise(edges):
        is_human, is_machine = words.get(start, is_human), passages.get(start, is_machine)
        why = reasons.get(start, why)
        yield start, text[start:end], is_human, is_machine, why


def _switches(spans: Sequence[Span]) -> dict[int, bool]:
    """Where one span ends and the next starts, the layer stays on."""
    return {end: False for _, end in spans} | {start: True for start, _ in spans}
