"""The Leader algorithm (Hartigan, 1975), over issues."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from harken.models.vocabulary import CONCEPTS

# The least cosine at which an issue joins a leader. Words alone put "Account Hacking" with "Account Required",
# so an issue of another concept has to be nearly the same.
SAME_CONCEPT, OTHER_CONCEPT = 0.3, 0.85


class Topic(NamedTuple):
    """An issue, as grouping sees it."""

    name: str
    side: str
    concept: str


def follow_leaders(topics: Sequence[Topic], vectors: np.ndarray, settled: int) -> list[int]:
    """For each topic, the position of its leader.

    The first `settled` topics lead already. The rest come most frequent first, and each that is near no leader becomes
    one. A second pass gives every follower to its nearest leader, which may have come after it. Praise never follows a
    concern.
    """
    concepts = np.array([CONCEPTS.index(topic.concept) for topic in topics])
    praise = np.array([topic.side == "praise" for topic in topics])
    margin, leader_of = np.full(len(topics), -np.inf), np.zeros(len(topics), dtype=int)
    for position in range(len(topics)):
        if position >= settled and margin[position] >= 0:
            continue
        needed = np.where(concepts == concepts[position], SAME_CONCEPT, OTHER_CONCEPT)
        offer = np.where(praise == praise[position], np.round(vectors @ vectors[position], 6) - needed, -np.inf)
        offer[position] = np.inf
        better = offer > margin
        margin[better], leader_of[better] = offer[better], position
    return leader_of.tolist()
