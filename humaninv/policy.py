"""The rule that turns a score and a threshold (BST) into a verdict."""

from enum import StrEnum

DEFAULT_BST = 0.5


class Verdict(StrEnum):
    MEETS = "meets"
    INCONCLUSIVE = "inconclusive"
    REVIEW = "review"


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
