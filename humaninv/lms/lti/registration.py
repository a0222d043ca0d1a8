"""Becoming a tool in a platform, by dynamic registration."""

import hmac
from datetime import timedelta
from typing import Annotated, Any

import httpx
from pydantic import Field
from sqlalchemy import update
from sqlalchemy.orm import Session

from humaninv.database import get_or_create
from humaninv.lms.errors import Untrusted
from humaninv.lms.link import Link
from humaninv.lms.shapes import Id, Shape
from humaninv.store import now
from humaninv.store.lms import Registration, Site
from humaninv.tokens import digest, new_token

TOOL_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-tool-configuration"
TITLE = "Writing reports"
INVITATION_LIFETIME = timedelta(days=3)


class Endpoints(Shape):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str


class Platform(Endpoints):
    registration_endpoint: str


class Deployed(Shape):
    deployment_id: Id | None = None


class Registered(Deployed):
    client_id: Id
    tool: Annotated[Deployed | None, Field(alias=TOOL_CONFIGURATION)] = None


def invite(site: Site) -> str:
    """A new one-time secret for the registration address. Any earlier one stops working."""
    secret = new_token()
    site.invitation_digest, site.invitation_ends_at = digest(secret), now() + INVITATION_LIFETIME
    return secret


def register(
    link: Link, secret: str, configuration_url: str, token: str | None, tool: dict[str, Any]
) -> None:
    """`tool` is the adapter's part of our description. A failure leaves the secret unused."""
    site = link.site
    used = Untrusted(f"This address has been used, or has expired. {link.advice('--lti')}")
    invited = hmac.compare_digest(digest(secret), site.invitation_digest or "")
    if not (invited and site.invitation_ends_at and site.invitation_ends_at > now()):
        raise used
    platform = link.http.call("GET", configuration_url, token).parse(Platform)
    for url in (platform.authorization_endpoint, platform.token_endpoint, platform.jwks_uri):
        link.http.listed(url)
    description = _description(link, dict(tool))
    answer = link.http.call("POST", platform.registration_endpoint, token, json=description)
    registered = answer.parse(Registered)
    deployment = registered.deployment_id or (registered.tool or Deployed()).deployment_id
    with link.database.write() as session:
        unused = update(Site).filter_by(connection_id=link.id, invitation_digest=digest(secret))
        if not session.scalar(unused.values(invitation_digest=None).returning(Site.connection_id)):
            raise used
        save(session, link.id, registered.client_id, platform, [deployment] if deployment else [])


def save(
    session: Session, connection_id: int, client_id: str, at: Endpoints, deployments: list[str]
) -> None:
    """Make a registration, or update it and add to its deployments."""
    values = {
        "issuer": at.issuer,
        "authorization_url": at.authorization_endpoint,
        "token_url": at.token_endpoint,
        "keys_url": at.jwks_uri,
    }
    key: dict[str, Any] = {"connection_id": connection_id, "client_id": client_id}
    stored = get_or_create(session, Registration, values | {"deployments": []}, **key)
    for name, value in values.items():
        setattr(stored, name, value)
    stored.deployments = sorted({*stored.deployments, *deployments})


def _description(link: Link, tool: dict[str, Any]) -> dict[str, Any]:
    launch = link.address("lti", "/launch")
    return {
        "application_type": "web",
        "grant_types": ["client_credentials", "implicit"],
        "response_types": ["id_token"],
        "token_endpoint_auth_method": "private_key_jwt",
        "client_name": TITLE,
        "initiate_login_uri": link.address("lti", "/login"),
        "redirect_uris": [launch],
        "jwks_uri": f"{link.settings.base_url()}/lti/jwks",
        "scope": tool.pop("scope"),
        TOOL_CONFIGURATION: {
            "domain": httpx.URL(launch).netloc.decode(),
            "target_link_uri": launch,
            "description": "Shows teachers how much of a submission came from the student.",
            "claims": ["iss", "sub", "name"],
            **tool,
        },
    }
