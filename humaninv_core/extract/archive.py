"""The XML inside a DOCX or ODT, read within limits and with no entities."""

from io import BytesIO
from typing import TypeAlias
from zipfile import ZipFile

from lxml import etree

from humaninv_core.extract import limits, refusals

Element: TypeAlias = etree._Element


class Archive:
    def __init__(self, data: bytes) -> None:
        self._zip = ZipFile(BytesIO(data))
        # Part names ignore case, and some Windows tools write backslashes.
        self.entries = {i.filename.replace("\\", "/").lower(): i for i in self._zip.infolist()}
        self._unpacked = self._tags = 0

    def read(self, name: str) -> bytes:
        entry = self.entries[name.lower()]
        if entry.flag_bits & 1:
            raise refusals.encrypted()
        self._unpacked += entry.file_size
        if self._unpacked > limits.MAX_UNPACKED_BYTES:
            raise limits.too_large(f"unpacks to over {limits.MAX_UNPACKED_BYTES >> 20} MB")
        with self._zip.open(entry) as part:
            # With no size, read() would unpack everything that a lying header hides.
            return part.read(entry.file_size + 1)

    def xml(self, name: str) -> Element:
        """The part's root, or an empty element if there is no such part."""
        if name.lower() not in self.entries:
            return etree.Element("absent")
        data = self.read(name)
        self._tags += data.count(b"<")
        limits.check_tags(self._tags)
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            root = etree.fromstring(data, parser)
        except etree.XMLSyntaxError as error:
            if error.code == etree.ErrorTypes.ERR_NO_MEMORY:
                raise MemoryError from error
            if "depth in document" in error.msg:
                raise limits.too_deep() from error
            raise refusals.damaged() from error
        # No word processor writes a DTD, and text behind its entities would go missing.
        if root.getroottree().docinfo.doctype:
            raise refusals.damaged()
        return root


def local(node: Element) -> str:
    """The tag without its namespace, in which Strict and Transitional OOXML differ."""
    return node.tag.rpartition("}")[2]


def attributes(node: Element | None) -> dict[str, str]:
    return {} if node is None else {k.rpartition("}")[2]: v for k, v in node.items()}
