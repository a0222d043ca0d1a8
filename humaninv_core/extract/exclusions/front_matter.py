"""The title page or heading block, and the table of contents."""

import re
from collections.abc import Iterator
from itertools import takewhile

from humaninv_core.extract.draft import Block, Role
from humaninv_core.extract.exclusions.prose import is_prose
from humaninv_core.extract.wrapping import LEADER

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"\W*(?:[a-z]+day,? )?(?:(?:{_DAY} )?(?:{_MONTH}|spring|fall|autumn)(?: {_DAY})?,? \d{{4}}"
    r"|\d{1,4}([-/.])\d{1,2}\1\d{2,4})\W*",
    re.IGNORECASE,
)
_PARTICULARS = re.compile(
    r"^\W*(?:(?:Professor|Prof|Dr|Mrs?|Ms|Miss|Period|(?:Department|Faculty|School) of)\.? [A-Z\d]"
    r"|Submitted (?:to|by|in)\b"
    r"|(?i:name|student(?: \w+)?|author|course|class|module|date|due|instructor|teacher|tutor"
    r"|word count)\W{0,2}:|(?i:student (?:name|number|id)|module (?:title|code)|word count)\W*$"
    r"|[Bb]y [A-Z]\w+ [A-Z]|[A-Z][A-Za-z]+[ -]?\d{3,4}[A-Z]?(?::|\W*$))"
    r"|\b(?:University|College|High School)(?: of(?: [A-Z]\w+)+)?\W*$|\w@[\w.-]+$"
)
_CONTENTS = re.compile(r"\W*(?:table of )?contents\W*|\W*list of (?:figures|tables)\W*", re.I)
_PAGE_NUMBER = re.compile(r"(?:\d|\b[ivx]+)$")
_MOST_TITLE_LINES = 25


def title_page(blocks: list[Block]) -> Iterator[int]:
    """The opening lines that are no sentences, if a date, a teacher or the like is among them."""
    lines = [block.text for block in takewhile(_is_label, blocks[:_MOST_TITLE_LINES])]
    cues = [i for i, line in enumerate(lines) if _DATE.fullmatch(line) or _PARTICULARS.search(line)]
    if cues and len(lines) > 1:
        # The title follows the particulars, or is repeated there. Then the essay has begun.
        yield from range(min(len(lines), cues[-1] + 2))


def _is_label(block: Block) -> bool:
    words = block.text.split()
    capitals = sum(not word.islower() for word in words)
    if len(words) > 25 or words[0] == "Dear":
        return False
    if block.role == Role.HEADING or capitals > len(words) / 2:
        return not (block.text.isupper() and block.text.endswith("."))
    return len(words) <= 12 and block.text[-1] not in ".!,;" and not is_prose(block.text, 11)


def contents(blocks: list[Block]) -> Iterator[int]:
    listing = False
    for i, block in enumerate(blocks):
        if len(block.text.replace(".", "")) > 200:
            listing = False
        elif _CONTENTS.fullmatch(block.text) or LEADER.search(block.text[-20:]):
            listing = True
        elif not _PAGE_NUMBER.search(block.text):
            listing = False
        if listing:
            yield i
