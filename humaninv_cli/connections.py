"""The commands that connect an LMS, check it and bring in its earlier work."""

import typer

commands = typer.Typer()
