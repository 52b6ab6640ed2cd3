"""When a search may stop: "95% sure that 90% of the relevant sentences are found".

Found means labelled yes. The likeliest sentences are read while they yield; then sentences are drawn at random from
the unread. If the corpus had M relevant sentences, a draw would be relevant with a known chance: those not yet found,
over the unread. The rule bets against that on every draw, and rules M out once its stake has grown twentyfold. For
the true M the bet is fair, so by Ville's inequality that happens in at most 5% of searches, however good or bad the
classifier is, and however often one looks. A greater M only makes the bet pay more, so the rest form a range.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from harken.study.concerns.pool import Pool

CONFIDENCE, RECALL = 0.95, 0.9
BATCH = 50
_STAKES = np.array([[0.5], [0.75], [0.95]])  # shares of the purse; each gets a third of it
_ENOUGH = np.log(len(_STAKES) / (1 - CONFIDENCE))


class Reading(NamedTuple):
    """A sentence that was offered. `answer` is None if it was skipped or the vote is tied."""

    row: int
    answer: bool | None
    drawn: bool  # at random, from all of this pool that had not been offered


class Verdict(NamedTuple):
    found: int
    least_recall: float  # with `CONFIDENCE`
    draws_left: int  # about how many more it takes to reach `RECALL`, if none of them is relevant


class _Bets:
    """`log` is in the order of offering, and `size` is the pool's."""

    def __init__(self, log: Sequence[Reading], size: int) -> None:
        self.found = sum(reading.answer is True for reading in log)
        self.too_many = int(self.found / RECALL + 1e-9) + 1  # the least total that would break the promise
        self.unread = size - len(log)
        # An open answer is taken the way that hurts: as relevant, and not found.
        relevant = np.array([reading.answer is not False for reading in log], bool)
        self.seen = int(relevant.sum())
        draws = np.flatnonzero([reading.drawn for reading in log])
        self._hits, self._unread_then = relevant[draws], size - draws
        self._seen_then = (np.cumsum(relevant) - relevant)[draws]

    def purses(self, total: int) -> np.ndarray:
        """Logarithms, one for each stake."""
        chances = np.clip((total - self._seen_then) / self._unread_then, 0, 1 - 1e-9)
        returns = np.where(self._hits, 1 - _STAKES, 1 + _STAKES * chances / (1 - chances))
        return np.log(returns).sum(axis=1, keepdims=True)

    def rule_out(self, total: int) -> bool:
        return total > self.seen + self.unread or _won(self.purses(total))


def may_stop(log: Sequence[Reading], size: int) -> bool:
    bets = _Bets(log, size)
    return bets.rule_out(bets.too_many)


def verdict(log: Sequence[Reading], size: int) -> Verdict:
    bets = _Bets(log, size)
    most = bets.found + bisect_left(range(bets.found + 1, size + 1), True, key=bets.rule_out)
    purses, missing = bets.purses(bets.too_many), max(bets.too_many - bets.seen, 0)

    def suffice(draws: int) -> bool:
        return _won(purses + _STAKES * missing * np.log(bets.unread / (bets.unread - draws)))

    return Verdict(bets.found, bets.found / most if most else 1.0, bisect_left(range(bets.unread), True, key=suffice))


def next_readings(pool: Pool, log: Sequence[Reading], margins: Callable[[], np.ndarray]) -> tuple[list[int], bool]:
    """Rows to offer, and whether they were drawn at random. `margins` is called only if it is needed."""
    unread = np.setdiff1d(np.arange(len(pool)), [reading.row for reading in log], assume_unique=True)
    if not log or any(reading.answer for reading in log[-BATCH:]):
        return unread[np.argsort(-margins()[unread], kind="stable")[:BATCH]].tolist(), False
    chance = np.random.default_rng([pool.seed, len(log), int(pool.identity, 16)])
    return chance.choice(unread, min(BATCH, len(unread)), replace=False).tolist(), True


def teaching(log: Sequence[Reading]) -> dict[int, bool]:
    """The answers that are worth fitting to. A random sentence that is not relevant teaches next to nothing."""
    return {row: answer for row, answer, drawn in log if answer or (answer is False and not drawn)}


def _won(purses: np.ndarray) -> bool:
    return bool(np.logaddexp.reduce(purses.ravel()) >= _ENOUGH)
