"""Reading what was typed into a form."""

from typing import Any

from flask import request

from humaninv.assignments import MAX_QUESTION_LENGTH, MAX_TITLE_LENGTH
from humaninv.errors import UserError


def text_field(name: str, limit: int = MAX_TITLE_LENGTH, required: bool = False) -> str:
    # A browser counts a line break as one character, and sends two.
    value = request.form.get(name, "").replace("\r\n", "\n").strip()
    if required and not value:
        raise UserError(f"The {name} is missing. Go back and fill it in.")
    if len(value) > limit:
        raise UserError(f"The {name} may have up to {limit:,} characters. Go back and shorten it.")
    return value


def assignment_settings() -> dict[str, Any]:
    return {
        "title": text_field("title", required=True),
        "question": text_field("question", MAX_QUESTION_LENGTH) or None,
        "blind": "blind" in request.form,
    }
