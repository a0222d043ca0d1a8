"""`humaninv invite`."""

from datetime import timedelta
from typing import Annotated

import typer
from typer import Option


def invite(
    person: Annotated[
        str | None, typer.Argument(help="An e-mail address, or any other id for them.")
    ] = None,
    connection: Annotated[str | None, Option(help="The connection that they belong to.")] = None,
    course: Annotated[list[str] | None, Option(help="A course id. Can be repeated.")] = None,
    group: Annotated[list[str] | None, Option(help="Only this group. Can be repeated.")] = None,
    admin: Annotated[bool, Option("--admin", help="Every course of the connection.")] = False,
    operator: Annotated[bool, Option("--operator", help="Every connection.")] = False,
    revoke: Annotated[bool, Option("--revoke", help="Remove the person and their access.")] = False,
    days: Annotated[int, Option(min=1, max=90, help="How long the link lasts unused.")] = 3,
) -> None:
    """Give a person access, and print their one-time sign-in link."""
    from sqlalchemy import select

    from humaninv import people
    from humaninv.database import get_or_create
    from humaninv.errors import UserError
    from humaninv.keys import connection_named
    from humaninv.store import Course, Person, Role
    from humaninv_cli.startup import configured, transaction

    if operator and (person or connection or course or admin):
        raise typer.BadParameter("--operator names no person, connection or course.")
    if not operator and not (person and connection):
        raise typer.BadParameter("Give a PERSON and --connection, or --operator.")
    if group and (admin or not course):
        raise typer.BadParameter("--group needs --course, and cannot go with --admin.")
    if revoke and (course or admin):
        raise typer.BadParameter("--revoke removes all access. Invite again for what should stay.")

    with configured() as settings, transaction(settings) as session:
        if connection:
            site = connection_named(session, connection).id
            known = session.scalar(select(Person).filter_by(connection_id=site, external_id=person))
            if not (known or course or admin):
                raise UserError(f"{person!r} has no access. To give some, add --course or --admin.")
            invited = get_or_create(session, Person, connection_id=site, external_id=person)
            if admin:
                invited.role = Role.ADMIN
            for each in course or ():
                taught = get_or_create(session, Course, connection_id=site, external_id=each)
                people.teach(session, invited, taught, group or None)
        else:
            invited = people.operator(session)
        if revoke:
            session.delete(invited)
            answer = "Their access, sessions and links have ended."
        else:
            answer = people.sign_in_link(session, invited, settings.base_url(), timedelta(days))
    typer.echo(answer)
