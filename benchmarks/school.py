"""Fills a database with scored documents, quickly, for the benchmarks to work on."""

import random
import re
from uuid import uuid4

from sqlalchemy import insert

from humaninv.database import get_or_create
from humaninv.intake import IncomingAssignment, record_assignment, store_file
from humaninv.pipeline import extractor_version
from humaninv.store import Connection, Document, Score, Submission, Text, now
from humaninv.tokens import digest
from humaninv_cli.demo import SAMPLES

CONNECTION = "benchmark"
WORDS = (SAMPLES / "human-franklin.txt").read_text().split()


def essay(words):
    """Unlike any other, so that no stored score is reused."""
    return f"{' '.join((WORDS * (words // len(WORDS) + 1))[: words - 1])} {uuid4().hex}."


def marks(text):
    """As many as a model gives: half of the words, and a passage in every other window."""
    windows = [(at, min(at + 1300, len(text))) for at in range(0, len(text), 1300)]
    return {
        "human": [edge for word in re.finditer(r"\w{4,}", text) for edge in word.span()],
        "machine": [edge for window in windows[1::2] for edge in window],
        "sections": [{"start": start, "end": end, "involvement": 0.6} for start, end in windows],
    }


def add_class(database, course, assignment, texts, spans):
    """One student for each text, scored by the model "old". Returns the first document's id."""
    rows, extractor, chance = {}, extractor_version(None), random.Random(0)
    with database.write() as session:
        site = get_or_create(session, Connection, name=CONNECTION).id
        named = IncomingAssignment(course=course, assignment=assignment)
        place, file = record_assignment(session, site, named).id, store_file(session, site, b"").id
        for number, text in enumerate(texts):
            submission, document, value = uuid4(), uuid4(), chance.betavariate(4, 1.5)
            version = {"document_id": document, "extractor": extractor}
            for table, row in {
                Submission: {"id": submission, "assignment_id": place, "fingerprint": ""}
                | {"author": f"student:{number}", "student_id": str(number), "latest": True}
                | {"student_name": f"Élève {number}", "attempt": 1, "version": 1}
                | {"submitted_at": now()},
                Document: {"id": document, "submission_id": submission, "position": 0}
                | {"name": "essay.docx", "file_id": file, "status": "scored"}
                | {"extractor": extractor, "model": "old"},
                Text: version
                | {"digest": digest(text), "body": text, "notices": [], "excluded": []},
                Score: version
                | {"model": "old", "words": text.count(" ") + 1, "involvement": value}
                | {"low": max(value - 0.2, 0), "high": min(value + 0.2, 1), "spans": spans},
            }.items():
                rows.setdefault(table, []).append(row)
        for table, values in rows.items():
            session.execute(insert(table.__table__), values)
    return rows[Document][0]["id"]
