"""Plain text and Markdown, which cannot be told apart. Only unmistakable markup is taken as such.

A Markdown parser would read an indented paragraph as code and lose `<b>`, so this goes by lines.
"""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from humaninv_core.extract import limits
from humaninv_core.extract.draft import Draft, Role, Setting
from humaninv_core.extract.wrapping import (
    LIST_MARK,
    Joiner,
    ends_sentence,
    parts_paragraphs,
    runs_on,
)

_FENCE = re.compile(r"(?:```+[^`]*|~~~+[\w ]*)$")
_RULE = re.compile(r"[-=*_|:+ ]{3,}$")
_PREFIX = re.compile(r"(?P<heading>#{1,6} +)|(?P<quotation>(?:> ?)+)|(?P<note>\[\^\w+\]: *)")
_PICTURE = re.compile(r"!\[[^\[\]]*\](?:\([^()]*\)|\[\w*\])|^\[\w+\]: <?data:\S+", re.MULTILINE)
_LINK = re.compile(
    r"\[([^\[\]]*)\]\((?:[a-z]+:|[#/.]|www)(?:[^()\s]|\([^()\s]*\))*(?: \"[^\"]*\")?\)"
)
_NOTE_MARK = re.compile(r"\[\^\w+\]")
_ESCAPE = re.compile(r"\\([-.!#*_+$<>~|'\"&=])")
# Lines longer than this were not wrapped by an editor or a mail program.
_WIDEST_WRAP = 135
_POINTS_A_SPACE = 6


class _Line(NamedTuple):
    text: str
    role: Role
    indent: int


def read(source: str) -> Draft:
    draft = Draft()
    source, pictures = _PICTURE.subn("", source) if "![" in source else (source, 0)
    draft.has_pictures = bool(pictures)
    limits.check_length(0, len(source))
    lines = list(_lines(source))
    joiner = Joiner([line.text for line in lines])
    width = _wrap_width(lines)
    if _is_double_spaced(lines, width):
        lines = _single_spaced(lines)
    for (role, filled), run in groupby(lines, lambda line: (line.role, bool(line.text))):
        for paragraph in (
            _paragraphs(list(run), 0 if role == Role.CODE else width) if filled else ()
        ):
            text = joiner.join([line.text for line in paragraph])
            # One indented line is a paragraph's first line, not an indented paragraph.
            indent = min(line.indent for line in paragraph) if len(paragraph) > 1 else 0
            setting = Setting(role, indent * _POINTS_A_SPACE)
            draft.paragraph(
                text if role == Role.CODE else _unmark(text), setting, role == Role.CODE
            )
        draft.end()
    return draft


def _lines(source: str) -> Iterator[_Line]:
    lines = source.splitlines()
    fences = [i for i, line in enumerate(lines) if _FENCE.match(line.strip())]
    code = {i for pair in zip(fences[::2], fences[1::2], strict=False) for i in range(*pair)}
    in_table = False
    for i, line in enumerate(lines):
        text, role = line.strip(), Role.BODY
        ruled = i + 1 < len(lines) and "|" in lines[i + 1] and _RULE.match(lines[i + 1].strip())
        in_table = "|" in text and bool(in_table or ruled)
        if (_FENCE.fullmatch(text) and len(text.split()) < 3) or (
            i not in code and _RULE.match(text)
        ):
            text = ""
        elif i in code:
            role = Role.CODE
        elif in_table or _is_tabbed(text):
            for cell in re.split(r"\|" if in_table else r"\t", text):
                yield _Line(cell.strip(), Role.TABLE, 0)
                yield _Line("", Role.TABLE, 0)
            continue
        elif prefix := _PREFIX.match(text):
            text, role = text[prefix.end() :], Role(str(prefix.lastgroup))
        spread = line.expandtabs(4)
        yield _Line(text, role, len(spread) - len(spread.lstrip()))


def _is_tabbed(text: str) -> bool:
    """A row as a spreadsheet or word processor pastes it."""
    cells = text.split("\t")
    return len(cells) > 2 and all(cells) and not LIST_MARK.fullmatch(cells[0])


def _wrap_width(lines: list[_Line]) -> int:
    """The column at which the text was wrapped, or 0 if each line is a paragraph."""
    filled = [line for line in lines if line.text and line.role not in {Role.CODE, Role.TABLE}]
    widths = sorted(line.indent + len(line.text) for line in filled)
    width = widths[len(widths) * 9 // 10] if widths else 0
    long = [line.text for line in filled if line.indent + len(line.text) > 0.75 * width]
    cut = sum(not ends_sentence(text) for text in long)
    return width if 25 < width < _WIDEST_WRAP and cut > max(1, len(long) / 2) else 0


def _is_double_spaced(lines: list[_Line], width: int) -> bool:
    return bool(width) and not any(a.text and b.text for a, b in pairwise(lines))


def _single_spaced(lines: list[_Line]) -> list[_Line]:
    before = [_Line("", Role.BODY, 0), *lines]
    return [line for line, last in zip(lines, before, strict=False) if line.text or not last.text]


def _paragraphs(lines: list[_Line], width: int) -> Iterator[list[_Line]]:
    paragraph = [lines[0]]
    for line in lines[1:]:
        if not _continues(paragraph, line, width):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    yield paragraph


def _continues(paragraph: list[_Line], line: _Line, width: int) -> bool:
    last = paragraph[-1]
    if line.role == Role.CODE or parts_paragraphs(paragraph[0].text, last.text, line.text):
        return False
    if 30 < len(last.text) < _WIDEST_WRAP and runs_on(last.text, line.text):
        return True
    ended = ends_sentence(last.text)
    if len(paragraph) > 1 and line.indent != last.indent:
        return False
    reach = last.indent + len(last.text) + 1 + len(line.text.split()[0])
    return bool(width) and reach > width * (0.95 if ended else 0.8)


def _unmark(text: str) -> str:
    return _ESCAPE.sub(r"\1", _NOTE_MARK.sub("", _LINK.sub(r"\1", text)))
