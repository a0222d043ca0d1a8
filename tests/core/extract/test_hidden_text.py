import pytest
from fpdf.enums import TextMode

from humaninv_core.extract.document import extract
from tests.core.extract.files import ONE, TWO, Pdf, docx, odt, paragraph, refusal, rtf, run

WHITE = '<w:color w:val="FFFFFF"/>'
NAVY = '<w:shd w:val="clear" w:fill="000060"/>'
SHOWN = paragraph(run(ONE))


def in_docx(look, setting="", **parts):
    return docx(SHOWN + paragraph(run(TWO, look), setting), **parts)


def in_odt(look, setting=""):
    style = (
        f'<style:style style:name="S"><style:paragraph-properties {setting}/>'
        f"<style:text-properties {look}/></style:style>"
    )
    return odt(f'<text:p>{ONE}</text:p><text:p text:style-name="S">{TWO}</text:p>', style)


def in_rtf(look):
    return rtf(rf"{ONE}\par{{{look} {TWO}}}")


def in_html(style, sheet=""):
    return f'<style>{sheet}</style><p>{ONE}</p><p class="c" style="{style}">{TWO}</p>'.encode()


def in_pdf(top=300, backdrop=None, **look):
    pdf = Pdf().lines(ONE)
    if backdrop:
        pdf.set_fill_color(backdrop)
        pdf.rect(60, 280, 500, 120, style="F")
    with pdf.local_context(**look):
        pdf.lines(TWO, top)
    return pdf.data()


HIDDEN = {
    "docx vanish": in_docx("<w:vanish/>"),
    "docx white": in_docx(WHITE),
    "docx nearly white": in_docx('<w:color w:val="FAFAF5"/>'),
    "docx tiny": in_docx('<w:sz w:val="2"/>'),
    "docx same as its shading": in_docx('<w:color w:val="000060"/>', NAVY),
    "docx inherited style": in_docx(
        '<w:rStyle w:val="A"/>',
        styles='<w:style w:styleId="A"><w:basedOn w:val="B"/></w:style>'
        '<w:style w:styleId="B"><w:basedOn w:val="A"/><w:rPr><w:vanish/></w:rPr></w:style>',
    ),
    "odt hidden": in_odt('text:display="none"'),
    "odt white": in_odt('fo:color="#ffffff"'),
    "odt tiny": in_odt('fo:font-size="10%"'),
    "rtf hidden": in_rtf(r"\v"),
    "rtf white": in_rtf(r"\cf1"),
    "rtf tiny": in_rtf(r"\fs2"),
    "html none": in_html("display: none !important"),
    "html white": in_html("color: rgb(255, 255, 255)"),
    "html clear": in_html("color: transparent"),
    "html tiny": in_html("font-size: 0"),
    "html tiny in shorthand": in_html("font: bold 1px/2 Arial"),
    "html off screen": in_html("position: absolute; left: -9999px"),
    "html class": in_html("", "p.c { color: white }"),
    "pdf white": in_pdf(text_color=255),
    "pdf tiny": in_pdf(font_size_pt=1),
    "pdf unpainted": in_pdf(text_mode=TextMode.INVISIBLE),
    "pdf clear": in_pdf(fill_opacity=0),
    "pdf off the page": in_pdf(top=900),
}
VISIBLE = {
    "docx vanish off": in_docx('<w:vanish w:val="0"/>'),
    "docx white on shading": in_docx(WHITE, NAVY),
    "docx white on highlight": in_docx(WHITE + '<w:highlight w:val="black"/>'),
    "docx white in a dark cell": docx(
        f"{SHOWN}<w:tbl><w:tr><w:tc><w:tcPr>{NAVY}</w:tcPr>{paragraph(run(TWO, WHITE))}</w:tc>"
        "</w:tr></w:tbl>"
    ),
    "odt white on shading": in_odt(
        'fo:color="#ffffff" fo:background-color="transparent"', 'fo:background-color="#000060"'
    ),
    "rtf white on shading": in_rtf(r"\cf1\cbpat2"),
    "rtf white in a dark cell": in_rtf(r"\trowd\clcbpat2\cellx9000\intbl\cf1"),
    "html pasted from dark mode": in_html("color: #fff; background-color: #212121"),
    "html dark shorthand": in_html("color: #fff; background: rgb(33, 33, 33) none repeat 0% 0%"),
    "html named size": in_html("", "body { font-size: 0 } p { font-size: medium }"),
    "html overridden": in_html("color: black", ".c { color: white }"),
    "pdf white on a shape": in_pdf(backdrop=40, text_color=255),
    "pdf grey": in_pdf(text_color=190),
}


@pytest.mark.parametrize("case", HIDDEN)
def test_text_that_cannot_be_seen_is_left_out_with_a_notice(case):
    extraction = extract(HIDDEN[case])
    assert extraction.text == ONE
    assert extraction.notices[0].startswith("Hidden, white or microscopic text")


@pytest.mark.parametrize("case", VISIBLE)
def test_text_that_can_be_seen_is_scored(case):
    extraction = extract(VISIBLE[case])
    assert extraction.text.split() == f"{ONE} {TWO}".split()
    assert (extraction.excluded, extraction.notices) == ((), ())


def test_white_text_that_may_lie_on_a_shape_is_kept_and_pointed_out():
    shape = '<x:anchor behindDoc="1"><x:extent cx="5000000" cy="5000000"/></x:anchor>'
    extraction = extract(docx(paragraph(shape + run(ONE, WHITE))))
    assert extraction.text == ONE
    assert "are white" in extraction.notices[0]


def test_white_letters_between_words_count_as_spaces():
    assert extract(docx(paragraph(run("one") + run("x", WHITE) + run("two")))).text == "one two"


def test_a_wholly_hidden_document_says_why_it_is_empty():
    refused = refusal(docx(paragraph(run(ONE, WHITE))))
    assert (refused.reason, "white" in refused.message) == ("no_text", True)
