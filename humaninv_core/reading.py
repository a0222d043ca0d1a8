"""One pass of the network over a text of any length, before any calibration."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from humaninv_core.windows import Floats, Integers, Tokens, Windower

# Framed windows in; for each id its involvement, and its log-odds of being a human word and of
# being machine-worded.
Encoder = Callable[[Sequence[Integers]], list[Floats]]


@dataclass(frozen=True)
class Reading:
    tokens: Tokens
    token_involvement: Floats
    human_word_odds: Floats
    machine_odds: Floats

    @property
    def involvement(self) -> float:
        """A mean over tokens, as the label is, so windows add up exactly to the document."""
        return float(self.token_involvement.mean())

    @property
    def tokens_per_word(self) -> float:
        """High where the vocabulary has met few of the words: jargon, formulae, garbled text."""
        return len(self.tokens.ids) / len(self.machine_odds)


def read(words: Sequence[str], windower: Windower, encoder: Encoder) -> Reading:
    tokens = windower.cut(words)
    framed = encoder([windower.framed(tokens.ids[window]) for window in tokens.windows])
    outputs = np.concatenate([window[1:-1] for window in framed])
    # A word with any machine piece counts as machine.
    machine = np.full(len(words), -np.inf, dtype=np.float32)
    np.maximum.at(machine, tokens.word, outputs[:, 2])
    return Reading(tokens, outputs[:, 0], tokens.word_means(outputs[:, 1], len(words)), machine)
