"""The Document Processor's notices. Canvas sends each once, so we store it before anything else."""

from dataclasses import asdict, replace
from functools import partial
from typing import Annotated

import jwt
from pydantic import Field, StringConstraints

from humaninv.database import get_or_create
from humaninv.intake import IncomingAssignment, IncomingSubmission
from humaninv.lms import errands
from humaninv.lms.activities import record_activity
from humaninv.lms.canvas import listing, polling, reports, rest
from humaninv.lms.canvas.contexts import course_of
from humaninv.lms.errors import Untrusted
from humaninv.lms.link import Link
from humaninv.lms.lti.messages import LTI, Message, Named, check_deployment, verified
from humaninv.lms.lti.services import with_token
from humaninv.lms.outbound import Answer
from humaninv.lms.shapes import Id, Shape, checked
from humaninv.lms.signatures import use_once
from humaninv.lms.transfer import TEXT_ENTRY_NAME, Listed, RemoteFile, stored_as, take
from humaninv.store import Lane, Submission
from humaninv.store.lms import Asset, Errand, Registration
from humaninv.tokens import digest

NOTICE_TYPE = "LtiAssetProcessorSubmissionNotice"
SCOPES = {
    "notices": f"{LTI}scope/noticehandlers",
    "assets": f"{LTI}scope/asset.readonly",
    "reports": reports.SCOPE,
}


class Signed(Shape):
    jwt: str


class Batch(Shape):
    notices: list[Signed]


class Kind(Shape):
    type: str


class AnyNotice(Message):
    notice: Kind


class Offered(Shape):
    asset_id: Id
    url: str
    sha256_checksum: Annotated[str, StringConstraints(min_length=1)]
    size: int | None = None
    content_type: str | None = None
    # The assignment's, not the file's.
    title: str | None = None
    filename: str | None = None


class Assets(Shape):
    assets: Annotated[list[Offered], Field(min_length=1)]


class Reporting(Shape):
    report_url: str


class Author(Shape):
    user_id: Id


class Attempt(Shape):
    id: Annotated[str, StringConstraints(pattern=r":[0-9]{1,6}$")]


class Notice(AnyNotice):
    context: Named
    activity: Named
    submission: Attempt
    for_user: Author
    assetservice: Assets
    assetreport: Reporting

    @property
    def student(self) -> str:
        return self.variable("user_id") or self.for_user.user_id


def receive(link: Link, token: str) -> None:
    registration = _addressee(link, token)
    claims = verified(link, registration, token)
    envelope = checked(AnyNotice, claims)
    check_deployment(link, registration, envelope)
    if envelope.notice.type != NOTICE_TYPE:
        return
    notice = checked(Notice, claims)
    for url in [notice.assetreport.report_url, *(each.url for each in notice.assetservice.assets)]:
        link.http.listed(url)
    key = digest(f"{notice.assetreport.report_url} {notice.submission.id}")
    details = {
        "registration": registration.id,
        "user": notice.student,
        "notice": notice.model_dump(by_alias=True),
    }
    with link.database.write() as session:
        use_once(session, link.id, notice.nonce)
        errands.ask(session, link.id, errands.Kind.NOTICE, key, Lane.LIVE, **details)


def fetch(link: Link, errand: Errand) -> None:
    """A repeat posts its reports again: it is how a teacher asks for them."""
    registration = link.registration(errand.details["registration"])
    notice = checked(Notice, errand.details["notice"])
    assets, incoming = notice.assetservice.assets, _incoming(link, notice)
    with link.database.write() as session:
        activity = record_activity(session, link.id, incoming)
        # A copied course has its processors, but we never saw them being attached.
        if activity.followed is None:
            polling.follow(session, activity)
    files = [
        RemoteFile(
            each.filename or TEXT_ENTRY_NAME,
            each.url,
            each.size,
            each.content_type,
            each.sha256_checksum,
            is_text_entry=each.filename is None,
        )
        for each in assets
    ]
    taken = take(link, Listed(incoming, files, partial(_download, link, registration)), Lane.LIVE)
    with link.database.write() as session:
        submission = session.get_one(Submission, taken.id)
        for offered, document in zip(assets, taken.documents, strict=True):
            stored = {"document_id": stored_as(submission, document).id}
            asset = get_or_create(
                session,
                Asset,
                stored,
                registration_id=registration.id,
                asset_id=offered.asset_id,
                report_url=notice.assetreport.report_url,
            )
            asset.document_id, asset.posted_version = stored["document_id"], None
            reports.watch(session, link.id, asset)
    if taken.problems:
        raise taken.problems[0]


def _addressee(link: Link, token: str) -> Registration:
    """Only to choose whose keys to try. The audience is checked again once it is verified."""
    try:
        audience = jwt.decode(token, options={"verify_signature": False}).get("aud")
    except (jwt.PyJWTError, UnicodeError):
        raise Untrusted("The notice was refused. It is not a signed token.") from None
    for registration in link.site.registrations:
        if registration.client_id in (audience if isinstance(audience, list) else [audience]):
            return registration
    raise Untrusted("The notice was refused. It is meant for another audience.")


def _incoming(link: Link, notice: Notice) -> IncomingSubmission:
    course, user = course_of(link, notice.context.id), notice.for_user.user_id
    attempt = int(notice.submission.id.rpartition(":")[2])
    if link.site.sealed_token is None:
        described = IncomingAssignment(
            course=course,
            course_title=notice.context.title,
            assignment=notice.activity.id,
            assignment_title=notice.assetservice.assets[0].title,
        )
        return IncomingSubmission(
            **asdict(described),
            documents=[],
            attempt=attempt,
            student=notice.student,
            student_name=notice.variable("user_name"),
            groups=notice.ids("sections"),
        )
    # REST adds the question, the group and anonymity, and the ids under which polling finds it.
    path = rest.path("courses", course, "assignments")
    assignment = rest.get(
        link, path + rest.path(f"lti_context_id:{notice.activity.id}"), rest.Assignment
    )
    path += rest.path(assignment.id, "submissions", f"lti_1_3_id:{user}")
    row = rest.get(link, path, rest.Submission, listing.INCLUDE)
    versions = (row, *(row.submission_history or ()))
    described = listing.record(link, rest.Course(id=course, name=notice.context.title), assignment)
    return replace(
        listing.authored(described, row),
        attempt=attempt,
        submitted_at=next(
            (each.submitted_at for each in versions if each.attempt == attempt), None
        ),
        groups=notice.ids("sections"),
    )


def _download(link: Link, registration: Registration, url: str) -> Answer:
    download = partial(link.http.download, "GET", url)
    return with_token(link, registration, SCOPES["assets"], download)
