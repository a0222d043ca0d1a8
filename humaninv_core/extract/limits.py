"""What one document may ask of us. Past any of these it is refused as `too_large`."""

from humaninv_core.results import NotScored, Reason

MAX_BYTES = 100 * 1024 * 1024
MAX_WORDS = 200_000
# Far above any real text of MAX_WORDS. It stops one endless word.
MAX_CHARACTERS = 4_000_000
MAX_PAGES = 2_000
# Of the XML that we read from a DOCX or ODT. Pictures are never unpacked.
MAX_UNPACKED_BYTES = 100 * 1024 * 1024
# Markup costs memory by the tag, not by the byte. Word writes about ten tags a run of text.
MAX_TAGS = 3_000_000
# libxml2 stops at the same depth.
MAX_DEPTH = 256
# CPU time, not the clock: a busy machine must not turn a good essay into a refusal.
MAX_CPU_SECONDS = 20.0
MAX_MEMORY_BYTES = 2 * 1024**3


def too_large(excess: str) -> NotScored:
    return NotScored(
        Reason.TOO_LARGE, f"The document {excess}. Split it, or submit only the written part."
    )


def too_deep() -> NotScored:
    return NotScored(
        Reason.TOO_LARGE,
        f"The document's formatting is nested over {MAX_DEPTH} levels deep. Paste the text into a "
        "new document, without formatting, and submit that.",
    )


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise too_large(f"is over {MAX_BYTES >> 20} MB")


def check_length(words: int, characters: int) -> None:
    if words > MAX_WORDS:
        raise too_large(f"has over {MAX_WORDS:,} words")
    if characters > MAX_CHARACTERS:
        raise too_large(f"has over {MAX_CHARACTERS:,} characters")


def check_tags(count: int) -> None:
    if count > MAX_TAGS:
        raise too_large(f"has over {MAX_TAGS:,} formatting tags")
