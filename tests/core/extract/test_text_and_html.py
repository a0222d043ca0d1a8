import textwrap

import pytest

from humaninv_core.extract.document import extract
from tests.core.extract.files import ONE, THREE, TWO, left_out, plain

TEXT = f"{ONE}\n\nIt’s a “café”\xa0— €5.\n\n{TWO}"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_give_the_same_text(encoding, line_end):
    assert extract(TEXT.replace("\n", line_end).encode(encoding)).text == TEXT


@pytest.mark.parametrize("width", [45, 58, 72, 100])
@pytest.mark.parametrize(("gap", "indent"), [("\n\n", ""), ("\n", "    ")])
def test_hard_wraps_are_undone(width, gap, indent):
    wrapped = gap.join(textwrap.fill(p, width, initial_indent=indent) for p in (ONE, TWO, THREE))
    assert extract(wrapped.encode()).text == f"{ONE}\n\n{TWO}\n\n{THREE}"


def test_tab_indented_paragraphs_are_neither_code_nor_quotations():
    extraction = extract(f"\t{ONE}\n\t{TWO}".encode())
    assert (extraction.text, extraction.excluded) == (f"{ONE}\n\n{TWO}", ())


@pytest.mark.parametrize(
    "text",
    [
        "The <b> tag makes text bold, and </b> ends it. We know that a < b and c > d.",
        "<p> and </p> go around a paragraph, as <br> ends a line & &amp; is an ampersand.",
        "PDF files begin with %PDF-1.7 and a comment, and x[1](y) is no link.",
    ],
)
def test_an_essay_that_mentions_markup_loses_nothing(text):
    assert extract(plain(text, ONE)).text == f"{text}\n\n{ONE}"


def test_markdown_keeps_its_words_and_loses_its_addresses():
    source = "## Aim\n\nSee [this](https://example.org/a_(b))\\! ![chart](c.png)\n\n---\n"
    assert extract(source.encode()).text == "Aim\n\nSee this!"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<p>One &amp; t<b>w</b>o</p><p>&nbsp;</p><p>3 &lt; 4</p>", "One & two\n\n3 < 4"),
        ("One.<br>Two.<br><br>Three.", "One.\nTwo.\n\nThree."),
        ("<p>One</p>Two", "One\n\nTwo"),
        ("<p>One<script>x</script><!-- y --><del>z</del></p>", "One"),
        ("<html><head><title>T</title></head><body>One</body></html><p>Two", "One\n\nTwo"),
        ('<html><meta charset="windows-1252"><p>café', "café"),
    ],
)
def test_html_reads_what_a_browser_shows(source, expected):
    assert extract(source.encode()).text == expected


def test_a_large_pasted_picture_does_not_end_the_page():
    source = f'<p>One</p><img src="data:image/png;base64,{"A" * 11_000_000}"><p>Two</p>'
    assert extract(source.encode()).text == "One\n\nTwo"


@pytest.mark.parametrize(
    "form", ["{}\n\n```py\nfoo bar\nbaz\n```", "<p>{}</p><pre>foo bar\nbaz</pre>"]
)
def test_marked_code_keeps_its_lines(form):
    assert left_out(extract(form.format(ONE).encode())) == [("code", "foo bar\nbaz")]
