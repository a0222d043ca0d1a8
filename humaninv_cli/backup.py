"""`humaninv backup`."""

from pathlib import Path
from typing import Annotated

import typer


def backup(folder: Annotated[Path, typer.Argument(help="A folder to create.")]) -> None:
    """Copy the embedded database, even while it is in use."""
    from humaninv.backup import back_up
    from humaninv_cli.startup import configured

    with configured() as settings:
        back_up(settings, folder)
    typer.echo(f"Backed up to {folder}. To restore, make that folder HUMANINV_DATA_DIR.")
