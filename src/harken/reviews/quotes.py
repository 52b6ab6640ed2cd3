"""Pick the few reviews that best show an issue."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

Mention = TypeVar("Mention", bound=Mapping[str, Any])

# How good a quote a row of `mentions` is: informative, surely about privacy, and about this issue first.
QUOTE_RANK_SQL = "quality * privacy_score * (1.1 - 0.1 * position)"
_SAME_EMOTION = 0.8  # what is left of a quote's rank for each one already picked with its emotion
_NEAR_DUPLICATE = 0.6  # the share of words in common


def pick_quotes(mentions: Iterable[Mention], count: int) -> list[Mention]:
    """The best by `rank`, spread across values of `emotion`, and no two with nearly the same `text`."""
    waiting = [(mention, frozenset(re.findall(r"\w+", mention["text"].lower()))) for mention in mentions]
    waiting.sort(key=lambda pair: pair[0]["text"])
    picked: list[Mention] = []
    used: Counter[str] = Counter()
    while waiting and len(picked) < count:
        best, words = max(waiting, key=lambda pair: pair[0]["rank"] * _SAME_EMOTION ** used[pair[0]["emotion"]])
        picked.append(best)
        used[best["emotion"]] += 1
        waiting = [pair for pair in waiting if len(pair[1] & words) < _NEAR_DUPLICATE * len(pair[1] | words)]
    return picked
