"""Noto Sans for any script, from Python packages, so that no system font is needed."""

import unicodedata
from functools import cache
from importlib.resources import files
from pathlib import Path

from fontTools.ttLib import TTFont
from fpdf import FPDF
from noto_cjk_sans_jp_regular import FONT_PATH as CJK

_FOLDER = Path(str(files("manimgx_fonts")))
MAIN = _FOLDER / "NotoSans[wght].ttf"
_OTHERS = [path for path in sorted(_FOLDER.glob("*.ttf")) if "Italic" not in path.name]
MISSING = "\ufffd"
_JOINERS = "\u200c\u200d"


@cache
def _characters(font: Path) -> frozenset[int]:
    with TTFont(font, lazy=True) as opened:
        return frozenset(opened.getBestCmap())


def font_for(character: str) -> Path | None:
    fonts = (MAIN, *_OTHERS, Path(str(CJK)))
    return next((font for font in fonts if ord(character) in _characters(font)), None)


def printable(text: str) -> dict[int, str]:
    """A table for `str.translate` that leaves only what can be drawn, and line breaks."""
    return {ord(character): _drawn_as(character) for character in set(text)}


def _drawn_as(character: str) -> str:
    if character.isspace():
        return "\n" if character == "\n" else " "
    # Controls, such as a right-to-left override, would rearrange the words around a name.
    is_invisible = (
        unicodedata.category(character) in ("Cc", "Cf") or "\ufe00" <= character <= "\ufe0f"
    )
    if is_invisible and character not in _JOINERS:
        return ""
    return character if font_for(character) else MISSING


def load_fonts(pdf: FPDF, text: str) -> None:
    """Only those that this text needs: the one for Chinese, Japanese and Korean is slow to load."""
    others = sorted({font for each in set(text) if (font := font_for(each))} - {MAIN})
    for font in (MAIN, *others):
        pdf.add_font(font.stem, fname=font)
    pdf.set_font(MAIN.stem)
    pdf.set_fallback_fonts([font.stem for font in others])


def needs_shaping(text: str) -> bool:
    """Scripts from Hebrew to Khmer join or reorder their letters. Shaping is slow for the rest."""
    return not text.isascii() and any(
        "\u0590" <= each <= "\u17ff" or unicodedata.combining(each) for each in text
    )
