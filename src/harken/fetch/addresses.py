"""Which addresses may be connected to."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx

from harken.fetch.errors import FetchError

_NAT64, _IPV6_INTERNET = ip_network("64:ff9b::/96"), ip_network("2000::/3")
_MOST_TRIED = 4


def web_url(text: str, base: httpx.URL | None = None) -> httpx.URL:
    """An http or https address, without its fragment."""
    try:
        url = (base.join(text.strip()) if base else httpx.URL(text.strip())).copy_with(fragment=None)
        is_web = url.scheme in ("http", "https") and bool(url.host) and 0 < (url.port or 80) < 65536
    except (httpx.InvalidURL, ValueError):
        is_web = False
    if not is_web:
        raise FetchError("unsafe", f'"{text.rpartition("@")[2][:100]}" is not an http or https address.')
    if url.userinfo:
        raise FetchError("unsafe", f"An address at {url.host} holds a user name or password. Give it without.")
    return url


def origin(url: httpx.URL) -> tuple[str, str, int | None]:
    return url.scheme, url.host, url.port


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        # Some IPv6 addresses only wrap an IPv4 one.
        ip = ip.ipv4_mapped or ip.sixtofour or (IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip)
    return ip.is_global and not ip.is_multicast and (ip.version == 4 or ip in _IPV6_INTERNET)


def resolve(host: str) -> list[str]:
    return list(dict.fromkeys(str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)))


class Guard:
    """Looks each name up once. Connections go to the numbers that it gives, so a name cannot change after its check."""

    def __init__(self) -> None:
        self._resolved: dict[str, list[str]] = {}

    def addresses(self, url: httpx.URL, typed: httpx.URL) -> list[str]:
        """Only the host and port that the user `typed` may be private."""
        if url.host not in self._resolved:
            try:
                self._resolved[url.host] = resolve(url.raw_host.decode())
            except (OSError, UnicodeError):
                message = f"The name {url.host} was not found. Check the address and the network."
                raise FetchError("unreachable", message) from None
        found = self._resolved[url.host]
        allowed = list(filter(is_public, found))
        if not allowed and (url.host, url.port) == (typed.host, typed.port):
            allowed = found
        if not allowed:
            raise FetchError(
                "unsafe",
                f"{typed.host} leads to {url.netloc.decode()}, a private address, so it was not followed. "
                "If you trust that address, give it yourself.",
            )
        # One of each family comes first, since a network may lack either.
        return sorted(allowed, key=lambda ip: [o for o in allowed if (":" in o) == (":" in ip)].index(ip))[:_MOST_TRIED]
