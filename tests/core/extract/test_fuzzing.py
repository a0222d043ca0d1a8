"""Any bytes end in a result with true offsets, or in a named reason that no bug of ours caused."""

import io
import re
import zipfile
import zlib
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st
from pypdfium2 import PdfiumError

from humaninv_core.cleaning import split_words
from humaninv_core.extract.document import extract
from humaninv_core.results import NotScored
from tests.core.extract.files import FORMATS, ONE, Pdf, essay, rtf, zipped

quick = settings(derandomize=True, database=None, deadline=None, max_examples=120)
# What zipfile, zlib, lxml (SyntaxError) and PDFium raise on a damaged file.
DAMAGE = (zipfile.BadZipFile, zlib.error, SyntaxError, PdfiumError)
PIECES = [
    *("\n", "\n\n", " ", "\t", "\xa0", "\u200b", "\xad", "😀", "е", '"', "“", "”", "-", ":", "."),
    *("> ", "# ", "```", "|", "|-|-|", "$$", "x = 1", "\\(", "\\)", "(Marsh 4)", "1. ", "[^1]: "),
    *("References", "Marsh, T. (2021). Towns.", "Contents", "14 March 2026", "word", ONE),
]
HTML = [
    *("<p>", "</p>", "<br>", "<pre>", "<td>", "<li>", "<blockquote>", "<math>", "</math>", "<a>"),
    *("</html>", "<style>", "p{", "}", "</style>", "<p style='", "color:", "margin:", "font-size:"),
    *(
        "'>",
        "nan",
        "1e999px",
        "#fff",
        "hsl(0 0% 100% / none)",
        "lab(1 2 3)",
        ";",
        "&#0;",
        "&#xd800;",
    ),
]
RTF = [
    *("{", "}", "{\\*", "\\par ", "\\u-1", "\\u55357 ", "\\uc-3 ", "\\'8d", "\\bin-2 ", "\\cf9 "),
    *("\\footnote ", "\\shptxt ", "\\colortbl ", "\\red999 ", "\\intbl ", "\\cell ", "\\moMath "),
    *("\\ansicpg0 ", "\\ansicpg65001 ", "\\stylesheet ", "\\fs-1 ", "\\line ", "\\cellx ", ";"),
]


def soup(*extra):
    return st.lists(st.sampled_from(PIECES + list(extra)) | st.text(max_size=3), max_size=40).map(
        "".join
    )


def check(data, question=None, damage=DAMAGE):
    try:
        extraction = extract(data, question)
    except NotScored as refused:
        if not isinstance(refused.__cause__, damage) and refused.__cause__:
            raise
        return None
    text, excluded = extraction.text, extraction.excluded
    assert "\0" not in text.encode().decode()
    assert all(0 <= part.start < part.end <= len(text) for part in excluded)
    assert all(a.end <= b.start for a, b in pairwise(excluded))
    for word in split_words(text, excluded):
        assert not any(word.start < part.end and part.start < word.end for part in excluded)
    return extraction


@quick
@given(soup(), st.none() | soup())
def test_any_text(text, question):
    check(text.encode(), question)


@quick
@given(st.lists(st.sampled_from([p for p in PIECES if not re.search(r"[\[`]", p)]), max_size=40))
def test_plain_text_loses_no_letter(pieces):
    source = "".join(["Start ", *pieces])
    letters = [c for c in check(source.encode()).text if c.isalpha()]
    assert letters == [c for c in source if c.isalpha()]


@quick
@given(soup(*HTML))
def test_any_html(body):
    check(f"<html>{body}".encode())


@quick
@given(soup(*RTF))
def test_any_rtf(body):
    check(rtf(body))


@quick
@given(st.sampled_from(FORMATS), st.lists(st.tuples(st.floats(0, 1), st.binary(max_size=4))))
def test_damaged_files(kind, edits):
    data = bytearray(essay(kind))
    for place, replacement in edits:
        at = int(place * len(data))
        data[at : at + len(replacement)] = replacement
    # A bad header makes zipfile raise nearly anything.
    check(bytes(data), damage=Exception if kind in {"docx", "odt"} else DAMAGE)


@quick
@given(st.sampled_from(["docx", "odt"]), st.randoms(use_true_random=True))
def test_well_formed_nonsense_in_an_archive(kind, random):
    def scramble(xml):
        values = ["", "-1", "nan", "inf", "none", "FFFFFF", "9" * 30, "1e9pt", "../..", "end"]
        names = re.findall(r"<([\w:]+)[^<>]*/>", xml)
        for pattern, make in [
            (r'(?<=\w=")(?!http|urn|1\.0|UTF|yes)[^"<>]*(?=")', lambda: random.choice(values)),
            (r"(?<=<)[\w:]+(?=[^<>]*/>)", lambda: random.choice(names)),
        ]:
            xml = re.sub(pattern, lambda m, f=make: f() if random.random() < 0.1 else m[0], xml)
        return xml

    with zipfile.ZipFile(io.BytesIO(essay(kind))) as archive:
        names = [name for name in archive.namelist() if name.endswith((".xml", ".rels"))]
        check(zipped({name: scramble(archive.read(name).decode()) for name in names}))


@quick
@given(
    st.lists(
        st.tuples(
            st.sampled_from([-50, 72, 73, 90, 300, 520]),
            st.sampled_from([20, 86, 90, 104, 118, 132, 146, 770]),
            st.sampled_from([0.01, 6, 12, 12, 900]),
            st.sampled_from([0, 0, 255]),
            st.sampled_from(["1", "a", "x-", "-", "\xa0", "(cid:1)", "A   b     c", ONE[:40]]),
        ),
        max_size=30,
    )
)
def test_any_page_layout(pieces):
    pdf = Pdf()
    for x, y, size, grey, text in pieces:
        with pdf.local_context(font_size_pt=size, text_color=grey):
            pdf.text(x, y, text)
    check(pdf.data())
