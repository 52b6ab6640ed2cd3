"""Shares, with their intervals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_Z = 1.959964


class Rate(NamedTuple):
    """With its 95% interval."""

    value: float
    low: float
    high: float


def wilson(outcomes: Sequence[bool]) -> Rate | None:
    hits, total = sum(outcomes), len(outcomes)
    if not total:
        return None
    reach = _Z * (hits * (total - hits) / total + _Z**2 / 4) ** 0.5
    low, high = ((hits + _Z**2 / 2 + side * reach) / (total + _Z**2) for side in (-1, 1))
    return Rate(hits / total, max(low, 0), min(high, 1))


def rates(relevant: np.ndarray, irrelevant: np.ndarray, found: np.ndarray) -> dict[str, np.ndarray]:
    """From the numbers of sentences in groups, along the last axis. A rate with nothing to measure it on is NaN."""
    hits, misses = relevant @ found, relevant @ ~found
    false_alarms, rejections = irrelevant @ found, irrelevant @ ~found
    with np.errstate(invalid="ignore"):
        return {
            "sensitivity": hits / (hits + misses),
            "specificity": rejections / (rejections + false_alarms),
            "precision": hits / (hits + false_alarms),
            "f1": 2 * hits / (2 * hits + misses + false_alarms),
        }


def shown(rate: Rate | None) -> str:
    return "undefined" if rate is None else f"{rate.value:.0%} ({100 * rate.low:.0f}–{100 * rate.high:.0f})"
