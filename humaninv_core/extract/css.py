"""The little of CSS that decides whether text can be seen, and how far it is indented."""

import re
from functools import lru_cache

import cssselect2
import tinycss2
from lxml.etree import _Element as Element
from tinycss2.color4 import Color, parse_color

from humaninv_core.extract.look import Colour, Look, number, points

Style = dict[str, str]
_OFF_SCREEN = -500  # Points.
_LENGTH = re.compile(r"[\d.]+(?:p[tx]|r?em|%)")


@lru_cache(maxsize=1024)
def declarations(source: str) -> Style:
    return {
        each.lower_name: tinycss2.serialize(each.value).strip().lower()
        for each in tinycss2.parse_blocks_contents(source, skip_comments=True)
        if each.type == "declaration"
    }


def sheet_styles(root: Element) -> dict[Element, Style]:
    """What the page's <style> elements say about each element. Google Docs formats this way."""
    matcher = cssselect2.Matcher()
    rules = [
        rule
        for sheet in root.iter("style")
        for rule in tinycss2.parse_stylesheet(sheet.text or "", skip_comments=True)
        if rule.type == "qualified-rule"
    ]
    for rule in rules:
        try:
            selectors = cssselect2.compile_selector_list(rule.prelude)
        except cssselect2.SelectorError:
            continue
        for selector in selectors:
            if not selector.pseudo_element:
                matcher.add_selector(selector, declarations(tinycss2.serialize(rule.content)))
    elements = cssselect2.ElementWrapper.from_html_root(root).iter_subtree() if rules else ()
    return {
        each.etree_element: {k: v for *_, style in matcher.match(each) for k, v in style.items()}
        for each in elements
    }


def look(style: Style, around: Look) -> Look:
    if not style:
        return around
    colour, opacity = _colour(style.get("color", ""))
    hidden = (
        style.get("display") == "none"
        or style.get("visibility") in {"hidden", "collapse"}
        or min(opacity, number(style.get("opacity"), 1)) < 0.05
        or any(points(style.get(side)) < _OFF_SCREEN for side in ("left", "top", "text-indent"))
        or (style.get("overflow") == "hidden" and points(style.get("height"), 12) < 1)
    )
    fill = " ".join(style.get("background" + part, "") for part in ("-color", "", "-image"))
    return Look(
        around.hidden or hidden,
        _size(style, around.points),
        colour or (None if "(" in style.get("color", "") else around.colour),
        _background(fill.strip(), around.background),
    )


def _size(style: Style, around: float) -> float:
    """Keywords such as `medium`, and calculations, are taken to be legible."""
    size = style.get("font-size") or next(iter(_LENGTH.findall(style.get("font", ""))), "inherit")
    return around if size == "inherit" else points(size, 12, em=around)


@lru_cache(maxsize=1024)
def _background(fill: str, around: Colour | None) -> Colour | None:
    """None for a picture, or for a colour that only a browser could work out."""
    values = [_colour(value.serialize()) for value in tinycss2.parse_component_value_list(fill)]
    if "url(" in fill or "gradient" in fill or ("(" in fill and not any(c for c, _ in values)):
        return None
    return next((colour for colour, opacity in values if colour and opacity >= 0.5), around)


def indent(style: Style) -> float:
    margin = style.get("margin", "0").split() or ["0"]
    left = style.get("margin-left", margin[3] if len(margin) > 3 else margin[:2][-1])
    hanging = min(0, points(style.get("text-indent")))
    return points(left) + points(style.get("padding-left")) + hanging


@lru_cache(maxsize=1024)
def _colour(value: str) -> tuple[Colour | None, float]:
    """The colour, if the value is a plain one, and its opacity."""
    parsed = parse_color(value) if value else None
    if not isinstance(parsed, Color) or parsed.space not in {"srgb", "hsl", "hwb"}:
        return None, 1
    red, green, blue = (round(255 * min(1, c or 0)) for c in parsed.to("srgb").coordinates)
    return (red, green, blue), parsed.alpha
