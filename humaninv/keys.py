"""API keys. Each opens one connection."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import bindparam, or_, select
from sqlalchemy.orm import Session

from humaninv import audit
from humaninv.database import get_or_create
from humaninv.errors import UserError
from humaninv.store import Action, ApiKey, Connection, now
from humaninv.tokens import digest, new_token

PREFIX_LENGTH = 12
_WORKS = or_(ApiKey.ends_at.is_(None), ApiKey.ends_at > bindparam("now", callable_=now))
_BY_KEY = select(Connection).join(ApiKey).where(ApiKey.digest == bindparam("digest"), _WORKS)


def connection_named(session: Session, name: str) -> Connection:
    if connection := session.scalar(select(Connection).filter_by(name=name)):
        return connection
    raise UserError(f"There is no connection named {name!r}. See `humaninv keys list`.")


def create_key(session: Session, name: str, actor: str = audit.COMMAND_LINE) -> str:
    """A new key for the connection of this name, which is created if need be."""
    if not name.strip():
        raise UserError("A connection needs a name.")
    key = f"hinv_{new_token()}"
    connection = get_or_create(session, Connection, name=name)
    session.add(ApiKey(connection=connection, prefix=key[:PREFIX_LENGTH], digest=digest(key)))
    audit.record(session, actor, Action.KEY, connection, f"Created key {key[:PREFIX_LENGTH]}")
    return key


def revoke_keys(
    session: Session,
    name: str,
    prefix: str | None = None,
    after: timedelta = timedelta(0),
    actor: str = audit.COMMAND_LINE,
) -> int:
    """End a connection's keys, or only the one with this prefix. Returns how many."""
    query = select(ApiKey).filter_by(connection=connection_named(session, name)).where(_WORKS)
    if prefix is not None:
        query = query.filter_by(prefix=prefix[:PREFIX_LENGTH])
    keys = session.scalars(query).all()
    end = now() + after
    for key in keys:
        key.ends_at = min(end, key.ends_at or end)
        audit.record(session, actor, Action.KEY, key.connection, f"Revoked key {key.prefix}")
    return len(keys)


def connection_for_key(session: Session, key: str) -> Connection | None:
    return session.scalar(_BY_KEY, {"digest": digest(key)})


def keys_of(session: Session, connection: Connection) -> Sequence[ApiKey]:
    query = select(ApiKey).filter_by(connection_id=connection.id).order_by(ApiKey.id.desc())
    return session.scalars(query).all()


def key_state(key: ApiKey) -> str:
    if key.ends_at is None:
        return "works"
    return "revoked" if key.ends_at <= now() else f"until {key.ends_at:%F %R} UTC"
