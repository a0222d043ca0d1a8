"""The rule that turns a score and a threshold (BST) into a verdict."""

from enum import StrEnum
from typing import NamedTuple

DEFAULT_BST = 0.5


class Verdict(StrEnum):
    MEETS = "meets"
    INCONCLUSIVE = "inconclusive"
    REVIEW = "review"


class Preset(NamedTuple):
    name: str
    bst: float
    allows: str


# Each lies just under the involvement that is typical of the help that it allows, as measured in
# the training pairs: grammar only 0.83 to 0.94, a rewritten draft 0.38 to 0.58, expansion from 0.2.
PRESETS = (
    Preset("AI for proofreading only", 0.7, "Spelling and grammar may be corrected."),
    Preset("Mostly my own work", DEFAULT_BST, "Sentences may be polished here and there."),
    Preset("AI may reword my draft", 0.35, "The ideas are the student’s; the words need not be."),
    Preset("AI may expand my notes", 0.15, "The student supplies more than the question."),
)


def checked_bst(bst: float) -> float:
    """At 1 or more, even wholly human work could not meet the threshold."""
    if not 0 <= bst < 1:
        raise ValueError(f"The threshold must be at least 0 and under 1, not {bst}.")
    return bst


def effective_bst(site: float | None, course: float | None, assignment: float | None) -> float:
    """The most specific threshold that is set."""
    return next(bst for bst in (assignment, course, site, DEFAULT_BST) if bst is not None)


def verdict(involvement: float, interval: tuple[float, float], bst: float) -> Verdict:
    if involvement > bst:
        return Verdict.MEETS
    return Verdict.REVIEW if interval[1] <= bst else Verdict.INCONCLUSIVE


def bst_text(bst: float) -> str:
    """Two decimals like a score, and more only if the threshold has them."""
    return f"{bst:.2f}" if round(bst, 2) == bst else str(bst)


def score_text(value: float, bst: float = 1) -> str:
    """Two decimals, or all four where rounding would move it to the threshold's other side."""
    return f"{value:.2f}" if (round(value, 2) > bst) == (value > bst) else f"{value:.4f}"
