"""What one document may ask of us. Past any of these it is refused as `too_large`."""

from humaninv_core.results import NotScored, Reason

MAX_BYTES = 100 * 1024 * 1024
MAX_WORDS = 200_000
MAX_CPU_SECONDS = 20.0
MAX_MEMORY_BYTES = 2 * 1024**3


def too_large(excess: str) -> NotScored:
    return NotScored(
        Reason.TOO_LARGE, f"The document {excess}. Split it, or submit only the written part."
    )
