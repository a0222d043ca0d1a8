"""One document's bytes to its text, whatever the format."""

from io import BytesIO

from humaninv_core.extract.limits import MAX_BYTES, too_large
from humaninv_core.results import Extraction, NotScored, Reason


def extract(data: bytes, question: str | None = None) -> Extraction:
    if len(data) > MAX_BYTES:
        raise too_large("is over 100 MB")
    try:
        if data.startswith(b"%PDF"):
            from pdfminer.high_level import extract_text

            text = extract_text(BytesIO(data))
        elif data.startswith(b"PK\x03\x04"):
            from docx import Document

            text = "\n\n".join(p.text for p in Document(BytesIO(data)).paragraphs)
        else:
            text = data.decode()
    except Exception as error:
        raise NotScored(Reason.UNREADABLE, "The file is damaged. Save it again.") from error
    if not text.strip():
        raise NotScored(Reason.NO_TEXT, "The document has no text. Submit the typed original.")
    return Extraction(text.strip())
