"""A page's visible words and where they stand, in the order in which the file draws them."""

import ctypes
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from humaninv_core.extract.draft import Draft
from humaninv_core.extract.limits import check_length
from humaninv_core.extract.look import MIN_POINTS
from humaninv_core.extract.pdf.ink import Box, Ink, Surface, ink_at

# The same function, but returning a plain address: it is called for every character.
_object_at = ctypes.cast(
    pdfium.FPDFText_GetTextObject,
    ctypes.CFUNCTYPE(ctypes.c_void_p, pdfium.FPDF_TEXTPAGE, ctypes.c_int),
)
# PDFium puts U+0002 for a hyphen at the end of a line, and no space after it.
_TOKEN = re.compile("[^ \t\r\n\x02]+\x02?|\x02")
_GLYPHS = str.maketrans(
    {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
    # TeX's bitmap fonts come with no table of characters, only these positions.
    | {"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl"}
    | {"\x10": "“", "\x11": "”", "\x15": "–", "\x16": "—", "\x02": "-", "\ufffe": "-"}
    | dict.fromkeys("\uf0b7\uf0a7\uf0d8\uf0fc", "•")
)
_UNNAMED = re.compile(r"\(cid:\d+\)|[\x00-\x1f]")
_GARBLED = re.compile("[\x00\x01\x03-\x08\x0e\x0f\x12-\x14\x17-\x1a\ue000-\uf0a0\ufffd]")
_SCAN = (
    "Some text comes from the recognition (OCR) layer of a scan. It may have errors, and was not "
    "checked against the picture."
)


class Word(NamedTuple):
    """In points, from the top left corner of the page as it is read."""

    text: str
    left: float
    right: float
    baseline: float
    points: float
    spaced: bool


class Page(NamedTuple):
    words: list[Word]
    width: float
    height: float
    # Text at an angle to the rest, such as a watermark or the label of an axis.
    slanted: str
    is_picture: bool
    is_garbled: bool


def read_page(page: pypdfium2.PdfPage, draft: Draft) -> Page:
    text_page, surface = page.get_textpage(), Surface(page)
    raw, count = text_page.raw, text_page.count_chars()
    check_length(0, count)
    text = "".join([chr(min(pdfium.FPDFText_GetUnicode(raw, i), 0x10FFFF)) for i in range(count)])
    runs = list(_runs(text_page, text))
    lengths: Counter[int] = Counter()
    for start, end, ink in runs:
        lengths[ink.angle] += end - start
    angle = round(max(lengths, key=lengths.__getitem__, default=0) / 90) % 4 * 90
    # A scanner's app may add a visible stamp, but not a page of visible text.
    painted = sum(end - start for start, end, ink in runs if ink.painted)
    is_scan = painted < 200 and surface.has_picture
    words, slanted, last_end = [], [], -1
    for start, end, ink in runs:
        box, piece = _box(raw, start, end), _spelled(text[start:end])
        if not ink.painted and is_scan:
            draft.notice(_SCAN)
        elif not (ink.painted and surface.shows(ink, box)):
            draft.hide(piece)
            last_end = end if start == last_end and ink.points < MIN_POINTS else -1
            continue
        if 10 < (ink.angle - angle) % 360 < 350:
            slanted.append(piece if start == last_end else " " + piece)
        elif piece:
            left, right, baseline = _upright(box, _origin(raw, start), surface.box, angle)
            word = Word(piece, left, right, baseline, ink.points, start != last_end)
            if (not start or text[start - 1] == "\n") and surface.has_bullet(box):
                words.append(
                    word._replace(text="•", left=left - ink.points, right=left - ink.points)
                )
            words.append(
                word._replace(spaced=False) if words and _touches(words[-1], word) else word
            )
        last_end = end
    width, height = surface.box[2] - surface.box[0], surface.box[3] - surface.box[1]
    size = (height, width) if angle % 180 else (width, height)
    garbled = len(_GARBLED.findall(text)) > max(20, count / 10)
    is_picture = is_scan and len(words) < 10
    return Page(words, *size, "".join(slanted).strip(), is_picture, garbled)


def _touches(last: Word, word: Word) -> bool:
    """PDFium puts a space after a raised or lowered character, whether or not there is one."""
    step = abs(word.baseline - last.baseline) / (word.points or 1)
    return 0.1 < step < 0.6 and abs(word.left - last.right) < 0.1 * word.points


def _runs(text_page: pypdfium2.PdfTextPage, text: str) -> Iterator[tuple[int, int, Ink]]:
    """Each word, cut wherever its ink changes."""
    raw = text_page.raw
    inks: dict[int, Ink] = {}

    def ink(index: int) -> Ink:
        address = _object_at(raw, index)
        if address not in inks:
            inks[address] = ink_at(text_page, index)
        return inks[address]

    for token in _TOKEN.finditer(text):
        start, end = token.span()
        if _object_at(raw, start) == _object_at(raw, end - 1):
            yield start, end, ink(start)
            continue
        for each, group in groupby(range(start, end), ink):
            indexes = list(group)
            yield indexes[0], indexes[-1] + 1, each


def _spelled(text: str) -> str:
    if text.isascii() and text.isprintable() and "(cid:" not in text:
        return text
    text = text.translate(_GLYPHS).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return _UNNAMED.sub("", text).strip()


def _box(raw: object, start: int, end: int) -> Box:
    a, b = pdfium.FS_RECTF(), pdfium.FS_RECTF()
    pdfium.FPDFText_GetLooseCharBox(raw, start, a)
    pdfium.FPDFText_GetLooseCharBox(raw, end - 1, b)
    return min(a.left, b.left), min(a.bottom, b.bottom), max(a.right, b.right), max(a.top, b.top)


def _origin(raw: object, index: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetCharOrigin(raw, index, x, y)
    return x.value, y.value


def _upright(
    box: Box, origin: tuple[float, float], page: Box, angle: int
) -> tuple[float, float, float]:
    """Left, right and baseline, once the page is turned so that its text reads across."""
    (left, bottom, right, top), (x, y) = box, origin
    if angle == 0:
        return left - page[0], right - page[0], page[3] - y
    if angle == 90:
        return bottom - page[1], top - page[1], x - page[0]
    if angle == 180:
        return page[2] - right, page[2] - left, y - page[1]
    return page[3] - top, page[3] - bottom, page[2] - x
