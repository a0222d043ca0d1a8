import pytest

from humaninv.pattern import pattern
from humaninv_core.results import Estimate, Exclusion, Extraction

TEXT = "x" * 1000


@pytest.mark.parametrize(
    ("involvement", "interval", "machine", "expected"),
    [
        (0.95, (0.7, 1), [], "own"),
        (0.85, (0.6, 1), [(400, 480)], "own"),
        (0.5, (0.3, 0.7), [(0, 1000)], "reworded"),
        (0.45, (0.25, 0.65), [(300, 600), (650, 1000)], "continued"),
        (0.7, (0.4, 1), [(600, 1000)], "continued"),
        (0.95, (0.7, 1), [(600, 1000)], "unclear"),
        (0.05, (0, 0.25), [(20, 1000)], "generated"),
        (0.3, (0.1, 0.5), [(0, 1000)], "unclear"),  # between reworded and generated
        (0.1, (0, 0.3), [], "unclear"),  # the two signals disagree
        (0.9, (0.7, 1), [(0, 1000)], "unclear"),  # wholly own work is within the interval
        (0.1, (0, 0.9), [(0, 1000)], "unclear"),
        (0.5, (0.3, 0.7), [(0, 200), (500, 700)], "unclear"),
    ],
)
def test_the_two_signals_tell_the_cases_apart(involvement, interval, machine, expected):
    estimate = Estimate(200, involvement, interval, (), tuple(machine), ())
    assert pattern(Extraction(TEXT), estimate) == expected


def test_an_excluded_opening_is_not_the_students_beginning():
    extraction = Extraction(TEXT, (Exclusion(0, 400, "question"),))
    assert (
        pattern(extraction, Estimate(200, 0.05, (0, 0.25), (), ((402, 1000),), ())) == "generated"
    )
