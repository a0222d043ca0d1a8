"""The commands that run the service."""

from typing import Annotated

import typer

commands = typer.Typer()

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]
Extractors = Annotated[int, typer.Option(min=0, help="Processes that read files.")]
Scorers = Annotated[
    int | None,
    typer.Option(min=0, help="Processes that run the model.", show_default="one a core, up to 4"),
]

HOST, PORT = "127.0.0.1", 8000
# Two, so that one slow file does not hold up the others.
EXTRACTORS = 2


@commands.command()
def serve(
    host: Host = HOST,
    port: Port = PORT,
    extractors: Extractors = EXTRACTORS,
    scorers: Scorers = None,
) -> None:
    """Run everything, with no other server, and print a sign-in link."""
    from humaninv_cli.parts import everything

    with everything(host, port, extractors, scorers):
        pass


@commands.command()
def demo(host: Host = HOST, port: Port = PORT) -> None:
    """Run everything, and send in a sample course."""
    from humaninv_cli.demo import send_samples
    from humaninv_cli.parts import everything

    with everything(host, port, EXTRACTORS, None) as (settings, url):
        typer.echo(f"Sent {send_samples(settings, url)} sample submissions, by invented students.")


@commands.command()
def web(
    host: Host = HOST,
    port: Port = PORT,
    processes: Annotated[int, typer.Option(min=1, help="Web processes.")] = 2,
) -> None:
    """Run only the intake, the API and the pages."""
    from humaninv.schema import ensure_schema
    from humaninv_cli.parts import local_url, web_parts
    from humaninv_cli.startup import configured
    from humaninv_cli.supervisor import Supervisor
    from webhook.server import listen

    with configured() as settings, listen(host, port) as listener:
        ensure_schema(settings)
        with Supervisor(web_parts(settings, listener, processes)) as supervisor:
            typer.echo(f"Serving on {local_url(listener)}")
            supervisor.watch()


@commands.command()
def worker(extractors: Extractors = EXTRACTORS, scorers: Scorers = None) -> None:
    """Run only the workers and a sweeper."""
    from humaninv.schema import ensure_schema
    from humaninv_cli.parts import worker_parts
    from humaninv_cli.startup import configured
    from humaninv_cli.supervisor import Supervisor

    with configured() as settings:
        ensure_schema(settings)
        parts = worker_parts(settings, extractors, scorers)
        with Supervisor(parts) as supervisor:
            typer.echo(f"Running {', '.join(parts)}")
            supervisor.watch()


@commands.command()
def migrate() -> None:
    """Create the database's tables, or bring them up to date."""
    from humaninv import schema
    from humaninv_cli.startup import configured

    with configured() as settings:
        schema.migrate(settings)
    typer.echo("The database is up to date.")
