"""The test behind spikes and emerging issues, on plain counts.

A window of periods is compared with the periods just before it. If dates carried no information, the window's share
of an issue's reviews would be hypergeometric, which makes this Fisher's exact test, one-sided.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

BASELINE_PERIODS, RECENT_PERIODS = 12, 3
FEWEST_REVIEWS, LEAST_RATIO = 5, 2


class Window(NamedTuple):
    baseline: int
    start: int
    stop: int


class Surge(NamedTuple):
    series: int
    window: Window
    reviews: int
    expected: float  # at the baseline's rate
    p_value: float


def windows(volume: np.ndarray) -> Iterator[Window]:
    """Each period alone, and the latest few together. A baseline never reaches across a period with no reviews."""
    spans = [(period, period + 1) for period in range(len(volume))] + [(len(volume) - RECENT_PERIODS, len(volume))]
    for start, stop in spans:
        gaps = np.flatnonzero(volume[:stop] == 0)
        baseline = max(start - BASELINE_PERIODS, int(gaps[-1]) + 1 if len(gaps) else 0)
        if baseline < start:
            yield Window(baseline, start, stop)


def surges(counts: np.ndarray, volume: np.ndarray, breaks: np.ndarray | None = None) -> tuple[list[Surge], int]:
    """The rises that are large enough to matter, and how many tests were made.

    `counts` is series by app by period, and `volume` app by period. Each app is compared with itself, so a change in
    the mix of apps is no rise. `breaks`, shaped as `volume`, is true where an app's reviews start or stop coming from
    some source. No comparison of that app takes in such a period.
    """
    breaks = np.zeros(volume.shape, bool) if breaks is None else breaks
    found, tests = [], 0
    for window in windows((volume * ~breaks).sum(0)):
        before, during = slice(window.baseline, window.start), slice(window.start, window.stop)
        apps = (volume[:, before].sum(1) > 0) & (volume[:, during].sum(1) > 0)
        apps &= ~breaks[:, window.baseline : window.stop].any(1)
        all_before, all_during = volume[apps, before].sum(1), volume[apps, during].sum(1)
        own_before, own_during = counts[:, :, before].sum(2)[:, apps], counts[:, :, during].sum(2)[:, apps]
        own = own_before + own_during
        tests += int((own.sum(1) >= FEWEST_REVIEWS).sum())
        reviews, expected = own_during.sum(1), own_before @ (all_during / all_before)
        for series in np.flatnonzero((reviews >= FEWEST_REVIEWS) & (reviews >= LEAST_RATIO * expected)):
            chance = _chance(int(reviews[series]), own[series], all_during, all_before + all_during)
            found.append(Surge(int(series), window, int(reviews[series]), float(expected[series]), chance))
    return found, tests


def _chance(reviews: int, own: np.ndarray, during: np.ndarray, totals: np.ndarray) -> float:
    """That `reviews` or more fall in the window: the tail of a sum of hypergeometrics, one an app."""
    distribution = np.ones(1)
    for marked, drawn, total in zip(*(counts[own > 0].tolist() for counts in (own, during, totals)), strict=True):
        chances = np.zeros(min(marked, drawn) + 1)
        for k in range(max(0, marked + drawn - total), len(chances)):
            ways = _log_choose(marked, k) + _log_choose(total - marked, drawn - k)
            chances[k] = math.exp(ways - _log_choose(total, drawn))
        distribution = np.convolve(distribution, chances)
    return float(distribution[reviews:].sum())


def _log_choose(n: int, k: int) -> float:
    """SciPy has this, but takes longer to import than a report takes to write."""
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
