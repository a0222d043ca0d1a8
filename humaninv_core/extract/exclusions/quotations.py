"""Block quotations, and quotations of 40 words or more (APA's line) within a paragraph."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from humaninv_core.extract.draft import Block, Role
from humaninv_core.extract.exclusions.prose import is_prose
from humaninv_core.extract.wrapping import CITATION, LIST_MARK, ends_block_quotation
from humaninv_core.results import Span

LONG_QUOTATION = 40
_LONGEST_VERSE = 80  # Characters in a line.
_BLOCK_INDENT = 17  # Points. A quarter of an inch, less rounding.
_CITED = re.compile(rf"{CITATION}\.?$")
_DIALOGUE = re.compile(
    r"[,?!][\"”] (?:(?:I|s?he|they|we|(?:the|my|his|her) \w+|[A-Z]\w+) )?"
    r"(?:said|says|began|told|asked|(?<![\"”] )[a-z]+ed)\b"
)
# A last sentence that hands over to someone else's words.
_REPORTS = re.compile(
    r"\b(?:writes|wrote|says|said|states|stated|argues|explains|observes|describes|puts it"
    r"|according to|as follows|following|passage|excerpt|quot\w+)\b[^.?!]*[.]?$",
    re.IGNORECASE,
)
_DOUBLE = re.compile(r"[\"“”„«»]")
_SINGLE = re.compile(rf"(?<!\S)['‘](?:[^'‘’]|(?<=\w)['’](?=\w))+['’](?=\.? ?{CITATION})")


def block_quotations(blocks: list[Block]) -> Iterator[int]:
    margin = _usual_indent(blocks)
    indented = [
        block.role == Role.BODY
        and block.indent >= margin + _BLOCK_INDENT
        and not LIST_MARK.match(block.text)
        for block in blocks
    ]
    for is_indented, group in groupby(range(1, len(blocks)), indented.__getitem__):
        run = list(group)
        if is_indented and _is_set_off(blocks, run[0], run[-1]):
            yield from run
    yield from _introduced_and_cited(blocks)


def _introduced_and_cited(blocks: list[Block]) -> Iterator[int]:
    """A paragraph or some lines of verse, from a colon to a citation. It needs no indent."""
    start = None
    for i, block in enumerate(blocks):
        if start is not None and ends_block_quotation(block.text):
            if i == start or len(block.text) <= _LONGEST_VERSE + 30:
                yield from range(start, i + 1)
            start = None
        elif block.text.endswith(":") and is_prose(block.text, 5):
            start = i + 1
        elif len(block.text) > _LONGEST_VERSE or LIST_MARK.match(block.text):
            start = None


def _usual_indent(blocks: list[Block]) -> float:
    """The least indent that a fair share of the text has."""
    lengths: Counter[float] = Counter()
    for block in blocks:
        lengths[round(block.indent, -1)] += len(block.text) * (block.role == Role.BODY)
    return min((at for at, n in lengths.items() if n > lengths.total() / 5), default=0)


def _is_set_off(blocks: list[Block], first: int, last: int) -> bool:
    """An indent alone may be a slip of the ruler, so the text around it must agree."""
    before = blocks[first - 1]
    if before.role != Role.BODY or LIST_MARK.match(before.text):
        return False
    cited = _CITED.search(blocks[last].text[-120:])
    introduced = before.text[-1] in ":,"
    if first == last:
        in_marks = blocks[first].text[0] in '"“‘' and blocks[first].text.rstrip(".")[-1:] in '"”’'
        return bool(cited or introduced or in_marks or _REPORTS.search(before.text[-200:]))
    return (introduced and bool(cited)) or ((introduced or bool(cited)) and last - first < 3)


def long_quotations(blocks: list[Block]) -> Iterator[tuple[int, Span]]:
    # In a story, long speeches are the student's own writing.
    is_story = sum(len(_DIALOGUE.findall(block.text)) for block in blocks) > 1
    for i, block in enumerate(blocks):
        for start, end in _quoted(block.text):
            cited = re.match(rf"\.? ?{CITATION}\.?", block.text[end : end + 120])
            if len(block.text[start:end].split()) >= LONG_QUOTATION and (cited or not is_story):
                # Alone in its paragraph it is a block quotation, which includes its citation.
                alone = cited and not start and end + cited.end() == len(block.text)
                yield i, (start, len(block.text) if alone else end)


def _quoted(text: str) -> list[Span]:
    marks = [mark.start() for mark in _DOUBLE.finditer(text)]
    pairs = list(zip(marks[::2], marks[1::2], strict=False))
    # One stray mark turns the pairs inside out, and the student's words would be the quotation.
    if len(marks) % 2 or not all(_opens(text, a) and _closes(text, b) for a, b in pairs):
        return []
    return [(a, b + 1) for a, b in pairs] + [match.span() for match in _SINGLE.finditer(text)]


def _opens(text: str, at: int) -> bool:
    return text[at] != "”" and not text[at - 1 : at].isalnum() and not text[at + 1].isspace()


def _closes(text: str, at: int) -> bool:
    return not text[at - 1].isspace() and not text[at + 1 : at + 2].isalpha()
