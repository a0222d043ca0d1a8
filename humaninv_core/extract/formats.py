"""Which reader a file needs, going by its content. Each is imported only when it is needed."""

import re

from humaninv_core.extract import refusals
from humaninv_core.extract.draft import Draft

_PDF = re.compile(rb"%PDF-\d\.\d[ \t]*[\r\n%]|\A\s*%PDF")
_RTF = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyphei", re.S
)
_OTHER_MARKUP = re.compile(
    r"\s*(?:<\?xml|<svg |%!PS|MIME-Version:|From: <Saved by|\{[^{}]*\"doc_id\")", re.IGNORECASE
)
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19]")
_NAMES = "p|div|h[1-6]|br|span|[ou]l|li|table|blockquote|pre|b|i|u|em|strong|a|font|img|section"
_TAG = rf"</?(?:{_NAMES}|article|meta|style|script|link|figure|main|hr)(?:\s[^<>]*)?/?>"
_PAGE = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(?:!doctype html|html|head|body)", re.I | re.S
)
_OPENS = re.compile(rf"\s*(?:<!--.*?-->\s*)*+{_TAG}", re.IGNORECASE | re.DOTALL)
_CLOSES = re.compile(r"(?:</\w+|<(?:br|hr|img)\b[^<>]*|--)>(?:\s|&nbsp;)*\Z", re.IGNORECASE)
_OPENS_BLOCK = re.compile(r"\s*<(p|div|h[1-6])(?:\s[^<>]*)?>[\w<\"“].*?</\1>", re.I | re.S)
# Tags where only an editor would put them: between two paragraphs, or hard against a sentence.
_SEAM = re.compile(r"</(?:p|div|h\d)>\s*<(?:p|div)\b|[.!?] ?(?:<br ?/?>|<p>|<div>)", re.IGNORECASE)


def read(data: bytes) -> Draft:
    if data.startswith(b"PK\x03\x04"):
        return _read_archive(data)
    if _PDF.search(data[:1024]):
        from humaninv_core.extract.pdf import reader

        return reader.read(data)
    if _RTF.match(data):
        from humaninv_core.extract import rtf

        return rtf.read(data)
    if data.startswith(_OLD_OFFICE):
        # Word wraps a DOCX that has a password in the old container.
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise refusals.encrypted()
        raise refusals.unsupported(
            "an old Office file, such as .doc",
            "In Word, choose File > Save As > Word Document (.docx), and submit that.",
        )
    if _PICTURE.match(data):
        raise refusals.unsupported("a picture", "Submit the typed document as DOCX or PDF.")
    return read_text(_decode(data))


def read_text(source: str) -> Draft:
    if _is_html(source):
        from humaninv_core.extract import html

        return html.read(source)
    from humaninv_core.extract import text

    return text.read(source)


def _read_archive(data: bytes) -> Draft:
    from humaninv_core.extract import docx, odt
    from humaninv_core.extract.archive import Archive

    archive = Archive(data)
    names = archive.entries.keys()
    if names & {"_rels/.rels", "word/document.xml"}:
        return docx.read(archive)
    if names & {"content.xml", "encrypted-package"}:
        return odt.read(archive)
    if any(name.endswith((".iwa", "index.zip", "index.xml")) for name in names):
        raise refusals.unsupported(
            "an Apple Pages file", "In Pages, choose File > Export To > Word, and submit that."
        )
    raise refusals.unsupported("a ZIP archive", "Unpack it and submit the document inside.")


def _decode(data: bytes) -> str:
    from bs4 import UnicodeDammit

    # In this order. A statistical guesser takes UTF-8 with look-alike letters for Windows-1252.
    source = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    start = source[:4096].rstrip("\0")
    if len(_CONTROLS.findall(start)) > len(start) / 50 + 1:
        raise refusals.unsupported("an unknown kind of file", "Save it as DOCX, PDF or UTF-8 text.")
    if _OTHER_MARKUP.match(start) and not _PAGE.match(start):
        raise refusals.unsupported(
            "a web archive, link, XML or PostScript file", "Save the document as DOCX or PDF."
        )
    return source


def _is_html(source: str) -> bool:
    """True of an editor's markup, and not of an essay that mentions a tag."""
    if _PAGE.match(source) or (_OPENS.match(source) and _CLOSES.search(source[-4096:])):
        return True
    if not (_SEAM.search(source) or _OPENS_BLOCK.match(source)):
        return False
    paragraphs = re.split(r"\n\s*\n", source.strip()[:100_000])
    return sum("<" in each for each in paragraphs) > len(paragraphs) * 0.75
