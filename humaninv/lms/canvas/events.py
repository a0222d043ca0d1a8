"""Live Events. One says only that there is something to fetch, and REST gives the rest."""

import hmac
from datetime import timedelta
from typing import Annotated

from pydantic import AwareDatetime, StringConstraints
from sqlalchemy import or_

from humaninv.lms.activities import activities
from humaninv.lms.canvas import polling, rest
from humaninv.lms.errors import Untrusted
from humaninv.lms.link import Link
from humaninv.lms.shapes import Shape, checked
from humaninv.lms.signatures import Replayed, use_once, verify_published
from humaninv.store import Assignment, Lane, now
from humaninv.store.lms import Activity
from humaninv.tokens import digest

# One key set signs for every school.
KEYS_URL = "https://8axpcl50e4.execute-api.us-east-1.amazonaws.com/main/jwks"
NAMES = {"submission_created", "submission_updated"}
# An event need not expire. One that is replayed after this only makes us ask Canvas again.
REMEMBERED = timedelta(days=7)

Number = Annotated[str, StringConstraints(pattern=r"^[0-9]{1,20}$")]


class Metadata(Shape):
    event_name: str
    root_account_id: Number
    root_account_uuid: str


class Envelope(Shape):
    metadata: Metadata


class Body(Shape):
    assignment_id: Number | None = None
    lti_assignment_id: str | None = None
    user_id: Number | None = None
    submitted_at: AwareDatetime | None = None


class Event(Envelope):
    body: Body


def receive(link: Link, secret: str, payload: bytes) -> str:
    """Returns what was done. Too many failures switch a stream off, so ignoring is no failure."""
    site = link.site
    if not hmac.compare_digest(digest(secret), digest(link.secret)):
        raise Untrusted("The address has the wrong secret.")
    if not (site.account_uuid and site.events_keys_url):
        raise Untrusted(f"Live Events are not set up. {link.advice('--account-uuid UUID')}")
    token = payload.decode(errors="replace").strip().strip('"')
    if token.startswith("{"):
        raise Untrusted("The event is not signed. Switch on “Sign Payload” for the stream.")
    claims = verify_published(link.http, site.events_keys_url, token)
    metadata = checked(Envelope, claims).metadata
    if metadata.root_account_uuid != site.account_uuid:
        raise Untrusted("The event is from another account than this connection's.")
    if metadata.event_name not in NAMES:
        return "ignored"
    try:
        # Without its signature, which can be spelled in more than one way.
        return _act(link, checked(Event, claims), token.rpartition(".")[0])
    except Replayed:  # as when Canvas tries again after a slow answer
        return "duplicate"


def _act(link: Link, event: Event, nonce: str) -> str:
    body, account = event.body, event.metadata.root_account_id
    if not (body.assignment_id and body.user_id and body.submitted_at):
        return "ignored"
    # We know its course, which the event may not say.
    rest_id = rest.local_id(body.assignment_id, account)
    named = or_(Activity.rest_id == rest_id, Assignment.external_id == body.lti_assignment_id)
    with link.database.write() as session:
        activity = session.scalar(activities(link.id).where(named, Activity.followed.is_(True)))
        if activity is None:
            return "ignored"
        # Grading old work is an update too, and must not bring back what has been erased.
        settled = activity.polled_at and body.submitted_at < activity.polled_at - polling.OVERLAP
        if settled and event.metadata.event_name == "submission_updated":
            return "ignored"
        use_once(session, link.id, nonce, now() + REMEMBERED)
        activity.rest_id = activity.rest_id or rest_id
        polling.ask_for(session, activity, rest.local_id(body.user_id, account), Lane.LIVE)
    return "accepted"
