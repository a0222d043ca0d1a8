"""Canvas's REST API."""

from collections.abc import Iterator
from typing import Any, TypeVar
from urllib.parse import quote

from pydantic import AwareDatetime, Field

from humaninv.lms.errors import LmsError, Rejected, Unavailable
from humaninv.lms.link import Link
from humaninv.lms.origins import origin_of
from humaninv.lms.outbound import Answer
from humaninv.lms.shapes import Attempt, Id, Shape

Result = TypeVar("Result")

PER_PAGE = 100
# A global id is its shard's number times this, plus the local id.
SHARD = 10**13
KINDS = {"online_upload", "online_text_entry"}


class Course(Shape):
    id: Id
    name: str | None = None


class Assignment(Shape):
    id: Id
    lti_context_id: Id | None = None
    name: str | None = None
    description: str | None = None
    published: bool = True
    submission_types: tuple[str, ...] | None = None
    anonymous_grading: bool | None = None
    # True only until the grades are posted.
    anonymize_students: bool | None = None

    @property
    def key(self) -> str:
        """Its id here. It is the LTI one, since a notice has no other."""
        return self.lti_context_id or self.id

    @property
    def takes_writing(self) -> bool:
        return self.submission_types is None or not KINDS.isdisjoint(self.submission_types)


class Attachment(Shape):
    display_name: str
    url: str
    size: int | None = None
    content_type: str | None = Field(default=None, alias="content-type")


class Version(Shape):
    attempt: Attempt | None = None
    submission_type: str | None = None
    submitted_at: AwareDatetime | None = None
    body: str | None = None
    attachments: tuple[Attachment, ...] | None = None


class Named(Shape):
    id: Id | None = None
    name: str | None = None


class Submission(Version):
    assignment_id: Id
    user_id: Id
    user: Named | None = None
    group: Named | None = None
    submission_history: tuple[Version, ...] | None = None


class Enrollment(Shape):
    user_id: Id
    course_section_id: Id


def local_id(id: str, root_account_id: str) -> str:
    """Canvas itself writes a global id only for what is on another shard than the school's."""
    shard, local = divmod(int(id), SHARD)
    return str(local) if shard == int(root_account_id) // SHARD else id


def path(*parts: str) -> str:
    return "".join(f"/{quote(part, safe=':')}" for part in parts)


def get(link: Link, path: str, shape: type[Result], query: dict[str, Any] | None = None) -> Result:
    return _get(link, f"{link.site.url}/api/v1{path}", query).parse(shape)


def pages(
    link: Link, path: str, shape: type[list[Result]], query: dict[str, Any] | None = None
) -> Iterator[Result]:
    answer = _get(link, f"{link.site.url}/api/v1{path}", (query or {}) | {"per_page": PER_PAGE})
    seen = set()
    while True:
        yield from answer.parse(shape)
        if not (following := answer.response.links.get("next", {}).get("url")):
            return
        if following in seen or not _is_home(link, following):
            raise LmsError("Canvas's link to the next page leads back, or to another site.")
        seen.add(following)
        answer = _get(link, following, None)


def download(link: Link, url: str) -> Answer:
    return link.http.download("GET", url, link.token if _is_home(link, url) else None)


def _is_home(link: Link, url: str) -> bool:
    return origin_of(url) == origin_of(link.site.url)


def _get(link: Link, url: str, query: dict[str, Any] | None) -> Answer:
    try:
        return link.http.call("GET", url, link.token, params=query)
    except Rejected as error:
        # Canvas answers 401 to a lack of permission too, and then names no scheme.
        if error.code == 401 and error.challenged:
            raise Unavailable(
                f"Canvas does not accept the token. It may have expired. {link.advice('--token')}"
            ) from None
        if error.code in (401, 403):
            advice = "It must be valid, and its user allowed to view the course and its grades."
            raise Rejected(f"Canvas refuses the token this request. {advice}", error.code) from None
        raise
