"""Calling a platform's LTI services with an access token."""

import time
from collections.abc import Callable
from typing import TypeVar

from humaninv.lms.errors import Rejected, Unavailable
from humaninv.lms.link import Link
from humaninv.lms.lti.tool_key import sign
from humaninv.lms.shapes import Shape
from humaninv.store.lms import Registration
from humaninv.tokens import new_token

Result = TypeVar("Result")

# So that a token does not run out during a download.
SPARE_SECONDS = 120


class Grant(Shape):
    access_token: str
    expires_in: float = 3600


_tokens: dict[tuple[int, str, str], tuple[str, float]] = {}


def with_token(
    link: Link, registration: Registration, scope: str, call: Callable[[str], Result]
) -> Result:
    key = registration.id, registration.token_url, scope
    token, ends = _tokens.get(key, ("", 0))
    if time.time() < ends:
        try:
            return call(token)
        except Rejected as error:
            if error.code != 401:  # else it was revoked early
                raise
    grant = request_token(link, registration, scope)
    _tokens[key] = grant.access_token, time.time() + grant.expires_in - SPARE_SECONDS
    return call(grant.access_token)


def request_token(link: Link, registration: Registration, scope: str) -> Grant:
    client, url = registration.client_id, registration.token_url
    assertion = {"iss": client, "sub": client, "aud": url, "jti": new_token()}
    form = {
        "grant_type": "client_credentials",
        "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
        "client_assertion": sign(link.database, link.vault, assertion),
        "scope": scope,
    }
    try:
        return link.http.call("POST", url, data=form).parse(Grant)
    except Rejected as error:
        raise Unavailable(
            f"No LTI access token was granted: {error} Check that the key {client} is switched on,"
            f" that it has the scope {scope}, and that the LMS can reach"
            f" {link.settings.base_url()}/lti/jwks."
        ) from None
