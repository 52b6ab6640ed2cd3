"""One request and its reply, within a size and a time."""

import asyncio
import gzip
import io
import ssl
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version

import httpx

from harken.fetch.errors import FetchError

AGENT = "Harken"
MOST_BYTES = 20_000_000
MOST_SECONDS, MOST_SECONDS_TO_CONNECT = 60.0, 10.0


@dataclass(frozen=True)
class Reply:
    url: httpx.URL
    status: int
    headers: httpx.Headers
    body: bytes

    @property
    def is_ok(self) -> bool:
        return self.status == httpx.codes.OK

    def refusal(self, advice: str) -> FetchError:
        status = f"{self.status} {httpx.codes.get_reason_phrase(self.status)}".strip()
        return FetchError("refused", f"{self.url.copy_with(query=None)} answered {status}. {advice}")


def exchange(
    url: httpx.URL, addresses: Sequence[str], headers: Mapping[str, str], form: Mapping[str, str] | None
) -> Reply:
    """Asks the first of `addresses` that takes the connection. A `form` makes it a POST."""
    own = {"Host": url.netloc.decode(), "User-Agent": _user_agent(), "Accept-Encoding": "gzip", "Accept-Language": "en"}
    extensions = {"sni_hostname": url.raw_host.decode(), "timeout": {"connect": MOST_SECONDS_TO_CONNECT}}
    requests = [
        httpx.Request(
            "POST" if form else "GET",
            url.copy_with(host=address),
            headers={"Accept": "*/*", **own, **headers},
            data=form,
            extensions=extensions,
        )
        for address in addresses
    ]
    try:
        # Only cancelling bounds the whole exchange: a socket's time-out starts again with every byte.
        return asyncio.run(asyncio.wait_for(_ask(url, requests), MOST_SECONDS))
    except (TimeoutError, httpx.TimeoutException):
        cause = "took too long to answer"
    except (httpx.ConnectError, OSError) as error:
        cause = f"could not be connected to ({error})"
    except httpx.HTTPError:  # its message can quote a header, and so a token
        cause = "broke off its answer"
    raise FetchError("unreachable", f"{url.host} {cause}. Try again later.")


async def _ask(url: httpx.URL, requests: Sequence[httpx.Request]) -> Reply:
    # A bare transport keeps no cookies, writes no log and uses no proxy, which would hide where the connection goes.
    async with httpx.AsyncHTTPTransport(verify=_certificates()) as transport:
        for request in requests:
            try:
                response = await transport.handle_async_request(request)
                break
            except (httpx.ConnectError, httpx.ConnectTimeout):
                if request is requests[-1]:
                    raise
        body = bytearray()
        async for chunk in response.aiter_raw():
            body += chunk
            if len(body) > MOST_BYTES:
                break
    if 0 < len(body) <= MOST_BYTES and "gzip" in response.headers.get("Content-Encoding", "").lower():
        body = _unpacked(url, body)
    if len(body) > MOST_BYTES:
        raise FetchError("too_large", f"{url.host} sent more than {MOST_BYTES / 1e6:g} MB. Check the address.")
    return Reply(url, response.status_code, response.headers, bytes(body))


def _unpacked(url: httpx.URL, body: bytearray) -> bytearray:
    try:
        return bytearray(gzip.GzipFile(fileobj=io.BytesIO(body)).read(MOST_BYTES + 1))
    except (OSError, EOFError, zlib.error):
        raise FetchError("unreadable", f"{url.host} sent damaged compressed data. Try again later.") from None


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


@cache
def _user_agent() -> str:
    return f"{AGENT}/{version('harken')}"
