"""Blind marking inside a text. Students sign their essays, and head them with their number."""

import re
from typing import Any

from humaninv.access import document_label
from humaninv.store import Document, Submission

MASK = "•"
# A shorter id, such as 12, would more often be an ordinary number in the essay.
MIN_ID_LENGTH = 4
# Bounds the time that the pattern can take.
MAX_NAME_PARTS = 6


def shown_result(document: Document) -> dict[str, Any]:
    """A document's result, as any page or export may show it."""
    submission = document.submission
    result = document.result(submission.assignment.effective_bst)
    if not submission.assignment.blind:
        return result
    text = result["text"]
    # Whole, because a title block also has names that we were never told, such as team mates'.
    for part in result["excluded"]:
        if part["why"] == "title":
            start, end = part["start"], part["end"]
            text = text[:start] + re.sub(r"\S", MASK, text[start:end]) + text[end:]
    return result | {"file": document_label(document), "text": masked(text, submission)}


def masked(text: str, submission: Submission) -> str:
    """Under blind marking, cover the author's name and id. Offsets into the text still hold."""
    if not submission.assignment.blind:
        return text
    parts = re.findall(r"[^\W\d_]{2,}", submission.student_name or "")[:MAX_NAME_PARTS]
    # One part alone counts only with a capital, so that Will's essay keeps its every "will".
    forms = (form for part in parts for form in (part, part.capitalize(), part.upper()))
    patterns = [form for form in forms if not form.islower()]
    if len(parts) > 1:
        part = f"(?:{'|'.join(parts)})"
        patterns.insert(0, rf"(?i:{part}(?:[\W_]{{0,3}}{part}){{1,{len(parts) - 1}}})")
    if len(submission.student_id or "") >= MIN_ID_LENGTH:
        patterns.insert(0, f"(?i:{re.escape(submission.student_id or '')})")
    if not patterns:
        return text
    identity = rf"(?<![^\W_])(?:{'|'.join(patterns)})(?![^\W_])"
    return re.sub(identity, lambda found: MASK * len(found[0]), text)
