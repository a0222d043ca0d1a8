"""All the tables of an evaluation."""

from collections.abc import Sequence

import numpy as np

from humaninv_core.calibration import involvement as calibrated
from humaninv_core.evaluation import involvement
from humaninv_core.evaluation.boundaries import by_decoder
from humaninv_core.evaluation.involvement import Line
from humaninv_core.evaluation.predictions import Prediction
from humaninv_core.manifest import Manifest


def tables(
    predictions: Sequence[Prediction],
    manifest: Manifest,
    bst: float,
    baseline: tuple[str, list[float]] | None,
) -> dict[str, list[Line]]:
    models = [(manifest.version, [p.involvement for p in predictions]), *filter(None, [baseline])]
    return {
        "Models": [involvement.compared(name, predictions, scores, bst) for name, scores in models],
        **{
            f"By {name}": list(involvement.breakdown(predictions, name, bst))
            for name in involvement.BREAKDOWNS
        },
        "By threshold": list(involvement.by_threshold(predictions, baseline and baseline[1])),
        "Human words": list(involvement.human_words(predictions)),
        "Boundaries": list(by_decoder(predictions, manifest.crf)),
    }


def drift(ours: Sequence[Prediction], source: Sequence[Prediction], manifest: Manifest) -> Line:
    """How far an exported model lies from the run that it came from, under one calibration."""
    theirs = [calibrated(manifest.calibration, p.reading.involvement) for p in source]
    gaps = np.abs(np.array([p.involvement for p in ours]) - theirs)
    return {"texts": len(gaps), "mean": gaps.mean(), "worst": gaps.max()}
