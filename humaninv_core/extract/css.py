"""The little of CSS that decides whether text can be seen, and how far it is indented."""

from functools import lru_cache

import cssselect2
import tinycss2
from lxml.etree import _Element as Element
from tinycss2.color4 import Color, parse_color

from humaninv_core.extract.look import Colour, Look, number, points

Style = dict[str, str]
_OFF_SCREEN = -500  # Points.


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
    fill = style.get("background-color", style.get("background", ""))
    background, cover = _colour(fill)
    if not background or cover < 0.5:
        background = around.background
    if "url(" in (picture := fill + style.get("background-image", "")) or "gradient" in picture:
        background = None
    size = points(style.get("font-size"), around.points, em=around.points)
    return Look(around.hidden or hidden, size, colour or around.colour, background)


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
