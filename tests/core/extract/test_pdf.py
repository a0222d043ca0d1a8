import textwrap

import pytest
from fpdf.enums import AccessPermission, TextMode
from PIL import Image

from humaninv_core.extract.document import extract
from tests.core.extract.files import ONE, THREE, TWO, Pdf, refusal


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
