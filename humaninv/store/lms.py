"""What the LMS adapters keep. A column named `sealed_*` is encrypted by `humaninv.lms.vault`."""

from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import JSON, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from humaninv.store.base import NEVER_REUSE_IDS, Base, now, owner
from humaninv.store.connections import Connection
from humaninv.store.courses import Assignment
from humaninv.store.documents import Document
from humaninv.store.people import Person
from humaninv.store.work import Lane


class Site(Base):
    """The LMS behind a connection."""

    __tablename__ = "sites"

    connection_id: Mapped[int] = owner("connections.id", primary_key=True)
    url: Mapped[str]
    # The only origins that we call, apart from a download's redirect to a public host.
    origins: Mapped[list[str]] = mapped_column(JSON)
    # Moodle's plugin signs with it. For Canvas it is part of the Live Events address.
    sealed_secret: Mapped[str]
    sealed_token: Mapped[str | None]
    account_uuid: Mapped[str | None]
    events_keys_url: Mapped[str | None]
    # The one-time secret in the LTI registration address, while it is unused.
    invitation_digest: Mapped[str | None]
    invitation_ends_at: Mapped[datetime | None]
    # When a signed message was last accepted from it.
    heard_at: Mapped[datetime | None]

    connection: Mapped[Connection] = relationship(lazy="joined", innerjoin=True)
    registrations: Mapped[list["Registration"]] = relationship(lazy="selectin", viewonly=True)


class Registration(Base):
    """This service as an LTI tool in one site.

    Every Canvas has the same issuer, and two self-hosted ones can give out the same client id, so
    only the connection tells registrations apart.
    """

    __tablename__ = "registrations"
    __table_args__ = (UniqueConstraint("connection_id", "client_id"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    connection_id: Mapped[int] = owner("sites.connection_id")
    client_id: Mapped[str]
    issuer: Mapped[str]
    authorization_url: Mapped[str]
    token_url: Mapped[str]
    keys_url: Mapped[str]
    # Empty until the first launch, where the platform did not name one when it registered us.
    deployments: Mapped[list[str]] = mapped_column(JSON)


class ToolKey(Base):
    """The key that signs our LTI messages. Each service secret has its own."""

    __tablename__ = "tool_keys"

    id: Mapped[str] = mapped_column(primary_key=True)
    sealed_jwk: Mapped[str]


class Nonce(Base):
    """A signed message that has been accepted, kept for as long as it could be replayed."""

    __tablename__ = "nonces"

    digest: Mapped[str] = mapped_column(primary_key=True)
    ends_at: Mapped[datetime] = mapped_column(index=True)


class Visit(Base):
    """A stay in one course's reports by someone whom the LMS has let in."""

    __tablename__ = "visits"

    digest: Mapped[str] = mapped_column(primary_key=True)
    person_id: Mapped[UUID] = owner("people.id", index=True)
    course_id: Mapped[int] = owner("courses.id", index=True)
    # See `humaninv.access.Scope`.
    reach: Mapped[dict[str, list[str] | None] | None] = mapped_column(JSON(none_as_null=True))
    # Null in a frame, where the browser may refuse cookies.
    cookie_digest: Mapped[str | None]
    # What Flask would otherwise keep in its cookie.
    session: Mapped[str]
    ends_at: Mapped[datetime]

    person: Mapped[Person] = relationship(lazy="joined", innerjoin=True)


class Context(Base):
    """The course that one of Canvas's opaque LTI context ids stands for."""

    __tablename__ = "contexts"

    connection_id: Mapped[int] = owner("connections.id", primary_key=True)
    context_id: Mapped[str] = mapped_column(primary_key=True)
    course: Mapped[str]


class Activity(Base):
    """An assignment's settings in its LMS."""

    __tablename__ = "activities"

    assignment_id: Mapped[int] = owner("assignments.id", primary_key=True)
    # Moodle: the threshold that it last sent. Only a change replaces ours.
    bst: Mapped[float | None]
    # Moodle: whether tutors are kept to their own groups, and the users who are not.
    separate_groups: Mapped[bool] = mapped_column(default=True)
    unrestricted: Mapped[list[str]] = mapped_column(JSON, default=list)
    # Canvas: its id in the REST API, whether we fetch its submissions (null until someone has
    # chosen), and how far we have got.
    rest_id: Mapped[str | None] = mapped_column(index=True)
    followed: Mapped[bool | None]
    polled_at: Mapped[datetime | None]

    assignment: Mapped[Assignment] = relationship(lazy="joined", innerjoin=True)


class Asset(Base):
    """A document as Canvas's Document Processor knows it, and what SpeedGrader last got of it."""

    __tablename__ = "assets"
    __table_args__ = (
        UniqueConstraint("registration_id", "asset_id", "report_url"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    registration_id: Mapped[int] = owner("registrations.id")
    asset_id: Mapped[str]
    report_url: Mapped[str]
    document_id: Mapped[UUID] = owner("documents.id", index=True)
    posted_version: Mapped[str | None]
    posted_bst: Mapped[float | None]

    document: Mapped[Document] = relationship()


class Errand(Base):
    """A call that we owe an LMS. The row goes when it is done, and stays a while if it fails."""

    __tablename__ = "errands"
    __table_args__ = (
        UniqueConstraint("connection_id", "kind", "key"),
        Index(None, "connection_id", "lane", "due_at"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    connection_id: Mapped[int] = owner("sites.connection_id")
    kind: Mapped[str]
    key: Mapped[str]
    lane: Mapped[Lane]
    details: Mapped[dict[str, Any]] = mapped_column(JSON)
    asked_at: Mapped[datetime] = mapped_column(default=now)
    # The time of the next try, or the end of a lease. Null once it has failed for good.
    due_at: Mapped[datetime | None] = mapped_column(index=True)
    lease: Mapped[UUID | None]
    tries: Mapped[int] = mapped_column(default=0)
    error: Mapped[str | None]
