"""One document's bytes to its text, whatever the format."""

from humaninv_core.characters import INVISIBLE, tampering
from humaninv_core.extract import formats, limits, refusals
from humaninv_core.extract.draft import Block, Draft
from humaninv_core.extract.exclusions.selection import select
from humaninv_core.extract.exclusions.undisguised import Undisguised
from humaninv_core.results import Extraction, NotScored, Reason


def extract(data: bytes, question: str | None = None) -> Extraction:
    """Read a file, or raise `NotScored`. `question` is the assignment's, as text or HTML.

    This runs under no time or memory limit. Give strangers' files to `isolated.Extractor`.
    """
    limits.check_size(len(data))
    try:
        return _assemble(formats.read(data), _question(question))
    except (NotScored, ImportError):
        raise
    except MemoryError as error:
        raise limits.too_large("needs too much memory to read") from error
    except RecursionError as error:
        raise limits.too_deep() from error
    except Exception as error:
        # On a damaged file, zipfile, zlib, lxml and PDFium raise a dozen types between them.
        raise refusals.damaged() from error


def _question(source: str | None) -> list[Block]:
    try:
        return formats.read_text(source).blocks if source else []
    except NotScored:
        return []  # A fault in the teacher's text must not cost the student a score.


def _assemble(draft: Draft, question: list[Block]) -> Extraction:
    blocks = draft.blocks + draft.notes
    parts: list[str] = []
    starts, length = [], 0
    for block in blocks:
        gap = "" if not parts else "\n" if block.after_break else "\n\n"
        parts += gap, block.text
        starts.append(length + len(gap))
        length = starts[-1] + len(block.text)
    text = "".join(parts)
    if not INVISIBLE.sub("", text).strip():
        raise NotScored(Reason.NO_TEXT, _why_empty(draft))
    plain = Undisguised(text)
    excluded, notices = select(plain.text, *plain.blocks(blocks, starts), question)
    excluded = [plain.in_original(part) for part in excluded]
    return Extraction(text, tuple(excluded), (*draft.notices(), *tampering(text), *notices))


def _why_empty(draft: Draft) -> str:
    if draft.has_pictures and not draft.hidden_characters:
        return (
            "The document has only pictures, as a scan or photo does, and no text. Submit the "
            "typed original."
        )
    return " ".join(
        ["The document has no visible text.", *draft.notices(), "Check it and submit it again."]
    )
