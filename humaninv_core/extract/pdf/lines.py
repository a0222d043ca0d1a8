"""Words into lines, and lines into the columns in which they are read.

Word processors and TeX draw text in reading order, which copes with sidebars and tables better
than any guess from positions. So that order stands, unless the page plainly contradicts it.
"""

from bisect import bisect
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from statistics import median, mode

from humaninv_core.extract.pdf.words import Word
from humaninv_core.extract.wrapping import LIST_MARK, runs_on

# A word processor's own file has none of these in its text, so its PDF must not gain a word.
_BULLETS = {"o", "○", "○\u200b", "❖", "➢", "➔", "✓", "§", "Ø"}


@dataclass(eq=False)
class Line:
    words: list[Word]
    page: int
    # The edges of the column that the line is in.
    start: float = 0.0
    end: float = 0.0
    shares_row: bool = False
    text: str = field(init=False)

    def __post_init__(self) -> None:
        self.text = "".join(" " * word.spaced + word.text for word in self.words).strip()
        self.left = min(word.left for word in self.words)
        self.right = max(word.right for word in self.words)
        typical = sorted(self.words, key=lambda word: word.points)[len(self.words) // 2]
        if len(self.words) < 5:
            typical = max(self.words, key=lambda word: len(word.text))
        self.baseline, self.points = typical.baseline, typical.points

    def overlaps(self, other: "Line") -> bool:
        return self.left < other.right and other.left < self.right


def rows(words: list[Word], page: int) -> list[Line]:
    found: list[list[Word]] = []
    for word in words:
        last = found[-1][-1] if found else None
        if last and abs(word.baseline - last.baseline) < 0.65 * max(word.points, last.points):
            found[-1].append(word)
        else:
            found.append([word])
    return [Line(_bulleted(_left_to_right(row)), page) for row in found]


def _left_to_right(row: list[Word]) -> list[Word]:
    """LibreOffice leaves gaps for letters that its font lacks, and fills them in afterwards."""
    placed = sorted(row, key=lambda word: word.left)
    if placed == row or any(b.left < a.right - 0.2 * a.points for a, b in pairwise(placed)):
        return row
    rest = (b._replace(spaced=b.left - a.right > 0.1 * b.points) for a, b in pairwise(placed))
    return [placed[0], *rest]


def _bulleted(row: list[Word]) -> list[Word]:
    mark, *rest = row
    if mark.text in _BULLETS and rest and rest[0].left - mark.right > rest[0].points / 2:
        return [mark._replace(text="•"), *rest]
    return row


def in_reading_order(page: list[Line]) -> list[Line]:
    """The page's lines, with rows cut into their cells or columns."""
    cut = [_cells(row) for row in page]
    gutters = _gutters(cut)
    lines: list[Line] = []
    for in_columns, group in groupby(range(len(cut)), lambda i: _respects(cut[i], gutters)):
        band = list(group)
        if in_columns and sum(len(cut[i]) > 1 for i in band) > 2:
            cells = (cell for i in band for cell in cut[i])
            lines += sorted(cells, key=lambda cell: bisect(gutters, cell.left))
        else:
            lines += [line for i in band for line in _table_row(cut, i) or [page[i]]]
    stacks = _stacks(lines)
    for i in range(len(stacks) - 1):
        if _belongs_before(stacks[i + 1], stacks[i]):
            stacks[i], stacks[i + 1] = stacks[i + 1], stacks[i]
    lines = [line for stack in stacks for line in stack]
    _measure_columns(lines)
    return lines


def _gutters(cut: list[list[Line]]) -> list[float]:
    """Where the columns begin, on a page that draws a line of each in turn."""
    count = mode([len(cells) for cells in cut if len(cells) > 1] or [0])
    columns = list(zip(*(cells for cells in cut if len(cells) == count), strict=True))
    if not all(map(_is_running_text, columns)):
        return []
    return [median(line.left for line in column) - 2 for column in columns[1:]]


def _respects(cells: list[Line], gutters: list[float]) -> bool:
    crosses = any(cell.left < gutter < cell.right for cell in cells for gutter in gutters)
    return bool(gutters) and not crosses


def _table_row(cut: list[list[Line]], i: int) -> list[Line]:
    """The row's cells, if a row nearby has a cell in the same place."""
    # Each further line of a wrapped cell comes between, as a row of its own.
    nearby = cut[max(0, i - 12) : i] + cut[i + 1 : i + 13]
    if not any(_aligned(cell, nearby) for cell in cut[i][1:]):
        return []
    return [replace(cell, shares_row=True) for cell in cut[i]]


def _cells(row: Line) -> list[Line]:
    gaps = [b.left - a.right for a, b in pairwise(row.words)]
    spaces = [gap for gap, word in zip(gaps, row.words[1:], strict=True) if word.spaced]
    if not spaces or max(gaps) < 0.9 * row.points:
        return [row]
    # A justified line has wide gaps too, but they are equal, or lie between ordinary words.
    usual, half = median(spaces), len(row.words) / 2
    even = sum(abs(gap - usual) < 0.03 * usual for gap in spaces) > max(2, len(spaces) / 3)
    wordy = sum(word.text.islower() for word in row.words) > half and len(spaces) > 1
    numeric = sum(word.text[-1].isdigit() for word in row.words) > half
    wide = max(0.9 * row.points, 3.5 * usual if wordy or (even and not numeric) else 0)
    cuts = [i for i, gap in enumerate(gaps, 1) if gap > wide]
    if cuts[:1] == [1] and LIST_MARK.match(row.words[0].text):
        del cuts[0]
    return [Line(row.words[a:b], row.page) for a, b in pairwise([0, *cuts, len(row.words)])]


def _aligned(cell: Line, others: list[list[Line]]) -> bool:
    return any(
        abs(shift) < 2
        for row in others
        for other in row[1:]
        for left, right in [(cell.left - other.left, cell.right - other.right)]
        for shift in (left, right, (left + right) / 2)
    )


def _is_running_text(column: tuple[Line, ...]) -> bool:
    flowing = sum(runs_on(a.text, b.text) for a, b in pairwise(column))
    return flowing >= len(column) / 3 and median(len(line.words) for line in column) > 2


def _stacks(lines: list[Line]) -> list[list[Line]]:
    stacks: list[list[Line]] = []
    for line in lines:
        if stacks and line.baseline > stacks[-1][-1].baseline:
            stacks[-1].append(line)
        else:
            stacks.append([line])
    return stacks


def _belongs_before(later: list[Line], earlier: list[Line]) -> bool:
    """A left column that was drawn after the right one."""
    return (
        min(len(later), len(earlier)) > 3
        and max(line.right for line in later) < min(line.left for line in earlier)
        and later[0].baseline < earlier[-1].baseline
    )


def _measure_columns(lines: list[Line]) -> None:
    for stack in _stacks(lines):
        for i, line in enumerate(stack):
            near = [other for other in stack[max(0, i - 15) : i + 16] if other.overlaps(line)]
            # A title or abstract across two columns is no part of either.
            usual = median(other.right - other.left for other in near)
            if sum(abs(other.right - other.left - usual) < 0.1 * usual for other in near) > 5:
                width = max(usual, line.right - line.left)
                near = [other for other in near if other.right - other.left < 1.6 * width]
            line.start = min((other.left for other in near), default=line.left)
            line.end = max((other.right for other in near), default=line.right)
