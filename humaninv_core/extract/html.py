"""HTML, whether a fragment from an LMS's editor or a page saved by a word processor."""

import re

from lxml import etree

from humaninv_core.extract import css, limits
from humaninv_core.extract.draft import Draft, Role, Setting
from humaninv_core.extract.look import Look

_SKIPPED = {"script", "style", "title", "template", "del", "iframe", "noscript", "xml", "rt"}
_ROLES = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), Role.HEADING),
    **dict.fromkeys(("li", "dd"), Role.ITEM),
    **dict.fromkeys(("td", "th"), Role.TABLE),
    "blockquote": Role.QUOTATION,
    "pre": Role.CODE,
}
_BLOCKS = {
    *_ROLES,
    *("address", "article", "aside", "body", "caption", "center", "details", "div", "dl", "dt"),
    *("fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "html", "main"),
    *("nav", "ol", "p", "section", "summary", "table", "tr", "ul"),
}
_NOTE_MARK = re.compile(r"\[?(?:\d{1,3}|[ivx]{1,5}|[*†‡↩\ufe0e]+)\]?")
# How Word, LibreOffice, Google Docs and Pandoc name a note.
_NOTE = re.compile(r"(?:ftnt?|edn|sdfootnote|sdendnote|fn)\d+")


def read(source: str) -> Draft:
    limits.check_tags(source.count("<"))
    # Without huge_tree, the parse ends at the first pasted picture of over 10 MB.
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    root = etree.fromstring(source.encode(errors="replace"), parser)
    if parser.error_log.filter_from_fatals():
        raise limits.too_deep()
    draft = Draft()
    # Whatever follows </html> is parsed into further roots, and a browser shows it.
    for each in () if root is None else (root, *root.itersiblings("*")):
        _Reader(draft, css.sheet_styles(each)).walk(each, Setting(), Look(), 0)
    return draft


class _Reader:
    def __init__(self, draft: Draft, sheet: dict[css.Element, css.Style]) -> None:
        self._draft = draft
        self._sheet = sheet

    def walk(self, node: css.Element, around: Setting, look: Look, depth: int) -> None:
        if depth > limits.MAX_DEPTH:
            raise limits.too_deep()
        draft, style, setting = self._draft, self._style(node), around
        look = css.look(style, look)
        draft.has_pictures |= node.tag == "img"
        if node.tag == "br":
            draft.end(around, line_only=True)
        elif node.tag == "math":
            etree.strip_elements(node, "annotation", with_tail=False)
            draft.write("".join(node.itertext()), look, equation=True)
            return
        elif node.tag in _BLOCKS:
            draft.end(around)
            setting = Setting(_role(node, around.role), around.indent + css.indent(style))
        self._write(node.text, setting, look)
        for child in node:
            if isinstance(child.tag, str) and not _is_left_out(child):
                self.walk(child, setting, look, depth + 1)
            self._write(child.tail, setting, look)
        if node.tag in _BLOCKS:
            draft.end(setting)

    def _write(self, text: str | None, setting: Setting, look: Look) -> None:
        *lines, last = text.split("\n") if text and setting.role == Role.CODE else [text]
        for line in lines:
            self._draft.write(line, look)
            self._draft.end(setting, line_only=True)
        self._draft.write(last, look)

    def _style(self, node: css.Element) -> css.Style:
        old = {
            "color": node.get("color") or node.get("text"),
            "background-color": node.get("bgcolor"),
            "display": "none" if "hidden" in node.attrib else None,
        }
        style = {name: value.lower() for name, value in old.items() if value}
        return style | self._sheet.get(node, {}) | css.declarations(node.get("style", ""))


def _role(node: css.Element, around: Role) -> Role:
    if _NOTE.fullmatch(node.get("id", "")) or _NOTE.fullmatch(_first_link(node).get("id", "")):
        return Role.NOTE
    if around in {Role.BODY, Role.ITEM} or node.tag == "pre":
        return _ROLES.get(node.tag, Setting(around).styled(node.get("class", "")).role)
    return around


def _first_link(node: css.Element) -> dict[str, str]:
    opens_with_link = len(node) and node[0].tag == "a" and not (node.text or "").strip()
    return dict(node[0].attrib) if opens_with_link else {}


def _is_left_out(node: css.Element) -> bool:
    if node.tag == "a" and node.get("href", "").startswith("#"):
        return bool(_NOTE_MARK.fullmatch("".join(node.itertext()).strip()))
    # LibreOffice saves the page's header and footer this way.
    return node.tag in _SKIPPED or (node.tag == "div" and node.get("title") in {"header", "footer"})
