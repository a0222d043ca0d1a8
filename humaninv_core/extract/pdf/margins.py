"""What stands around the body of a page: running heads, page numbers and footnotes."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise, takewhile

from humaninv_core.extract.pdf.lines import Line
from humaninv_core.extract.pdf.words import Page, Word
from humaninv_core.extract.wrapping import ends_sentence

_PAGE_NUMBER = re.compile(
    r"\W*(?:p(?:age|g|\.)? ?)?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?\W*", re.I
)
_NOTE_MARK = re.compile(r"(\d{1,3}|[*∗†‡]|[ivx]{1,4})\.?(?![\da-z.])")
_INCH = 72


def without_running_heads(
    pages: list[Page], rows: list[list[Line]], points: float
) -> list[list[Line]]:
    """`points` is the size of the body text."""
    heads: set[Line] = set()
    largest = 1.15 * max(points, 10)
    repeats: dict[tuple[str, int], list[Line]] = defaultdict(list)
    for page, lines in zip(pages, rows, strict=True):
        for line, gap in _outermost(lines, page):
            in_margin = not 0.9 * _INCH < line.baseline < page.height - 0.9 * _INCH
            apart = gap > 1.15 * _leading(lines, points)
            if (in_margin or apart) and _is_page_number(line, page):
                heads.add(line)
            elif (apart or (in_margin and len(line.words) < 8)) and line.points < largest:
                repeats[re.sub(r"\d+", "0", line.text), round(line.baseline / 8)].append(line)
    for same in repeats.values():
        # Odd and even pages may differ, and the first may have none.
        if len({line.page for line in same}) >= max(2, (len(pages) - 1) // 3):
            heads.update(same)
    return [[line for line in lines if line not in heads] for lines in rows]


def _outermost(lines: list[Line], page: Page) -> list[tuple[Line, float]]:
    """The top and bottom rows, each with its distance from the rest of the page."""
    found = []
    for depth, zone in ((lambda y: y, 0.15), (lambda y: page.height - y, 0.2)):
        depths = sorted({round(depth(line.baseline)) for line in lines})
        # A head may have up to three lines, all within the margin.
        edge = depths[:1] + [each for each in depths[1:3] if each < 0.9 * _INCH]
        inner = depths[len(edge)] if len(depths) > len(edge) else page.height
        found += [
            (line, inner - edge[-1])
            for line in lines
            if round(depth(line.baseline)) in edge and edge[-1] < zone * page.height
        ]
    return found


def _leading(lines: list[Line], points: float) -> float:
    steps = Counter(round(b.baseline - a.baseline) for a, b in pairwise(lines))
    common = [step for step, count in steps.most_common() if count > 1 and step >= points]
    return common[0] if common else 1.2 * points


def _is_page_number(line: Line, page: Page) -> bool:
    """A number alone, or the page's own at the right edge, as in MLA's "Okafor 2"."""
    if _PAGE_NUMBER.fullmatch(line.text):
        return True
    last = line.words[-1]
    set_apart = line.left > page.width / 2 or last.left - line.words[-2:][0].right > 3 * last.points
    own = last.text in {str(line.page), str(line.page + 1)}
    return own and set_apart and last.right > 0.7 * page.width and len(line.words) < 15


def split_footnotes(pages: list[list[Line]], points: float) -> tuple[list[Line], list[list[Line]]]:
    """The body, and the footnotes and endnotes. Both lose the marks that tie them together."""
    body: list[Line] = []
    notes: list[list[Line]] = []
    raised: set[str] = set()
    marks = set()
    last = None
    for lines in pages:
        raised |= {word.text for line in lines for word in line.words[1:] if _is_raised(word, line)}
        # A long footnote goes on at the foot of the next page.
        overflow = _small_print(lines, last, points) if last else []
        last = None
        for line in lines:
            mark = _NOTE_MARK.match(line.words[0].text)
            if mark and mark[1] in raised and _opens_note(line, points):
                raised.remove(mark[1])
                marks.add(mark[1])
                first = line.words[0]._replace(text=line.words[0].text[mark.end() :])
                notes.append([last := replace(line, words=[first, *line.words[1:]])])
            elif line in overflow or (
                last and abs(line.points - last.points) < 0.5 and line.baseline > last.baseline
            ):
                notes[-1].append(last := line)
            else:
                body.append(line)
                last = None
    return [
        _without(line, [w for w in line.words[1:] if w.text in marks and _is_raised(w, line)])
        for line in body
    ], notes


def _opens_note(line: Line, points: float) -> bool:
    return len(line.words) > 1 and (line.points < 0.95 * points or _is_raised(line.words[0], line))


def _small_print(lines: list[Line], note: Line, points: float) -> list[Line]:
    """The first of the lines that end the page in the note's own, smaller size, if any."""
    foot = list(takewhile(lambda line: abs(line.points - note.points) < 0.5, reversed(lines)))
    cut_short = not ends_sentence(note.text) and note.right > 0.85 * note.end
    return foot[-1:] if cut_short and note.points < 0.95 * points else []


def _is_raised(word: Word, line: Line) -> bool:
    return word.points < 0.85 * line.points and word.baseline < line.baseline - 0.15 * line.points


def _without(line: Line, marks: list[Word]) -> Line:
    kept = [word for word in line.words if word not in marks]
    return replace(line, words=kept) if marks else line
