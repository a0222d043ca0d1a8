"""How a run of text is drawn, as far as that decides whether a reader can see it."""

from typing import NamedTuple

Colour = tuple[int, int, int]
WHITE: Colour = (255, 255, 255)
# Footnote marks and small print are 5 points or more; text meant to be missed is 1 or 2.
MIN_POINTS = 4.0
# Of 255, in each channel. The palest grey in Word's palette (F2) blends; the next (D9) does not.
MIN_CONTRAST = 25


class Look(NamedTuple):
    hidden: bool = False
    points: float = 12.0
    # None: the editor picks a colour that shows.
    colour: Colour | None = None
    # None: a picture or shape, whose colour we do not know.
    background: Colour | None = WHITE

    def on(self, background: Colour | None) -> "Look":
        """The same look on a fill, if there is one."""
        return self._replace(background=background) if background else self


def blends(colour: Colour | None, background: Colour | None) -> bool:
    if colour is None or background is None:
        return False
    return all(abs(a - b) < MIN_CONTRAST for a, b in zip(colour, background, strict=True))


def hex_colour(value: str | None) -> Colour | None:
    try:
        red, green, blue = bytes.fromhex((value or "").removeprefix("#"))
    except ValueError:
        return None
    return red, green, blue


def number(value: str | None, default: float = 0.0) -> float:
    try:
        return float(value or "")
    except ValueError:
        return default


_POINTS = {"pt": 1, "px": 0.75, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pc": 12}


def points(length: str | None, default: float = 0.0, em: float = 12.0) -> float:
    """A CSS, ODF or Strict OOXML length, such as `1.27cm`, in points."""
    length = (length or "").strip()
    amount = length.rstrip("%abcdefghijklmnopqrstuvwxyz")
    scale = (_POINTS | {"em": em, "%": em / 100, "rem": 12}).get(length[len(amount) :])
    if length == "0":
        return 0.0
    return number(amount, default / scale) * scale if scale else default
