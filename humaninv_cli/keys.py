"""`humaninv keys`. A new key is printed alone on standard output, and is not kept."""

from datetime import timedelta
from typing import Annotated

import typer

commands = typer.Typer(help="Create, rotate, revoke and list API keys.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The connection's name.")]


@commands.command()
def create(name: Name) -> None:
    """Print a new key. A new NAME is a new connection, with its own data."""
    from humaninv.keys import create_key
    from humaninv_cli.startup import configured, transaction

    with configured() as settings, transaction(settings) as session:
        key = create_key(session, name)
    typer.echo(key)


@commands.command()
def rotate(
    name: Name,
    grace_hours: Annotated[
        int, typer.Option(min=0, max=24 * 365, help="How long the old keys go on working.")
    ] = 0,
) -> None:
    """Print a new key, and end the connection's other keys."""
    from humaninv.keys import create_key, revoke_keys
    from humaninv_cli.startup import configured, transaction

    with configured() as settings, transaction(settings) as session:
        revoke_keys(session, name, after=timedelta(hours=grace_hours))
        key = create_key(session, name)
    typer.echo(key)


@commands.command()
def revoke(
    name: Name,
    key: Annotated[str | None, typer.Option(help="Only this key, as `keys list` shows it.")] = None,
) -> None:
    """End a connection's keys. Its data stays."""
    from humaninv.errors import UserError
    from humaninv.keys import revoke_keys
    from humaninv_cli.startup import configured, transaction

    with configured() as settings, transaction(settings) as session:
        if not (count := revoke_keys(session, name, key)):
            raise UserError("There is no such working key. See `humaninv keys list`.")
    typer.echo(f"Keys revoked: {count}.")


@commands.command("list")
def list_keys() -> None:
    """Show each key's connection, first characters and state."""
    from rich.console import Console
    from rich.table import Table
    from sqlalchemy import select

    from humaninv.keys import key_state
    from humaninv.store import ApiKey
    from humaninv_cli.startup import configured, transaction

    table = Table("Connection", "Key", "Created", "State", box=None)
    with configured() as settings, transaction(settings) as session:
        for key in session.scalars(select(ApiKey).order_by(ApiKey.connection_id, ApiKey.id)):
            table.add_row(key.connection.name, key.prefix, f"{key.created_at:%F}", key_state(key))
    Console(markup=False, emoji=False).print(table)
