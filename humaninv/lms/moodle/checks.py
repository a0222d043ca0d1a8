"""What `doctor` asks of a Moodle."""

from collections.abc import Iterator
from functools import partial

from humaninv.lms.adapter import Check
from humaninv.lms.errors import LmsError
from humaninv.lms.link import Link
from humaninv.lms.moodle import web_services as ws
from humaninv.lms.shapes import Shape

FUNCTIONS = (ws.ASSIGNMENTS, ws.SUBMISSIONS, ws.STATUS, ws.ROSTER, ws.GROUP_MODE, ws.GROUPS)


class Function(Shape):
    name: str


class SiteInfo(Shape):
    siteurl: str
    release: str = ""
    functions: list[Function]
    downloadfiles: bool = False


def checks(link: Link) -> Iterator[Check]:
    yield "Plugin", partial(_plugin, link)
    yield "Web services", partial(_web_services, link)


def _plugin(link: Link) -> str:
    if link.site.heard_at is None:
        return "It has not called yet. Its settings page in Moodle has a connection test."
    return f"It last called at {link.site.heard_at:%F %R} UTC."


def _web_services(link: Link) -> str:
    if link.site.sealed_token is None:
        return "No token is set. Only `backfill` needs one."
    info = ws.call(link, ws.SITE_INFO, SiteInfo)
    problems = []
    if info.siteurl.rstrip("/") != link.site.url:
        problems.append(f"Moodle's own address differs. {link.advice(f'--url {info.siteurl}')}")
    if lacking := sorted(set(FUNCTIONS) - {each.name for each in info.functions}):
        problems.append(f"Add to Moodle's external service the functions {', '.join(lacking)}.")
    if not info.downloadfiles:
        problems.append(ws.NO_DOWNLOADS)
    if problems:
        raise LmsError(" ".join(problems))
    return f"Moodle {info.release} accepts the token, and allows every function and downloads."
