"""An assignment's results as CSV, one row to a document."""

import csv
from collections.abc import Iterable
from dataclasses import fields
from datetime import datetime
from io import StringIO

from humaninv.listing import Entry

_IDS = ("submission", "document")
COLUMNS = (*(field.name for field in fields(Entry) if field.name not in _IDS), *_IDS)
_FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def report_csv(listed: Iterable[Entry], bst: float) -> str:
    output = StringIO()
    # With every cell quoted, a spreadsheet that splits on semicolons finds no new cell in a name.
    writer = csv.writer(output, quoting=csv.QUOTE_ALL)
    writer.writerow([*COLUMNS, "bst"])
    writer.writerows([*(_cell(getattr(e, column)) for column in COLUMNS), bst] for e in listed)
    return output.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    if isinstance(value, bool):
        return str(value).lower()
    # After an apostrophe, a spreadsheet reads text where it would have run a formula.
    if isinstance(value, str) and (
        value.lstrip().startswith(_FORMULA_SIGNS) or value.startswith(("\t", "\r", "\n"))
    ):
        return f"'{value}"
    return value
