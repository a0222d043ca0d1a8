"""Joining the lines of a wrapped paragraph again, in a PDF or a hard-wrapped text."""

import re
from collections.abc import Container, Iterable
from functools import cache, cached_property
from itertools import pairwise

ENDS_SENTENCE = re.compile(r"[.!?:…][\"'”’)\]]*\d{0,2}$")
LIST_MARK = re.compile(
    r"(?:[-–*+•◦▪●○■‣∙·]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)]|\[\d{1,3}\])(?=\s|$)"
)
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BEFORE_HYPHEN = re.compile(r"([^\W\d_]+)[-‐]$")
_LETTERS = re.compile(r"[^\W\d_]+")
_CLINGS = re.compile(r"\S[-‐–—/]$")


@cache
def _dictionary() -> Container[str]:
    from spellchecker import SpellChecker

    return SpellChecker().word_frequency.dictionary


class Joiner:
    """Tells "infor-/mation" from "well-/known": by the document's own words, then a dictionary."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = lines

    def join(self, lines: list[str]) -> str:
        return "".join(self._ending(*pair) for pair in pairwise(lines)) + lines[-1]

    def _ending(self, line: str, following: str) -> str:
        if line.endswith("\xad"):
            return line[:-1]
        left, right = _BEFORE_HYPHEN.search(line[-40:]), _LETTERS.match(following)
        if left and right and self._is_one_word(left[1], right[0]):
            return line[:-1]
        # As in "pre- and post-war".
        suspended = (
            left and right and right[0] in {"and", "or"} and following[right.end() :][:1] == " "
        )
        clings = _CLINGS.match(line[-2:]) or re.match(r"—\S", following)
        return line if clings and not suspended else line + " "

    def _is_one_word(self, left: str, right: str) -> bool:
        if right[0].isupper() != left.isupper() and len(left) > 1:
            return False
        left, right = left.lower(), right.lower()
        if f"{left}-{right}" in self._words:
            return False
        if left + right in self._words or left + right in _dictionary():
            return True
        return (
            len(right) < 3
            or right not in _dictionary()
            or (len(right) < 5 and left not in _dictionary())
        )

    @cached_property
    def _words(self) -> set[str]:
        return set(_WORD.findall("\n".join(self._lines).lower()))


def runs_on(line: str, following: str) -> bool:
    """Whether the words alone show that the sentence goes on in the next line."""
    return (
        following[0].islower()
        and not ENDS_SENTENCE.search(line[-8:])
        and not LIST_MARK.match(following)
    )
