"""OpenDocument text, as LibreOffice, Word and Google Docs write it."""

import posixpath
from functools import cache

from humaninv_core.extract import refusals
from humaninv_core.extract.archive import Archive, Element, attributes, local
from humaninv_core.extract.draft import Draft, Role, Setting
from humaninv_core.extract.look import WHITE, Colour, Look, hex_colour, points

_SKIPPED = {
    *("annotation", "tracked-changes", "note-citation", "ruby-text", "number", "forms"),
    *("binary-data", "script", "table-of-content-source", "bibliography-source"),
}
_CONTAINERS = {
    "bibliography": Role.REFERENCES,
    "list": Role.ITEM,
    "table": Role.TABLE,
    "table-of-content": Role.CONTENTS,
}
_ALT_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}"
_DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"


def read(archive: Archive) -> Draft:
    if archive.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise refusals.encrypted()
    content = archive.xml("content.xml")
    if content.find("{*}body") is None:
        raise refusals.damaged()
    if (body := content.find("{*}body/{*}text")) is None:
        raise refusals.unsupported("a spreadsheet or slide show", "Export it as PDF.")
    reader = _Reader(archive, content)
    reader.walk(body, Setting(), Look(background=reader.page_colour(body)), in_text=False)
    return reader.draft


def _properties(style: Element) -> dict[str, str]:
    found: dict[str, str] = {}
    for group in style:
        own = attributes(group)
        # A highlight lies over the paragraph's fill, so a transparent one must not replace it.
        if local(group) == "text-properties" and "background-color" in own:
            own["highlight"] = own.pop("background-color")
        # A fill colour is kept in the file even when the fill is off.
        if own.get("fill") == "solid" and "fill-color" in own:
            own["background-color"] = own["fill-color"]
        found |= own
    return found


class _Reader:
    def __init__(self, archive: Archive, content: Element) -> None:
        self.draft = Draft()
        self._archive = archive
        self._common = archive.xml("styles.xml")
        self._styles = {
            attributes(style).get("name"): style
            for root in (self._common.find("{*}styles"), content.find("{*}automatic-styles"))
            for style in (() if root is None else root.iterfind("{*}style"))
        }
        self._style = cache(self._resolve)

    def page_colour(self, body: Element) -> Colour | None:
        """None if a picture or shape lies behind the text."""
        for shape in body.iter(_DRAWING + "*"):
            own = attributes(shape)
            behind = self._style(own.get("style-name")).get("run-through") == "background"
            if behind and points(own.get("width")) > 72:
                return None
        layouts = self._common.iterfind(".//{*}page-layout")
        fills = (hex_colour(_properties(each).get("background-color")) for each in layouts)
        return next(filter(None, fills), WHITE)

    def walk(self, parent: Element, setting: Setting, look: Look, in_text: bool = True) -> None:
        if in_text:
            self.draft.write(parent.text, look)
        for node in parent:
            if (tag := local(node)) not in _SKIPPED and not node.tag.startswith(_ALT_TEXT):
                self._element(node, tag, setting, look, in_text)
            if in_text:
                self.draft.write(node.tail, look)

    def _element(self, node: Element, tag: str, around: Setting, look: Look, in_text: bool) -> None:
        draft, own = self.draft, attributes(node)
        style = self._style(own.get("style-name"))
        drawn = node.tag.startswith(_DRAWING) and tag != "a"
        if drawn and style:
            look = Look(look.hidden, background=None)
        look = _look(style, own, look)
        if tag in {"p", "h"}:
            indent = points(style.get("margin-left")) + min(0, points(style.get("text-indent")))
            name = "heading" if tag == "h" else style.get("name", "")
            setting = Setting(around.role, indent).styled(name)
            self.walk(node, setting, look)
            draft.end(setting)
        elif tag in {"s", "tab"}:
            draft.write(" ")
        elif tag == "line-break":
            draft.end(around, line_only=True)
        elif tag == "object":
            draft.write(self._formula(own.get("href", "")), look, equation=True)
        elif tag == "frame":
            self.walk(node, around, look, in_text=False)
        elif tag == "note" or drawn:
            draft.has_pictures |= tag == "image"
            role = Role.BODY if drawn else Role.NOTE
            draft.hold()
            self.walk(node, Setting(role), look if drawn else Look(look.hidden), in_text=False)
            draft.resume()
        else:
            if around.role in {Role.BODY, Role.ITEM} and tag in _CONTAINERS:
                around = Setting(_CONTAINERS[tag])
            self.walk(node, around, look, in_text)

    def _formula(self, folder: str) -> str:
        root = self._archive.xml(posixpath.normpath(folder + "/content.xml"))
        return root.findtext(".//{*}annotation", "") if local(root) == "math" else ""

    def _resolve(self, name: str | None) -> dict[str, str]:
        found: dict[str, str] = {}
        seen = set()
        while name and name in self._styles and name not in seen:
            seen.add(name)
            style = self._styles[name]
            found = _properties(style) | found
            if local(style.getparent()) == "styles":
                found.setdefault("name", name.replace("_20_", " "))
            name = attributes(style).get("parent-style-name")
        return found


def _look(style: dict[str, str], own: dict[str, str], around: Look) -> Look:
    hidden = "none" in (style.get("display"), own.get("display")) or own.get("is-hidden") == "true"
    automatic = style.get("use-window-font-color") == "true"
    return Look(
        around.hidden or hidden,
        points(style.get("font-size"), around.points, em=around.points),
        None if automatic else hex_colour(style.get("color")) or around.colour,
        around.background,
    ).on(hex_colour(style.get("highlight")) or hex_colour(style.get("background-color")))
