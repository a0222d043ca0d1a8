import pytest

from humaninv_core.extract.document import extract
from tests.core.extract.files import ONE, THREE, TWO, docx, left_out, paragraph, plain, run, scored

APA = "Marsh, T. R. (2021). Why libraries are worth more than they cost to the towns. Harbour."
ENTRIES = [
    APA,
    "Adeyemi, Folake. “Who Uses the Reading Room?” Civic Life, vol. 12, 2019, pp. 44-61.",
    "National Reading Council. (n.d.). Annual report on lending. https://example.org/report",
    "[1] T. Marsh and P. Lind, “Quiet tables,” in Proc. Civic Data, 2020, pp. 1-9.",
    "2. Marsh TR, Lind P. Library use and loneliness in older adults. J Civ Health. 2020;4:1-9.",
    "https://example.org/closures",
    "Libraries are closing and they are not coming back. (2021, May 5). The Town Ledger.",
    "Lind, P. (2018). What do we want? It is not what they have. Civic Life, 5(2), 59–64.",
    "Office for the Towns (2015) The future of reading: a review of the evidence. London: Harbour.",
    "van der Berg, J.-P., & O’Neill, S. (in press). Quiet is not enough. Civic Life.",
    "Pia Lind and Li Wei, “What the Readers Said When They Were Asked,” Civic Life 4 (2020): 21.",
    "[6]T. Marsh, “How far is it to the next one? Closures that are planned,” Civ., vol. 4, 2020.",
    "Ibid., 114.",
]
QUESTION = "Should towns keep paying for libraries that few people use? Give reasons."


def table(*cells):
    rows = "".join(f"<tr><td>{cell}</td></tr>" for cell in cells)
    return f"<table>{rows}</table>"


@pytest.mark.parametrize(
    "heading", ["References", "WORKS CITED", "7. Bibliography:", "**Sources**"]
)
@pytest.mark.parametrize("entry", ENTRIES)
def test_a_reference_list_is_excluded(heading, entry):
    assert left_out(extract(plain(ONE, heading, entry))) == [
        ("references", f"{heading}\n\n{entry}")
    ]


@pytest.mark.parametrize(
    "prose",
    [
        TWO,
        "However, Marsh, writing in 2021, found that the towns had saved nothing at all.",
        "In 2019, Harlow Bay lent 41,200 books in Fenwick, Stow and Marl.",
        f"Marsh, T. (2021). {TWO}",
        "Marsh (2021) argues that the towns saved nothing, and I think that he is right.",
        "The towns saved nothing at all, as we know from Marsh (2021). That is why I care.",
    ],
)
def test_prose_after_a_references_heading_is_scored(prose):
    assert extract(plain(ONE, "References", prose)).excluded == ()
    annotated = extract(plain(ONE, "References", APA, prose, APA))
    assert scored(annotated) == f"{ONE} {prose}"


@pytest.mark.parametrize(
    "source",
    [
        f'"{ONE} {TWO}"',
        f"“{ONE}”\n\n“{TWO}”",
        f"> {ONE}\n>\n> {TWO}",
        f"```\n{ONE}\n{TWO}\n```",
        f"$$ x = {ONE} $$ {TWO}",
        f"<blockquote>{ONE} {TWO}</blockquote>",
        table(ONE, TWO),
        table(*f"{ONE} {TWO}".split(". ")),
        table(*f"{ONE} {TWO}".split()),
    ],
    ids=lambda source: source[:24],
)
def test_an_essay_cannot_hide_in_an_exclusion(source):
    assert extract(source.encode()).excluded == ()


def test_an_essay_cannot_hide_behind_a_short_introduction():
    extraction = extract(plain(ONE, f'"{TWO} {THREE} {TWO}"'))
    assert extraction.excluded == ()
    assert "scored all the same" in extraction.notices[0]


def test_a_very_long_quotation_is_scored_even_in_a_longer_essay():
    assert extract(plain(*[ONE] * 10, "> " + " ".join([TWO] * 5))).excluded == ()


@pytest.mark.parametrize("marks", ['""', "“”", "‘’"])
def test_a_long_quotation_is_excluded_and_a_short_one_is_not(marks):
    long, short = (text.join(marks) for text in (TWO, "a few words"))
    extraction = extract(plain(f"{ONE} He says, {short} (3), and then: {long} (4).", THREE))
    assert left_out(extraction) == [("quotation", long)]
    assert "left out of the score (quotation" in extraction.notices[0]


@pytest.mark.parametrize(
    "text",
    [
        f'He said "no. {TWO} She said "yes".',
        f'He said no" and left. {TWO} She said "yes.',
        f'"Wait," she said. "Why?" he asked. "{TWO}"',
        f'"Wait," said Ada. "Why?" the driver asked. "{TWO}"',
    ],
    ids=["unclosed", "inside out", "dialogue", "more dialogue"],
)
def test_stray_marks_and_a_storys_speeches_exclude_nothing(text):
    assert extract(plain(ONE, text, THREE)).excluded == ()


def test_an_indent_alone_does_not_make_several_paragraphs_a_quotation():
    inset = '<w:ind w:left="720"/>'
    body = paragraph(run(ONE)) * 4 + paragraph(run(TWO), inset) + paragraph(run(THREE), inset)
    assert extract(docx(body)).excluded == ()


@pytest.mark.parametrize(
    ("lead", "is_quotation"),
    [("", False), (" It reads as follows:", True), (" Marsh describes the result.", True)],
)
def test_an_indented_paragraph_is_a_quotation_only_if_the_text_says_so(lead, is_quotation):
    inset = paragraph(run(TWO), '<w:ind w:left="720"/>')
    extraction = extract(docx(paragraph(run(ONE + lead)) + inset + paragraph(run(THREE))))
    assert left_out(extraction) == [("quotation", TWO)] * is_quotation


@pytest.mark.parametrize(
    "quotation",
    [
        "The lamps are lit along the reading room,\n\nAnd no one asks my name. (lines 3-4)",
        f"‘{TWO}’ (Marsh, 2021, p. 4)",
    ],
    ids=["verse", "in single marks"],
)
def test_a_cited_block_quotation_needs_no_indent(quotation):
    extraction = extract(plain(f"{ONE} It ends like this:", quotation, THREE))
    assert left_out(extraction) == [("quotation", quotation)]


def test_a_table_saved_as_text_is_excluded_and_a_list_is_not():
    cells = "\n\n".join(["Town", "Visits", "Cost", "Marl", "41,200", "$310", "Stow", "950", "$12"])
    assert left_out(extract(plain(ONE, cells, TWO))) == [("table", cells)]
    assert extract(plain(ONE, "a key", "a coin", "1999", "two letters", TWO)).excluded == ()


@pytest.mark.parametrize(
    "source", [table("Aim", ONE, "Then", TWO), f"<pre>{ONE}\nNo.\nNot again.\n{TWO}</pre>"]
)
def test_short_parts_of_an_essay_laid_out_as_a_table_or_code_are_scored(source):
    assert extract(source.encode()).excluded == ()


def test_a_title_page_and_contents_are_excluded():
    title = ["Quiet Tables", "Ada Okafor", "Harlow Bay College", "March 14, 2026"]
    contents = ["Contents", "Introduction ........ 2", "What it costs\t3"]
    found = left_out(extract(plain(*title, *contents, ONE)))
    assert [(why, text.count("\n\n") + 1) for why, text in found] == [("title", 4), ("contents", 3)]


@pytest.mark.parametrize(
    "opening", ["Why I Chose College", "Miss you most in winter\nwhen the reading room is shut"]
)
def test_a_title_or_verse_alone_is_the_students(opening):
    assert extract(plain(opening, ONE)).excluded == ()


@pytest.mark.parametrize(
    ("why", "text"),
    [
        ("code", "def mean(xs):\n\ntotal = sum(xs)\n\npass\n\nreturn total / len(xs)"),
        ("code", "int main() {\n\nputs(name);\n\n}"),
        ("equation", "y = 2x + sin(x) / 4"),
        ("equation", r"\(\frac{a}{b}\)"),
    ],
)
def test_unmarked_code_and_equations_are_excluded(why, text):
    assert left_out(extract(plain(ONE, text, TWO))) == [(why, text)]


def test_prices_and_an_equals_sign_in_a_sentence_are_prose():
    text = "It cost $5 and then $10, so the mean (M = 7.5) was higher than we had expected."
    assert extract(plain(ONE, text)).excluded == ()


@pytest.mark.parametrize("question", [QUESTION, f"<p><b>{QUESTION}</b></p>"])
def test_the_copied_question_is_excluded(question):
    extraction = extract(plain(f"Question 1: {QUESTION} {ONE}"), question)
    assert left_out(extraction) == [("question", f"Question 1: {QUESTION}")]


def test_a_sentence_that_restates_the_question_is_the_students():
    thesis = "I think towns should keep paying for libraries that few people use."
    assert extract(plain(f"{thesis} {ONE}"), QUESTION).excluded == ()


def test_the_question_cannot_make_up_for_a_missing_answer():
    assert scored(extract(plain(ONE, "I agree."), ONE)) == "I agree."
