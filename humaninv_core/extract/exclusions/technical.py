"""Code, tables and equations that no style marks as such."""

import re
from collections.abc import Iterator
from itertools import groupby

from humaninv_core.extract.draft import Block
from humaninv_core.extract.exclusions.prose import is_code
from humaninv_core.results import Span

# TeX, as typed into Moodle, Canvas and Markdown. A single $ is money unless a command follows.
_TEX = re.compile(
    r"\$\$[^$]{1,500}\$\$|\\\((?:(?!\\[()]).){1,500}\\\)|\\\[(?:(?!\\[\[\]]).){1,500}\\\]"
    r"|\$(?=[^$\s\d])[^$]{0,200}[^$\s]\$(?!\d)"
)
_OPERATOR = re.compile(r"[=^_\\≈≠≤≥∑∫√]")
_RELATION = re.compile("[=≈≠≤≥∑∫√]")
_FIGURE = re.compile(r"[-−+<>~$£€(]?\d[\d.,:/–-]*(?<!\.) ?%?")
_LONGEST_CELL = 12
_WORD = re.compile(r"\b[A-Za-z]{3,}\b")


def code(blocks: list[Block]) -> Iterator[int]:
    """Runs of three or more lines of code, with the comments and odd lines between them."""
    run: list[int] = []
    for i, block in enumerate([*blocks, Block("." * 200)]):
        if is_code(block.text):
            run.append(i)
        elif run and (len(block.text) > 80 or i - run[-1] > 2 or _is_sentence(block.text)):
            if len(run) > 2:
                yield from range(run[0], run[-1] + 1)
            run = []


def _is_sentence(text: str) -> bool:
    return text[0].isupper() and text[-1] in ".?!:"


def tables(blocks: list[Block]) -> Iterator[int]:
    """Labels and figures, one to a line, as a table is once it is saved as text."""
    for is_cell, group in groupby(range(len(blocks)), lambda i: _could_be_cell(blocks[i].text)):
        run = list(group)
        if is_cell and sum(bool(_FIGURE.fullmatch(blocks[i].text)) for i in run) > 2 + len(run) / 8:
            yield from run


def _could_be_cell(text: str) -> bool:
    return text[-1] not in '.?!:"”' and len(text.split(maxsplit=_LONGEST_CELL)) <= _LONGEST_CELL


def equations(blocks: list[Block]) -> Iterator[tuple[int, Span]]:
    for i, block in enumerate(blocks):
        text = block.text
        if _RELATION.search(text) and sum(map(len, _WORD.findall(text))) < 0.3 * len(text):
            yield i, (0, len(text))
        typed = [match.span() for match in _TEX.finditer(text) if _OPERATOR.search(match[0][2:-2])]
        for start, end in block.equations + typed:
            if sum(word.islower() for word in _WORD.findall(text[start:end])) < 25:
                yield i, (start, end)
