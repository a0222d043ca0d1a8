"""The commands that connect an LMS, check it and bring in its earlier work."""

from enum import StrEnum
from typing import Annotated

import typer
from typer import Argument, Option

commands = typer.Typer()


class Lms(StrEnum):
    MOODLE = "moodle"
    CANVAS = "canvas"


Name = Annotated[str, Argument(help="The connection's name.")]
CANVAS, BY_HAND = {"rich_help_panel": "Canvas"}, {"rich_help_panel": "An LTI tool set up by hand"}


@commands.command()
def connect(
    lms: Annotated[Lms, Argument(help="Which LMS it is.")],
    name: Name,
    url: Annotated[str | None, Option(help="The address of the LMS's front page.")] = None,
    token: Annotated[
        bool, Option("--token", help="Ask for its API token, or read it from standard input.")
    ] = False,
    lti: Annotated[
        bool, Option("--lti", help="Print a new one-time registration address.")
    ] = False,
    allow: Annotated[list[str] | None, Option(help="One more origin that we may call.")] = None,
    disallow: Annotated[list[str] | None, Option(help="An origin to take off the list.")] = None,
    plain_http: Annotated[bool, Option("--plain-http", help="Accept http:// addresses.")] = False,
    new_secret: Annotated[
        bool, Option("--new-secret", help="Replace the plugin's or Live Events' secret.")
    ] = False,
    self_hosted: Annotated[
        bool, Option("--self-hosted", help="It is not run by Instructure.", **CANVAS)
    ] = False,
    account_uuid: Annotated[
        str | None, Option(help="The root account's UUID, for Live Events.", **CANVAS)
    ] = None,
    events_keys_url: Annotated[
        str | None, Option(help="Live Events' key set, should it move.", **CANVAS)
    ] = None,
    client_id: Annotated[str | None, Option(help="The tool's client id.", **BY_HAND)] = None,
    deployment: Annotated[
        list[str] | None, Option(help="A deployment id to accept.", **BY_HAND)
    ] = None,
    issuer: Annotated[str | None, Option(help="If it is not the usual one.", **BY_HAND)] = None,
) -> None:
    """Connect an LMS or change its connection, check it, and print what to enter in the LMS."""
    from humaninv.lms.connecting import Changes
    from humaninv_cli import sites

    changes = Changes(
        url=url,
        token=sites.read_token() if token else None,
        allow=allow or (),
        disallow=disallow or (),
        plain_http=plain_http,
        new_secret=new_secret,
        self_hosted=self_hosted,
        account_uuid=account_uuid,
        events_keys_url=events_keys_url,
        client_id=client_id,
        deployments=deployment or (),
        issuer=issuer,
    )
    sites.connect(lms, name, changes, lti)


@commands.command()
def doctor(
    name: Annotated[str | None, Argument(help="A connection.", show_default="all")] = None,
    retry: Annotated[bool, Option("--retry", help="Try failed calls to the LMS again.")] = False,
) -> None:
    """Check the service and its LMS connections, and say what is wrong."""
    from humaninv_cli import sites

    sites.doctor(name, retry)


@commands.command()
def backfill(
    name: Name,
    course: Annotated[list[str], Option(help="A course's id in the LMS. Can be repeated.")],
    assignment: Annotated[
        list[str] | None, Option(help="Only this assignment. Can be repeated.")
    ] = None,
    follow: Annotated[
        bool, Option("--follow", help="Canvas: also switch the assignments on, for later work.")
    ] = False,
) -> None:
    """Bring in work that was handed in earlier. Running it again fetches only what is new."""
    if assignment and len(course) > 1:
        raise typer.BadParameter("--assignment goes with one --course.")
    from humaninv_cli import sites

    sites.backfill(name, course, assignment or [], follow)
