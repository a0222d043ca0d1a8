"""The three labels of each word, and the file that keeps them."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from humaninv_core.labeling.bertscore import Matcher
from humaninv_core.labeling.corpus import Row, read_rows, resumed, write_row
from humaninv_core.labeling.overlap import reworded_words, supplied_words
from humaninv_core.labeling.pasting import pasted
from humaninv_core.manifest import Labeller

# The typical recall of a text written from a task alone, for rows that do not record the task.
TASK_ONLY_RECALL = 0.735


class Labelled(Row):
    """A row as pasted. The lists run parallel to `words`, and to `text.split()`."""

    key: str
    labeller: Labeller
    words: list[str]
    input_words: list[str]
    recall: float
    word_recall: list[float]
    supplied: list[bool] | None = None
    machine_worded: list[bool]


def _key(row: Row, labeller: Labeller) -> str:
    return hashlib.sha256((labeller.model_dump_json() + row.model_dump_json()).encode()).hexdigest()


def label_row(row: Row, labeller: Labeller, matcher: Callable[[], Matcher]) -> Labelled | None:
    """None for a row that has no words, or whose input is unknown."""
    # A continued text starts with the person's input, whatever its first line looks like.
    kept = pasted(row.text, headings=row.kind == "continued")
    words = [word.text for word in kept]
    if not words or row.kind == "collaborative":
        return None
    given = words if row.kind == "human" else _input_words(row)

    if row.kind == "human" or not given:
        recall = 1.0 if row.kind == "human" else TASK_ONLY_RECALL
        word_recall = [recall] * len(words)
    else:
        match = matcher().match(given, words)
        recall, word_recall = match.recall, match.word_recall.astype(float).round(3).tolist()

    if row.kind == "generated":
        machine = [True] * len(words)
    elif row.kind == "continued":
        ranges = row.machine or [(len(row.human_input or ""), len(row.text))]
        machine = [any(w.start < end and start < w.end for start, end in ranges) for w in kept]
    elif row.kind == "human":
        machine = [False] * len(words)
    else:
        machine = reworded_words(given, words)

    text = " ".join(row.text[word.start : word.end] for word in kept)
    return Labelled(
        **row.model_dump(exclude={"text", "machine"}),
        text=text,
        machine=[],  # its offsets were those of the text before pasting
        key=_key(row, labeller),
        labeller=labeller,
        words=words,
        input_words=[] if row.kind == "human" else given,
        recall=recall,
        word_recall=word_recall,
        supplied=supplied_words(given, words) if given else None,
        machine_worded=machine,
    )


def _input_words(row: Row) -> list[str]:
    return [word.text for word in pasted(row.human_input or "", headings=True, whole=True)]


def label_file(
    rows: Sequence[Row],
    out: Path,
    labeller: Labeller,
    track: Callable[[Sequence[Row]], Iterable[Row]] = iter,
) -> int:
    """Add the rows that `out` lacks, and count them. The file is its own cache."""
    matcher = cache(lambda: Matcher(labeller, exact=False))
    added = 0
    with resumed(out) as file:
        done = set()
        for known in read_rows([out], Labelled):
            if known.labeller != labeller:
                raise ValueError(f"{out} holds another labeller's labels. Choose a new file.")
            done.add(known.key)
        missing = [
            row for row in rows if row.kind != "collaborative" and _key(row, labeller) not in done
        ]
        for row in track(sorted(missing, key=lambda row: (row.group, row.human_input or ""))):
            if labelled := label_row(row, labeller, matcher):
                write_row(file, labelled)
                added += 1
    return added


def read_labelled(paths: Iterable[Path]) -> list[Labelled]:
    """A row that was corrected and labelled again counts once, in its last form."""
    return list({(row.corpus, row.id): row for row in read_rows(paths, Labelled)}.values())
