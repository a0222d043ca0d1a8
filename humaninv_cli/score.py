"""`humaninv score`: files in, results out, with no server."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from humaninv.policy import DEFAULT_BST, checked_bst
from humaninv_cli.progress import progress_bar, stop


def _bst(value: float) -> float:
    try:
        return checked_bst(value)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


Bst = Annotated[float, Option(callback=_bst, help="The threshold: at least 0 and under 1.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON, not a table.")]
Model = Annotated[
    str | None,
    Option(envvar="HUMANINV_MODEL", help="A model folder or hub id, in place of the bundled one."),
]


def score(
    paths: Annotated[list[Path], Argument(exists=True, help="Documents, or folders of them.")],
    as_json: AsJson = False,
    bst: Bst = DEFAULT_BST,
    model: Model = None,
    device: Annotated[str, Option(envvar="HUMANINV_DEVICE", hidden=True)] = "auto",
) -> None:
    """Score files or folders, with no server."""
    from humaninv_cli.files import files_in
    from humaninv_core.manifest import ModelError

    files = list(files_in(paths))
    if not files:
        stop("There are no files in that folder.")
    lines = []
    try:
        with progress_bar() as progress:
            results = _results(files, model, device, bst)
            for result in progress.track(results, len(files), description="Scoring"):
                if as_json:
                    typer.echo(json.dumps(result))
                else:
                    lines.append(_line(result))
    except ModelError as error:
        stop(str(error))
    if not as_json:
        _print_table(lines, bst)


def _results(
    files: list[Path], model: str | None, device: str, bst: float
) -> Iterator[dict[str, Any]]:
    """In the order of `files`. Each core takes a document; a lone document takes them all."""
    from concurrent.futures import ThreadPoolExecutor
    from contextlib import ExitStack
    from queue import SimpleQueue

    from humaninv.result import Status, document_result
    from humaninv_cli.files import extracted
    from humaninv_core.extract.isolated import Extractor
    from humaninv_core.results import NotScored
    from humaninv_core.scorer import Scorer

    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    workers = min(cores, len(files))
    extractors: SimpleQueue[Extractor] = SimpleQueue()

    def result(path: Path) -> dict[str, Any]:
        extraction = estimate = refusal = None
        extractor = extractors.get()
        try:
            extraction = extracted(path, extractor)
            estimate = loading.result().score(extraction)
        except NotScored as error:
            refusal = error
        finally:
            extractors.put(extractor)
        return document_result(
            str(path),
            status=Status.NOT_SCORED if refusal else Status.SCORED,
            extraction=extraction,
            estimate=estimate,
            refusal=refusal,
            bst=bst,
            model=loading.result().version,
        )

    with ExitStack() as stack:
        for _ in range(workers):
            extractors.put(stack.enter_context(Extractor()))
        # The model loads while the first files are read.
        loader = stack.enter_context(ThreadPoolExecutor(1))
        loading = loader.submit(Scorer.load, model, device, cores // workers)
        yield from stack.enter_context(ThreadPoolExecutor(workers)).map(result, files)


def _line(result: dict[str, Any]) -> list[str]:
    name = "".join(letter if letter.isprintable() else "?" for letter in result["file"])
    if result["reason"]:
        return [name, "", "", "", "", result["reason"].replace("_", " "), result["message"]]
    machine = sum(len(result["text"][a:b].split()) for a, b in result["machine_spans"])
    return [
        name,
        f"{result['words']:,}",
        f"{result['involvement']:.2f}",
        "{:.2f}-{:.2f}".format(*result["interval"]),
        f"{min(1, machine / result['words']):.0%}",
        result["verdict"],
        " ".join(result["notices"]),
    ]


def _print_table(lines: list[list[str]], bst: float) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    figures = ("Words", "Involve-\nment", "90%\ninterval", "Machine\nwording")
    table = Table(
        Column("File", overflow="fold"),
        *(Column(name, justify="right", no_wrap=True) for name in figures),
        Column("Verdict", no_wrap=True),
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        collapse_padding=True,
    )
    for *cells, _ in lines:
        table.add_row(*map(Text, cells))
    Console().print(table)
    for name, *_, note in lines:
        if note:
            typer.echo(f"{name}: {note}")
    typer.echo(f"Threshold {bst}. A verdict is a reason for a conversation, not a finding.")
