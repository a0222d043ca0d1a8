"""Whether a piece of a page's text can be seen."""

import math
from ctypes import c_uint
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from humaninv_core.extract.look import MIN_POINTS, Colour, blends

Box = tuple[float, float, float, float]  # Left, bottom, right, top.
_UNPAINTED = {pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP}
_OUTLINED = {pdfium.FPDF_TEXTRENDERMODE_STROKE, pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE}
_LONGEST_SIDE = 1200  # Pixels.
_MOST_SHAPES = 300  # A page with more is a chart.


class Ink(NamedTuple):
    """How one text object is drawn. `angle` is in degrees."""

    points: float
    angle: int
    colour: Colour
    painted: bool


def ink_at(text_page: pypdfium2.PdfTextPage, index: int) -> Ink:
    raw, matrix = text_page.raw, pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(raw, index, matrix)
    mode = pdfium.FPDFTextObj_GetTextRenderMode(pdfium.FPDFText_GetTextObject(raw, index))
    red, green, blue, alpha = c_uint(), c_uint(), c_uint(), c_uint(255)
    paint = pdfium.FPDFText_GetStrokeColor if mode in _OUTLINED else pdfium.FPDFText_GetFillColor
    paint(raw, index, red, green, blue, alpha)
    size = abs(pdfium.FPDFText_GetFontSize(raw, index)) * math.hypot(matrix.c, matrix.d)
    if size < MIN_POINTS:
        # A Type 3 font may have a nominal size of 1 or less, and letters of any height.
        _, bottom, _, top = text_page.get_charbox(index, loose=True)
        size = top - bottom if top - bottom > 2 * size else size
    angle = round(math.degrees(math.atan2(matrix.b, matrix.a))) % 360
    painted = mode not in _UNPAINTED and alpha.value > 12
    return Ink(size, angle, (red.value, green.value, blue.value), painted)


class Surface:
    """A page, drawn only if it has pale text, since only a picture shows what is behind that."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._page = page
        self.box: Box = page.get_bbox()

    @cached_property
    def has_picture(self) -> bool:
        """Whether there is an image large enough to be a scan of some writing."""
        images = self._page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE])
        return any(min(image.get_px_size()) > 100 for image in images)

    @cached_property
    def _dots(self) -> list[Box]:
        shapes = self._page.get_objects([pdfium.FPDF_PAGEOBJ_PATH], max_depth=1)
        boxes = (shape.get_bounds() for shape in islice(shapes, _MOST_SHAPES))
        return [b for b in boxes if 2 < b[2] - b[0] < 7 and abs(b[2] - b[0] - b[3] + b[1]) < 1]

    def has_bullet(self, box: Box) -> bool:
        """Whether a dot stands just before this text. Browsers draw a list's bullets as shapes."""
        left, bottom, _, top = box
        return any(0 < left - dot[2] < 15 and bottom < dot[1] < dot[3] < top for dot in self._dots)

    def shows(self, ink: Ink, box: Box) -> bool:
        if ink.points < MIN_POINTS or self._is_off_page(box, ink.points):
            return False
        return min(ink.colour) < 160 or not self._blends(ink.colour, box, ink.points / 4)

    def _is_off_page(self, box: Box, points: float) -> bool:
        left, bottom, right, top = self.box
        if top - bottom < points:
            return False  # A page lower than one letter has a wrong size, not a secret.
        # A long line that runs off the right edge was still written to be read.
        return box[1] > top or box[3] < bottom or box[2] < left or box[0] > 2 * right - left

    def _blends(self, colour: Colour, box: Box, margin: float) -> bool:
        bitmap, pixels = self._drawing
        place = bitmap.get_posconv(self._page).to_bitmap
        corners = place(box[0] - margin, box[1] - margin), place(box[2] + margin, box[3] + margin)
        left, right = sorted(max(0, min(x, bitmap.width)) for x, _ in corners)
        top, bottom = sorted(max(0, min(y, bitmap.height)) for _, y in corners)
        rows = range(top * bitmap.stride, bottom * bitmap.stride, bitmap.stride)
        patch = b"".join(pixels[row + 3 * left : row + 3 * right] for row in rows)
        if not patch:
            return True
        # Letters cover well under half of their surroundings, so the median is the background.
        red, green, blue = (sorted(patch[i::3])[len(patch) // 6] for i in range(3))
        return blends(colour, (red, green, blue))

    @cached_property
    def _drawing(self) -> tuple[pypdfium2.PdfBitmap, bytes]:
        bitmap = self._page.render(
            min(1, _LONGEST_SIDE / max(self._page.get_size())),
            force_bitmap_format=pdfium.FPDFBitmap_BGR,
            rev_byteorder=True,
        )
        return bitmap, bytes(bitmap.buffer)
