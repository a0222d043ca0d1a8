"""Finding out what is wrong with a connection."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from humaninv.broker import Broker
from humaninv.database import Database
from humaninv.errors import UserError
from humaninv.lms.adapter import Check
from humaninv.lms.adapters import ADAPTERS
from humaninv.lms.errors import LmsError
from humaninv.lms.link import Link
from humaninv.lms.origins import is_loopback
from humaninv.lms.signatures import fetch_keys
from humaninv.logs import describe
from humaninv.store import Lane, Stage, Work, now
from humaninv.store.lms import Errand, Registration

# Work that has been due for this long, with none in hand, shows that no worker is there.
OVERDUE = timedelta(minutes=2)
NO_WORKER = "Is `humaninv serve` or `humaninv worker` running?"


@dataclass(frozen=True)
class Finding:
    name: str
    ok: bool
    message: str


def examine(link: Link) -> Iterator[Finding]:
    return _run(_checks(link))


def examine_errands(link: Link) -> Iterator[Finding]:
    return _run([("Calls to the LMS", partial(_errands, link))])


def examine_service(database: Database, broker: Broker) -> Iterator[Finding]:
    return _run([("Broker", partial(_broker, broker)), ("Workers", partial(_workers, database))])


def _run(checks: Iterable[Check]) -> Iterator[Finding]:
    for name, check in checks:
        try:
            yield Finding(name, True, check())
        except UserError as error:
            yield Finding(name, False, str(error))


def _broker(broker: Broker) -> str:
    try:
        broker.depth(Stage.SCORE, Lane.LIVE)
    except Exception as error:
        raise UserError(f"Check HUMANINV_BROKER_URL. {describe(error)}") from None
    return "It answers."


def _workers(database: Database) -> str:
    with database.read() as session:
        if waiting := _unattended(session, Work):
            raise UserError(f"{waiting} documents wait, and none is being worked on. {NO_WORKER}")
    return "No document is waiting unattended."


def _unattended(session: Session, table: type[Work | Errand], *where: ColumnElement[bool]) -> int:
    count = select(func.count()).select_from(table).where(*where)
    if session.scalar(count.where(table.lease.is_not(None), table.due_at > now())):
        return 0
    return session.scalars(count.where(table.due_at < now() - OVERDUE)).one()


def _checks(link: Link) -> Iterator[Check]:
    yield "Secrets", lambda: link.secret and "They can be decrypted."
    yield "Our address", partial(_own_address, link)
    yield "Site", partial(_site, link)
    yield from ADAPTERS[link.kind].checks(link)
    for registration in link.site.registrations:
        yield "LTI", partial(_lti, link, registration)
    if not link.site.registrations:
        yield "LTI", lambda: "Not registered yet."


def _own_address(link: Link) -> str:
    url = link.settings.base_url()
    if not is_loopback(link.site.url):
        if is_loopback(url):
            raise LmsError(f"The LMS cannot reach us at {url}. Set HUMANINV_PUBLIC_URL.")
        if link.site.url.startswith("https:") and not url.startswith("https:"):
            raise LmsError(f"{url} is not https, so essays would travel in the clear.")
    return f"The LMS is told to call {url}."


def _site(link: Link) -> str:
    link.http.probe(f"{link.site.url}/")
    return f"{link.site.url} answers."


def _lti(link: Link, registration: Registration) -> str:
    fetch_keys(link.http, registration.keys_url)
    deployments = ", ".join(registration.deployments) or "the first that a teacher launches"
    return f"Client {registration.client_id}: its keys can be fetched. Deployments: {deployments}."


def _errands(link: Link) -> str:
    mine = Errand.connection_id == link.id
    failing = select(Errand.error, func.count()).where(mine, Errand.error.is_not(None))
    with link.database.read() as session:
        errors = session.execute(failing.group_by(Errand.error).limit(5)).all()
        overdue = _unattended(session, Errand, mine)
    if errors:
        listed = " ".join(f"{count} failed: {error}" for error, count in errors)
        raise LmsError(f"{listed} `humaninv doctor --retry` has them tried again now.")
    if overdue:
        raise LmsError(f"{overdue} are overdue. {NO_WORKER}")
    return "None is failing."
