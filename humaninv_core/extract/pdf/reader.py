"""Opens a PDF and takes its pages through the steps from words to paragraphs."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_ushort

import pypdfium2
import pypdfium2.raw as pdfium

from humaninv_core.extract import limits, refusals
from humaninv_core.extract.draft import Draft, Role, Setting
from humaninv_core.extract.pdf import lines, margins, paragraphs
from humaninv_core.extract.pdf.words import Page, read_page
from humaninv_core.extract.wrapping import Joiner
from humaninv_core.results import NotScored, Reason

# PDFium may be entered by one thread at a time, even for different documents.
_PDFIUM = threading.Lock()
_TYPED = {pdfium.FPDF_ANNOT_FREETEXT: b"Contents", pdfium.FPDF_ANNOT_WIDGET: b"V"}
_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW


def read(data: bytes) -> Draft:
    draft = Draft()
    with _PDFIUM:
        pages, typed = _pages(data, draft)
    _report_unread(pages, draft)
    pages = [page._replace(words=[]) if page.is_garbled else page for page in pages]
    sizes = Counter(round(word.points, 1) for page in pages for word in page.words)
    points = max(sizes, key=sizes.__getitem__, default=12)
    rows = [lines.rows(page.words, number) for number, page in enumerate(pages)]
    joiner = Joiner([row.text for page in rows for row in page])
    headless = margins.without_running_heads(pages, rows, points)
    # With no body and no scan under them, the repeated lines are the document.
    kept = headless if any(headless) or draft.has_pictures else rows
    body, notes = margins.split_footnotes([lines.in_reading_order(page) for page in kept], points)
    for note in notes:
        draft.paragraph(joiner.join([line.text for line in note]), Setting(Role.NOTE))
    found = paragraphs.paragraphs(body)
    for paragraph, setting in zip(found, paragraphs.settings(found), strict=True):
        draft.paragraph(joiner.join([line.text for line in paragraph]), setting)
    # Each once: a watermark is on every page.
    for text in [*typed, *dict.fromkeys(page.slanted for page in pages)]:
        draft.paragraph(text)
    return draft


def _pages(data: bytes, draft: Draft) -> tuple[list[Page], list[str]]:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in {pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY}:
            raise refusals.encrypted() from error
        raise
    with closing(document):
        if len(document) > limits.MAX_PAGES:
            raise limits.too_large(f"has over {limits.MAX_PAGES:,} pages")
        typed: list[str] = []
        pages, words = [], 0
        for page in document:
            with closing(page):
                pages.append(read_page(page, draft))
                typed += _typed_on(page)
            # Stop early. The exact count comes later, without heads and with hyphens joined.
            words += sum(word.spaced for word in pages[-1].words)
            limits.check_length(int(words / 1.2), 0)
    return pages, typed


def _typed_on(page: pypdfium2.PdfPage) -> Iterator[str]:
    """Answers typed into a worksheet's fields or text boxes, which are no part of its page."""
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        note = pdfium.FPDFPage_GetAnnot(page, index)
        key = _TYPED.get(pdfium.FPDFAnnot_GetSubtype(note))
        # A tick box has a name for its value, not a string.
        is_text = key and pdfium.FPDFAnnot_GetValueType(note, key) == pdfium.FPDF_OBJECT_STRING
        if is_text and not pdfium.FPDFAnnot_GetFlags(note) & _UNSEEN:
            size = pdfium.FPDFAnnot_GetStringValue(note, key, None, 0)
            buffer = (c_ushort * (size // 2))()
            pdfium.FPDFAnnot_GetStringValue(note, key, buffer, size)
            yield from bytes(buffer)[:-2].decode("utf-16-le", "replace").splitlines()
        pdfium.FPDFPage_CloseAnnot(note)


def _report_unread(pages: list[Page], draft: Draft) -> None:
    garbled = sum(page.is_garbled for page in pages)
    if garbled > len(pages) / 2:
        raise NotScored(
            Reason.UNREADABLE,
            "The PDF's fonts do not say which letters they draw. Submit the original document, or "
            "export it again instead of printing it to PDF.",
        )
    if garbled:
        draft.notice(f"Pages whose fonts cannot be read were left out: {garbled} of {len(pages)}.")
    if pictures := sum(page.is_picture for page in pages):
        draft.has_pictures = True
        draft.notice(
            f"Pages that are scans or pictures, whose writing was not read: {pictures} of "
            f"{len(pages)}."
        )
