"""Titles for sets of issues."""

from collections.abc import Sequence

import numpy as np

from harken.models.prompts import title_case, title_prompt
from harken.models.review_models import ReviewModels
from harken.reviews.faithfulness import is_well_formed, names_only_what_is_in

TITLED_FROM = 10
BEAMS = 16
COVERAGE = 1  # how much being near the issues counts, against being near the other candidates
FLUENCY = 0.03  # and how much the generator's own odds do, which keeps out heaps of fitting words


def ranked_titles(issue_sets: Sequence[Sequence[str]], models: ReviewModels) -> list[list[str]]:
    """For each set (most frequent issue first), possible titles, best first. The last resort is one of its issues."""
    issue_sets = [issues[:TITLED_FROM] for issues in issue_sets]
    proposals: list[dict[str, float]] = []
    generated = models.generator.candidates([title_prompt(issues) for issues in issue_sets], BEAMS)
    for issues, candidates in zip(issue_sets, generated, strict=True):
        source = "; ".join(issues)
        titles = {title_case(candidate.text): candidate.probability for candidate in reversed(candidates)}
        usable = {t: p for t, p in titles.items() if is_well_formed(t) and names_only_what_is_in(t, source)}
        proposals.append(usable if len(issues) > 1 else {})  # one issue is its own best title

    labels = sorted({label for group in (*issue_sets, *proposals) for label in group})
    vector = dict(zip(labels, models.encoder.embed_labels(labels), strict=True))
    ranked = []
    for issues, titles in zip(issue_sets, proposals, strict=True):
        aim = COVERAGE * np.average([vector[issue] for issue in issues], 0, 1 / np.arange(1, len(issues) + 1))
        if titles:
            aim += np.average([vector[title] for title in titles], 0, np.sqrt(list(titles.values())))
        fit = {title: round(vector[title] @ aim + FLUENCY * np.log(chance), 6) for title, chance in titles.items()}
        ranked.append([*sorted(titles, key=lambda title: (-fit[title], title)), *issues])
    return ranked
