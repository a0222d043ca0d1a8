"""How a class's scores are spread, and which verdicts a threshold gives them."""

from collections import Counter
from collections.abc import Iterable

from humaninv.listing import Entry
from humaninv.policy import Verdict, verdict
from humaninv.thresholds import Figures

BINS = 20


def figures(listed: Iterable[Entry]) -> list[Figures]:
    return [
        (entry.involvement, entry.low or 0, entry.high or 0)
        for entry in listed
        if entry.involvement is not None
    ]


def verdict_counts(scores: Iterable[Figures], bst: float) -> dict[str, int]:
    counts = Counter(verdict(involvement, (low, high), bst) for involvement, low, high in scores)
    return {str(each): counts[each] for each in reversed(Verdict)}


def histogram(scores: Iterable[Figures], bst: float) -> list[dict[str, int]]:
    """The verdicts in each twentieth of the scale.

    A bin includes its upper end, as "at or below the threshold" does, so that a line drawn
    between two bins has all the work that meets it on one side.
    """
    bins: list[list[Figures]] = [[] for _ in range(BINS)]
    for score in scores:
        bins[max(int(score[0] * BINS - 1e-9), 0)].append(score)
    return [verdict_counts(each, bst) for each in bins]
