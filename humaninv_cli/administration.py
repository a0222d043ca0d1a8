"""The commands that re-score, export and erase."""

from pathlib import Path
from typing import Annotated
from uuid import UUID

import typer
from typer import Option

commands = typer.Typer()

Connection = Annotated[str | None, Option(help="The connection's name, if there are several.")]
Course = Annotated[str | None, Option(help="The course's id.")]
Assignment = Annotated[str | None, Option(help="The assignment's id.")]
Student = Annotated[str | None, Option(help="The student's id.")]


@commands.command()
def rescore(
    connection: Annotated[str | None, Option(help="Only this connection.")] = None,
    course: Course = None,
    assignment: Assignment = None,
    wait: Annotated[bool, Option("--wait", help="Show progress until the job ends.")] = False,
    job: Annotated[UUID | None, Option(help="Show this job, and start none.")] = None,
    cancel: Annotated[bool, Option("--cancel", help="Cancel the --job.")] = False,
    retry: Annotated[bool, Option("--retry", help="Retry the --job's failed items.")] = False,
) -> None:
    """Have the running workers re-score whatever an older model scored. Old scores are kept."""
    from humaninv import rescoring
    from humaninv.audit import COMMAND_LINE
    from humaninv.errors import UserError
    from humaninv.models import current_model
    from humaninv.store import Job
    from humaninv_cli.jobs import follow, show
    from humaninv_cli.places import named_place, opened

    if job and (connection or course or assignment):
        raise typer.BadParameter("--job names no connection, course or assignment.")
    if (cancel or retry) and (not job or cancel == retry):
        raise typer.BadParameter("Give --job with one of --cancel and --retry.")
    with opened() as (settings, database):
        model = current_model(settings).version if retry or not job else ""
        with database.write() as session:
            if not job:
                place = named_place(session, connection, course, assignment)
                job = rescoring.start_job(session, place, model, COMMAND_LINE).id
            elif not (found := session.get(Job, job)):
                raise UserError(f"There is no job {job}.")
            elif cancel:
                rescoring.cancel_job(session, found, COMMAND_LINE)
            elif retry:
                rescoring.retry_job(session, found, model, COMMAND_LINE)
        if wait:
            follow(database, job)
        if not show(database, job):
            raise typer.Exit(1)


@commands.command()
def erase(
    connection: Connection = None,
    course: Course = None,
    assignment: Assignment = None,
    student: Student = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase the work of a student, an assignment or a course, with its files."""
    from humaninv import erasure
    from humaninv.audit import COMMAND_LINE
    from humaninv_cli.places import opened, selected_place

    with opened() as (_, database):
        with database.read() as session:
            place = selected_place(session, connection, course, assignment, student)
            warning = erasure.would_erase(session, place, student).warning
        if not yes:
            typer.confirm(f"{warning} It cannot be undone. Go on?", abort=True)
        erased = erasure.erase(database, place, student, actor=COMMAND_LINE)
    typer.echo(f"Submissions erased: {erased.submissions}.")


@commands.command()
def export_data(
    out: Annotated[Path, typer.Argument(help="The zip to write. It must not exist yet.")],
    connection: Connection = None,
    course: Course = None,
    assignment: Assignment = None,
    student: Student = None,
) -> None:
    """Export the work of a student, an assignment or a course, with its files."""
    from humaninv import erasure
    from humaninv.audit import COMMAND_LINE
    from humaninv_cli.places import opened, selected_place

    with opened() as (_, database):
        with database.read() as session:
            place = selected_place(session, connection, course, assignment, student)
        out.touch(mode=0o600, exist_ok=False)
        with out.open("wb") as stream:
            count = erasure.export(database, stream, place, student, actor=COMMAND_LINE)
    typer.echo(f"Submissions exported: {count}.")
