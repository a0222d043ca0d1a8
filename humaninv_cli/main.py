"""The command line. Commands import what is slow inside their functions, to keep --help quick."""

import typer

from humaninv_cli import (
    administration,
    backup,
    connections,
    invite,
    keys,
    measuring,
    model,
    score,
    service,
)

app = typer.Typer(
    help="Estimate how much of a submission came from the student.",
    no_args_is_help=True,
    add_completion=False,
    # Typer's own tracebacks can show local variables, which here hold essays and secrets.
    pretty_exceptions_enable=False,
)
app.command()(score.score)
app.command()(invite.invite)
app.command()(backup.backup)
app.add_typer(service.commands)
app.add_typer(connections.commands)
app.add_typer(administration.commands)
app.add_typer(keys.commands, name="keys")
app.add_typer(model.commands)
app.add_typer(measuring.commands)
