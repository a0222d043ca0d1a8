"""Sentences that the pages and the PDF share. A student may read any of them."""

from datetime import datetime

from humaninv.policy import Verdict, bst_text
from humaninv_core.manifest import ErrorRates

CAUTION = (
    "This is a statistical estimate, and it can be wrong. It is a reason for a conversation, never"
    " a grade or a finding of misconduct."
)
INVOLVEMENT = "Involvement estimates how much of the content came from the student, from 0 to 1."

_VERDICTS = {
    Verdict.MEETS: "The estimate is above the threshold of {}.",
    Verdict.INCONCLUSIVE: "The interval reaches both sides of the threshold of {}.",
    Verdict.REVIEW: "The whole interval is at or below the threshold of {}.",
}
_EXCLUSIONS = {
    "contents": "table of contents",
    "question": "the assignment’s question",
    "title": "title or heading",
}


def verdict_meaning(verdict: Verdict, bst: float) -> str:
    return _VERDICTS[verdict].format(bst_text(bst))


def exclusion_label(why: str) -> str:
    return f"Not scored: {_EXCLUSIONS.get(why, why.replace('_', ' '))}"


def error_rate(rates: ErrorRates | None, bst: float) -> str:
    if rates is None:
        return "No error rate has been measured for this model, so treat its estimates with care."
    rate, total = rates.at(bst), rates.human_texts
    # Between two measured thresholds, the rate is that of the stricter one.
    bound = "" if bst in map(float, rates.reviewed) else "at most "
    # The count comes with the share, because "0.0%" alone would promise too much.
    return (
        f"In this model’s evaluation, {bound}{rate:.1%} of wholly human texts"
        f" ({round(rate * total):,} of {total:,}) were wrongly marked for review at this threshold."
    )


def moment(when: datetime | str) -> str:
    when = datetime.fromisoformat(when) if isinstance(when, str) else when
    return f"{when.day} {when:%b %Y, %H:%M} UTC"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
