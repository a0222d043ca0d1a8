"""Every call to an LMS goes through here, and so keeps to its connection's origins."""

import ssl
import time
from collections.abc import Callable, Collection
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any, TypeVar

import httpx
from pydantic import TypeAdapter, ValidationError

from humaninv.lms import origins
from humaninv.lms.errors import LmsError, Rejected, Throttled, Unavailable
from humaninv.lms.origins import origin_of
from humaninv_core.extract.limits import MAX_BYTES

Shape = TypeVar("Shape")

# Moodle lists a whole assignment, with every text entry, in one answer.
TIMEOUT = httpx.Timeout(120, connect=10)
MAX_ANSWER_BYTES = 256 * 2**20
# For one answer, however slowly it trickles in.
MAX_SECONDS = 600
MAX_REDIRECTS = 5
# Canvas's quota refills within a minute.
THROTTLE_WAITS = (1, 2, 4, 8, 16, 32)


@dataclass(frozen=True)
class Answer:
    response: httpx.Response
    body: bytes

    @property
    def media_type(self) -> str:
        return self.response.headers.get("Content-Type", "").partition(";")[0].strip().lower()

    def parse(self, shape: type[Shape]) -> Shape:
        try:
            return _adapter(shape).validate_json(self.body)  # type: ignore[arg-type]
        except ValidationError as error:
            first = error.errors()[0]
            what = f"an answer whose field {'.'.join(map(str, first['loc']))!r} is missing or wrong"
            if not first["loc"]:
                what = f"something other than its API's answer ({self.media_type or 'no type'})"
            origin = origin_of(self.response.url)
            raise LmsError(f"{origin} sent {what}. Check the connection's address.") from None


class Outbound:
    def __init__(
        self,
        allowed: Collection[str],
        transport: httpx.BaseTransport | None = None,
        resolve: Callable[[str], list[str]] = origins.resolve,
    ) -> None:
        self._allowed, self._resolve = allowed, resolve
        self._client = httpx.Client(
            transport=transport,
            verify=_trust(),
            timeout=TIMEOUT,
            # A proxy would resolve names again, after we have checked them.
            trust_env=False,
            # Hosted Canvas refuses a request without one.
            headers={"User-Agent": _user_agent()},
        )

    def close(self) -> None:
        self._client.close()

    def listed(self, url: str) -> str:
        if (origin := origin_of(url)) not in self._allowed:
            raise LmsError(
                f"{origin} is not among this connection's origins. If it belongs to the LMS, add it"
                f" with `humaninv connect` and --allow {origin}."
            )
        return url

    def probe(self, url: str) -> None:
        """Raises if nothing answers there. A refusal or a redirect is an answer."""
        with suppress(Rejected):
            self._send_once(self._request("HEAD", url, None, {}), MAX_ANSWER_BYTES)

    def call(self, method: str, url: str, token: str | None = None, **content: Any) -> Answer:
        """An API call. It follows no redirect, which could only lead to a login page."""
        answer = self._send(self._request(method, url, token, content), MAX_ANSWER_BYTES)
        if answer.response.has_redirect_location:
            raise Unavailable(
                f"{origin_of(url)} redirects an API call to {origin_of(_location(answer, url))}."
                " Check that the connection has the LMS's own address, and that no sign-in"
                " page stands before its API."
            )
        return answer

    def download(self, method: str, url: str, token: str | None = None, **content: Any) -> Answer:
        """Follows redirects. The token stays with the first origin, and a form is sent once."""
        request, home = self._request(method, url, token, content), origin_of(url)
        for _ in range(MAX_REDIRECTS + 1):
            answer = self._send(request, MAX_BYTES)
            if not answer.response.has_redirect_location:
                return answer
            url = _location(answer, url)
            token = token if origin_of(url) == home else None
            if origin_of(url) in self._allowed:
                request = self._request("GET", url, token, {})
            else:
                request = self._public_request(httpx.URL(url))
        raise LmsError(f"{home} redirects a download more than {MAX_REDIRECTS} times.")

    def _request(
        self, method: str, url: str, token: str | None, content: dict[str, Any]
    ) -> httpx.Request:
        request = self._client.build_request(method, self.listed(url), **content)
        if token:
            request.headers["Authorization"] = f"Bearer {token}"
        return request

    def _public_request(self, url: httpx.URL) -> httpx.Request:
        host = url.raw_host.decode()
        addresses = self._resolve(host) if url.scheme == "https" else []
        if not addresses or not all(map(origins.is_public, addresses)):
            raise LmsError(
                f"A download was redirected to {origin_of(url)}, which is not a public https host."
                f" If the LMS keeps its files there, add it with --allow {origin_of(url)}."
            )
        # To the address that was checked: asked again, the name could give another.
        return self._client.build_request(
            "GET",
            url.copy_with(host=addresses[0]),
            headers={"Host": url.netloc.decode(), "Connection": "close"},
            extensions={"sni_hostname": host},
        )

    def _send(self, request: httpx.Request, limit: int) -> Answer:
        for seconds in THROTTLE_WAITS:
            try:
                return self._send_once(request, limit)
            except Throttled:
                time.sleep(seconds)
        return self._send_once(request, limit)

    def _send_once(self, request: httpx.Request, limit: int) -> Answer:
        origin, body = f"{request.url.scheme}://{request.url.netloc.decode()}", bytearray()
        deadline = time.monotonic() + MAX_SECONDS
        try:
            with closing(self._client.send(request, stream=True)) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > limit:
                        raise LmsError(f"{origin} sent more than {limit >> 20} MB.")
                    if time.monotonic() > deadline:
                        raise Unavailable(f"{origin} took over {MAX_SECONDS} s to answer.")
        except httpx.HTTPError as error:
            # Other errors' messages can quote a header.
            cause = error if isinstance(error, httpx.NetworkError) else type(error).__name__
            raise Unavailable(f"{origin} cannot be reached: {cause}.") from None
        status = response.status_code
        # An older Canvas throttles with 403.
        if status == 429 or (status == 403 and b"Rate Limit Exceeded" in body):
            raise Throttled(f"{origin} is limiting our requests.")
        if status >= 500:
            # A 500 may come of this one file every time, and must not keep us from the rest.
            raise (LmsError if status == 500 else Unavailable)(f"{origin} answered HTTP {status}.")
        if not (response.is_success or response.has_redirect_location):
            message = f"{origin} answered HTTP {status}."
            raise Rejected(message, status, "WWW-Authenticate" in response.headers)
        return Answer(response, bytes(body))


def _location(answer: Answer, url: str) -> str:
    return str(httpx.URL(url).join(answer.response.headers["Location"]))


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


@cache
def _trust() -> ssl.SSLContext:
    """The system's authorities, which on a campus include its own."""
    return ssl.create_default_context()


@cache
def _user_agent() -> str:
    return f"humaninv/{version('humaninv')}"
