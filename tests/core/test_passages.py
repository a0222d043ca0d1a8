from itertools import product

import numpy as np
import pytest

from humaninv_core.manifest import Crf
from humaninv_core.passages import machine_words, runs, two_consecutive, viterbi


@pytest.mark.parametrize("switch", [0, 0.7, 3])
def test_viterbi_finds_the_best_of_all_labellings(switch):
    labellings = np.array(list(product([False, True], repeat=8)))
    changes = np.diff(labellings).sum(1)
    for evidence in np.random.default_rng(0).normal(0, 2, (40, 8)):
        best = labellings[(labellings @ evidence - switch * changes).argmax()]
        assert viterbi(evidence, switch).tolist() == best.tolist()


def test_one_odd_word_changes_no_author():
    labels = np.array([1, 0, 0, 1, 0, 0, 1, 1, 0, 1, 1], dtype=bool)
    assert list(runs(two_consecutive(labels))) == [(6, 11)]


def test_there_may_be_several_passages_but_none_on_little_evidence():
    odds = np.repeat([-4.0, 4, -4, 4, -4, 4], [20, 30, 20, 5, 20, 25])
    assert list(runs(machine_words(odds, Crf(least_evidence=50)))) == [(20, 50), (95, 120)]
