"""Small documents built for one test each. All their wording is model-written."""

import io
import textwrap
import zipfile
from pathlib import Path

import pytest
from fpdf import FPDF

from humaninv_core.cleaning import split_words
from humaninv_core.extract.document import extract
from humaninv_core.results import NotScored

ESSAY = Path(__file__).parent / "essay"
FORMATS = ["docx", "odt", "rtf", "html", "pdf", "md", "txt"]
_PARAGRAPHS = (ESSAY / "essay.md").read_text(encoding="utf-8").split("\n\n")
# Three paragraphs of about 80 words each, in ASCII.
ONE, TWO, THREE = (
    next(p for p in _PARAGRAPHS if p.startswith(start))
    .replace("—", ", ")
    .replace("*", "")
    .removesuffix("[^1]")
    for start in ("When the council", "I think Marsh", "Some people")
)
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def essay(kind):
    return (ESSAY / f"essay.{kind}").read_bytes()


def plain(*paragraphs):
    return "\n\n".join(paragraphs).encode()


def scored(extraction):
    return " ".join(word.text for word in split_words(extraction.text, extraction.excluded))


def left_out(extraction):
    return [(part.why, extraction.text[part.start : part.end]) for part in extraction.excluded]


def refusal(data, reader=extract):
    with pytest.raises(NotScored) as raised:
        reader(data)
    return raised.value


def zipped(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def run(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(content, setting=""):
    return f"<w:p><w:pPr>{setting}</w:pPr>{content}</w:p>"


def docx(body, main="word/document.xml", namespace=WORD, prolog="", **parts):
    def part(root, content):
        return f'<w:{root} xmlns:w="{namespace}" xmlns:x="urn:other">{content}</w:{root}>'

    def links(targets):
        each = (f'<Relationship Type="urn:a/{kind}" Target="{to}"/>' for kind, to in targets)
        return f"<Relationships>{''.join(each)}</Relationships>"

    folder, name = main.split("/")
    return zipped(
        {
            "_rels/.rels": links([("officeDocument", f"/{main}")]),
            main: prolog + part("document", f"<w:body>{body}</w:body>"),
            f"{folder}/_rels/{name}.rels": links((kind, f"{kind}.xml") for kind in parts),
            **{f"{folder}/{kind}.xml": part(kind, content) for kind, content in parts.items()},
        }
    )


def odt(body, styles=""):
    names = {"office": "office", "text": "text", "style": "style", "draw": "drawing"}
    names |= {"table": "table", "fo": "xsl-fo-compatible", "svg": "svg-compatible"}
    spaces = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in names.items()
    )
    content = (
        f"<office:document-content {spaces}><office:automatic-styles>{styles}"
        f"</office:automatic-styles><office:body><office:text>{body}</office:text></office:body>"
        "</office:document-content>"
    )
    return zipped({"content.xml": content})


def rtf(body):
    colours = r"{\colortbl;\red255\green255\blue255;\red0\green0\blue96;}"
    return (r"{\rtf1\ansi\ansicpg1252" + colours + body + "}").encode()


class Pdf(FPDF):
    def __init__(self):
        super().__init__(unit="pt", format="letter")
        self.set_font("Times", size=12)
        self.add_page()

    def lines(self, text, top=90, left=72, width=90):
        for row, line in enumerate(textwrap.wrap(text, width)):
            self.text(left, top + 14 * row, line)
        return self

    def data(self):
        return bytes(self.output())
