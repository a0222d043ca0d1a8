"""A connection is one LMS site or API client. Nothing is shared between two of them."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy.orm import Mapped, mapped_column, relationship

from humaninv.store.base import NEVER_REUSE_IDS, Base, bst_in_range, now, one_of, owner


class ConnectionKind(StrEnum):
    API = "api"
    MOODLE = "moodle"
    CANVAS = "canvas"


class Connection(Base):
    __tablename__ = "connections"
    __table_args__ = (one_of("kind", ConnectionKind), bst_in_range(), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    kind: Mapped[ConnectionKind] = mapped_column(default=ConnectionKind.API)
    bst: Mapped[float | None]
    created_at: Mapped[datetime] = mapped_column(default=now)


class ApiKey(Base):
    __tablename__ = "api_keys"
    __table_args__ = (NEVER_REUSE_IDS,)

    id: Mapped[int] = mapped_column(primary_key=True)
    connection_id: Mapped[int] = owner("connections.id", index=True)
    # The key's first characters, by which a person can tell it from the others.
    prefix: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
    # In the future while a rotated key still works.
    ends_at: Mapped[datetime | None]

    connection: Mapped[Connection] = relationship()
