"""What the two stages of the pipeline produce. Offsets count code points; ranges are half-open."""

from dataclasses import dataclass
from enum import StrEnum

Span = tuple[int, int]


class Reason(StrEnum):
    TOO_SHORT = "too_short"
    TOO_LARGE = "too_large"
    NO_TEXT = "no_text"
    ENCRYPTED = "encrypted"
    UNREADABLE = "unreadable"
    UNSUPPORTED_FORMAT = "unsupported_format"
    UNSUPPORTED_LANGUAGE = "unsupported_language"


class NotScored(Exception):
    """The document cannot get a score, and trying again will not change that."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(reason, message)
        self.reason = reason
        self.message = message

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Exclusion:
    """A stretch of the text that is kept but not scored."""

    start: int
    end: int
    why: str


@dataclass(frozen=True)
class Extraction:
    """A document's text. Exclusions are in order and do not overlap."""

    text: str
    excluded: tuple[Exclusion, ...] = ()
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Section:
    """The involvement of one window, for showing how it varies along a document."""

    start: int
    end: int
    involvement: float


@dataclass(frozen=True)
class Estimate:
    """The model's reading of a document. `words` counts the scored words."""

    words: int
    involvement: float
    interval: tuple[float, float]
    human_spans: tuple[Span, ...]
    machine_spans: tuple[Span, ...]
    sections: tuple[Section, ...]
