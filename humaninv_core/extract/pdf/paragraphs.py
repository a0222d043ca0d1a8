"""Lines into paragraphs, across columns and pages, and paragraphs into the rows of tables."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise

from humaninv_core.extract.draft import Role, Setting
from humaninv_core.extract.pdf.lines import Line
from humaninv_core.extract.wrapping import ends_sentence, parts_paragraphs, runs_on

Paragraph = list[Line]


def paragraphs(lines: list[Line]) -> list[Paragraph]:
    leading = _leading(lines)
    found: list[Paragraph] = []
    for line in lines:
        if found and _continues(
            found[-1], line, leading.get(round(line.points), 1.2 * line.points)
        ):
            found[-1].append(line)
        else:
            found.append([line])
    return found


def _leading(lines: list[Line]) -> dict[int, float]:
    """For each size of type, the usual step from one line of a sentence to the next."""
    steps: dict[int, Counter[float]] = defaultdict(Counter)
    for a, b in pairwise(lines):
        if b.baseline > a.baseline and a.page == b.page and runs_on(a.text, b.text):
            steps[round(b.points)][round(b.baseline - a.baseline)] += 1
    return {size: counts.most_common(1)[0][0] for size, counts in steps.items()}


def _continues(paragraph: Paragraph, line: Line, leading: float) -> bool:
    last, em = paragraph[-1], line.points
    if abs(last.points - em) > 0.15 * em or parts_paragraphs(
        paragraph[0].text, last.text, line.text
    ):
        return False
    step = line.baseline - last.baseline
    below = line.page == last.page and step > 0.5 * em and line.overlaps(last)
    # To the top of the next column or page, not to the next cell of a table.
    turns = line.page > last.page or (line.left > last.right and step < -4 * leading)
    if _hangs(paragraph) and below and line.left < last.left - em:
        return False
    flows = runs_on(last.text, line.text) or (last.text[-1] == "-" and line.text[0].islower())
    if flows and (len(last.words) > 3 or below):
        return turns or (below and step < max(3 * em, 1.3 * leading))
    if line.shares_row or not (turns or (below and step < 1.2 * leading + 1)):
        return False
    ended = ends_sentence(last.text)
    indent = line.left - line.start
    shift = indent - (last.left - last.start) if line.left > last.right else line.left - last.left
    # Only a first line is indented differently, and not by much.
    if abs(shift) > (0.5 if len(paragraph) > 1 or _is_centred(line, last) else 8) * em:
        return False
    # A line that had room for the next word was ended on purpose.
    width = max(last.end - last.start, line.end - line.start if turns else 0)
    room = last.start + width - last.right
    if abs(shift) < 1 and not ended:
        room -= indent  # A block quotation may be indented on the right as well.
    needed = line.words[0].right - line.words[0].left + 0.4 * em
    return len(last.text) > 20 and room < max(needed, 0 if ended else 0.15 * width)


def _hangs(paragraph: Paragraph) -> bool:
    """Whether later lines are indented more than the first, as in a reference list."""
    first, last = paragraph[0], paragraph[-1]
    return first.points < last.left - first.left < 4 * first.points


def _is_centred(line: Line, last: Line) -> bool:
    return abs(line.left + line.right - last.left - last.right) < 0.5 * line.points


def settings(found: list[Paragraph]) -> Iterator[Setting]:
    for tabular, group in groupby(_rows(found), lambda row: len(row) > 1):
        rows = list(group)
        for paragraph in (cell for row in rows for cell in row):
            if tabular and len(rows) > 1:
                yield Setting(Role.TABLE)
            else:
                # One indented line is a paragraph's first line, not an indented paragraph.
                indents = [line.left - line.start for line in paragraph]
                flush = len(indents) > 1 and max(indents[1:]) - min(indents[1:]) < 2
                yield Setting(indent=min(indents) if flush and indents[-1] < 150 else 0)


def _rows(found: list[Paragraph]) -> list[list[Paragraph]]:
    """Paragraphs that stand side by side."""
    rows: list[list[Paragraph]] = []
    for paragraph in found:
        if rows and _is_beside(rows[-1][-1], paragraph):
            rows[-1].append(paragraph)
        else:
            rows.append([paragraph])
    return rows


def _is_beside(left: Paragraph, right: Paragraph) -> bool:
    return (
        left[0].page == right[-1].page
        and right[0].left > max(line.right for line in left)
        and right[0].baseline < left[-1].baseline + left[-1].points
        and left[0].baseline < right[-1].baseline + right[-1].points
    )
