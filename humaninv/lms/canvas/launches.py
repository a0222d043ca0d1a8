"""Canvas's launches: the course's reports, attaching the Document Processor, and one report."""

from typing import Any

from sqlalchemy import select

from humaninv.intake import IncomingAssignment, record_course
from humaninv.lms.activities import record_activity
from humaninv.lms.canvas import polling
from humaninv.lms.canvas.contexts import course_of
from humaninv.lms.canvas.notices import NOTICE_TYPE, SCOPES
from humaninv.lms.link import Link
from humaninv.lms.lti.messages import CLAIM, DEEP_LINKING, Launch
from humaninv.lms.lti.registration import TITLE
from humaninv.lms.lti.services import with_token
from humaninv.lms.lti.tool_key import sign
from humaninv.lms.shapes import Malformed
from humaninv.lms.visits import Reach
from humaninv.store import Assignment, Course, Document, Submission
from humaninv.store.lms import Asset, Registration
from humaninv.tokens import new_token

EXTENSION = "https://canvas.instructure.com/lti/"
ITEM_TYPE = "ltiAssetProcessor"
TOOL = {
    "scope": " ".join(SCOPES.values()),
    f"{EXTENSION}privacy_level": "name_only",
    "custom_parameters": {
        "user_id": "$Canvas.user.id",
        "user_name": "$Person.name.full",
        "sections": "$Canvas.course.sectionIds",
        "section_restricted": "$Canvas.course.sectionRestricted",
        "anonymous": "$com.instructure.Assignment.anonymous_grading",
    },
    "messages": [
        {
            "type": "LtiResourceLinkRequest",
            "label": TITLE,
            "placements": ["course_navigation"],
            f"{EXTENSION}visibility": "admins",  # in a course, that includes its teachers
        },
        {"type": "LtiDeepLinkingRequest", "label": TITLE, "placements": ["ActivityAssetProcessor"]},
    ],
}


def admit(link: Link, launch: Launch) -> tuple[Course, Reach | None]:
    id = course_of(link, launch.context.id)
    with link.database.write() as session:
        course = record_course(session, link.id, id, launch.context.title)
        if launch.variable("section_restricted") != "true":
            return course, None
        assignments = session.scalars(select(Assignment.id).filter_by(course_id=course.id))
        return course, dict.fromkeys(assignments, launch.ids("sections") or [])


def attach(link: Link, registration: Registration, launch: Launch) -> tuple[str, str]:
    """Subscribe to notices. Returns where the browser must post our answer, and the answer."""
    asked, notices = launch.deep_linking, launch.platformnotificationservice
    if not (asked and notices and launch.activity and ITEM_TYPE in asked.accept_types):
        raise Malformed("This tool can be added only as an assignment's Document Processor.")
    link.http.listed(asked.deep_link_return_url)
    handler = {"notice_type": NOTICE_TYPE, "handler": link.address("lti", "/notices")}
    url = notices.platform_notification_service_url
    with_token(
        link,
        registration,
        SCOPES["notices"],
        lambda token: link.http.call("PUT", url, token, json=handler),
    )
    course = course_of(link, launch.context.id)
    named = IncomingAssignment(
        course=course, course_title=launch.context.title, assignment=launch.activity.id
    )
    with link.database.write() as session:
        activity = record_activity(session, link.id, named)
        # It may not be saved in Canvas yet. Its own title comes with the first poll or notice.
        activity.assignment.title = activity.assignment.title or "New assignment"
        polling.follow(session, activity)
    address = link.address("lti", "/launch")
    item = {"type": ITEM_TYPE, "title": TITLE, "url": address, "report": {"url": address}}
    answer: dict[str, Any] = {
        "iss": registration.client_id,
        "aud": registration.issuer,
        "nonce": new_token(),
        f"{CLAIM}message_type": "LtiDeepLinkingResponse",
        f"{CLAIM}version": "1.3.0",
        f"{CLAIM}deployment_id": launch.deployment_id,
        f"{DEEP_LINKING}content_items": [item],
    }
    if asked.data is not None:
        answer[f"{DEEP_LINKING}data"] = asked.data
    return asked.deep_link_return_url, sign(link.database, link.vault, answer)


def configured(link: Link, course: Course, launch: Launch) -> Assignment:
    """The assignment whose processor the teacher asks to modify. Its page has the threshold."""
    if launch.activity is None:
        raise Malformed("The launch names no assignment.")
    named = IncomingAssignment(
        course=course.external_id,
        assignment=launch.activity.id,
        assignment_title=launch.activity.title,
    )
    with link.database.write() as session:
        return record_activity(session, link.id, named).assignment


def reviewed(link: Link, course: Course, launch: Launch) -> Document | None:
    """The document whose report the launch asks for. Its `for_user` is the viewer, and no help."""
    query = select(Document).join(Asset).join(Submission).join(Assignment)
    asset_id = launch.asset.id if launch.asset else None
    query = query.where(Asset.asset_id == asset_id, Assignment.course_id == course.id)
    with link.database.write() as session:
        document = session.scalar(query.order_by(Submission.attempt.desc()))
        # Without a token we hear of anonymous grading only now, when it can no longer be changed.
        if document and link.site.sealed_token is None and launch.variable("anonymous") == "false":
            document.submission.assignment.blind = False
        return document
