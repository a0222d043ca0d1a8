"""The resolver and the transport are stubs, so nothing here opens a socket."""

import httpx
import pytest

from humaninv.lms.errors import LmsError, Throttled, Unavailable
from humaninv.lms.outbound import Outbound

LMS, PUBLIC = "https://lms.example", "93.184.216.34"


def outbound(answers, addresses=(PUBLIC,), allowed=(LMS,)):
    """`answers` are responses, or places to redirect to. Also returns the requests made."""
    made, answers = [], list(answers)

    def handle(request):
        made.append(request)
        answer = answers.pop(0) if answers else httpx.Response(200, content=b"essay")
        return (
            httpx.Response(302, headers={"Location": answer}) if isinstance(answer, str) else answer
        )

    return Outbound(allowed, httpx.MockTransport(handle), lambda _: list(addresses)), made


@pytest.mark.parametrize(
    "url",
    [
        "https://other.example/",
        "http://lms.example/",
        "https://lms.example:8443/",
        "https://lms.example.other.example/",
        "https://lms.example@other.example/",
        "file:///essay",
        "/essay",
        "https://[",
    ],
)
def test_an_address_that_is_not_listed_is_never_called(url):
    http, made = outbound([])
    for call in (http.call, http.download):
        with pytest.raises(LmsError):
            call("GET", url, "token")
    assert made == []


def test_an_origin_is_the_same_however_it_is_spelled():
    http, _ = outbound([])
    assert http.call("GET", "HTTPS://LMS.example:443/x").body == b"essay"


def test_a_public_file_host_is_called_at_the_checked_address_and_without_the_token():
    http, made = outbound(["/moved", "https://files.example/a?signature=s", "b", f"{LMS}/back"])
    assert http.download("POST", f"{LMS}/file", "token", data={"token": "token"}).body == b"essay"
    assert ["Authorization" in each.headers for each in made] == [True, True, False, False, False]
    assert [each.content for each in made[1:]] == [b""] * 4
    assert [str(each.url) for each in made[2:4]] == [
        f"https://{PUBLIC}/a?signature=s",
        f"https://{PUBLIC}/b",
    ]
    assert made[3].headers["Host"] == made[3].extensions["sni_hostname"] == "files.example"


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.0.1", "169.254.0.1", "100.64.0.1"),
        *("0.0.0.0", "224.0.0.1", "::1", "::", "fd00::1", "fe80::1", "fec0::1"),
        *("::ffff:10.1.2.3", "64:ff9b::a01:203", "2002:a01:203::", "::10.1.2.3"),
    ],
)
def test_a_redirect_never_leads_to_an_unlisted_private_address(address):
    http, made = outbound(["https://files.example/a"], [PUBLIC, address])
    with pytest.raises(LmsError, match=r"--allow https://files\.example"):
        http.download("GET", f"{LMS}/file", "token")
    assert len(made) == 1


def test_a_private_file_host_may_be_listed_and_still_gets_no_token():
    store = "http://store.internal:9000"
    http, made = outbound([f"{store}/a"], ["10.1.2.3"], [LMS, store])
    assert http.download("GET", f"{LMS}/file", "token").body == b"essay"
    assert "Authorization" not in made[1].headers


@pytest.mark.parametrize(
    ("answers", "words"),
    [
        (["http://files.example/a"], "https"),
        (["ftp://files.example/a"], "https"),
        (["/x"] * 9, "5 times"),
    ],
)
def test_other_redirects_are_refused(answers, words):
    with pytest.raises(LmsError, match=words):
        outbound(answers)[0].download("GET", f"{LMS}/file")


def test_an_api_call_follows_no_redirect_and_the_error_holds_no_secret():
    http, made = outbound(["https://login.example/?ticket=private"])
    with pytest.raises(Unavailable, match=r"to https://login\.example\. ") as caught:
        http.call("GET", f"{LMS}/api?key=private", "private")
    assert len(made) == 1
    assert "private" not in str(caught.value)


def test_endless_throttling_and_an_endless_file_end_in_an_error(monkeypatch):
    monkeypatch.setattr("humaninv.lms.outbound.THROTTLE_WAITS", (0,))
    monkeypatch.setattr("humaninv.lms.outbound.MAX_BYTES", 2**20)
    with pytest.raises(Throttled):
        outbound([httpx.Response(429), httpx.Response(429)])[0].call("GET", LMS)
    with pytest.raises(LmsError, match="more than 1 MB"):
        outbound([httpx.Response(200, content=iter(lambda: b"x" * 2**16, None))])[0].download(
            "GET", LMS
        )
