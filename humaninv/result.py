"""One document's result, the same from the API and from `humaninv score --json`."""

from dataclasses import asdict
from enum import StrEnum
from typing import Any

from humaninv.policy import verdict
from humaninv_core.results import Estimate, Extraction, NotScored


class Status(StrEnum):
    QUEUED = "queued"
    SCORED = "scored"
    NOT_SCORED = "not_scored"
    FAILED = "failed"


def document_result(
    file: str,
    *,
    status: str,
    extraction: Extraction | None,
    estimate: Estimate | None,
    refusal: NotScored | None,
    bst: float,
    model: str | None,
) -> dict[str, Any]:
    """Every key is always present; what is not known is null or empty, never 0."""
    extraction = extraction or Extraction("")
    result: dict[str, Any] = {
        "file": file,
        "status": str(status),
        "reason": str(refusal.reason) if refusal else None,
        "message": refusal.message if refusal else None,
        "text": extraction.text,
        "words": None,
        "involvement": None,
        "interval": None,
        "verdict": None,
        "human_spans": [],
        "machine_spans": [],
        "excluded": [asdict(exclusion) for exclusion in extraction.excluded],
        "notices": list(extraction.notices),
        "model": model,
    }
    if estimate:
        result |= {
            "words": estimate.words,
            "involvement": estimate.involvement,
            "interval": list(estimate.interval),
            "verdict": str(verdict(estimate.involvement, estimate.interval, bst)),
            "human_spans": list(estimate.human_spans),
            "machine_spans": list(estimate.machine_spans),
        }
    return result
