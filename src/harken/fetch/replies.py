"""A store's JSON reply, or what it said instead."""

import json
from textwrap import shorten
from typing import Any

from harken.fetch.errors import FetchError
from harken.fetch.exchange import Reply

# Where App Store Connect, Google's APIs and OAuth put the reason for an error.
_REASONS = (("errors", 0, "detail"), ("error", "message"), ("error_description",), ("error",))


def json_of(reply: Reply, advice: str, secret: str | None = None) -> dict[str, Any]:
    """`advice` is for a refusal that waiting will not mend. `secret` is left out if the store repeats it."""
    try:
        content = json.loads(reply.body)
    except (ValueError, RecursionError):
        content = None
    reason = next((found for path in _REASONS if isinstance(found := at(content, *path), str)), "")
    if reason or not reply.is_ok:
        for part in secret.split(".") if secret else ():
            reason = reason.replace(part, "…")
        said = f'It said: "{shorten(reason, 300)}" '.encode(errors="replace").decode() if reason else ""
        raise reply.refusal(said + ("Try again later." if reply.status == 429 or reply.status >= 500 else advice))
    if not isinstance(content, dict):
        raise FetchError("unreadable", f"{reply.url.host} did not answer in JSON. Check the network, or try later.")
    return content


def at(content: Any, *path: str | int) -> Any:
    """What lies at this path, or None."""
    try:
        for step in path:
            content = content[step]
    except (LookupError, TypeError):
        return None
    return content
