"""Classes with chosen scores, for tests of what is done with a score and not of the model."""

import re
import shutil
from uuid import UUID

from lxml import html
from sqlalchemy import update

from humaninv.pipeline import end, extractor_version
from humaninv.store import Assignment, Document, Score, Text, Work
from humaninv.tokens import digest
from humaninv_core.manifest import GRAPH_FILE, ErrorRates, Manifest, model_folder
from humaninv_core.results import Estimate, Section

ASSIGNMENT = "/api/v1/courses/c/assignments/a"
# Involvement and its interval, for each verdict at the default threshold.
MEETS, INCONCLUSIVE, REVIEW = (0.9, 0.7, 1.0), (0.4, 0.2, 0.6), (0.1, 0.0, 0.3)
RATES = ErrorRates(corpora=["test"], human_texts=1000, reviewed={"0.3": 2, "0.5": 12, "0.99": 90})


def scored(service, figures=MEETS, text="Some words.", file="essay.txt", excluded=(), **fields):
    """Submit a text and give it this score, as model "old". Returns the document's id.

    Its longer words are marked as human, and its second half as machine-worded.
    """
    submission = UUID(service.submit((file, text.encode()), **fields))
    [id] = [each.id for each in service.rows(Document, submission_id=submission)]
    involvement, low, high = figures
    stop = min([len(text), *(part["start"] for part in excluded if part["start"])])
    estimate = Estimate(
        words=len(text.split()),
        involvement=involvement,
        interval=(low, high),
        human_spans=tuple(word.span() for word in re.finditer(r"\w{5,}", text[:stop])),
        machine_spans=((text.rfind(" ", 0, stop // 2) + 1, stop),),
        sections=tuple(Section(at, min(at + 400, stop), involvement) for at in range(0, stop, 400)),
    )
    version = {"document_id": id, "extractor": extractor_version(None)}
    with service.database.write() as session:
        parts = {"excluded": list(excluded), "notices": [], "digest": digest(text)}
        session.add(Text(**version, **parts, body=text))
        session.add(Score.of(estimate, **version, model="old"))
        end(session.get(Document, id), version["extractor"], "old")
        session.delete(session.get(Work, id))
    return id


def failed(service, **fields):
    """Submit a text on which the service gives up. Returns the document's id."""
    id = service.document_id(service.submit(text="Some words.", **fields))
    give_up(service, id)
    return id


def give_up(service, id):
    [work] = service.rows(Work, document_id=id)
    for _ in range(5):
        service.sweep(after_seconds=60)
        service.perform(work.stage, id, lambda lease: 1 / 0)


def set_blind(service, blind=True):
    with service.database.write() as session:
        session.execute(update(Assignment).values(blind=blind))


def page(client, url, status=200):
    response = client.get(url)
    assert response.status_code == status, url
    return html.fromstring(response.text)


def words(element):
    return " ".join(element.text_content().split())


def post(client, url, **fields):
    """Send a form with the session's token, as a browser would."""
    token = page(client, "/").xpath("//input[@name='csrf_token']/@value")[0]
    return client.post(url, data={"csrf_token": token} | fields)


def second_model(folder, source=None):
    """A model with other weights, which finds less of the student in any text."""
    import onnx
    from onnx import numpy_helper

    shutil.copytree(model_folder(source), folder)
    graph = onnx.load(folder / GRAPH_FILE)
    tensors = {tensor.name: tensor for tensor in graph.graph.initializer}
    for name in ("heads.weight", "heads.bias"):
        values = numpy_helper.to_array(tensors[name]).copy()
        values[0] *= -0.1  # the involvement head
        tensors[name].CopyFrom(numpy_helper.from_array(values, name))
    onnx.save(graph, folder / GRAPH_FILE)
    manifest = Manifest.load(folder)
    # Its own calibration too, so that it differs from the first whatever that has learnt.
    band = {"words": 100, "lower": [0, 0.9], "upper": [0.01, 1]}
    calibration = type(manifest.calibration)(
        knots=[0.2, 1], involvement=[0, 1], bands=[band], familiar_tokens_per_word=10
    )
    changes = {"version": "second", "calibration": calibration, "error_rates": RATES}
    manifest.model_copy(update=changes).save(folder)
    return str(folder)
