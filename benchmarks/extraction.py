"""Time and memory of extraction by format and length, and its share of a document's total time.

Run `python benchmarks/extraction.py`. With `--pdfminer`, it compares our PDF reader with
pdfminer.six instead, which must be installed.
"""

import html
import io
import random
import subprocess
import sys
import tempfile
import textwrap
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

from humaninv_core.extract.document import extract

SIZES = (2_000, 20_000, 200_000)
ESSAY = Path(__file__).parents[1] / "tests/core/extract/essay/essay.docx"


def paragraphs(words: int) -> list[str]:
    """The sample essay's sentences in a seeded order, 100 words to a paragraph."""
    prose = " ".join(p for p in extract(ESSAY.read_bytes()).text.split("\n\n") if len(p) > 300)
    sentences = [sentence + "." for sentence in prose.split(". ") if sentence.isascii()]
    pick = random.Random(0).sample
    return [
        " ".join(" ".join(pick(sentences, 12)).split()[:100]).rstrip(".,") + "."
        for _ in range(words // 100)
    ]


def marked(text: list[str], paragraph: str, run: str) -> str:
    """Word processors cut a paragraph into runs. Here there is one about every ten words."""
    runs = (textwrap.wrap(each, 55, drop_whitespace=False) for each in text)
    return "".join(paragraph % "".join(run % html.escape(r, False) for r in each) for each in runs)


def zipped(name: str, xml: str) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, xml)
    return buffer.getvalue()


def docx(text: list[str]) -> bytes:
    run = '<r><rPr><rFonts ascii="Times"/><sz val="24"/><lang val="en"/></rPr><t>%s</t></r>'
    body = marked(text, '<p><pPr><spacing line="480"/></pPr>%s</p>', run)
    return zipped("word/document.xml", f"<document><body>{body}</body></document>")


def odt(text: list[str]) -> bytes:
    body = marked(text, '<p style-name="P1">%s</p>', '<span style-name="T1">%s</span>')
    return zipped("content.xml", f"<content><body><text>{body}</text></body></content>")


def rtf(text: list[str]) -> bytes:
    return (r"{\rtf1 " + marked(text, r"\pard\sl480 %s\par ", r"{\f0\fs24 %s}") + "}").encode()


def page(text: list[str]) -> bytes:
    return marked(text, "<p>%s</p>", '<span style="color:#111;font-size:12pt">%s</span>').encode()


def pdf(text: list[str]) -> bytes:
    from fpdf import FPDF

    document = FPDF(unit="pt")
    document.set_font("Times", size=12)
    lines = [line for each in text for line in textwrap.wrap(each, 90, initial_indent=" " * 8)]
    for number, line in enumerate(lines):
        if number % 46 == 0:
            document.add_page()
        document.text(72, 90 + number % 46 * 14, line)
    return bytes(document.output())


def chart(labels: int) -> bytes:
    """One page of scattered figures, as a labelled scatter plot has."""
    from fpdf import FPDF

    document, jitter = FPDF(unit="pt"), random.Random(0).random
    document.set_font("Times", size=5)
    document.add_page()
    for n in range(labels):
        document.text(
            20 + n % 40 * 14 + 3 * jitter(), 20 + n // 40 * 15 + 5 * jitter(), str(n % 99)
        )
    return bytes(document.output())


FORMATS: dict[str, Callable[[list[str]], bytes]] = {
    "DOCX": docx,
    "PDF": pdf,
    "ODT": odt,
    "RTF": rtf,
    "HTML": page,
    "Text": lambda text: "\n\n".join(text).encode(),
}


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def measure(warm_up: str, path: str) -> None:
    """Runs in a new process, so that the peak of memory is this document's alone."""
    extract(Path(warm_up).read_bytes())
    print(seconds(extract, Path(path).read_bytes()), peak_megabytes())


def peak_megabytes() -> float:
    # Linux only. getrusage would count the parent's memory as well.
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def main() -> None:
    from humaninv_core.scorer import Scorer

    texts = [paragraphs(size) for size in SIZES]
    scorer, sample = Scorer.load(), extract(FORMATS["Text"](texts[0]))
    scorer.score(sample)
    scoring = seconds(scorer.score, sample)
    print("| format |", *(f"{size:,} words |" for size in SIZES), "share of total at 2,000 |")
    print("| --- " * (len(SIZES) + 2) + "|")
    for name, build in FORMATS.items():
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, str(size)) for size in SIZES]
            results = []
            for path, text in zip(paths, texts, strict=True):
                path.write_bytes(build(text))
                output = subprocess.check_output([sys.executable, __file__, paths[0], path])
                results.append([float(figure) for figure in output.split()])
        cells = (f"{cpu:.3f} s, {memory:.0f} MB |" for cpu, memory in results)
        print(f"| {name} |", *cells, f"{results[0][0] / (results[0][0] + scoring):.1%} |")


def compare_with_pdfminer() -> None:
    from pdfminer.high_level import extract_text

    files = {f"{size:,} words": pdf(paragraphs(size)) for size in SIZES[:2]}
    files |= {f"one page, {labels:,} chart labels": chart(labels) for labels in (500, 1_000)}
    extract(pdf(paragraphs(100)))
    extract_text(io.BytesIO(pdf(paragraphs(100))))
    print("| PDF | ours, whole extraction | pdfminer.six, `extract_text` alone |")
    print("| --- | --- | --- |")
    for name, data in files.items():
        ours, theirs = seconds(extract, data), seconds(extract_text, io.BytesIO(data))
        print(f"| {name} | {ours:.2f} s | {theirs:.2f} s |")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--pdfminer"]:
            compare_with_pdfminer()
        case [warm_up, path]:
            measure(warm_up, path)
        case _:
            main()
