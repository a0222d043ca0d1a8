import pytest

from humaninv.policy import effective_bst, score_text, verdict


@pytest.mark.parametrize(
    ("site", "course", "assignment", "expected"),
    [(None, None, None, 0.5), (0.2, None, None, 0.2), (0.2, 0.3, None, 0.3), (0.2, 0.3, 0.0, 0.0)],
)
def test_the_most_specific_threshold_applies(site, course, assignment, expected):
    assert effective_bst(site, course, assignment) == expected


@pytest.mark.parametrize(
    ("involvement", "high", "expected"),
    [(0.51, 0.6, "meets"), (0.5, 0.6, "inconclusive"), (0.3, 0.5, "review")],
)
def test_review_needs_the_whole_interval_at_or_below_the_threshold(involvement, high, expected):
    assert verdict(involvement, (0.1, high), 0.5) == expected


def test_rounding_never_moves_a_score_across_the_threshold():
    shown = [score_text(value, 0.5) for value in (0.4981, 0.5, 0.5032, 0.5051)]
    assert shown == ["0.50", "0.50", "0.5032", "0.51"]
