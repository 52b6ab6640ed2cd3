"""Doubt a label for words that labellers hardly use unless the review does, such as "account" or "badge"."""

import math
import re
from collections.abc import Mapping


def word_starts(text: str) -> set[str]:
    """Four letters are enough to know a word by, whatever its ending."""
    return {word[:4] for word in re.findall(r"[a-z]{3,}", text.lower())}


def grounding(label: str, review: str, rates: Mapping[str, float]) -> float:
    """1 if the review has every word that it would be expected to have, and less for each that it lacks.

    `rates` say how often a label's word is also in its review.
    """
    return math.prod(2 * (1 - rates.get(word, 0.5)) for word in sorted(word_starts(label) - word_starts(review)))
