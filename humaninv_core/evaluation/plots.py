"""An evaluation in one picture."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from humaninv_core.evaluation.involvement import THRESHOLDS, Line
from humaninv_core.evaluation.predictions import Prediction


def plot(predictions: Sequence[Prediction], tables: dict[str, list[Line]], path: Path) -> None:
    figure = Figure(figsize=(14, 11), layout="constrained")
    grid = figure.add_gridspec(5)
    top, bottom = figure.add_subfigure(grid[:3]), figure.add_subfigure(grid[3:])
    scatter, curves = top.subplots(1, 2)
    for kind, marker in zip(sorted({p.row.kind for p in predictions}), "o^sDv", strict=False):
        points = [(p.truth, p.involvement) for p in predictions if p.row.kind == kind]
        scatter.scatter(*zip(*points, strict=True), s=9, alpha=0.45, marker=marker, label=kind)
    scatter.plot([0, 1], [0, 1], color="grey", linewidth=1)
    scatter.set(xlabel="true involvement", ylabel="estimate", title="Predicted against true")
    scatter.legend()

    lines = tables["By threshold"]
    for measure in list(lines[0])[1:]:
        style = "--" if "baseline" in measure else "-"
        curves.plot(THRESHOLDS, [line[measure] for line in lines], style, marker="o", label=measure)
    curves.set(xlabel="BST", title="Human against machine, at each threshold")
    curves.legend()

    breakdowns = ("generator", "prompt", "words", "proficiency")
    for name, bars in zip(breakdowns, bottom.subplots(1, 4), strict=True):
        lines = tables[f"By {name}"]
        names = [f"{str(line['kind']).split()[0]}: {line[name]}" for line in lines]
        bars.barh(names, [line["MSE"] for line in lines])
        bars.set(title=f"MSE by {name}")
        bars.tick_params(labelsize=7)
    figure.savefig(path, dpi=90)
