"""The one cleaner, shared by labelling, training and serving.

The model sees words alone. Line breaks, list marks, Markdown and typography depend on the editor
and the file format, and in the training data they give the author away.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from humaninv_core.characters import INVISIBLE, repair
from humaninv_core.results import Exclusion, Span


class Word(NamedTuple):
    """A run of characters between spaces: where it stands, and what the model reads for it."""

    start: int
    end: int
    text: str


_WORD = re.compile(r"^[ \t]*(?:[-+>–]|\d{1,2}[.)])(?=[ \t])|(\S+)", re.MULTILINE)
_TYPOGRAPHY = str.maketrans("‘’‚‛′´“”„‟«»‐‑‒–−", "''''''\"\"\"\"\"\"-----", "•◦▪●■‣∙·\uf0b7\uf0a7")
_RULES = [
    (re.compile(r"``|''"), '"'),
    (re.compile(r"[*`]+|^#+$|^[-=]{3,}$|(?<!\w)_+|(?<!_)_+(?!\w)"), ""),
    (re.compile(r"[—―]+|-{2,}"), " - "),
    (re.compile(r"(?<=[a-z]{2}[.!?])(?=[A-Z][a-z])"), " "),
]
_SENTENCE_END = re.compile(r"[.!?][\"')\]]*$")
_ABBREVIATION = re.compile(r"\W*(?:(?:[A-Za-z]\.)+|(?:Mrs?|Ms|Dr|Prof|St|Fig|No|vs|al|cf|pp)\.)")
_CORE = re.compile(r"[^\W_](?:.*[^\W_])?")


@lru_cache(maxsize=1 << 16)
def _plain(word: str) -> str:
    word = unicodedata.normalize("NFKC", INVISIBLE.sub("", word).translate(_TYPOGRAPHY))
    for pattern, replacement in _RULES:
        word = pattern.sub(replacement, word)
    return " ".join(word.split())


def _clean(word: str) -> str:
    # Very long runs (an embedded image, say) would pin their memory in the cache.
    return _plain(word) if len(word) < 64 else _plain.__wrapped__(word)


def split_words(text: str, excluded: Iterable[Exclusion] = ()) -> list[Word]:
    """The words of `text` outside `excluded`, with their offsets in `text`."""
    text = repair(text)
    edges = [0, *(edge for part in excluded for edge in (part.start, part.end)), len(text)]
    return [
        Word(match.start(), match.end(), cleaned)
        for start, end in zip(edges[::2], edges[1::2], strict=True)
        for match in _WORD.finditer(text, start, end)
        if match[1] and (cleaned := _clean(match[1]))
    ]


def spaced(word: str) -> str:
    """A cleaned word with the space that goes before it, which closing punctuation never has."""
    return word if word[0] in ",.;:!?)" else " " + word


def ends_sentence(word: str) -> bool:
    return bool(_SENTENCE_END.search(word)) and not _ABBREVIATION.fullmatch(word)


def core(word: str) -> Span | None:
    """Where the word's letters and digits lie, without the punctuation around them."""
    match = _CORE.search(word)
    return match.span() if match else None
