"""Time and memory of extraction by format and length, and its share of a document's total time.

Run `python benchmarks/extraction.py`. With pdfminer.six installed, it is timed on the same PDFs.
"""

import html
import importlib.util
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


def measure(reader: str, warm_up: str, path: str) -> None:
    """Runs in a new process, so that the peak of memory is this document's alone."""
    read: Callable[[bytes], object] = extract
    if reader == "pdfminer":
        from pdfminer.high_level import extract_text

        def read(data: bytes) -> object:
            return extract_text(io.BytesIO(data))

    read(Path(warm_up).read_bytes())
    print(seconds(read, Path(path).read_bytes()), peak_megabytes())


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
    rows = [(name, "ours", build) for name, build in FORMATS.items()]
    if importlib.util.find_spec("pdfminer"):
        rows.append(("PDF, by pdfminer.six", "pdfminer", pdf))
    print("| format |", *(f"{size:,} words |" for size in SIZES), "share of total at 2,000 |")
    print("| --- " * (len(SIZES) + 2) + "|")
    for name, reader, build in rows:
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, str(size)) for size in SIZES]
            results = []
            for path, text in zip(paths, texts, strict=True):
                path.write_bytes(build(text))
                output = subprocess.check_output([sys.executable, __file__, reader, paths[0], path])
                results.append([float(figure) for figure in output.split()])
        cells = (f"{cpu:.3f} s, {memory:.0f} MB |" for cpu, memory in results)
        print(f"| {name} |", *cells, f"{results[0][0] / (results[0][0] + scoring):.1%} |")


if __name__ == "__main__":
    measure(*sys.argv[1:]) if sys.argv[1:] else main()
