"""The Leader algorithm (Hartigan, 1975), over issues."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

# The least cosine at which an issue joins a leader. Words alone put "Account Hacking" with "Account Required",
# so an issue of another concept has to be nearly the same.
SAME_CONCEPT, OTHER_CONCEPT = 0.4, 0.85
# A concept's second theme needs this many reviews, so a few hundred reviews give a page of themes and not a hundred.
FEWEST_REVIEWS = 60
# Only the commonest new issues compete to lead, so the vectors of the others are never held all at once.
MOST_CANDIDATES = 20_000
_CHUNK = 1_000


class Topic(NamedTuple):
    """An issue, as grouping sees it."""

    name: str
    side: str
    concept: str


def find_leaders(
    topics: Sequence[Topic], embed: Callable[[list[str]], np.ndarray], reviews: Sequence[int], settled: int
) -> list[int]:
    """`follow_leaders` for any number of topics. Past `MOST_CANDIDATES`, each goes to the nearest leader there is."""
    head = settled + MOST_CANDIDATES
    vectors = embed([topic.name for topic in topics[:head]])
    followed = follow_leaders(topics[:head], vectors, reviews[:head], settled)
    leaders = sorted(set(followed))
    vectors = vectors[leaders]
    for start in range(head, len(topics), _CHUNK):
        chunk = topics[start : start + _CHUNK]
        own = embed([topic.name for topic in chunk])
        while True:
            offers = _offers_to(chunk, [topics[leader] for leader in leaders], own @ vectors.T)
            alone = np.flatnonzero(offers.max(1) == -np.inf)
            if not alone.size:
                break
            leaders.append(start + int(alone[0]))  # the first of its concept on its side
            vectors = np.vstack([vectors, own[alone[0]]])
        followed += [leaders[best] for best in offers.argmax(1)]
    return followed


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
    """Each topic's best leader so far, and by how much it is near enough."""

    def __init__(self, topics: Sequence[Topic], vectors: np.ndarray, leaders: Iterable[int] = ()) -> None:
        self._vectors = vectors
        self._concepts, self._praise = _concepts_and_praise(topics)
        self.margin = np.full(len(topics), -np.inf)
        self.leader_of = np.zeros(len(topics), dtype=int)
        for leader in leaders:
            self.lead(leader)

    def lead(self, leader: int) -> None:
        same_concept, same_side = self._concepts == self._concepts[leader], self._praise == self._praise[leader]
        offer = _offers(self._vectors @ self._vectors[leader], same_concept, same_side)
        offer[leader] = np.inf
        better = offer > self.margin
        self.margin[better], self.leader_of[better] = offer[better], leader


def _offers_to(topics: Sequence[Topic], leaders: Sequence[Topic], cosines: np.ndarray) -> np.ndarray:
    """A row for each topic, and a column for each leader."""
    concepts, praise = _concepts_and_praise([*topics, *leaders])
    rows = len(topics)
    return _offers(cosines, concepts[:rows, None] == concepts[rows:], praise[:rows, None] == praise[rows:])


def _offers(cosines: np.ndarray, same_concept: np.ndarray, same_side: np.ndarray) -> np.ndarray:
    """By how much a leader is near enough; -inf where it cannot be followed. Praise never follows a concern."""
    offers = np.round(cosines, 6) - np.where(same_concept, SAME_CONCEPT, OTHER_CONCEPT)
    offers[~same_side | (~same_concept & (offers < 0))] = -np.inf
    return offers


def _concepts_and_praise(topics: Sequence[Topic]) -> tuple[np.ndarray, np.ndarray]:
    concepts = np.unique([topic.concept for topic in topics], return_inverse=True)[1]
    return concepts, np.array([topic.side == "praise" for topic in topics])
