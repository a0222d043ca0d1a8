"""Word's formatting: defaults, then styles, then what is set on the text itself."""

from humaninv_core.extract.archive import Element, attributes, local
from humaninv_core.extract.draft import Role, Setting
from humaninv_core.extract.look import WHITE, Colour, Look, blends, hex_colour, number, points

# Each child of a `rPr`, `pPr` or the like, as "tag" and "tag.attribute".
Properties = dict[str, str]
_OFF = {"0", "false", "off"}


def properties(node: Element | None) -> Properties:
    found = {}
    for child in () if node is None else node:
        tag = local(child)
        found[tag] = "on"
        for name, value in child.items():
            name = name.rpartition("}")[2]
            found[tag if name == "val" else f"{tag}.{name}"] = value
        if tag == "textFill" and child.find("{*}noFill") is not None:
            found["noFill"] = "on"
    return found


def shading(found: Properties) -> Colour | None:
    return hex_colour(found.get("shd.color" if found.get("shd") == "solid" else "shd.fill"))


def _length(value: str | None, per_point: int, default: float = 0.0) -> float:
    return points(value, number(value, default * per_point) / per_point)


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {attributes(s).get("styleId"): s for s in root.iterfind("{*}style")}
        self._defaults = properties(root.find("{*}docDefaults/{*}rPrDefault/{*}rPr"))
        self._normal = None
        for name, style in self._styles.items():
            declared = attributes(style)
            if declared.get("type") == "paragraph" and declared.get("default", "0") not in _OFF:
                self._normal = name
        self._resolved: dict[tuple[str | None, str], Properties] = {}

    def paragraph(self, own: Properties, around: Setting) -> tuple[Setting, Properties]:
        """The paragraph's setting, and the properties that its runs start from."""
        style = own.get("pStyle", self._normal)
        found = self._inherited(style, "{*}pPr") | own
        left = _length(found.get("ind.left") or found.get("ind.start"), 20)
        first = _length(found.get("ind.firstLine"), 20) - _length(found.get("ind.hanging"), 20)
        name = self._inherited(style, ".").get("name", style or "")
        setting = Setting(around.role, left + min(first, 0)).styled(name)
        if setting.role == Role.BODY and ("numPr" in found or name.lower().startswith("list")):
            setting = Setting(Role.ITEM)
        fill = {key: value for key, value in found.items() if key.startswith("shd")}
        return setting, self._defaults | self._inherited(style, "{*}rPr") | fill

    def look(self, start: Properties, own: Properties, around: Look) -> Look:
        found = start | self._inherited(own.get("rStyle"), "{*}rPr") | own
        colour = hex_colour(found.get("color"))
        background = shading(found) or shading(start) or around.background
        if (marker := found.get("highlight", "none")) != "none":
            background = {"white": WHITE, "black": (0, 0, 0)}.get(marker, (255, 255, 0))
        hollow = "noFill" in found and "textOutline" not in found
        squeeze = min(1, number(found.get("w", "").rstrip("%"), 100) / 50)
        return Look(
            around.hidden or hollow or found.get("vanish", "off") not in _OFF,
            _length(found.get("sz"), 2, 12) * squeeze,
            colour,
            background,
        )

    def shades_cells(self, table_style: str | None) -> bool:
        """Whether the table's style fills some cells, as with a dark header row."""
        fills = (
            hex_colour(attributes(shd).get("fill"))
            for style in self._chain(table_style)
            for shd in style.iter("{*}shd")
        )
        return any(fill and not blends(fill, WHITE) for fill in fills)

    def _inherited(self, name: str | None, path: str) -> Properties:
        if (name, path) not in self._resolved:
            found: Properties = {}
            for style in reversed(self._chain(name)):
                found |= properties(style.find(path))
            self._resolved[name, path] = found
        return self._resolved[name, path]

    def _chain(self, name: str | None) -> list[Element]:
        chain: dict[str, Element] = {}
        while name and name in self._styles and name not in chain:
            chain[name] = self._styles[name]
            name = attributes(chain[name].find("{*}basedOn")).get("val")
        return list(chain.values())
