import pytest

from humaninv_core.extract.document import extract
from tests.core.extract.files import ONE, docx, left_out, odt, paragraph, rtf, run

B = run("b")
BOX = f"<w:txbxContent>{paragraph(run('Box'))}</w:txbxContent>"


def field(event):
    return f'<w:r><w:fldChar w:fldCharType="{event}"/></w:r>'


@pytest.mark.parametrize(
    ("middle", "expected"),
    [
        (f"<w:ins>{B}</w:ins><w:del>{run('gone')}</w:del>", "abc"),
        (f"<w:moveFrom>{B}</w:moveFrom><w:moveTo>{B}</w:moveTo>", "abc"),
        (f"<w:sdt><w:sdtContent><w:smartTag>{B}</w:smartTag></w:sdtContent></w:sdt>", "abc"),
        (f"<x:notYetInvented>{B}</x:notYetInvented>", "abc"),
        (field("begin") + run("CODE") + field("separate") + B + field("end"), "abc"),
        ("<w:r><w:instrText>CODE</w:instrText><w:noBreakHyphen/><w:tab/></w:r>", "a- c"),
        ("<w:r><w:br/></w:r>", "a\nc"),
        (
            f"<w:r><x:AlternateContent><x:Choice>{BOX}</x:Choice><x:Fallback>{BOX}</x:Fallback>"
            "</x:AlternateContent></w:r>",
            "Box\n\nac",
        ),
    ],
)
def test_docx_reads_what_word_shows(middle, expected):
    assert extract(docx(paragraph(run("a") + middle + run("c")))).text == expected


def test_docx_may_be_strict_and_name_its_main_part_freely():
    strict = "http://purl.oclc.org/ooxml/wordprocessingml/main"
    assert extract(docx(paragraph(B), "essay/document2.xml", strict)).text == "b"


@pytest.mark.parametrize("kind", ["footnote", "endnote"])
def test_docx_notes_follow_the_body(kind):
    body = paragraph(run("Half") + f'<w:r><w:{kind}Reference w:id="2"/></w:r>' + run(" done."))
    notes = "".join(f'<w:{kind} w:id="{n}">{paragraph(run(f"Note {n}"))}</w:{kind}>' for n in "12")
    assert extract(docx(body, **{kind + "s": notes})).text == "Half done.\n\nNote 2"


def test_a_field_left_open_does_not_swallow_the_essay():
    assert extract(docx(paragraph(field("begin")) + paragraph(run(ONE)))).text == ONE


@pytest.mark.parametrize("setting", ['<w:framePr w:dropCap="drop"/>', "<w:rPr><w:del/></w:rPr>"])
def test_a_drop_capital_or_deleted_break_joins_the_next_paragraph(setting):
    assert extract(docx(paragraph(run("O"), setting) + paragraph(run("nce")))).text == "Once"


def test_docx_says_when_an_embedded_document_was_not_read():
    assert "embedded document" in extract(docx(paragraph(B), aFChunk="")).notices[0]


def test_an_equation_is_excluded_without_its_sentence():
    body = paragraph(
        run(ONE + " So ") + "<x:oMath><x:r><x:t>E=mc2</x:t></x:r></x:oMath>" + run(".")
    )
    assert left_out(extract(docx(body))) == [("equation", "E=mc2")]


@pytest.mark.parametrize(
    ("middle", "expected"),
    [
        ("<text:span>b</text:span><text:s/><text:a>b</text:a>", "ab bc"),
        ("<office:annotation><text:p>Fix this</text:p></office:annotation>", "ac"),
        ("<text:tracked-changes><text:p>gone</text:p></text:tracked-changes>", "ac"),
        (
            "<text:note><text:note-citation>1</text:note-citation>"
            "<text:note-body><text:p>Note</text:p></text:note-body></text:note>",
            "ac\n\nNote",
        ),
        (
            "<draw:frame><draw:text-box><text:p>Box</text:p></draw:text-box>"
            "<svg:title>Alt text</svg:title></draw:frame>",
            "Box\n\nac",
        ),
    ],
)
def test_odt_reads_what_writer_shows(middle, expected):
    assert extract(odt(f"<text:p>a{middle}c</text:p>")).text == expected


@pytest.mark.parametrize(
    ("middle", "expected"),
    [
        (r"\'e9\rquote \{\}", "aé’{}c"),
        (r"\u955\'3f\u-10179?\u-8704?", "aλ😀c"),
        (r"\uc0 \u55357\uc1 \u56832\'3f", "a😀c"),
        (r"{\uc0\u955 b}", "aλbc"),
        (r"{\fonttbl{\f1\fcharset204 Arial;}}{\f1\'e4\'e0}", "aдаc"),
        (r"{\deleted gone}{\header Head}{\*\unknown x}{\pict\bin3 }}}}", "ac"),
        (r"{\info{\upr{\title T}{\*\ud{\title T}}}}", "ac"),
        (r"{\field{\*\fldinst CODE}{\fldrslt b}}", "abc"),
        (r"{\*\footnote Note}", "ac\n\nNote"),
        (r"{\shp{\*\shpinst{\sp{\sn x}}{\shptxt Box\par}}{\shprslt Box}}", "Box\n\nac"),
        ("\r\nb\\\n", "ab\n\nc"),
    ],
)
def test_rtf_reads_what_its_editor_shows(middle, expected):
    assert extract(rtf(f"a{middle}c")).text == expected
