"""Making and changing a connection to an LMS. What is not given stays as it was."""

from collections.abc import Collection
from dataclasses import dataclass

import httpx
from sqlalchemy.orm import Session

from humaninv.database import get_or_create
from humaninv.errors import UserError
from humaninv.lms.canvas.events import KEYS_URL
from humaninv.lms.lti import registration
from humaninv.lms.origins import is_loopback, origin_of
from humaninv.lms.vault import Vault
from humaninv.store import Connection, ConnectionKind
from humaninv.store.lms import Site
from humaninv.tokens import new_token


@dataclass(frozen=True)
class Changes:
    url: str | None = None
    token: str | None = None
    allow: Collection[str] = ()
    disallow: Collection[str] = ()
    plain_http: bool = False
    new_secret: bool = False
    self_hosted: bool = False
    account_uuid: str | None = None
    events_keys_url: str | None = None
    client_id: str | None = None
    deployments: Collection[str] = ()
    issuer: str | None = None


def connect(
    session: Session, vault: Vault, kind: ConnectionKind, name: str, changes: Changes
) -> Site:
    if not name.strip():
        raise UserError("A connection needs a name.")
    connection = get_or_create(session, Connection, {"kind": kind}, name=name)
    if connection.kind is not kind:
        raise UserError(f"{name!r} is a connection of another kind ({connection.kind}).")
    if is_new := (site := session.get(Site, connection.id)) is None:
        if changes.url is None:
            raise UserError("A new connection needs --url, the address of the LMS's front page.")
        site = Site(connection=connection, url="", origins=[])
    assert site
    origins = set(site.origins)
    if changes.url:
        origins -= {origin_of(site.url)} if site.url else set()
        site.url = _site_url(kind, changes.url, changes.plain_http)
        if kind is ConnectionKind.CANVAS and is_new and not changes.self_hosted:
            origins |= set(_hosted_canvas(site.url))
    site.account_uuid = changes.account_uuid or site.account_uuid
    if changes.account_uuid or changes.events_keys_url:
        site.events_keys_url = changes.events_keys_url or site.events_keys_url or KEYS_URL
        origins.add(_safe_origin(site.events_keys_url, changes.plain_http))
    origins |= {_safe_origin(each, changes.plain_http) for each in changes.allow}
    origins -= {origin_of(each) for each in changes.disallow}
    site.origins = sorted(origins | {origin_of(site.url)})
    if is_new or changes.new_secret:
        site.sealed_secret = vault.seal(new_token())
    if changes.token is not None:
        site.sealed_token = vault.seal(_token(changes.token))
    session.add(site)
    session.flush()
    if changes.client_id:
        _register(session, site, changes.client_id, changes)
    elif changes.deployments or changes.issuer:
        raise UserError("--deployment and --issuer need --client-id.")
    return site


def _site_url(kind: ConnectionKind, url: str, plain_http: bool) -> str:
    origin = _safe_origin(url.strip(), plain_http)
    # Moodle may be in a folder of its host. Canvas never is, so any page's address will do.
    return origin + httpx.URL(url.strip()).path.rstrip("/") * (kind is ConnectionKind.MOODLE)


def _safe_origin(url: str, plain_http: bool) -> str:
    origin = origin_of(url)
    if origin.startswith("http:") and not (plain_http or is_loopback(origin)):
        raise UserError(
            f"{origin} is not https, so tokens and essays would travel in the clear."
            " On a network where that is safe, add --plain-http."
        )
    return origin


def _token(given: str) -> str:
    token = given.strip()
    if not (token and token.isascii() and token.isprintable() and " " not in token):
        raise UserError("That is not a token. Paste the token alone, with nothing before it.")
    return token


def _hosted_canvas(url: str) -> tuple[str, str]:
    """The issuer, and the host of logins and keys. Instructure's schools all share them."""
    host = httpx.URL(url).host
    stage = next((f"{s}." for s in ("beta", "test") if host.endswith(f".{s}.instructure.com")), "")
    return f"https://canvas.{stage}instructure.com", f"https://sso.{stage}canvaslms.com"


def _register(session: Session, site: Site, client_id: str, changes: Changes) -> None:
    """For a tool that was set up by hand, or one more deployment of any."""
    if known := next((each for each in site.registrations if each.client_id == client_id), None):
        known.issuer = changes.issuer or known.issuer
        known.deployments = sorted({*known.deployments, *changes.deployments})
        return
    if site.connection.kind is ConnectionKind.MOODLE:
        issuer = site.url
        urls = [f"{site.url}/mod/lti/{page}.php" for page in ("auth", "token", "certs")]
    else:
        issuer, logins = _hosted_canvas(site.url)
        logins = site.url if changes.self_hosted or logins not in site.origins else logins
        urls = [
            f"{logins}/api/lti/authorize_redirect",
            f"{site.url}/login/oauth2/token",
            f"{logins}/api/lti/security/jwks",
        ]
    endpoints = registration.Endpoints(
        issuer=changes.issuer or issuer,
        authorization_endpoint=urls[0],
        token_endpoint=urls[1],
        jwks_uri=urls[2],
    )
    registration.save(session, site.connection_id, client_id, endpoints, list(changes.deployments))
