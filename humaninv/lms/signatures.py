"""Checking signed messages, and accepting each only once."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import jwt
from jwt.utils import base64url_encode
from sqlalchemy import delete
from sqlalchemy.orm import Session

from humaninv.database import lock
from humaninv.lms.errors import LmsError, Untrusted
from humaninv.lms.outbound import Outbound
from humaninv.store import now
from humaninv.store.lms import Nonce
from humaninv.tokens import digest

Claims = dict[str, Any]

CLOCK_SKEW = timedelta(seconds=60)
# Canvas's tokens last an hour, and none of ours or Moodle's lasts longer.
MAX_LIFETIME = timedelta(hours=2)
KEYS_FRESH_SECONDS = 3600
# An unknown key id makes us look again, but a stream of them must not.
KEYS_RETRY_SECONDS = 5

REASONS: dict[type[Exception], str] = {
    jwt.InvalidSignatureError: "Its signature is wrong.",
    jwt.ExpiredSignatureError: "It has expired. If it is new, one of the two clocks is wrong.",
    jwt.ImmatureSignatureError: "It is dated in the future, so one of the two clocks is wrong.",
    jwt.InvalidAudienceError: "It is meant for another audience.",
    jwt.InvalidIssuerError: "It comes from another site than this connection's.",
}


class Replayed(Untrusted):
    pass


@dataclass(frozen=True)
class KeySet:
    fetched: float
    keys: dict[str | None, jwt.PyJWK]


_key_sets: dict[str, KeySet] = {}


def shared_key(secret: bytes) -> jwt.PyJWK:
    return jwt.PyJWK({"kty": "oct", "k": base64url_encode(secret).decode()}, "HS256")


def verify(token: str, key: jwt.PyJWK, required: Collection[str] = (), **expected: str) -> Claims:
    """`expected` may hold the `issuer` and the `audience`."""
    options: Any = {"require": list(required), "verify_aud": "audience" in expected}
    checks: dict[str, Any] = {"options": options, "leeway": CLOCK_SKEW, **expected}
    try:
        claims = jwt.decode(token, key, [key.algorithm_name], **checks)
    except jwt.MissingRequiredClaimError as error:
        raise Untrusted(f"The message was refused. It lacks the claim {error.claim}.") from None
    except (jwt.PyJWTError, UnicodeError) as error:
        reason = REASONS.get(type(error), f"It is not a valid {key.algorithm_name} token.")
        raise Untrusted(f"The message was refused. {reason}") from None
    if "exp" in required and int(claims["exp"]) > (now() + MAX_LIFETIME).timestamp():
        raise Untrusted("The message was refused. It would last longer than we remember it.")
    return claims


def verify_published(
    http: Outbound, keys_url: str, token: str, required: Collection[str] = (), **expected: str
) -> Claims:
    """Verify against one of the keys that a platform publishes."""
    try:
        key_id = jwt.get_unverified_header(token).get("kid")
    except (jwt.PyJWTError, UnicodeError):
        raise Untrusted("The message was refused. It is not a signed token.") from None
    if (key := _published(http, keys_url, key_id)) is None:
        raise Untrusted("The message was refused. Its key is not one that the platform publishes.")
    return verify(token, key, required, **expected)


def fetch_keys(http: Outbound, url: str) -> dict[str | None, jwt.PyJWK]:
    try:
        found = jwt.PyJWKSet.from_dict(http.call("GET", url).parse(dict))
    except jwt.PyJWTError:
        raise LmsError(f"{url} lists no usable key.") from None
    return {each.key_id: each for each in found.keys if each.algorithm_name == "RS256"}


def _published(http: Outbound, url: str, key_id: str | None) -> jwt.PyJWK | None:
    known = _key_sets.get(http.listed(url), KeySet(float("-inf"), {}))
    lasts = KEYS_FRESH_SECONDS if key_id in known.keys else KEYS_RETRY_SECONDS
    if time.monotonic() - known.fetched > lasts:
        try:
            known = _key_sets[url] = KeySet(time.monotonic(), fetch_keys(http, url))
        except LmsError:
            # Canvas never sends a notice twice, so an outage of its keys must not lose one.
            if key_id not in known.keys:
                raise
    return known.keys.get(key_id)


def use_once(
    session: Session, connection_id: int, nonce: str, ends_at: datetime | None = None
) -> None:
    """Call it in the transaction that acts on the message, after every other check."""
    name = digest(f"{connection_id} {nonce}")
    lock(session, name)
    if session.get(Nonce, name):
        raise Replayed("The message was refused. It has been used already.")
    session.add(Nonce(digest=name, ends_at=ends_at or now() + MAX_LIFETIME + CLOCK_SKEW))


def forget_nonces(session: Session) -> None:
    session.execute(delete(Nonce).where(Nonce.ends_at < now()))
