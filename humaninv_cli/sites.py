"""What `connect`, `doctor` and `backfill` do and print. It is slow to import."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain

import typer
from sqlalchemy import select

from humaninv.broker import Broker
from humaninv.database import Database
from humaninv.errors import UserError
from humaninv.keys import connection_named
from humaninv.lms import backfill as backfilling
from humaninv.lms import connecting, errands
from humaninv.lms.canvas import polling
from humaninv.lms.canvas.contexts import adopt_courses
from humaninv.lms.doctor import Finding, examine, examine_errands, examine_service
from humaninv.lms.errors import Unavailable
from humaninv.lms.link import Link, linked
from humaninv.lms.lti.registration import INVITATION_LIFETIME, invite
from humaninv.lms.transfer import Listed
from humaninv.lms.vault import Vault
from humaninv.schema import ensure_schema
from humaninv.settings import Settings
from humaninv.store import ConnectionKind
from humaninv.store.lms import Site
from humaninv_cli.progress import progress_bar
from humaninv_cli.startup import configured


def read_token() -> str:
    """Never from an argument, which other users of the machine and the shell's history can read."""
    return typer.prompt("Token", hide_input=True) if sys.stdin.isatty() else sys.stdin.readline()


def connect(lms: str, name: str, changes: connecting.Changes, lti: bool) -> None:
    with _service() as (settings, database, broker):
        with database.write() as session:
            site = connecting.connect(session, Vault(settings), ConnectionKind(lms), name, changes)
            invitation = invite(site) if lti or site.invitation_ends_at is None else None
            errands.retry_failed(session, site.connection_id)  # this may be what they lacked
        with linked(settings, database, broker, site.connection_id) as link:
            typer.echo(f"Saved the connection {name}. We may call: {', '.join(site.origins)}\n")
            _print_setup(link, invitation)
            ok = _print_findings(examine(link))
            if ok and site.sealed_token and link.kind is ConnectionKind.CANVAS:
                adopt_courses(link)
    raise typer.Exit(not ok)


def doctor(name: str | None, retry: bool) -> None:
    with _service() as (settings, database, broker):
        with database.write() as session:
            every = select(Site.connection_id).order_by(Site.connection_id)
            ids = [connection_named(session, name).id] if name else session.scalars(every).all()
            for id in ids if retry else ():
                errands.retry_failed(session, id)
        typer.echo("The service")
        ok = _print_findings(examine_service(database, broker))
        for id in ids:
            with linked(settings, database, broker, id) as link:
                typer.echo(f"\n{link.site.connection.name} ({link.kind})")
                ok &= _print_findings(chain(examine(link), examine_errands(link)))
    raise typer.Exit(not ok)


def backfill(name: str, courses: list[str], assignments: list[str], follow: bool) -> None:
    with _service() as (settings, database, broker):
        with database.read() as session:
            id = connection_named(session, name).id
        with linked(settings, database, broker, id) as link:
            if follow and link.kind is not ConnectionKind.CANVAS:
                raise UserError("--follow is for Canvas. In Moodle the plugin sends later work.")
            ok = [_backfill_course(link, course, assignments, follow) for course in courses]
    typer.echo("What has been stored is scored while `humaninv serve` or a worker is running.")
    raise typer.Exit(not all(ok))


def _backfill_course(link: Link, course: str, assignments: list[str], follow: bool) -> bool:
    ok = True
    try:
        for outcome in backfilling.backfill(link, course, assignments, _track):
            typer.echo(f"{outcome.title}: {outcome.new} new, {outcome.held} held already")
            for problem, count in Counter(outcome.problems).items():
                typer.echo(f"  {problem}" + f" ({count} times)" * (count > 1), err=True)
                ok = False
        if follow:
            count = polling.switch(link, course, assignments or None, ())
            typer.echo(f"Assignments switched on: {count}")
    except Unavailable as error:
        raise UserError(f"{error}\nRun the command again to go on from here.") from None
    except UserError as error:
        typer.echo(str(error), err=True)
        return False
    return ok


def _track(missing: list[Listed]) -> Iterable[Listed]:
    with progress_bar() as bar:
        yield from bar.track(missing, description="Fetching")


@contextmanager
def _service() -> Iterator[tuple[Settings, Database, Broker]]:
    with configured() as settings:
        ensure_schema(settings)
        with closing(Database(settings)) as database:
            yield settings, database, Broker(settings)


def _print_setup(link: Link, invitation: str | None) -> None:
    if link.kind is ConnectionKind.MOODLE:
        typer.echo("For the plugin, under Site administration > Plugins > Plagiarism:")
        typer.echo(f"  Service address: {link.address('moodle')}\n  Secret: {link.secret}")
    elif link.site.account_uuid:
        typer.echo("For the stream, under Admin > Data Services, with Sign Payload on:")
        typer.echo(
            f"  Live Events address: {link.address('canvas', '/events')}?secret={link.secret}"
        )
    if invitation:
        days = INVITATION_LIFETIME.days
        typer.echo(f"For LTI dynamic registration, once and within {days} days:")
        typer.echo(
            f"  Registration address: {link.address('lti', '/register')}?secret={invitation}"
        )
    typer.echo("For an LTI tool that is set up by hand:")
    typer.echo(f"  Login address: {link.address('lti', '/login')}")
    typer.echo(f"  Launch address: {link.address('lti', '/launch')}")
    typer.echo(f"  Key set: {link.settings.base_url()}/lti/jwks\n")


def _print_findings(findings: Iterable[Finding]) -> bool:
    ok = True
    for each in findings:
        typer.echo(f"  {'ok  ' if each.ok else 'FAIL'} {each.name}: {each.message}")
        ok &= each.ok
    return ok
