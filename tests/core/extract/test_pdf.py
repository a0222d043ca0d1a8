import textwrap

import pytest
from fpdf.enums import AccessPermission, TextMode
from PIL import Image

from humaninv_core.extract.document import extract
from tests.core.extract.files import ONE, THREE, TWO, Pdf, left_out, refusal


def scan():
    pdf = Pdf()
    pdf.image(Image.linear_gradient("L"), 0, 0, 612, 792)
    return pdf


@pytest.mark.parametrize("order", ["by column", "by row", "right first"])
def test_two_columns_are_read_down_however_they_are_drawn(order):
    lines = textwrap.wrap(f"{ONE} {TWO} {THREE}", 42)
    half = (len(lines) + 1) // 2
    placed = [(i // half, i % half, line) for i, line in enumerate(lines)]
    keys = {"by column": None, "by row": lambda p: p[1], "right first": lambda p: -p[0]}
    pdf = Pdf()
    for column, row, line in sorted(placed, key=keys[order]):
        pdf.text(72 + 250 * column, 90 + 14 * row, line)
    extraction = extract(pdf.data())
    assert extraction.text.split() == f"{ONE} {TWO} {THREE}".split()
    assert extraction.excluded == ()


def test_a_sentence_runs_on_past_the_heads_and_feet_of_its_pages():
    lines, pdf = textwrap.wrap(ONE, 80), Pdf()
    for page in range(3):
        if page:
            pdf.add_page()
        pdf.text(72, 40, "THE PRICE OF A QUIET TABLE")
        pdf.lines(" ".join(lines[2 * page : 2 * page + 2]), width=80)
        pdf.text(280, 760, f"Page {page + 1} of 3")
    assert extract(pdf.data()).text == ONE


def test_a_body_line_that_opens_every_page_is_no_running_head():
    pdf = Pdf().lines(ONE, top=40)
    pdf.add_page()
    assert extract(pdf.lines(ONE, top=40).data()).text.split() == 2 * ONE.split()


@pytest.mark.parametrize(
    ("left", "right", "joined"),
    [
        ("infor-", "mation", "information"),
        ("some-", "thing", "something"),
        ("well-", "known", "well-known"),
        ("anti-", "French", "anti-French"),
        ("COVID-", "19", "COVID-19"),
        ("pre-", "and post-war", "pre- and post-war"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line_stays_only_if_the_word_has_it(left, right, joined):
    start, pdf = "This line is long enough to have been wrapped before the", Pdf()
    pdf.text(72, 90, f"{start} {left}")
    pdf.text(72, 104, f"{right} ended.")
    assert extract(pdf.data()).text == f"{start} {joined} ended."


def test_full_lines_of_a_table_of_contents_stay_apart():
    entries = [f"{name} {'.' * 125} {page}" for page, name in enumerate(["Aims", "Cost", "Uses"])]
    pdf = Pdf().lines(ONE, top=200)
    for row, entry in enumerate(entries):
        pdf.text(72, 90 + 14 * row, entry)
    assert left_out(extract(pdf.data())) == [("contents", "\n\n".join(entries))]


def test_a_table_with_wrapped_cells_is_excluded_whole():
    rows = [("Name of town", "Open", "What most people come in for there")] * 2
    pdf = Pdf().lines(ONE)
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            pdf.lines(cell, 220 + 90 * row, 72 + 150 * column, 12 if column < 2 else 8)
    assert left_out(extract(pdf.data())) == [("table", "\n\n".join(rows[0] * 2))]


def test_a_hanging_indent_keeps_each_reference_whole():
    lines = [
        "Marsh, Tobias. What a Town Is For and Why It Should Have a Place to Sit. Chicago:",
        "Harbour Press, 2021. https://example.org/towns",
        "van der Berg, Jan. A History of the Reading Room in Three of the Small Towns. London:",
        "Quay Books, 2019.",
    ]
    pdf = Pdf().lines(ONE).lines("Bibliography", top=220)
    for row, line in enumerate(lines):
        pdf.text(72 + 36 * (row % 2), 250 + 14 * row, line)
    entries = ["Bibliography", " ".join(lines[:2]), " ".join(lines[2:])]
    assert left_out(extract(pdf.data())) == [("references", "\n\n".join(entries))]


def citing_a_note():
    pdf, start = Pdf(), "The room was full"
    pdf.text(72, 90, start)
    left = 72 + pdf.get_string_width(start)
    with pdf.local_context(font_size_pt=7):
        pdf.text(left, 85.5, "1")
    pdf.text(left + 3.5, 90, ", as it always is.")
    return pdf.lines(ONE, top=130)


def test_an_endnote_is_parted_from_its_mark_on_an_earlier_page():
    pdf = citing_a_note()
    pdf.add_page()
    pdf.set_font_size(10)
    text = extract(pdf.lines("1 I counted the chairs.").data()).text
    assert text == f"The room was full, as it always is.\n\n{ONE}\n\nI counted the chairs."


def test_a_footnote_goes_on_at_the_foot_of_the_next_page():
    pdf, note = citing_a_note(), textwrap.wrap(TWO, 110)
    with pdf.local_context(font_size_pt=10):
        pdf.lines(f"1 {note[0]}", top=690, width=120)
    pdf.add_page()
    pdf.lines(THREE)
    with pdf.local_context(font_size_pt=10):
        pdf.lines(" ".join(note[1:]), top=620, width=110)
    assert extract(pdf.data()).text.endswith(f"{THREE}\n\n{TWO}")


@pytest.mark.parametrize("bullet", ["shape", "letter"])
def test_an_indented_list_item_is_no_quotation_and_its_bullet_no_word(bullet):
    pdf = Pdf().lines(f"{ONE} The reason is this:")
    pdf.rect(98, 214, 4, 4, style="F") if bullet == "shape" else pdf.text(90, 220, "o")
    extraction = extract(pdf.lines(TWO, 220, 108, 80).lines(THREE, 340).data())
    assert f"\n\n• {TWO}\n\n" in extraction.text
    assert extraction.excluded == ()


def test_letters_that_are_drawn_last_return_to_their_place():
    pdf = Pdf()
    for before, piece in [("", "A na"), ("A naï", "ve plan"), ("A na", "ï")]:
        pdf.text(72 + pdf.get_string_width(before), 90, piece)
    assert extract(pdf.data()).text == "A naïve plan"


def test_a_page_on_its_side_is_read_across():
    pdf = Pdf()
    with pdf.rotation(90, 306, 396):
        pdf.lines(ONE, top=200)
    assert extract(pdf.data()).text == ONE


def test_a_watermark_stays_out_of_the_sentences():
    lines, pdf = textwrap.wrap(ONE, 90), Pdf()
    pdf.lines(lines[0])
    with pdf.rotation(45, 300, 400):
        pdf.text(300, 400, "DRAFT")
    assert extract(pdf.lines(" ".join(lines[1:]), top=104).data()).text == f"{ONE}\n\nDRAFT"


def test_unnamed_glyphs_are_removed():
    assert extract(Pdf().lines("one(cid:12) two").data()).text == "one two"


def test_an_answer_typed_onto_a_worksheet_is_read():
    pdf = Pdf().lines("Your answer:")
    pdf.free_text_annotation(ONE, 72, 120, 400, 200)
    assert extract(pdf.data()).text == f"Your answer:\n\n{ONE}"


def test_a_scan_has_no_text_and_says_so():
    refused = refusal(scan().data())
    assert (refused.reason, "scan" in refused.message) == ("no_text", True)


def test_a_scans_recognised_text_is_read_with_a_notice():
    pdf = scan()
    pdf.text_mode = TextMode.INVISIBLE
    extraction = extract(pdf.lines(ONE).data())
    assert extraction.text == ONE
    assert "OCR" in extraction.notices[0]


def test_scanned_pages_among_typed_ones_are_reported():
    pdf = scan()
    pdf.add_page()
    assert "1 of 2" in extract(pdf.lines(ONE).data()).notices[0]


def test_a_password_stops_reading_but_a_ban_on_copying_does_not():
    locked, restricted = Pdf().lines(ONE), Pdf().lines(ONE)
    locked.set_encryption("owner", "reader")
    restricted.set_encryption("owner", permissions=AccessPermission.none())
    assert refusal(locked.data()).reason == "encrypted"
    assert extract(restricted.data()).text == ONE
