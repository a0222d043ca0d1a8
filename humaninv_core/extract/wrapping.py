"""Joining the lines of a wrapped paragraph again, in a PDF or a hard-wrapped text."""

import re
from collections.abc import Container, Iterable
from functools import cache, cached_property
from itertools import pairwise

from humaninv_core.extract.exclusions.prose import is_code, is_prose

LIST_MARK = re.compile(
    r"(?:[-–*+•◦▪●○■‣∙·]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)])(?=[\s\u200b]|$)"
    r"|\[\d{1,3}\]\.?"
)
LEADER = re.compile(r"(?:[.…·_] ?){4}\s*(?:\d+|[ivx]+)$")
CITATION = r"\([^()]{0,80}\d[^()]{0,20}\)"
_CITED_AFTER_STOP = re.compile(rf"[.!?…][\"”’]? {CITATION}$")
_ENDS_SENTENCE = re.compile(r"[.!?:…][\"'”’)\]]*\d{0,2}$")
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
        if left and right and right[0] in {"and", "or"}:
            # As in "pre- and post-war", unless it is "thous-/and".
            return line[:-1] if (left[1] + right[0]).lower() in _dictionary() else line + " "
        if left and right and self._is_one_word(left[1], right[0]):
            return line[:-1]
        clings = _CLINGS.match(line[-2:]) or re.match(r"—\S", following)
        return line if clings else line + " "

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
    return following[0].islower() and not ends_sentence(line) and not LIST_MARK.match(following)


def ends_sentence(line: str) -> bool:
    return bool(_ENDS_SENTENCE.search(line[-8:])) or ends_block_quotation(line)


def ends_block_quotation(line: str) -> bool:
    """MLA, APA and Chicago cite a block quotation after its full stop, and nothing else."""
    return line[-1] == ")" and bool(_CITED_AFTER_STOP.search(line[-120:]))


def parts_paragraphs(first: str, last: str, following: str) -> bool:
    """Whether the words alone show that a paragraph, from `first` to `last`, ends there."""
    if LIST_MARK.match(following):
        return ends_sentence(last) or bool(LIST_MARK.match(first))
    # Not "Chicago:" in a reference.
    introduces = last[-1] == ":" and first == last and last.split()[-1].islower()
    return (
        (introduces and is_prose(last) and "(" not in last)
        or ends_block_quotation(last)
        or bool(LEADER.search(last[-20:]))
        or (is_code(last) and is_code(following))
    )
