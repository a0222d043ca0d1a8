"""Word documents. Unknown elements are walked into, so that no wrapper can lose its text."""

import posixpath
from typing import NamedTuple
from urllib.parse import unquote

from humaninv_core.extract import refusals
from humaninv_core.extract.archive import Archive, Element, attributes, local
from humaninv_core.extract.docx_styles import Properties, Styles, properties, shading
from humaninv_core.extract.draft import Draft, Role, Setting
from humaninv_core.extract.look import WHITE, Colour, Look, hex_colour, number

_SKIPPED = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "sectPr", "tblPr", "trPr", "tcPr", "rt"}
_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_POINT = 12_700  # In the units of a drawing.


class _Place(NamedTuple):
    setting: Setting
    look: Look
    run: Properties


def read(archive: Archive) -> Draft:
    main = related(archive, "").get("officeDocument", "word/document.xml")
    root = archive.xml(main)
    if local(root) in {"workbook", "presentation"}:
        raise refusals.unsupported(f"a {local(root)}", "Export it as PDF and submit that.")
    if root.find("{*}body") is None:
        raise refusals.damaged()
    parts = related(archive, main)
    reader = _Reader(Styles(archive.xml(parts.get("styles", ""))))
    page = Look(background=_page_colour(root, archive.xml(parts.get("header", ""))))
    reader.walk(root, _Place(Setting(), page, {}))
    reader.draft.end()
    for kind in ("footnote", "endnote"):
        for note in archive.xml(parts.get(kind + "s", "")):
            if cited := reader.cited.get((kind + "Reference", attributes(note).get("id"))):
                reader.walk(
                    note, _Place(Setting(Role.NOTE), page._replace(hidden=cited.hidden), {})
                )
    if parts.keys() & {"aFChunk", "diagramData"}:
        reader.draft.notice(
            "An embedded document or SmartArt diagram was not read. Exporting as PDF includes it."
        )
    return reader.draft


def related(archive: Archive, part: str) -> dict[str, str]:
    """The names of the parts that `part` refers to, by their kind."""
    folder, name = posixpath.split(part)
    return {
        link.get("Type", "").rpartition("/")[2]: posixpath.normpath(
            posixpath.join(folder, unquote(link.get("Target", "")))
        ).lstrip("/")
        for link in archive.xml(posixpath.join(folder, "_rels", name + ".rels"))
    }


def _page_colour(root: Element, header: Element) -> Colour | None:
    """None if a shape that could back a line of text floats behind the pages."""
    for anchor in (*root.iter("{*}anchor"), *header.iter("{*}anchor")):
        size = attributes(anchor.find("{*}extent"))
        width, height = (number(size.get(side)) / _POINT for side in ("cx", "cy"))
        if anchor.get("behindDoc") in {"1", "true"} and width > 72 and height > 12:
            return None
    if any("z-index:-" in shape.get("style", "") for shape in root.iterfind(".//{*}pict/*")):
        return None
    return hex_colour(attributes(root.find("{*}background")).get("color")) or WHITE


class _Reader:
    def __init__(self, styles: Styles) -> None:
        self.draft = Draft()
        self.cited: dict[tuple[str, str | None], Look] = {}
        self._styles = styles
        # For each open field, whether we are still in its code and not yet in its result.
        self._fields: list[bool] = []

    def walk(self, parent: Element, place: _Place) -> None:
        draft, (setting, look, run) = self.draft, place
        for node in parent:
            match tag := local(node):
                case _ if tag in _SKIPPED:
                    pass
                case "t":
                    if not any(self._fields):
                        draft.write(node.text, look)
                case "r":
                    own = properties(node[0]) if len(node) and local(node[0]) == "rPr" else {}
                    self.walk(node, _Place(setting, self._styles.look(run, own, look), run))
                case "p":
                    own = properties(node.find("{*}pPr"))
                    inner, start = self._styles.paragraph(own, setting)
                    self.walk(node, _Place(inner, look, start))
                    # A field that is never closed must not swallow the rest of the essay.
                    self._fields = [False] * len(self._fields)
                    if not _mark_is_deleted(node) and own.get("framePr.dropCap", "none") == "none":
                        draft.end(inner)
                case "br" | "cr":
                    draft.end(setting, line_only=True)
                case "tab" | "ptab" | "noBreakHyphen":
                    draft.write(_CHARACTERS[tag])
                case "fldChar":
                    self._field(attributes(node).get("fldCharType"))
                case "footnoteReference" | "endnoteReference":
                    self.cited[tag, attributes(node).get("id")] = look
                case "oMath":
                    self._equation(node, place)
                case "tbl" | "tc":
                    self._table(node, place)
                case "AlternateContent":
                    # The same thing for newer and for older Word: read one that has the text.
                    forms = [form for form in node if form.find(".//{*}t") is not None]
                    self.walk(forms[0] if forms else node, place)
                case "txbxContent":
                    box = Look(look.hidden, background=_box_colour(node))
                    draft.hold()
                    self.walk(node, _Place(Setting(), box, {}))
                    draft.end()
                    draft.resume()
                case _:
                    draft.has_pictures |= tag in {"blip", "imagedata"}
                    self.walk(node, place)

    def _field(self, event: str | None) -> None:
        if event != "begin":
            del self._fields[-1:]
        if event != "end":
            self._fields.append(event == "begin")

    def _equation(self, node: Element, place: _Place) -> None:
        text = "".join(piece.text or "" for piece in node.iter("{*}t"))
        self.draft.write(text, place.look, equation=True)

    def _table(self, node: Element, place: _Place) -> None:
        own = properties(node.find(f"{{*}}{local(node)}Pr"))
        look = place.look
        if self._styles.shades_cells(own.get("tblStyle")):
            look = look._replace(background=None)
        role = Role.NOTE if place.setting.role == Role.NOTE else Role.TABLE
        self.walk(node, _Place(Setting(role), look.on(shading(own)), {}))
        self.draft.end(Setting(role))


def _mark_is_deleted(paragraph: Element) -> bool:
    """Whether a tracked change joins this paragraph to the next."""
    return paragraph.find("{*}pPr/{*}rPr/{*}del") is not None


def _box_colour(content: Element) -> Colour | None:
    fill = content.find("../../{*}spPr/{*}solidFill/*")
    name = attributes(fill).get("val")
    if fill is not None and name in {"lt1", "bg1", "white"} and not len(fill):
        return WHITE
    return hex_colour(name)
