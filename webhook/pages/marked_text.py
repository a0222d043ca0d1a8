"""An essay as HTML with its marks. A thesis has 50,000 pieces, too many for a template's loop."""

from collections.abc import Collection
from html import escape
from itertools import groupby
from math import ceil
from operator import itemgetter
from typing import NamedTuple

from markupsafe import Markup

from humaninv.report import Report
from humaninv.wording import exclusion_label

# With fewer windows than this, a chart along the document would only repeat its score.
MIN_SECTIONS = 3
MAX_PARTS = 10


class Part(NamedTuple):
    start: int
    opening: str
    involvement: float


def parts_of(report: Report) -> list[Part]:
    """The chart along the document, in few enough steps to be read out or jumped between."""
    sections, text = report.sections, report.result["text"]
    if len(sections) < MIN_SECTIONS:
        return []
    size, parts = ceil(len(sections) / MAX_PARTS), []
    for at in range(0, len(sections), size):
        group, start = sections[at : at + size], sections[at]["start"]
        mean = sum(section["involvement"] for section in group) / len(group)
        parts.append(Part(start, " ".join(text[start : start + 80].split()[:6]), mean))
    return parts


def marked_html(report: Report, anchors: Collection[int]) -> Markup:
    html = []
    for (machine, why), pieces in groupby(report.pieces(), itemgetter(3, 4)):
        opening, closing = ("<mark>", "</mark>") if machine else ("", "")
        if why:
            opening = f'<span class="excluded" data-why="{escape(exclusion_label(why))}">'
            closing = "</span>"
        html.append(opening)
        for start, piece, human, _, _ in pieces:
            if start in anchors:
                html.append(f'<span id="at-{start}"></span>')
            safe = escape(piece, quote=False)
            html.append(f"<u>{safe}</u>" if human else safe)
        html.append(closing)
    return Markup("".join(html))
