import pytest

from humaninv_core.extract.document import extract
from tests.core.extract.files import FORMATS, ONE, essay, left_out, scored


def disguised(text):
    return text.translate(str.maketrans("aeoRW", "аеоRԜ")).replace("t", "t\u200b")


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_gives_the_same_scored_words(kind):
    words = scored(extract(essay(kind)))
    assert words == scored(extract(essay("docx")))
    assert words.startswith(ONE + " Most of the people")
    assert words.endswith(
        "providing all three. I counted the chairs on four afternoons, and "
        "never found more than three of them empty."
    )


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_keeps_and_names_what_is_not_scored(kind):
    extraction = extract(essay(kind))
    assert [(why, text[:10], text[-9:]) for why, text in left_out(extraction)] == [
        ("title", "Ada Okafor", "iet Table"),
        ("quotation", "A town tha", "Marsh 41)"),
        ("table", "Town\n\nVisi", "\n$122,500"),
        ("references", "Works Cite", "ar. 2026."),
    ]
    assert extraction.text.count("Okafor") == 1
    assert extraction.notices == ()


def test_every_format_gets_the_same_score(scorer):
    scores = [scorer.score(extract(essay(kind))).involvement for kind in FORMATS]
    assert max(scores) - min(scores) <= 0.02


def test_disguised_letters_change_neither_the_words_nor_the_exclusions():
    clean = extract(essay("docx"))
    text = "😀 " + clean.text
    honest, tampered = extract(text.encode()), extract(disguised(text).encode())
    assert scored(tampered) == scored(honest)
    assert tampered.text == disguised(honest.text)
    assert left_out(tampered) == [(why, disguised(part)) for why, part in left_out(honest)]
    assert [("zero-width" in n, "look-alike" in n) for n in tampered.notices] == [
        (True, False),
        (False, True),
    ]


def test_disguised_letters_do_not_move_the_score(scorer):
    honest, tampered = (scorer.score(extract(text.encode())) for text in (ONE, disguised(ONE)))
    assert tampered.involvement == honest.involvement


def test_real_greek_and_cyrillic_raise_no_notice():
    text = f"{ONE} The words λόγος, правда and naïve are left as they are."
    extraction = extract(text.encode())
    assert (extraction.text, extraction.notices) == (text, ())
