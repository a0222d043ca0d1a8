"""Starting and following re-scoring jobs."""

from uuid import UUID

from flask import redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from humaninv import rescoring
from humaninv.models import current_model, current_version
from humaninv.roles import is_operator, managed_jobs
from humaninv.store import Place
from webhook.context import access, reader, service
from webhook.pages.navigation import PLACE, Pager, managed_place
from webhook.pages.sign_in import blueprint
from webhook.viewer import actor, find_job, note_view, require

JOBS_SHOWN = 50


@blueprint.get("/rescore-jobs")
def jobs() -> str:
    return render_template(
        "jobs.html",
        jobs=reader().scalars(managed_jobs(access()).limit(JOBS_SHOWN)).all(),
        model=current_version(service().settings),
        operates=is_operator(access()),
    )


@blueprint.post("/rescore-jobs")
def rescore_everything() -> ResponseReturnValue:
    require(is_operator(access()))
    return _start(None)


@blueprint.post(f"{PLACE}/rescore")
def rescore(kind: str, id: int) -> ResponseReturnValue:
    return _start(managed_place(kind, id))


def _start(place: Place | None) -> ResponseReturnValue:
    model = current_model(service().settings).version
    with service().database.write() as session:
        started = rescoring.start_job(session, place, model, actor())
    return redirect(url_for(".job", id=started.id), 303)


@blueprint.get("/rescore-jobs/<uuid:id>")
def job(id: UUID) -> str:
    found = find_job(id)
    note_view(found.place)
    progress = rescoring.progress(reader(), found)
    pagers = Pager(progress.changed), Pager(progress.failed, argument="failed_page")
    changed, failed = (
        (pager, rescoring.outcomes(reader(), found, which, pager.offset, pager.size))
        for pager, which in zip(pagers, (rescoring.CHANGED, rescoring.FAILED), strict=True)
    )
    return render_template("job.html", job=found, progress=progress, changed=changed, failed=failed)


@blueprint.post("/rescore-jobs/<uuid:id>/cancel")
def cancel_job(id: UUID) -> ResponseReturnValue:
    found = find_job(id)
    with service().database.write() as session:
        rescoring.cancel_job(session, found, actor())
    return redirect(url_for(".job", id=id), 303)


@blueprint.post("/rescore-jobs/<uuid:id>/retry")
def retry_job(id: UUID) -> ResponseReturnValue:
    found, model = find_job(id), current_model(service().settings).version
    with service().database.write() as session:
        rescoring.retry_job(session, found, model, actor())
    return redirect(url_for(".job", id=id), 303)
