"""Requests made politely: with pauses, retries, redirects and robots.txt."""

from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import monotonic, sleep

import httpx
from protego import Protego

from harken.fetch.addresses import Guard, origin, web_url
from harken.fetch.errors import FetchError
from harken.fetch.exchange import AGENT, Reply, exchange

TRIES, MOST_REDIRECTS = 4, 10
PAUSE_SECONDS, LONGEST_WAIT_SECONDS = 1.0, 120.0
_PASSING = (408, 429, 500, 502, 503, 504)
_REDIRECTS = (301, 302, 303, 307, 308)
_ROBOTS_BYTES = 500 * 1024


class Web:
    """One run's dealings with the network. `typed` is the address that the user gave, from which a request stems."""

    def __init__(self) -> None:
        self._guard = Guard()
        self._robots: dict[object, Protego] = {}
        self._not_before: dict[object, float] = {}

    def page(self, url: httpx.URL, typed: httpx.URL, *, obey_robots: bool = True) -> Reply:
        """Follows redirects. It takes no headers, so a credential cannot travel along one."""
        for _ in range(MOST_REDIRECTS + 1):
            pause = self._permitted_pause(url, typed) if obey_robots else PAUSE_SECONDS
            reply = self.request(url, typed)
            self._hold(url, pause)
            if reply.status not in _REDIRECTS or "Location" not in reply.headers:
                return reply
            url = web_url(reply.headers["Location"], url)
        raise FetchError("unreachable", f"{typed.host} redirects over {MOST_REDIRECTS} times. Give the final address.")

    def request(
        self,
        url: httpx.URL,
        typed: httpx.URL,
        headers: Mapping[str, str] | None = None,
        form: Mapping[str, str] | None = None,
    ) -> Reply:
        """Tries again after a fault that may pass, and gives the last reply whatever its status."""
        addresses = self._guard.addresses(url, typed)
        for attempt in range(1, TRIES + 1):
            self._wait_for(url)
            try:
                reply = exchange(url, addresses, headers or {}, form)
            except FetchError as error:
                if error.kind != "unreachable" or attempt == TRIES:
                    raise
            else:
                if reply.status not in _PASSING:
                    break
                self._hold(url, _retry_after(reply))
            self._hold(url, 2.0**attempt)
        return reply

    def _hold(self, url: httpx.URL, seconds: float) -> None:
        self._not_before[origin(url)] = max(self._not_before.get(origin(url), 0), monotonic() + seconds)

    def _wait_for(self, url: httpx.URL) -> None:
        seconds = self._not_before.get(origin(url), 0) - monotonic()
        if seconds > LONGEST_WAIT_SECONDS:
            raise FetchError("refused", f"{url.host} asks for a wait of {seconds / 60:,.0f} minutes. Fetch after that.")
        if seconds > 0:
            sleep(seconds)

    def _permitted_pause(self, url: httpx.URL, typed: httpx.URL) -> float:
        if origin(url) not in self._robots:
            reply = self.page(url.join("/robots.txt"), typed, obey_robots=False)
            # RFC 9309: a missing file allows everything, and one that cannot be had allows nothing.
            if reply.status >= 500 or reply.status in _PASSING:
                raise reply.refusal("Without it, the site's wishes are unknown. Try again later.")
            rules = reply.body[:_ROBOTS_BYTES].decode("utf-8-sig", errors="replace") if reply.is_ok else ""
            self._robots[origin(url)] = Protego.parse(rules)
        robots = self._robots[origin(url)]
        if not robots.can_fetch(str(url), AGENT):
            raise FetchError("robots", f"The robots.txt of {url.host} asks programs not to fetch {url.path}.")
        return max(PAUSE_SECONDS, robots.crawl_delay(AGENT) or 0)


def _retry_after(reply: Reply) -> float:
    """The header holds seconds or a date."""
    value = reply.headers.get("Retry-After", "").strip()
    try:
        if value.isdecimal():
            return float(value)
        moment = parsedate_to_datetime(value)
        return (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    except (ValueError, OverflowError):
        return 0
