"""Sets of related issues, to be given titles."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from harken.models.prompts import Issue
from harken.models.review_models import review_models

_FEWEST_ISSUES, _MOST_ISSUES = 3, 8
_MOST_OVERLAP = 0.5
_NEAR = 0.45  # the cosine within which a set grows past its fewest


def issue_sets(counts: Counter[Issue], most: int, unlike: Sequence[Sequence[str]] = ()) -> list[list[str]]:
    """Each is an issue with its neighbours of the same concept and side, commonest first, as a theme would be.

    No set has over half of its issues in an earlier one, or in one of `unlike`.
    """
    issues = sorted(counts, key=lambda issue: (-counts[issue], issue))
    vectors = review_models().encoder.embed_labels([issue.name for issue in issues])
    kinds = np.array([f"{issue.concept} {issue.stance == 'praise'}" for issue in issues])
    found: list[list[str]] = []
    for size in (_MOST_ISSUES, _FEWEST_ISSUES):  # few issues make more sets of three than of eight
        for vector, kind in zip(vectors, kinds, strict=True):
            nearness = vectors @ vector
            nearest = [row for row in np.argsort(-nearness, kind="stable") if kinds[row] == kind][:size]
            rows = [row for place, row in enumerate(nearest) if place < _FEWEST_ISSUES or nearness[row] >= _NEAR]
            names = list(dict.fromkeys(issues[row].name for row in sorted(rows)))
            shared = max((len(set(names).intersection(other)) for other in (*unlike, *found)), default=0)
            if len(found) < most and len(names) >= _FEWEST_ISSUES and shared <= _MOST_OVERLAP * len(names):
                found.append(names)
    return found
