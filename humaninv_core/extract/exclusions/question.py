"""The assignment's question, where the student has copied it out."""

import re
from collections.abc import Iterator

from humaninv_core.extract.draft import Block
from humaninv_core.results import Span

_SENTENCE = re.compile(r"\S.*?(?:[.!?][\"”’)*_]*(?=\s)|$)")
_LABEL = re.compile(
    r"\W*(?:(?:essay )?(?:question|prompt|topic|task|q) ?\d*\W*[:.)]|\d+[.)])", re.I
)
_WORD = re.compile(r"[^\W_]+")
_RUN = 6


def copied(blocks: list[Block], question: list[Block]) -> Iterator[tuple[int, Span]]:
    """Whole sentences only: one that restates the question and goes on is the student's."""
    sentences = {_words(s) for block in question for s in _SENTENCE.findall(block.text)}
    runs = _runs(tuple(word for block in question for word in _words(block.text)))
    for i, block in enumerate(blocks if question else ()):
        after_match = False
        for sentence in _SENTENCE.finditer(block.text):
            words = _words(sentence[0])
            if len(words) >= _RUN:
                after_match = _runs(words) <= runs
            else:
                after_match = words in sentences and (len(words) > 2 or after_match)
            if after_match:
                yield i, sentence.span()


def _words(sentence: str) -> tuple[str, ...]:
    label = _LABEL.match(sentence)
    return tuple(_WORD.findall(sentence[label.end() if label else 0 :].casefold()))


def _runs(words: tuple[str, ...]) -> set[tuple[str, ...]]:
    return {words[i : i + _RUN] for i in range(len(words) - _RUN + 1)}
