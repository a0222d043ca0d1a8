import pytest

from humaninv_core.extract import limits
from humaninv_core.extract.document import extract
from tests.core.extract.files import Pdf, docx, essay, odt, paragraph, refusal, rtf, run, zipped

OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
DEEP = limits.MAX_DEPTH + 1


def many_pages():
    pdf = Pdf()
    for _ in range(limits.MAX_PAGES):
        pdf.add_page()
    return pdf.data()


CASES = {
    "empty": (lambda: b"", "no_text", "no visible text"),
    "blank": (lambda: " \n\u200b".encode(), "no_text", "no visible text"),
    "pasted photo": (lambda: b'<p><img src="a.jpg"></p>', "no_text", "pictures"),
    "doc": (lambda: OLD_OFFICE, "unsupported_format", "Save As"),
    "pages": (lambda: zipped({"Index/Document.iwa": ""}), "unsupported_format", "Export To"),
    "zip": (lambda: zipped({"essay.docx": ""}), "unsupported_format", "Unpack"),
    "photo": (lambda: b"\xff\xd8\xff\xe0", "unsupported_format", "picture"),
    "binary": (lambda: bytes(range(256)), "unsupported_format", "DOCX"),
    "flat xml": (lambda: essay("fodt"), "unsupported_format", "XML"),
    "slides": (
        lambda: zipped({"_rels/.rels": "<a/>", "word/document.xml": "<presentation/>"}),
        "unsupported_format",
        "presentation",
    ),
    "locked docx": (
        lambda: OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"),
        "encrypted",
        "password",
    ),
    "locked odt": (
        lambda: zipped({"content.xml": "?", "META-INF/manifest.xml": "<m><encryption-data/></m>"}),
        "encrypted",
        "password",
    ),
    "half a docx": (lambda: essay("docx")[:3000], "unreadable", "damaged"),
    "half a pdf": (lambda: essay("pdf")[:3000], "unreadable", "damaged"),
    "half an rtf": (lambda: essay("rtf")[:-900], "unreadable", "damaged"),
    "bytes": (lambda: bytes(limits.MAX_BYTES + 1), "too_large", "100 MB"),
    "words": (lambda: b"a " * (limits.MAX_WORDS + 1), "too_large", "200,000 words"),
    "one word": (lambda: b"a" * (limits.MAX_CHARACTERS + 1), "too_large", "characters"),
    "zip bomb": (lambda: docx(" " * limits.MAX_UNPACKED_BYTES), "too_large", "unpacks"),
    "tags": (lambda: docx("<w:p/>" * limits.MAX_TAGS), "too_large", "tags"),
    "pdf pages": (many_pages, "too_large", "pages"),
    "deep odt": (lambda: odt("<a>" * DEEP + "</a>" * DEEP), "too_large", "nested"),
    "deep rtf": (lambda: rtf("{" * DEEP + "}" * DEEP), "too_large", "nested"),
    "deep html": (lambda: b"<html>" + b"<div>" * DEEP, "too_large", "nested"),
    "deeper html": (lambda: b"<html>" + b"<div>" * 5000, "too_large", "nested"),
}


@pytest.mark.parametrize("case", CASES)
def test_a_refusal_names_its_cause(case):
    build, reason, hint = CASES[case]
    refused = refusal(build())
    assert refused.reason == reason
    assert hint in refused.message


def test_the_word_limit_itself_is_allowed():
    assert len(extract(b"a " * limits.MAX_WORDS).text.split()) == limits.MAX_WORDS


def test_an_external_entity_is_never_read(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("swordfish")
    prolog = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
    assert refusal(docx(paragraph(run("a &e;")), prolog=prolog)).reason == "unreadable"
