"""The reference list, entry by entry: a heading alone excludes nothing that follows it."""

import re
from collections.abc import Iterator

from humaninv_core.extract.draft import Block, Role
from humaninv_core.extract.exclusions.prose import is_prose
from humaninv_core.extract.wrapping import LIST_MARK

_HEADING = re.compile(
    r"\W*(?:[\dIVX]+\.? )?(?:(?:list of |selected |annotated |primary |secondary )?"
    r"(?:references?|bibliography|sources?|citations)(?: list| cited| used| page)?"
    r"|(?:works?|literature) (?:cited|consulted)(?: page)?|(?:end|foot) ?notes)\W*",
    re.IGNORECASE,
)
_NAME = r"(?:[a-z]{2,3} ){0,2}[^\W\da-z_][\w'’-]*"
_INITIALS = r"[^\W\da-z_]\.[ -]?"
_YEAR = r"(?:1[5-9]|20)\d\d[a-z]?"
_DATE = rf"\((?:{_YEAR}|n\.d\.|no date|in press)[^()]{{0,25}}\)"
# APA and Harvard: who, or failing that the title, and then when. "Marsh (2021) says" is neither.
_DATED = re.compile(
    rf"{_NAME}(?:\.?,? (?:{_NAME}|&|and|of|for|on|the)){{0,12}}\.? {_DATE}[.,]? [\"“‘*_]?[A-Z\d]"
    rf"|[^()]{{1,250}}[.?][*_]? {_DATE}\. "
)
_AUTHOR = re.compile(
    rf"{_NAME}(?: {_NAME})?, (?:{_INITIALS}|{_NAME}(?: {_NAME})?(?:[.,]| and | et al))"
    rf"|{_NAME} [A-Z]{{1,3}}[.,] |(?:{_INITIALS})+{_NAME}[,. ]|[-—_]{{3}}"
    rf"|{_NAME}(?: {_NAME}){{0,5}}[.,] [\"“‘]|[\"“][^\"”]{{5,200}}[.?,][\"”] [*_]?[A-Z]"
)
# An address, a page, or Chicago's "(City: Publisher, 2019)".
_LOCATOR = re.compile(
    rf"https?:|www\.|\bdoi\b|\b(?:pp?|vol)\. ?\d|{_YEAR}\)[,:] \d|, {_YEAR}\)|\b[Ii]bid\b"
)
_SOURCE = re.compile(rf"{_LOCATOR.pattern}|\b{_YEAR}\b|n\.d\.|\b(?:Print|Web)\.|\bPress\b")
_QUOTED_TITLE = re.compile(
    r"(?:^|(?<=[.,)] ))[\"“‘][^\"“”]{5,250}?[\"”’](?=[.,]? [*_]?(?:[A-Z]|in ))"
)
# Where an entry ends like this, no annotation follows it.
_CLOSED = re.compile(r"(?:(?:https?:|www\.|doi:)\S+|\d[-–]\d+\.)$")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])[\"”’]?\s")
# A title can read like a sentence, but seldom has these.
_NARRATION = re.compile(r"\b(?:is|are|was|were|has|have|had|that|this|it|they|I|we|not|because)\b")
_LONGEST_ENTRY = 100
_LONGEST_SCRAP = 6


def references(blocks: list[Block]) -> Iterator[int]:
    headed = False
    heading = None  # Or the latest entry. None once the student's prose has taken over.
    for i, block in enumerate(blocks):
        if len(block.text) < 40 and _HEADING.fullmatch(block.text):
            headed, heading = True, i
        elif headed or block.role in {Role.NOTE, Role.REFERENCES}:
            if _is_entry(block.text, listed=heading is not None or block.role != Role.BODY):
                yield from (i,) if heading is None else (heading, i)
                if heading == i - 2 and _is_scrap(blocks[i - 1].text):
                    yield i - 1
                heading = i
            elif is_prose(block.text, 25) or block.role == Role.HEADING:
                heading = None
    yield from _unheaded(blocks)


def _unheaded(blocks: list[Block]) -> Iterator[int]:
    """Two or more unmistakable entries that close the document."""
    end = start = sum(block.role != Role.NOTE for block in blocks)
    while start and _is_entry(blocks[start - 1].text, listed=False):
        start -= 1
    if end - start > 1:
        yield from range(start, end)


def _is_scrap(text: str) -> bool:
    """Between two entries, this is a subheading or the end of an entry that was wrapped."""
    return len(text.split()) <= _LONGEST_SCRAP and not is_prose(text, 3)


def _is_entry(text: str, listed: bool) -> bool:
    """`listed` is for text that stands where an entry is expected, which needs less proof."""
    if len(text.split()) > _LONGEST_ENTRY:
        return False
    if mark := LIST_MARK.match(text):
        text = text[mark.end() :].lstrip()
    dated, authored = _DATED.match(text), _AUTHOR.match(text)
    # A title may read like a sentence, and is not the student's.
    text = _QUOTED_TITLE.sub("Title.", text, count=1)
    parts = _SENTENCE_BREAK.split(text)
    sentences = [part for part in parts if is_prose(part)]
    narrated = sum(bool(_NARRATION.search(sentence)) for sentence in sentences)
    source = _SOURCE.search(text)
    if sentences[:1] == parts[:1] and not (dated and listed):
        return False
    if dated or (authored and (source or listed)):
        running = sum(len(sentence.split()) for sentence in sentences)
        return running < 45 and (narrated < 2 or bool(_CLOSED.search(text)))
    cut_up = len(parts) > 1 or not text.endswith(".") or bool(_LOCATOR.search(text))
    return listed and bool(source) and cut_up and not narrated and not is_prose(text, 5)
