"""Which words of a text the person's input accounts for."""

from collections.abc import Sequence
from functools import lru_cache

from simplemma import lemmatize
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from humaninv_core.cleaning import core

# Shorter runs, such as "one of the", recur by chance in a text written afresh.
SURVIVING_RUN = 4


def bare(word: str) -> str:
    start, end = core(word) or (0, 0)
    return word[start:end].lower()


@lru_cache(maxsize=1 << 18)
def _content_lemma(word: str) -> str | None:
    stem = bare(word).removesuffix("'s")
    if not stem or stem.endswith("n't") or stem.partition("'")[0] in ENGLISH_STOP_WORDS:
        return None
    lemma = lemmatize(stem, lang="en").lower()
    return None if lemma in ENGLISH_STOP_WORDS else lemma


def supplied_words(human_input: Sequence[str], text: Sequence[str]) -> list[bool]:
    """True for each word whose lemma is in the input, unless it is a stop word or punctuation."""
    lemmas = set(map(_content_lemma, human_input)) - {None}
    return [_content_lemma(word) in lemmas for word in text]


def _runs(words: Sequence[str]) -> list[tuple[str, ...]]:
    plain = [bare(word) for word in words]
    return list(zip(*(plain[skip:] for skip in range(SURVIVING_RUN)), strict=False))


def reworded_words(human_input: Sequence[str], text: Sequence[str]) -> list[bool]:
    """True for each word that is in no run of words that survives from the input."""
    survivors = set(_runs(human_input))
    machine = [True] * len(text)
    for start, run in enumerate(_runs(text)):
        if run in survivors:
            machine[start : start + SURVIVING_RUN] = [False] * SURVIVING_RUN
    return machine
