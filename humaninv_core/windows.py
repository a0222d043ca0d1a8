"""The one windower: words become tokens, cut into windows that the encoder can take."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from humaninv_core.cleaning import ends_sentence, spaced

Integers = NDArray[np.int64]
Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Tokens:
    """A text's tokens. `word` gives each one's word; the windows hold each exactly once."""

    ids: Integers
    word: Integers
    windows: list[slice]

    def word_means(self, values: Floats, words: int) -> Floats:
        """Average per-token values over each word."""
        counts = np.bincount(self.word, minlength=words).clip(min=1)
        return (np.bincount(self.word, values, words) / counts).astype(np.float32)


class Windower:
    def __init__(self, tokenizer: Tokenizer, max_tokens: int) -> None:
        """`max_tokens` includes the two marks that `framed` puts around a window."""
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self._opening, self._closing = tokenizer.encode("").ids
        # An essay that contains "</s>" is still only text.
        tokenizer.encode_special_tokens = True
        self._tokenizer = tokenizer
        self._room = max_tokens - 2

    def cut(self, words: Sequence[str]) -> Tokens:
        encoding = self._tokenizer.encode(
            [spaced(word) for word in words], is_pretokenized=True, add_special_tokens=False
        )
        word = np.array(encoding.word_ids, dtype=np.int64)
        word_ends = np.flatnonzero(np.diff(word)) + 1
        closes = np.array([ends_sentence(text) for text in words], dtype=bool)
        sentence_ends = word_ends[closes[word[word_ends - 1]]]
        windows, start = [], 0
        while start < len(word):
            end = self._window_end(start, len(word), (sentence_ends, word_ends))
            windows.append(slice(start, end))
            start = end
        return Tokens(np.array(encoding.ids, dtype=np.int64), word, windows)

    def framed(self, ids: Integers) -> Integers:
        return np.concatenate(([self._opening], ids, [self._closing]))

    def _window_end(self, start: int, total: int, preferred: Sequence[Integers]) -> int:
        """Aim at windows of equal size: a short last one would be judged on too little."""
        left = total - start
        if left <= self._room:
            return total
        size = left // ceil(left / self._room)
        for ends in preferred:
            low, high = np.searchsorted(ends, (start + size // 2, start + self._room), "right")
            if low < high:
                return int(ends[low + np.abs(ends[low:high] - start - size).argmin()])
        return start + size
