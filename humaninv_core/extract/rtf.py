"""Rich Text Format. The libraries that strip it cannot tell hidden or white text from the rest."""

import codecs
import re
from dataclasses import dataclass, field, replace

from humaninv_core.extract import limits, refusals
from humaninv_core.extract.draft import Draft, Role, Setting
from humaninv_core.extract.look import WHITE, Colour, Look

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<value>-?\d{1,10})? ?|\\'(?P<byte>[0-9a-fA-F]{2})"
    rb"|\\(?P<symbol>.)|(?P<brace>[{}])|(?P<text>[^\\{}]+)",
    re.DOTALL,
)
_SKIPPED = {
    *("info", "pict", "fldinst", "listtext", "pntext", "shprslt", "nonshppict", "sp", "objdata"),
    *("header", "headerl", "headerr", "headerf", "footer", "footerl", "footerr", "footerf"),
    *("annotation", "xe", "tc", "nonesttables", "mmathPict", "NeXTGraphic"),
}
# Groups marked as optional (\*) that do hold the author's text.
_WANTED = {"footnote", "shpinst", "do", "moMath", "moMathPara", "nesttableprops"}
_CHARACTERS = {
    **{"emdash": "—", "endash": "–", "bullet": "•", "~": "\xa0", "_": "-"},
    **{"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"},
    **{"zwj": "\u200d", "zwnj": "\u200c", "zwbo": "\u200b", "\\": "\\", "{": "{", "}": "}"},
    **dict.fromkeys(("tab", "emspace", "enspace", "qmspace"), " "),
}
_PARAGRAPH_ENDS = {"par", "cell", "nestcell", "sect", "page", "\n", "\r"}
_CHARACTER_WORDS = {"v", "deleted", "fs", "cf", "cb", "chcbpat", "highlight", "f"}
_PARAGRAPH_WORDS = {"s", "li", "fi", "intbl", "ls", "cbpat"}
_REMEMBERED = {"ansicpg", "red", "green", "blue", "clcbpat"}
_REMEMBERED |= _CHARACTER_WORDS | _PARAGRAPH_WORDS
_CHARSETS = {77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 177: 1255}
_CHARSETS |= {163: 1258, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}


@dataclass
class _Group:
    kind: str = "body"
    words: dict[str, int] = field(default_factory=dict)
    equation: bool = False


def read(data: bytes) -> Draft:
    has_backdrop = b"\\shpfblwtxt1" in data or b"\\*\\background" in data
    reader = _Reader(None if has_backdrop else WHITE)
    reader.parse(data)
    return reader.draft


class _Reader:
    def __init__(self, paper: Colour | None) -> None:
        self.draft = Draft()
        self._paper = paper
        self._groups = [_Group()]
        self._asides: list[int] = []
        self._colours: list[Colour | None] = []
        self._pages: dict[int, int] = {}
        self._styles: dict[int, str] = {}
        self._cell_fills: list[int] = []
        self._cell = self._fallback = 0
        self._bytes = bytearray()
        self._text: list[str] = []

    def parse(self, data: bytes) -> None:
        position, optional, tags = data.index(b"{"), False, 0
        while token := _TOKEN.match(data, position):
            position, tags = token.end(), tags + (token.lastgroup != "byte")
            limits.check_tags(tags)
            if token["text"] or token["byte"]:
                self._literal(token)
            elif token["brace"]:
                self._brace(token["brace"] == b"{")
                if len(self._groups) == 1:
                    return
            elif token["symbol"] == b"*":
                optional = True
            else:
                word = (token["word"] or token["symbol"]).decode("latin-1")
                value = int(token["value"] or 1)
                position += max(value, 0) if word == "bin" else 0
                self._control(word, value, optional)
                optional = False
        raise refusals.damaged()

    def _literal(self, token: re.Match[bytes]) -> None:
        if self._groups[-1].kind != "skipped":
            raw, byte = token["text"], token["byte"]
            data = raw.translate(None, b"\r\n") if raw else bytes([int(byte, 16)])
            # After \u comes the same character again, for readers without Unicode.
            self._bytes += data[self._fallback :]
            self._fallback = max(0, self._fallback - len(data))
            limits.check_length(0, len(self._bytes))

    def _brace(self, opens: bool) -> None:
        self._flush()
        self._fallback = 0
        group = self._groups[-1]
        if opens:
            self._groups.append(replace(group, words=group.words.copy()))
            if len(self._groups) > limits.MAX_DEPTH:
                raise limits.too_deep()
            return
        if self._asides[-1:] == [len(self._groups)]:
            self.draft.end(self._setting())
            self.draft.resume()
            self._asides.pop()
        elif len(self._groups) == 2:
            self.draft.end(self._setting())
        self._groups.pop()

    def _control(self, word: str, value: int, optional: bool) -> None:
        group = self._groups[-1]
        if group.kind == "skipped":
            self.draft.has_pictures |= word.endswith("blip")
        elif word == "u" or word in _CHARACTERS:
            self._decode()
            self._text.append(_CHARACTERS.get(word) or chr(value % 0x10000))
            self._fallback = group.words.get("uc", 1) if word == "u" else 0
        elif word == "uc":  # LibreOffice changes it between the two halves of an emoji.
            group.words[word] = value
        else:
            self._flush()
            if word in _SKIPPED or (optional and word not in _WANTED):
                group.kind = "skipped"
            else:
                self._apply(group, word, value)

    def _apply(self, group: _Group, word: str, value: int) -> None:
        if word in _PARAGRAPH_ENDS or word == "line":
            self.draft.end(self._setting(), line_only=word == "line")
            self._cell += word == "cell"
        elif word in {"plain", "pard"}:
            for reset in _CHARACTER_WORDS if word == "plain" else _PARAGRAPH_WORDS:
                group.words.pop(reset, None)
        elif word in {"footnote", "shptxt", "dptxbxtext"}:
            if len(self._groups) not in self._asides:
                self._asides.append(len(self._groups))
                self.draft.hold()
            group.kind = word
        elif word in {"fonttbl", "colortbl", "stylesheet"}:
            group.kind = word
        elif word == "fcharset" and value in _CHARSETS:
            self._pages[group.words.get("f", 0)] = _CHARSETS[value]
        elif word in {"trowd", "row"}:
            self._cell_fills = [] if word == "trowd" else self._cell_fills
            self._cell = 0
        elif word == "cellx":
            self._cell_fills.append(group.words.pop("clcbpat", 0))
        elif word == "moMath":
            group.equation = True
        elif word in _REMEMBERED:
            group.words[word] = value

    def _decode(self) -> None:
        if self._bytes:
            words = self._groups[-1].words
            page = self._pages.get(words.get("f", 0), words.get("ansicpg", 1252))
            self._text.append(self._bytes.decode(_codec(page), "replace"))
            self._bytes = bytearray()

    def _flush(self) -> None:
        self._decode()
        if not self._text:
            return
        # Characters past U+FFFF arrive as two halves.
        text = "".join(self._text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        self._text = []
        group = self._groups[-1]
        words = group.words
        if group.kind == "colortbl":
            for _ in range(text.count(";")):
                red, green, blue = (words.pop(name, -1) for name in ("red", "green", "blue"))
                self._colours.append((red, green, blue) if red >= 0 else None)
        elif group.kind == "stylesheet":
            self._styles[words.get("s", 0)] = text.strip("; ")
        elif group.kind != "fonttbl" and not words.get("deleted"):
            self.draft.write(text, self._look(), group.equation)

    def _look(self) -> Look:
        group = self._groups[-1]
        words = group.words
        fills = [words.get(word, 0) for word in ("highlight", "chcbpat", "cb", "cbpat")]
        if words.get("intbl"):
            fills += self._cell_fills[self._cell : self._cell + 1]
        paper = None if group.kind in {"shptxt", "dptxbxtext"} else self._paper
        background = next(filter(None, map(self._colour, fills)), paper)
        colour = self._colour(words.get("cf", 0))
        return Look(bool(words.get("v")), words.get("fs", 24) / 2, colour, background)

    def _colour(self, index: int) -> Colour | None:
        return self._colours[index] if 0 < index < len(self._colours) else None

    def _setting(self) -> Setting:
        group = self._groups[-1]
        words = group.words
        if group.kind == "footnote":
            return Setting(Role.NOTE)
        if words.get("intbl") or words.get("ls"):
            return Setting(Role.TABLE if words.get("intbl") else Role.ITEM)
        indent = (words.get("li", 0) + min(0, words.get("fi", 0))) / 20
        return Setting(indent=indent).styled(self._styles.get(words.get("s", 0), ""))


def _codec(page: int) -> str:
    try:
        return codecs.lookup("mac-roman" if page == 10000 else f"cp{page}").name
    except LookupError:
        return "cp1252"
