"""One connection's LMS, with all that an adapter needs to work with it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import update

from humaninv.broker import Broker
from humaninv.database import Database
from humaninv.errors import UserError
from humaninv.lms.errors import LmsError
from humaninv.lms.outbound import Outbound
from humaninv.lms.vault import Vault
from humaninv.settings import Settings
from humaninv.store import ConnectionKind, now
from humaninv.store.lms import Registration, Site

# A busy site's every message need not write its time.
HEARD_EVERY = timedelta(minutes=1)


class NoSite(UserError):
    """The connection does not exist, or is not to an LMS."""


@dataclass(frozen=True)
class Link:
    settings: Settings
    database: Database
    broker: Broker
    vault: Vault
    site: Site
    http: Outbound

    @property
    def id(self) -> int:
        return self.site.connection_id

    @property
    def kind(self) -> ConnectionKind:
        return self.site.connection.kind

    @property
    def secret(self) -> str:
        return self.vault.unseal(self.site.sealed_secret)

    @property
    def token(self) -> str:
        if self.site.sealed_token is None:
            raise LmsError(f"The connection has no API token. {self.advice('--token')}")
        return self.vault.unseal(self.site.sealed_token)

    def note_heard(self) -> None:
        if self.site.heard_at is None or self.site.heard_at < now() - HEARD_EVERY:
            with self.database.write() as session:
                session.execute(
                    update(Site).filter_by(connection_id=self.id).values(heard_at=now())
                )

    def advice(self, options: str) -> str:
        return f"Run `humaninv connect {self.kind} {self.site.connection.name} {options}`."

    def registration(self, id: int) -> Registration:
        return next(each for each in self.site.registrations if each.id == id)

    def address(self, section: str, path: str = "") -> str:
        """Where the LMS reaches us. Each connection has addresses of its own."""
        return f"{self.settings.base_url()}/{section}/{self.id}{path}"


@contextmanager
def linked(
    settings: Settings, database: Database, broker: Broker, connection_id: int
) -> Iterator[Link]:
    with database.read() as session:
        site = session.get(Site, connection_id)
    if site is None:
        raise NoSite("That connection is not to an LMS. `humaninv connect` makes one.")
    with closing(Outbound(site.origins)) as http:
        yield Link(settings, database, broker, Vault(settings), site, http)
