"""Sets the essay line by line with its marks beneath it.

fpdf2 can style runs of text itself, but a thesis has tens of thousands, and that takes minutes.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from fpdf import FPDF

from humaninv.handout.fonts import needs_shaping, printable
from humaninv.report import Report
from humaninv.wording import exclusion_label
from humaninv_core.results import Span

INK, QUIET, RULE = (28, 36, 48), (86, 97, 112), (205, 211, 219)
_HUMAN, _MACHINE, _MACHINE_BAR, _EXCLUDED = (36, 98, 170), (253, 235, 200), (143, 66, 0), (232,) * 3
# Millimetres, and a size in points.
_WIDTH, _LEADING, _SIZE = 132, 5.8, 10


def write_marked_text(pdf: FPDF, report: Report) -> None:
    result = report.result
    text, table = result["text"], printable(result["text"])
    pdf.set_font_size(_SIZE)
    pdf.set_text_shaping(False)
    widths = {chr(code): pdf.get_string_width(drawn.strip("\n")) for code, drawn in table.items()}
    reach = [0.0, *accumulate(map(widths.__getitem__, text))]
    excluded = [(part["start"], part["end"]) for part in result["excluded"]]
    labels = sorted(
        [(start, "Seems machine-worded") for start, _ in result["machine_spans"]]
        + [(part["start"], exclusion_label(part["why"])) for part in result["excluded"]],
        reverse=True,
    )
    for start, end in _lines(text, reach):
        if start == end:
            pdf.ln(_LEADING / 2)
            continue
        if pdf.will_page_break(_LEADING):
            pdf.add_page()
        line, top = text[start:end].translate(table), pdf.y
        pdf.set_font_size(_SIZE)
        pdf.set_text_shaping(shaped := needs_shaping(line), direction="ltr")
        for spans, colour, drop, height in (
            (excluded, _EXCLUDED, 0.4, _LEADING - 0.8),
            (result["machine_spans"], _MACHINE, 0.4, _LEADING - 0.8),
            (result["human_spans"], _HUMAN, _LEADING - 1.2, 0.25),
        ):
            pdf.set_fill_color(*colour)
            for span in _on_line(spans, start, end):
                left, right = (
                    pdf.get_string_width(text[start:at].translate(table))
                    if shaped
                    else reach[at] - reach[start]
                    for at in span
                )
                pdf.rect(pdf.l_margin + left, top + drop, right - left, height, "F")
        if any(_on_line(result["machine_spans"], start, end)):
            pdf.set_fill_color(*_MACHINE_BAR)
            pdf.rect(pdf.l_margin - 3, top, 0.7, _LEADING, "F")
        pdf.set_text_color(*INK)
        pdf.cell(_WIDTH + 3, _LEADING, line)
        # One label to a line. A second one waits for the next.
        if labels and labels[-1][0] < end:
            pdf.set_font_size(6.5)
            pdf.set_text_color(*QUIET)
            pdf.cell(0, _LEADING, labels.pop()[1])
        pdf.ln(_LEADING)


def _lines(text: str, reach: list[float]) -> Iterator[Span]:
    """`reach[i]` is the width of the text before offset i. An empty line is a paragraph break."""
    for paragraph in re.finditer(r"^.*$", text, re.MULTILINE):
        start, end = paragraph.span()
        while (full := bisect_right(reach, reach[start] + _WIDTH, start) - 1) < end:
            space = text.rfind(" ", start + 1, full + 1)
            yield start, full if space < 0 else space
            start = full if space < 0 else space + 1
        yield start, end


def _on_line(spans: Sequence[Span], start: int, end: int) -> Iterator[Span]:
    at = bisect_right(spans, start, key=lambda span: span[1])
    while at < len(spans) and spans[at][0] < end:
        yield max(spans[at][0], start), min(spans[at][1], end)
        at += 1
