"""More labelled reviews, made by swapping a word that a label copies from its review, in both."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from harken.models.prompts import Issue

FEWEST_FILLERS = 6  # a slot that takes fewer words is a fixed wording

Labelled = tuple[str, list[Issue]]


def swapped(reviews: Sequence[Labelled], rng: random.Random) -> list[Labelled]:
    """Labellers wrote "Unneeded Camera Access" and "Unneeded Calendar Access", so each word may stand for the other.

    Rare words are drawn as often as common ones, which teaches the generator to copy and not to guess.
    """
    fillers = defaultdict(set)
    for review in reviews:
        for slot, word in _copied_words(*review):
            fillers[slot].add(word)
    made = []
    for text, issues in reviews:
        if slots := [
            (slot, word) for slot, word in _copied_words(text, issues) if len(fillers[slot]) >= FEWEST_FILLERS
        ]:
            slot, word = rng.choice(slots)
            old, new = re.compile(rf"\b{word}\b", re.IGNORECASE), rng.choice(sorted(fillers[slot] - {word}))
            made.append((old.sub(new, text), [issue._replace(name=old.sub(new, issue.name)) for issue in issues]))
    return made


def _copied_words(text: str, issues: Sequence[Issue]) -> Iterator[tuple[Issue, str]]:
    """Each with its slot: the issue without that word."""
    in_review = set(re.findall(r"[a-z]+", text.lower()))
    for issue in issues:
        words = issue.name.lower().split()
        for word in words if len(words) > 1 else ():
            if word in in_review:
                yield issue._replace(name=" ".join("*" if other == word else other for other in words)), word
