"""What `doctor` asks of a Canvas."""

from collections.abc import Iterator
from functools import partial

from humaninv.lms.adapter import Check
from humaninv.lms.canvas import rest
from humaninv.lms.canvas.notices import SCOPES
from humaninv.lms.errors import LmsError, Rejected
from humaninv.lms.link import Link
from humaninv.lms.lti.services import request_token
from humaninv.lms.signatures import fetch_keys
from humaninv.store.lms import Registration


def checks(link: Link) -> Iterator[Check]:
    yield "REST API", partial(_rest, link)
    yield "Live Events", partial(_events, link)
    for registration in link.site.registrations:
        yield "Document Processor", partial(_processor, link, registration)


def _rest(link: Link) -> str:
    if link.site.sealed_token is None:
        return "No token is set, so there is no polling, and a lost notice is not made up for."
    try:
        rest.get(link, "/courses", list[rest.Course], {"per_page": 1})
    except Rejected as error:
        advice = "Check the connection's address." if error.code == 404 else link.advice("--token")
        raise LmsError(f"{error} {advice}") from None
    return "Canvas accepts the token."


def _events(link: Link) -> str:
    site = link.site
    if not (site.account_uuid and site.events_keys_url):
        return "Not set up. They are optional, and need --account-uuid."
    if site.sealed_token is None:
        raise LmsError(f"An event is of no use without the REST API. {link.advice('--token')}")
    fetch_keys(link.http, site.events_keys_url)
    return "Their keys can be fetched."


def _processor(link: Link, registration: Registration) -> str:
    for scope in SCOPES.values():
        request_token(link, registration, scope)
    return f"Canvas grants key {registration.client_id} all three scopes."
