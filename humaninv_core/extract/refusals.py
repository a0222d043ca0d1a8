"""Why a file cannot be read, and what its author can do about it."""

from humaninv_core.results import NotScored, Reason


def damaged() -> NotScored:
    return NotScored(
        Reason.UNREADABLE,
        "The file is damaged or incomplete. Open it, save it again as DOCX or PDF, and submit "
        "the new copy.",
    )


def encrypted() -> NotScored:
    return NotScored(
        Reason.ENCRYPTED, "The file needs a password. Submit a copy saved without one."
    )


def unsupported(kind: str, advice: str = "Submit the writing as DOCX or PDF.") -> NotScored:
    return NotScored(Reason.UNSUPPORTED_FORMAT, f"This is {kind}, which cannot be read. {advice}")
