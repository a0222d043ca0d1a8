"""What every reader produces: the visible paragraphs, with what the format says about each."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from humaninv_core.extract.limits import check_length
from humaninv_core.extract.look import MIN_POINTS, WHITE, Look, blends
from humaninv_core.results import Span


class Role(StrEnum):
    BODY = "body"
    HEADING = "heading"
    ITEM = "item"
    NOTE = "note"
    # These are also the `why` of an exclusion.
    CODE = "code"
    CONTENTS = "contents"
    EQUATION = "equation"
    QUESTION = "question"
    QUOTATION = "quotation"
    REFERENCES = "references"
    TABLE = "table"
    TITLE = "title"


class Setting(NamedTuple):
    """How a paragraph is set. `indent` is in points, of whichever line starts furthest left."""

    role: Role = Role.BODY
    indent: float = 0.0

    def styled(self, name: str) -> "Setting":
        """The role that a word processor's style name declares, unless a container gave one."""
        if self.role == Role.BODY and (match := _STYLE_NAME.search(name)):
            return self._replace(role=Role(str(match.lastgroup)))
        return self


@dataclass
class Block:
    """A paragraph, or (if `after_break`) a further line of one."""

    text: str
    role: Role = Role.BODY
    indent: float = 0.0
    after_break: bool = False
    equations: list[Span] = field(default_factory=list)


_STYLE_NAME = re.compile(
    r"(?P<contents>^(?:toc|contents) ?\d)|(?P<heading>^heading|title$)"
    r"|(?P<quotation>quot(?:e|ation)|^block ?text)|(?P<references>bibliography)"
    r"|(?P<code>\bcode|sourcecode|preformatted|verbatim)",
    re.IGNORECASE,
)
# A lone surrogate or a NUL can be stored in neither UTF-8 nor PostgreSQL.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\ud800-\udfff\ufffe\uffff]")
_SPACES = re.compile("[ \t\r\n\v\f\x1c-\x1f\x85\u2028\u2029]+")
_PLAIN = Look()
_BODY = Setting()
# More white words than a cover page or a table's header row would have.
_MANY_WHITE_WORDS = 40


class Draft:
    """Collects text run by run, leaving out what a reader of the page would not see."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.notes: list[Block] = []
        self.has_pictures = False
        self._notices: list[str] = []
        self.hidden_characters = self._white_words = self._words = self._characters = 0
        self._line = _Line()
        self._held: list[_Line] = []

    def write(self, text: str | None, look: Look = _PLAIN, equation: bool = False) -> None:
        if not text:
            return
        if blends(look.colour, look.background):
            self.hide(text)
            text = " "  # White letters are used in place of spaces.
        elif look.hidden or look.points < MIN_POINTS:
            self.hide(text)
            text = " " if text != text.strip() else ""
        elif look.background is None and blends(look.colour, WHITE):
            self._white_words += len(text.split())
        self._characters += len(text)
        check_length(self._words, self._characters)
        self._line.add(_SPACES.sub(" ", _UNPRINTABLE.sub("", text)), equation)

    def hide(self, text: str) -> None:
        self.hidden_characters += len("".join(text.split()))

    def end(self, setting: Setting = _BODY, line_only: bool = False) -> None:
        """End the paragraph, or just its line."""
        line, text = self._line, "".join(self._line.parts).rstrip()
        if text:
            self._words += len(text.split())
            check_length(self._words, self._characters)
            equations = [(start, min(end, len(text))) for start, end in line.equations]
            block = Block(text, *setting, line.after_break, equations)
            (self.notes if setting.role == Role.NOTE else self.blocks).append(block)
        self._line = _Line(after_break=line_only and bool(text))

    def paragraph(self, text: str, setting: Setting = _BODY, line_only: bool = False) -> None:
        self.write(text)
        self.end(setting, line_only)

    def hold(self) -> None:
        """Set the open paragraph aside, so that a text box or note does not land inside it."""
        self._held.append(self._line)
        self._line = _Line()

    def resume(self) -> None:
        self._line = self._held.pop()

    def notice(self, message: str) -> None:
        if message not in self._notices:
            self._notices.append(message)

    def notices(self) -> list[str]:
        found = []
        if self.hidden_characters:
            found.append(
                f"Hidden, white or microscopic text ({self.hidden_characters:,} characters) was "
                "left out and not scored."
            )
        if self._white_words > _MANY_WHITE_WORDS:
            found.append(
                f"{self._white_words:,} words are white and may lie on a picture or shading. They "
                "were read as visible: check that they are not hidden."
            )
        return found + self._notices


@dataclass
class _Line:
    after_break: bool = False
    parts: list[str] = field(default_factory=list)
    length: int = 0
    equations: list[Span] = field(default_factory=list)

    def add(self, text: str, equation: bool) -> None:
        if not self.parts:
            text = text.lstrip()
        elif self.parts[-1].endswith(" "):
            text = text.lstrip(" ")
        if text:
            if equation and text.strip():
                self.equations.append((self.length, self.length + len(text)))
            self.parts.append(text)
            self.length += len(text)
