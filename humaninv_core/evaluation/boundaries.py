"""The second paper's measures: where a person's text ends and a machine's begins."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from humaninv_core.evaluation.involvement import Line
from humaninv_core.evaluation.predictions import Prediction
from humaninv_core.manifest import Crf
from humaninv_core.passages import Labels, machine_words, two_consecutive, viterbi
from humaninv_core.training.splices import Sample
from humaninv_core.windows import Floats


def boundary(machine: Labels) -> int:
    """The number of words before the first machine word."""
    return int(machine.argmax()) if machine.any() else len(machine)


def _sentences_right(prediction: Prediction, guess: Labels) -> list[bool]:
    """A sentence is right when all its words are. One that holds the true boundary is left out."""
    truth = np.array(prediction.row.machine_worded)
    cuts = pairwise([0, *Sample.of(prediction.row).sentence_ends(), len(truth)])
    return [(guess[a:b] == truth[a:b]).all() for a, b in cuts if len(set(truth[a:b])) == 1]


def by_decoder(predictions: Sequence[Prediction], crf: Crf) -> Iterator[Line]:
    continued = [p for p in predictions if p.row.kind == "continued"]
    human = [p for p in predictions if p.row.kind == "human"]
    decoders: dict[str, Callable[[Floats], Labels]] = {
        "first change": lambda odds: odds > 0,
        "two consecutive": lambda odds: two_consecutive(odds > 0),
        "CRF": lambda odds: viterbi(odds + np.float32(crf.bias), crf.switch),
        "shipped": lambda odds: machine_words(odds, crf),
    }
    for name, decode in decoders.items() if continued else ():
        guesses = [(p, decode(p.reading.machine_odds)) for p in continued]
        errors = np.abs(
            [boundary(g) - boundary(np.array(p.row.machine_worded)) for p, g in guesses]
        )
        marked = [decode(p.reading.machine_odds).any() for p in human]
        yield {
            "decoder": name,
            "texts": len(continued),
            "MAE": errors.mean(),
            "MARE": np.mean(errors / [len(guess) for _, guess in guesses]),
            "sentence accuracy": np.mean([r for pair in guesses for r in _sentences_right(*pair)]),
            "human texts with a passage": np.mean(marked) if human else None,
        }
