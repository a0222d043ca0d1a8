"""Each word's log-odds of machine wording become passages."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from humaninv_core.manifest import Crf
from humaninv_core.results import Span
from humaninv_core.windows import Floats

Labels = NDArray[np.bool_]


def runs(labels: Labels) -> Iterator[Span]:
    """The stretches that are True."""
    edges = np.flatnonzero(np.diff(labels, prepend=False, append=False)).tolist()
    return zip(edges[::2], edges[1::2], strict=True)


def viterbi(evidence: Floats, switch: float) -> Labels:
    """The likeliest labels when each change of author costs `switch`.

    With two states, the best paths so far differ by one number: the machine state's lead.
    """
    leads, lead = [], 0.0
    for value in evidence.tolist():
        lead = value + max(-switch, min(switch, lead))
        leads.append(lead)
    labels, machine = [], lead > 0
    for lead in reversed(leads):
        machine = lead > (-switch if machine else switch)
        labels.append(machine)
    return np.array(labels[::-1], dtype=bool)


def two_consecutive(labels: Labels) -> Labels:
    """A change of author counts only if the next word keeps the new label."""
    agreed = np.flatnonzero(labels[:-1] == labels[1:])
    if not len(agreed):
        return np.zeros_like(labels)
    last_agreed = np.searchsorted(agreed, np.arange(len(labels)), "right") - 1
    return labels[agreed[last_agreed.clip(min=0)]]


def machine_words(log_odds: Floats, crf: Crf) -> Labels:
    """Both rules together. A passage with too little evidence in all is left to the person."""
    evidence = log_odds + np.float32(crf.bias)
    labels = two_consecutive(viterbi(evidence, crf.switch))
    for start, end in runs(labels):
        labels[start:end] = evidence[start:end].sum() >= crf.least_evidence
    return labels
