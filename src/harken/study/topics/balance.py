"""Order reviews so that any first part of them is varied."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import zip_longest
from typing import TypeVar

from harken.study.tasks import Item

T = TypeVar("T")
_LENGTH_BOUNDS = (12, 25, 50)  # in words, between Hark's four buckets


def in_turns(groups: Iterable[Sequence[T]]) -> list[T]:
    """One of each group, then another of each, until all are taken."""
    return [member for turn in zip_longest(*groups) for member in turn if member is not None]


def balanced(items: Sequence[T], *keys: Callable[[T], Hashable]) -> list[T]:
    """The values of the first key take turns, and within each of them those of the second, and so on."""
    if not keys:
        return list(items)
    groups = defaultdict(list)
    for item in items:
        groups[keys[0](item)].append(item)
    return in_turns(balanced(group, *keys[1:]) for group in groups.values())


def length_of(item: Item) -> int:
    return bisect(_LENGTH_BOUNDS, len(item.text.split()))


def category_of(item: Item) -> str:
    return item.hidden.get("category", "")
