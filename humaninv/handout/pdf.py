"""The handout's summary, and the facts that fix it: text, model, threshold and date."""

import hashlib
from datetime import datetime

from fpdf import FPDF

from humaninv import audit, wording
from humaninv.database import Database
from humaninv.errors import UserError
from humaninv.handout.fonts import MISSING, load_fonts, needs_shaping, printable
from humaninv.handout.marked_text import INK, QUIET, RULE, write_marked_text
from humaninv.policy import bst_text, score_text
from humaninv.report import Report
from humaninv.store import Action, now
from humaninv.tokens import digest

_LABEL_WIDTH = 38
_KEY = (
    "Underlined: words that the student probably supplied. Shaded, with a bar in the margin:"
    " passages that seem machine-worded. Grey: parts that were not scored."
)
_DISAGREEING = (
    "If this does not match how you wrote the work, tell your instructor. Notes, drafts and a"
    " document’s version history show more than any estimate can."
)


class Handout(FPDF):
    running_foot = ""

    def footer(self) -> None:
        self.set_y(-14)
        self.paragraph(f"{self.running_foot} · page {self.page}", 8, QUIET)

    def paragraph(
        self, text: str, size: float = 10, colour: tuple[int, int, int] = INK, after: float = 2
    ) -> None:
        self.set_font_size(size)
        self.set_text_color(*colour)
        self.set_text_shaping(needs_shaping(text), direction="ltr")
        drawn = " ".join(text.translate(printable(text)).split())
        self.multi_cell(0, size * 0.52, drawn, align="L", new_x="LMARGIN", new_y="NEXT")
        self.ln(after)

    def facts(self, facts: dict[str, str], size: float = 10) -> None:
        for label, value in facts.items():
            top = self.y
            self.paragraph(label, size, QUIET)
            self.set_xy(self.l_margin + _LABEL_WIDTH, min(top, self.y))
            self.paragraph(value, size, after=0.6)
        self.ln(2)

    def rule(self) -> None:
        self.set_draw_color(*RULE)
        self.line(self.l_margin, self.y, self.w - self.r_margin, self.y)
        self.ln(4)


def export_handout(database: Database, report: Report, actor: str) -> bytes:
    """The audit log keeps the PDF's checksum, by which a copy can be shown to be unaltered."""
    data, model = handout(report, now()), report.result["model"]
    checksum = hashlib.sha256(data).hexdigest()
    summary = f"Exported the PDF (model {model}, threshold {bst_text(report.bst)})"
    with database.write() as session:
        detail = {"format": "pdf", "model": model, "bst": report.bst, "sha256": checksum}
        audit.record(session, actor, Action.EXPORT, report.document, summary, **detail)
    return data


def handout(report: Report, when: datetime) -> bytes:
    """Instructors' notes are left out."""
    result, submission = report.result, report.document.submission
    if report.sentence is None:
        raise UserError("This document has no score, so there is no report to export.")
    about = {
        "Student": report.author,
        "Course": submission.assignment.course.label,
        "Assignment": submission.assignment.label,
        "Document": result["file"],
        "Submitted": f"{wording.moment(submission.submitted_at)}, attempt {submission.attempt}",
    }
    involvement, low, high = (
        score_text(each, report.bst) for each in (result["involvement"], *result["interval"])
    )
    meaning = wording.verdict_meaning(result["verdict"], report.bst)
    figures = {
        "Involvement": f"{involvement} (90% interval: {low} to {high})",
        "Verdict": f"{result['verdict'].capitalize()}. {meaning}",
        "Error rate": wording.error_rate(report.rates, report.bst),
    }
    fixed = {
        "Date of this report": wording.moment(when),
        "Model version": result["model"],
        "Threshold": bst_text(report.bst),
        "Words scored": f"{result['words']:,}",
        "SHA-256 of the text": digest(result["text"]),
        "Reference": str(report.document.id),
    }
    everything = "".join([result["text"], result["model"], *about.values(), *result["notices"]])

    pdf = Handout(format="A4")
    pdf.alias_nb_pages("")  # else "{nb}" in an essay would become the number of pages
    pdf.set_margins(20, 18)
    pdf.c_margin = 0
    pdf.set_title("Report on a submission")
    pdf.set_lang("en")
    pdf.set_creation_date(when)
    load_fonts(pdf, everything)
    pdf.running_foot = (
        f"{wording.moment(when)} · model {result['model']} · threshold {bst_text(report.bst)}"
    )
    pdf.add_page()
    pdf.paragraph("Report on a submission", 20, after=4)
    pdf.facts(about)
    pdf.rule()
    pdf.paragraph(report.sentence, 14, after=3)
    pdf.facts(figures)
    for text in (f"{wording.INVOLVEMENT} {wording.CAUTION}", _DISAGREEING, *result["notices"]):
        pdf.paragraph(text)
    pdf.ln(1)
    pdf.rule()
    pdf.facts(fixed, 8.5)
    pdf.rule()
    pdf.paragraph("The text", 14)
    pdf.paragraph(_KEY, 8.5, QUIET, after=4)
    write_marked_text(pdf, report)
    pdf.ln(4)
    unprintable = MISSING in printable(everything.replace(MISSING, "")).values()
    note = f" {MISSING} stands for a character that could not be printed." if unprintable else ""
    pdf.paragraph(f"End of the text.{note}", 8.5, QUIET)
    return bytes(pdf.output())
