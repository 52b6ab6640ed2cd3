"""Choose the reviews that are worth an NLI model's time, score them, and apply Hark's rules.

Hark scored nine million reviews against every hypothesis. A laptop affords a few thousand pairs, so both are narrowed.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import Literal

import numpy as np
import pyarrow as pa

from harken.models.policy_encoder import policy_encoder
from harken.study.tasks import Item
from harken.study.topics.balance import in_turns
from harken.study.topics.definition import Topic, keyword_counts
from harken.study.topics.nli import Pair
from harken.study.topics.pool import fit_to_label, review_items, texts_of
from harken.study.topics.word_model import fit_words, word_features

Verdict = Literal["maybe", "maybe not", "undetermined"]
Scorer = Callable[[Sequence[Pair], str], list[float]]  # is also told what the step is called

_MAYBE = {0.8: 1, 0.7: 3, 0.6: 5, 0.5: 7}  # a score, and how many hypotheses must pass it
MAYBE_NOT = 0.4
_KEYWORD_SHARE, _LOOKALIKE_SHARE = 0.7, 0.2  # the rest are drawn at random
_SEARCHED_FOR_LOOKALIKES = 60_000
_PREMISE_WORDS = 36  # small NLI models miss a point that is made in passing in a long text


def verdict(scores: Collection[float]) -> Verdict:
    if any(sum(score > least for score in scores) >= count for least, count in _MAYBE.items()):
        return "maybe"
    return "undetermined" if any(score > MAYBE_NOT for score in scores) else "maybe not"


def scored_candidates(topic: Topic, pool: pa.Table, reviews: int, hypotheses: int, scorer: Scorer) -> list[Item]:
    """Each one's `hidden` has its `verdict`, the `concepts` that it may be about, and what it was `found_by`."""

    def scored(rows: Sequence[int], found_by: str, step: str) -> list[Item]:
        items = review_items(pool, rows)
        pairs = nearest_pairs(topic, [item.text for item in items], hypotheses)
        scores = iter(scorer([pair for own in pairs for pair in own], step))
        return [
            _judged(item, topic, {hypothesis: next(scores) for _, hypothesis in own}, found_by)
            for item, own in zip(items, pairs, strict=True)
        ]

    texts = texts_of(pool)
    fit = fit_to_label(texts)
    hits = [np.flatnonzero(fit & (keyword_counts(texts, concept.keywords) > 0)).tolist() for concept in topic.concepts]
    by_keyword = list(dict.fromkeys(in_turns(hits)))
    asked = by_keyword[: round(_KEYWORD_SHARE * reviews)]
    found = scored(asked, "keyword", "Scoring reviews with a keyword")

    others = np.setdiff1d(np.flatnonzero(fit), by_keyword)[:_SEARCHED_FOR_LOOKALIKES]
    likely = [row for row, item in zip(asked, found, strict=True) if item.hidden["verdict"] == "maybe"]
    alike = _lookalikes(texts, likely, others)[: round(_LOOKALIKE_SHARE * reviews)]
    found += scored(alike, "likeness", "Scoring their lookalikes")
    rest = others[~np.isin(others, alike)].tolist() + by_keyword[len(asked) :]
    return found + scored(rest[: reviews - len(found)], "chance", "Scoring random reviews")


def nearest_pairs(topic: Topic, reviews: Sequence[str], most: int) -> list[list[Pair]]:
    """For each review, its nearest hypotheses, each with the passage that is nearest to it."""
    if not reviews:
        return []
    concept_of, passages = topic.hypotheses, [_passages(review) for review in reviews]
    hypotheses, flat = list(concept_of), [passage for own in passages for passage in own]
    blank = [""] * (len(flat) + len(hypotheses))
    vectors = policy_encoder().read([*flat, *hypotheses], blank, blank).embeddings
    cued = {concept: keyword_counts(pa.array(flat), concept.keywords) > 0 for concept in topic.concepts}
    nearness = vectors[: len(flat)] @ vectors[len(flat) :].T + np.column_stack([cued[c] for c in concept_of.values()])
    pairs = []
    for start, stop in pairwise(np.cumsum([0, *map(len, passages)])):
        own = nearness[start:stop]
        nearest = islice(np.argsort(-own.max(0), kind="stable"), most)
        pairs.append([(flat[start + own[:, column].argmax()], hypotheses[column]) for column in nearest])
    return pairs


def _passages(review: str) -> list[str]:
    """Of one length, and overlapping by a third or more."""
    words = review.split()
    spare = max(0, len(words) - _PREMISE_WORDS)
    starts = np.linspace(0, spare, 1 + int(np.ceil(1.5 * spare / _PREMISE_WORDS)), dtype=int)
    return [" ".join(words[start : start + _PREMISE_WORDS]) for start in starts]


def _lookalikes(texts: pa.Array, likely: Sequence[int], others: np.ndarray) -> list[int]:
    """`others`, those first whose words are most like the `likely` reviews'. They take a study beyond its keywords."""
    if not likely or not len(others):
        return []
    features = word_features(texts.take(np.r_[likely, others]))
    model = fit_words(features, np.r_[np.ones(len(likely)), np.zeros(len(others))])
    return others[np.argsort(-model.decision_function(features[len(likely) :]), kind="stable")].tolist()


def _judged(item: Item, topic: Topic, scores: dict[str, float], found_by: str) -> Item:
    entailed = sorted((h for h, score in scores.items() if score > min(_MAYBE)), key=lambda h: -scores[h])
    concepts = list(dict.fromkeys(topic.hypotheses[hypothesis].name for hypothesis in entailed))
    found = {"verdict": verdict(scores.values()), "concepts": concepts, "found_by": found_by}
    return replace(item, hidden={**item.hidden, **found})
