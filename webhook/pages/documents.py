"""One document, with its highlights."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from uuid import UUID

from flask import render_template
from sqlalchemy.orm import joinedload

from humaninv.store import Document
from humaninv_core.results import Span
from webhook.context import access, one_or_404
from webhook.pages.sign_in import blueprint


@blueprint.get("/documents/<uuid:id>")
def document(id: UUID) -> str:
    query = access().documents().where(Document.id == id)
    found = one_or_404(query.options(joinedload(Document.text), joinedload(Document.score)))
    result = found.result(found.submission.assignment.effective_bst)
    layers = {
        "human": result["human_spans"],
        "machine": result["machine_spans"],
        "excluded": [(each["start"], each["end"]) for each in result["excluded"]],
    }
    runs = highlight(result["text"], layers)
    return render_template("document.html", document=found, result=result, runs=runs)


def highlight(text: str, layers: dict[str, Sequence[Span]]) -> Iterator[tuple[str, list[str]]]:
    """Cut a text at every span's edge. Yields each piece with the layers that cover it."""
    edges = sorted(
        (offset, name, change)
        for name, spans in layers.items()
        for span in spans
        for offset, change in zip(span, (1, -1), strict=True)
    )
    depth, start = dict.fromkeys(layers, 0), 0
    for offset, changes in groupby(edges, itemgetter(0)):
        yield text[start:offset], [name for name in layers if depth[name]]
        for _, name, change in changes:
            depth[name] += change
        start = offset
    yield text[start:], []
