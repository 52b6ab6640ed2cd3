"""The Leader algorithm (Hartigan, 1975), over issues."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

# The least cosine at which an issue joins a leader. Words alone put "Account Hacking" with "Account Required",
# so an issue of another concept has to be nearly the same.
SAME_CONCEPT, OTHER_CONCEPT = 0.4, 0.85
# A concept's second theme needs this many reviews, so a few hundred reviews give a page of themes and not a hundred.
FEWEST_REVIEWS = 60


class Topic(NamedTuple):
    """An issue, as grouping sees it."""

    name: str
    side: str
    concept: str


def follow_leaders(topics: Sequence[Topic], vectors: np.ndarray, reviews: Sequence[int], settled: int) -> list[int]:
    """For each topic, the position of its leader.

    The first `settled` topics lead already. The rest come most frequent first, and each that is near no leader becomes
    one. Leaders with too few reviews then step down, and every follower goes to the nearest that is left.
    """
    field = _Field(topics, vectors)
    for position in range(len(topics)):
        if position < settled or field.margin[position] < 0:
            field.lead(position)

    following = np.bincount(field.leader_of, reviews, len(topics))
    leaders = sorted(set(field.leader_of.tolist()), key=lambda leader: (leader >= settled, -following[leader], leader))
    largest = {topics[leader][1:]: leader for leader in reversed(leaders)}.values()
    kept = {leader for leader in leaders if leader < settled or following[leader] >= FEWEST_REVIEWS}
    field = _Field(topics, vectors, sorted(kept.union(largest)))
    for position in range(len(topics)):
        if field.margin[position] == -np.inf:  # its leader was of another concept, and has stepped down
            field.lead(position)
    return field.leader_of.tolist()


class _Field:
    """Each topic's best leader so far, and by how much it is near enough. Praise never follows a concern."""

    def __init__(self, topics: Sequence[Topic], vectors: np.ndarray, leaders: Iterable[int] = ()) -> None:
        self._vectors = vectors
        self._concepts = np.unique([topic.concept for topic in topics], return_inverse=True)[1]
        self._praise = np.array([topic.side == "praise" for topic in topics])
        self.margin = np.full(len(topics), -np.inf)
        self.leader_of = np.zeros(len(topics), dtype=int)
        for leader in leaders:
            self.lead(leader)

    def lead(self, leader: int) -> None:
        same_concept = self._concepts == self._concepts[leader]
        offer = np.round(self._vectors @ self._vectors[leader], 6) - np.where(same_concept, SAME_CONCEPT, OTHER_CONCEPT)
        offer[(self._praise != self._praise[leader]) | (~same_concept & (offer < 0))] = -np.inf
        offer[leader] = np.inf
        better = offer > self.margin
        self.margin[better], self.leader_of[better] = offer[better], leader
