"""The commands that re-score and erase."""

import typer

commands = typer.Typer()
