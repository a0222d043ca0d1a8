"""The two halves of an LTI login. Nothing is stored until the second has been accepted."""

import hmac
from dataclasses import dataclass
from datetime import timedelta

import httpx
import jwt
from sqlalchemy import select

from humaninv.lms.errors import Untrusted
from humaninv.lms.link import Link
from humaninv.lms.lti.messages import Launch, check_deployment, checked_launch
from humaninv.lms.shapes import Shape
from humaninv.lms.signatures import shared_key, use_once, verify
from humaninv.store import now
from humaninv.store.lms import Registration
from humaninv.tokens import digest, new_token

LIFETIME = timedelta(minutes=10)


class Initiation(Shape):
    iss: str
    login_hint: str
    lti_message_hint: str | None = None
    client_id: str | None = None


@dataclass(frozen=True)
class Login:
    """The browser keeps `proof`, and the nonce is its digest: only that browser can finish."""

    registration: Registration
    nonce: str
    proof: str
    url: str


def begin_login(link: Link, initiation: Initiation) -> Login:
    matching = [
        each
        for each in link.site.registrations
        if each.issuer == initiation.iss and initiation.client_id in (None, each.client_id)
    ]
    if not matching:
        raise Untrusted("The service has no registration with this issuer and client id.")
    registration, proof = max(matching, key=lambda each: each.id), new_token()
    state = {"registration": registration.id, "nonce": digest(proof), "exp": now() + LIFETIME}
    query = initiation.model_dump(include={"login_hint", "lti_message_hint"}, exclude_none=True) | {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": registration.client_id,
        "redirect_uri": link.address("lti", "/launch"),
        "nonce": digest(proof),
        "state": jwt.encode(state, _state_key(link), "HS256"),
    }
    url = httpx.URL(registration.authorization_url).copy_merge_params(query)
    return Login(registration, digest(proof), proof, str(url))


def read_state(link: Link, state: str) -> tuple[Registration, str]:
    """The registration and the nonce of the login that gave out this state."""
    claims = verify(state, _state_key(link), ["exp"])
    return link.registration(claims["registration"]), claims["nonce"]


def finish_login(link: Link, state: str, id_token: str, proof: str) -> tuple[Registration, Launch]:
    registration, nonce = read_state(link, state)
    if not hmac.compare_digest(digest(proof), nonce):
        raise Untrusted(
            "This window did not begin the launch. Open the tool again from the course."
        )
    launch = checked_launch(link, registration, id_token, nonce)
    with link.database.write() as session:
        stored = select(Registration).filter_by(id=registration.id).with_for_update(key_share=True)
        registration = session.scalars(stored).one()
        # Canvas may name no deployment when it registers us. Its first launch by a teacher does.
        registration.deployments = registration.deployments or [launch.deployment_id]
        check_deployment(link, registration, launch)
        use_once(session, link.id, nonce)
    return registration, launch


def _state_key(link: Link) -> jwt.PyJWK:
    return shared_key(link.vault.key_for(f"LTI state {link.id}"))
