"""Posting results to SpeedGrader, and again when a threshold or a new model changes them."""

from typing import Any

from sqlalchemy import String, cast, func, or_, select, update
from sqlalchemy.orm import Session

from humaninv.lms import errands
from humaninv.lms.errors import Rejected
from humaninv.lms.link import Link
from humaninv.lms.lti.messages import LTI
from humaninv.lms.lti.services import with_token
from humaninv.policy import DEFAULT_BST, Verdict, bst_text
from humaninv.result import Status
from humaninv.store import Assignment, Connection, Course, Document, Lane, Submission, now
from humaninv.store.lms import Asset, Errand
from humaninv_core.results import Reason

SCOPE = f"{LTI}scope/report"
# Its colour and priority. Canvas shows any priority above 0 as "Needs attention".
VERDICTS = {
    Verdict.MEETS: ("#0B874B", 0),
    Verdict.INCONCLUSIVE: ("#6B7780", 0),
    Verdict.REVIEW: ("#BF5B00", 3),
}
ERROR_CODES: dict[str | None, str] = {
    Reason.TOO_SHORT: "ASSET_TOO_SMALL",
    Reason.TOO_LARGE: "ASSET_TOO_LARGE",
    Reason.UNSUPPORTED_FORMAT: "UNSUPPORTED_ASSET_TYPE",
}
# What a report was made from, apart from the threshold.
VERSION = func.coalesce(Document.extractor + " " + func.coalesce(Document.model, ""), "") + cast(
    Document.status, String
)


def watch(session: Session, connection_id: int, asset: Asset) -> None:
    errands.ask(session, connection_id, errands.Kind.REPORT, str(asset.id), Lane.LIVE)
    refreshing = select(Errand.id).filter_by(connection_id=connection_id, kind=errands.Kind.REFRESH)
    if not session.scalar(refreshing):
        errands.ask(session, connection_id, errands.Kind.REFRESH, "", Lane.BULK)


def post(link: Link, errand: Errand) -> float | None:
    """Post the document's present state, and come back while it is still being scored."""
    with link.database.read() as session:
        query = select(Asset, VERSION).join(Document).where(Asset.id == int(errand.key))
        if (row := session.execute(query).first()) is None:
            return None  # it has been erased
        asset, version = row
        bst, status = asset.document.submission.assignment.effective_bst, asset.document.status
        report = {"assetId": asset.asset_id} | _report(asset.document, bst)
    if (asset.posted_version, asset.posted_bst) != (version, bst):
        try:
            with_token(
                link,
                link.registration(asset.registration_id),
                SCOPE,
                lambda token: link.http.call("POST", asset.report_url, token, json=report),
            )
        except Rejected as error:
            # Canvas has a newer report, or no longer has the processor. Neither will change.
            if error.code not in (404, 409):
                raise
        with link.database.write() as session:
            posted = update(Asset).filter_by(id=asset.id)
            session.execute(posted.values(posted_version=version, posted_bst=bst))
    if status is not Status.QUEUED:
        return None
    # Less often the longer it waits, so that a deadline's thousand documents cost little.
    return min(max((now() - errand.asked_at).total_seconds() / 5, 1), 60)


def refresh(link: Link, errand: Errand) -> float:
    bst = func.coalesce(Assignment.bst, Course.bst, Connection.bst, DEFAULT_BST)
    in_hand = select(Errand.key).filter_by(connection_id=link.id, kind=errands.Kind.REPORT)
    stale = select(Asset.id).join(Document).join(Submission).join(Assignment).join(Course)
    stale = stale.join(Connection).where(
        Connection.id == link.id,
        or_(Asset.posted_version != VERSION, Asset.posted_bst != bst),
        cast(Asset.id, String).not_in(in_hand),
    )
    with link.database.read() as session:
        ids = session.scalars(stale).all()
    for id in ids:
        with link.database.write() as session:
            errands.ask(session, link.id, errands.Kind.REPORT, str(id), Lane.BULK)
    return min(link.settings.poll_seconds, 60)


def _report(document: Document, bst: float) -> dict[str, Any]:
    report: dict[str, Any] = {
        "type": "humaninv",
        "title": "Student involvement",
        "timestamp": now().isoformat(timespec="microseconds"),
        "priority": 0,
        "visibleToOwner": False,
    }
    if score := document.score:
        verdict = score.verdict(bst)
        colour, priority = VERDICTS[verdict]
        return report | {
            "processingProgress": "Processed",
            "title": f"Student involvement: {verdict}",
            "result": f"{score.involvement:.2f}",
            "priority": priority,
            "indicationColor": colour,
            "indicationAlt": verdict.capitalize(),
            "comment": f"An estimated {score.involvement:.2f} of the content came from the student"
            f" (90% interval {score.low:.2f} to {score.high:.2f}; threshold {bst_text(bst)})."
            " It is a reason for a conversation at most, never a finding of misconduct.",
        }
    if document.status is Status.QUEUED:
        return report | {"processingProgress": "Processing"}
    # This code gives the teacher a button that sends the files again.
    lost = document.file_id is None and document.reason == Reason.UNREADABLE
    code = "DOWNLOAD_FAILED" if lost else ERROR_CODES.get(document.reason, "NOT_SCORED")
    return report | {"processingProgress": "Failed", "errorCode": code, "comment": document.message}
