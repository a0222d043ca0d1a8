"""The commands that make a model: generate, label, train and export."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from humaninv_cli.progress import progress_bar, stop

if TYPE_CHECKING:
    from rich.progress import Progress

commands = typer.Typer()

Corpora = Annotated[list[Path], Argument(exists=True, help="Corpus files, or folders of them.")]
LabelledFiles = Annotated[
    list[Path], Argument(exists=True, help="Files from `humaninv label`, or folders of them.")
]


@contextmanager
def model_work() -> Iterator["Progress"]:
    """Checks for the extra, quietens transformers, and turns a user's mistake into a message."""
    if not all(map(find_spec, ("torch", "transformers", "onnx", "simplemma"))):
        stop("This command needs the `train` extra. In the checkout: pip install '.[train]'")
    from transformers import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        with progress_bar() as progress:
            yield progress
    except (ValueError, OSError) as error:
        stop(str(error))


@commands.command(rich_help_panel="Model work")
def generate(
    paths: Annotated[
        list[Path], Argument(exists=True, help="People's own essays: documents or corpus files.")
    ],
    out: Annotated[Path, Option(help="The corpus file to write, or to go on with.")],
    llm: Annotated[str, Option(help="The model's name: at the endpoint, or on Hugging Face.")],
    endpoint: Annotated[
        str | None, Option(help="An OpenAI-compatible URL. Its key goes in HUMANINV_LLM_KEY.")
    ] = None,
    polarised: Annotated[bool, Option("--polarised", help="Give the LLM only the topic.")] = False,
    genre: Annotated[str, Option(help="What the LLM is asked to write.")] = "an essay",
    limit: Annotated[int | None, Option(min=1, help="Use only this many human texts.")] = None,
    max_tokens: Annotated[int, Option(min=1, help="The longest answer.")] = 2000,
) -> None:
    """Have an LLM write from parts of human texts, to make training pairs."""
    with model_work() as progress:
        from humaninv_cli.files import human_texts
        from humaninv_core.labeling import generating
        from humaninv_core.labeling.writers import Endpoint, Local

        sources = list(human_texts(paths))[:limit]
        if not sources:
            stop("There are no human texts in those files.")
        key = os.environ.get("HUMANINV_LLM_KEY")
        added = generating.generate(
            sources,
            out,
            Endpoint(endpoint, llm, key, max_tokens) if endpoint else Local(llm, max_tokens),
            genre=genre,
            polarised=polarised,
            track=lambda texts, total: progress.track(texts, total, description="Generating"),
        )
    typer.echo(f"Generated {added:,} new texts in {out}.")


@commands.command(rich_help_panel="Model work")
def label(
    paths: Corpora,
    out: Annotated[Path, Option(help="The file to write. Rows already in it are not redone.")],
    labeller: Annotated[str | None, Option(help="The BERTScore encoder.")] = None,
    layer: Annotated[int | None, Option(min=1, help="Its layer.")] = None,
    share: Annotated[float, Option(min=0, max=1, help="Label only this share of the groups.")] = 1,
) -> None:
    """Work out each word's involvement, human-word and authorship labels."""
    with model_work() as progress:
        from humaninv_core.labeling.corpus import Row, read_rows
        from humaninv_core.labeling.labels import label_file
        from humaninv_core.manifest import Labeller

        if labeller and not layer:
            stop("Give --layer too. bert-score publishes the best layer of each encoder.")
        default = Labeller()
        added = label_file(
            [row for row in read_rows(paths, Row) if row.in_share(share, "labelled")],
            out,
            Labeller(model=labeller or default.model, layer=layer or default.layer),
            lambda rows: progress.track(rows, description="Labelling"),
        )
    typer.echo(f"Labelled {added:,} new rows in {out}.")


@commands.command(rich_help_panel="Model work")
def train(
    paths: LabelledFiles,
    out: Annotated[Path, Option(help="The run's folder. A run that is there is resumed.")],
    recipe: Annotated[str, Option(help="`default`, `paper`, or a TOML file.")] = "default",
    changes: Annotated[
        list[str] | None, Option("--set", help="A line of TOML over the recipe, such as epochs=2.")
    ] = None,
    start_from: Annotated[
        str | None, Option("--from", help="Start from `bundled`, a model folder or another run.")
    ] = None,
    minutes: Annotated[float | None, Option(min=0, help="Save and stop after this long.")] = None,
) -> None:
    """Train the encoder and its three heads."""
    with model_work() as progress:
        from humaninv_core.labeling.labels import read_labelled
        from humaninv_core.training import trainer
        from humaninv_core.training.recipe import Recipe

        task, losses = progress.add_task("Preparing", total=None), []

        def report(step: int, steps: int, loss: float) -> None:
            losses.append(loss)
            text = f"Loss {sum(losses[-50:]) / len(losses[-50:]):.3f}"
            progress.update(task, completed=step, total=steps, description=text)
            if progress.disable and step % 50 == 0:
                typer.echo(f"Step {step} of {steps}. {text}", err=True)

        settings = Recipe.load(recipe, changes or [])
        rows = read_labelled(paths)
        ended = trainer.train(rows, settings, out, report, start_from=start_from, minutes=minutes)
    typer.echo(f"Trained {out}." if ended else f"Saved {out}. The same command goes on from here.")


@commands.command(rich_help_panel="Model work")
def export(
    run: Annotated[Path, Argument(exists=True, help="A folder from `humaninv train`.")],
    paths: LabelledFiles,
    out: Annotated[Path, Option(help="The model folder to write.")],
) -> None:
    """Quantise a run to ONNX, and calibrate it on the rows that training held out."""
    with model_work() as progress:
        from humaninv_core.labeling.labels import read_labelled
        from humaninv_core.training import exporting
        from humaninv_core.training.run import Run

        done = exporting.export(Run.load(run), read_labelled(paths), out, progress.track)
    typer.echo(
        f"Wrote model {done.manifest.version} to {out}, calibrated on {done.calibration_texts:,} "
        f"texts. It differs from torch by {done.mean_drift:.4f} on average and "
        f"{done.worst_drift:.4f} at worst."
    )
