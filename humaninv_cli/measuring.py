"""The commands that measure: a model on labelled rows, and one text against its known input."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Annotated

import typer
from typer import Argument, Option

from humaninv_cli.model import LabelledFiles, model_work
from humaninv_cli.score import AsJson, Bst, Model

commands = typer.Typer()

OPENAI_DETECTOR = "openai-community/roberta-base-openai-detector"


@commands.command(rich_help_panel="Model work")
def evaluate(
    paths: LabelledFiles,
    model: Model = None,
    bst: Bst = 0.5,
    baseline: Annotated[
        str, Option(help="A Hugging Face classifier to run on the same rows, or `none`.")
    ] = OPENAI_DETECTOR,
    human_label: Annotated[str, Option(help="The baseline's label for human text.")] = "Real",
    source: Annotated[
        str | None, Option(help="The run that the model came from, to measure their difference.")
    ] = None,
    sample: Annotated[int | None, Option(min=1, help="Use this many rows, drawn evenly.")] = None,
    plot: Annotated[Path | None, Option(help="Draw the results in this PNG, PDF or SVG.")] = None,
    record: Annotated[
        bool, Option("--record", help="Keep the error rates in the model's manifest, for reports.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Measure a model, or a run that is not exported, on labelled rows."""
    with model_work() as progress:
        from humaninv_core.evaluation import involvement, plots, report
        from humaninv_core.evaluation.predictions import classify, open_model, predict
        from humaninv_core.labeling.labels import read_labelled
        from humaninv_core.manifest import Manifest, model_folder
        from humaninv_core.scorer import MIN_WORDS

        rows = [row for row in read_labelled(paths) if len(row.words) >= MIN_WORDS]
        if not rows:
            raise ValueError(f"No row has the {MIN_WORDS} words that a score needs.")
        rows = Random(0).sample(rows, min(len(rows), sample or len(rows)))
        scorer = open_model(model)
        predictions = predict(scorer, rows, progress.track)
        other = None
        if baseline != "none":
            other = baseline, classify(baseline, human_label, rows, progress.track)
        tables = report.tables(predictions, scorer.manifest, bst, other)
        if source:
            originals = predict(open_model(source), rows, progress.track)
            tables["Against its source"] = [report.drift(predictions, originals, scorer.manifest)]
        if plot:
            plots.plot(predictions, tables, plot)
        if record:
            rates = {"error_rates": involvement.error_rates(predictions)}
            Manifest.load(model).model_copy(update=rates).save(model_folder(model))
    typer.echo(json.dumps(tables) if as_json else "\n".join(map(_markdown, tables.items())))


def _markdown(table: tuple[str, Sequence[Mapping[str, object]]]) -> str:
    from tabulate import tabulate

    title, lines = table
    body = (
        tabulate(lines, "keys", "github", floatfmt=".4f", missingval="-") if lines else "No rows."
    )
    return f"## {title}\n\n{body}\n"


@commands.command(rich_help_panel="Model work")
def measure(
    human_input: Annotated[
        Path, Argument(exists=True, dir_okay=False, metavar="INPUT", help="The draft or prompt.")
    ],
    text: Annotated[Path, Argument(exists=True, dir_okay=False, help="What was submitted.")],
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Work out the exact involvement, when what the student gave the LLM is known."""
    with model_work():
        from humaninv_cli.files import prose
        from humaninv_core.labeling.bertscore import Matcher
        from humaninv_core.labeling.overlap import bare, supplied_words
        from humaninv_core.manifest import Manifest

        manifest = Manifest.load(model)
        given, written = prose(human_input), prose(text)
        match = Matcher(manifest.labeller).match(given, written)
    raw = {"involvement": match.recall, "utilization": match.precision, "similarity": match.f1}
    scaled = {name: round(manifest.scale.involvement(value), 4) for name, value in raw.items()}
    supplied = zip(written, supplied_words(given, written), strict=True)
    shared = list(dict.fromkeys(bare(word) for word, is_shared in supplied if is_shared))
    if as_json:
        bertscore = {"recall": match.recall, "precision": match.precision, "f1": match.f1}
        typer.echo(json.dumps(scaled | {"bertscore": bertscore, "shared_words": shared}))
        return
    for name, value in scaled.items():
        typer.echo(f"{name:<12} {value:.2f}  (BERTScore {raw[name]:.3f})")
    typer.echo(f"shared words {', '.join(shared) or 'none'}")
