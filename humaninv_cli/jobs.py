"""Showing a re-scoring job in the terminal."""

import time
from uuid import UUID

import typer

from humaninv import rescoring
from humaninv.database import Database
from humaninv.store import Job, JobStatus
from humaninv.wording import duration
from humaninv_cli.progress import progress_bar

POLL_SECONDS = 0.5
NEEDS_WORKERS = "It runs while `humaninv serve` or `humaninv worker` does."


def follow(database: Database, id: UUID) -> None:
    typer.echo(f"Waiting for job {id}. {NEEDS_WORKERS} Ctrl-C leaves it running.", err=True)
    with progress_bar() as bar:
        task = bar.add_task("Re-scoring")
        while True:
            with database.read() as session:
                job = session.get_one(Job, id)
                if not job.active:
                    return
                progress = rescoring.progress(session, job)
            bar.update(task, completed=progress.done + progress.failed, total=progress.total)
            time.sleep(POLL_SECONDS)


def show(database: Database, id: UUID) -> bool:
    """Print a job's state, changed verdicts and failures. Returns whether nothing failed."""
    with database.read() as session:
        job = session.get_one(Job, id)
        progress = rescoring.progress(session, job)
        left = f", about {duration(progress.seconds_left)} left" if progress.seconds_left else ""
        typer.echo(f"Job {id} is {job.status}: {progress.done} of {progress.total} done{left}.")
        if job.active:
            hint = f"{NEEDS_WORKERS} " if job.status is JobStatus.QUEUED else ""
            typer.echo(f"{hint}To follow it: humaninv rescore --job {id} --wait")
            return True
        for title, which in {"Changed": rescoring.CHANGED, "Failed": rescoring.FAILED}.items():
            rows = rescoring.outcomes(session, job, which, 0, None)
            typer.echo(f"{title}: {len(rows)}")
            for row in rows:
                change = f"{row['before'] or 'no score'} -> {row['after'] or 'no score'}"
                # In quotes, which also disarm any control characters in a name.
                what = ", ".join(repr(row[name]) for name in ("assignment", "author", "file"))
                typer.echo(f"  {what}: {row['error'] or change}")
    return not progress.failed
