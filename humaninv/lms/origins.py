"""Which addresses we may call."""

import ipaddress
import socket

import httpx

from humaninv.lms.errors import LmsError, Unavailable

# IPv6 addresses that a gateway turns into the IPv4 address in their last 32 bits.
NAT64 = ipaddress.ip_network("64:ff9b::/96")


def origin_of(url: str | httpx.URL) -> str:
    """Scheme, host and port, as the client that makes the call reads them."""
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host or parsed.userinfo:
        raise LmsError("An address must begin with https:// or http://, and hold no user name.")
    # Built again, which drops a default port however the scheme was spelled.
    return str(httpx.URL(scheme=parsed.scheme, host=parsed.host, port=parsed.port))


def is_loopback(url: str) -> bool:
    host = httpx.URL(url).host
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def resolve(host: str) -> list[str]:
    try:
        return [str(each[4][0]) for each in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError):
        raise Unavailable(f"The name {host} cannot be found in DNS.") from None


def is_public(address: str) -> bool:
    parsed = ipaddress.ip_address(address)
    if isinstance(parsed, ipaddress.IPv6Address):
        if parsed in NAT64:
            return is_public(str(ipaddress.IPv4Address(parsed.packed[-4:])))
        if inner := parsed.ipv4_mapped or parsed.sixtofour:
            return is_public(str(inner))
        if parsed.is_site_local:
            return False
    return parsed.is_global and not (parsed.is_multicast or parsed.is_reserved)
