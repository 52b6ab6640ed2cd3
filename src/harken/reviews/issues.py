"""Stage: one to three faithful issues for each privacy review."""

import math
from collections.abc import Sequence

import pyarrow as pa

from harken.engines.stage import Stage
from harken.models.generator import Candidate, generator
from harken.models.prompts import Issue, issues_prompt, parse_issues
from harken.models.runtime import model_version
from harken.reviews.faithfulness import is_well_formed, keeps_direction, names_only_what_is_in
from harken.reviews.grounding import grounding
from harken.reviews.wordings import wording_key
from harken.workspace.schemas import STORED

_REVISION = 1  # raise it when a change to this stage's code changes its results
BEAMS, MORE_BEAMS = 4, 16
MOST_ISSUES = 3
ISSUE_BONUS = 3  # every further issue lowers a candidate's probability, so beam search alone stops too early
# The labelling guide's words for a review that says nothing more specific.
_UNSPECIFIC = {"complaint": "Privacy Concerns", "praise": "Good Privacy", "request": "Privacy Protection Request"}


def issues_stage() -> Stage:
    version = f"{_REVISION}-{model_version('generator')}-{model_version('review-encoder')}"
    return Stage("generated", "Naming their issues", version, 1_500, generate)


def generate(batch: pa.RecordBatch) -> pa.RecordBatch:
    """From `text_id` and `passage` to the `generated` table."""
    issues = [[tuple(issue) for issue in own] for own in issues_of(batch["passage"].to_pylist())]
    return pa.RecordBatch.from_pydict({"text_id": batch["text_id"], "issues": issues}, STORED["generated"])


def issues_of(passages: Sequence[str]) -> list[list[Issue]]:
    prompts = [issues_prompt(passage) for passage in passages]
    found = [choose(*pair) for pair in zip(generator().candidates(prompts, BEAMS), passages, strict=True)]
    unanswered = [row for row, issues in enumerate(found) if not issues]
    wider = generator().candidates([prompts[row] for row in unanswered], MORE_BEAMS)
    for row, candidates in zip(unanswered, wider, strict=True):
        found[row] = choose(candidates, passages[row]) or [_unspecific(candidates, passages[row])]
    return found


def choose(candidates: Sequence[Candidate], review: str) -> list[Issue]:
    """The likeliest candidate, less what is unfaithful in it or said twice."""
    kept = [(candidate.probability, _sound_issues(candidate, review)) for candidate in candidates]

    def merit(probability: float, issues: list[Issue]) -> float:
        return bool(issues) * probability * math.prod(ISSUE_BONUS * grounding(i.name, review) ** 2 for i in issues)

    return max(kept, key=lambda pair: merit(*pair))[1]


def _sound_issues(candidate: Candidate, review: str) -> list[Issue]:
    sound: dict[frozenset[str], Issue] = {}
    for issue in parse_issues(candidate.text):
        words = wording_key(issue.name)
        if _is_faithful(issue, review) and not any(words <= earlier or earlier <= words for earlier in sound):
            sound[words] = issue
    return list(sound.values())[:MOST_ISSUES]


def _is_faithful(issue: Issue, review: str) -> bool:
    return is_well_formed(issue.name) and names_only_what_is_in(issue.name, review) and keeps_direction(issue, review)


def _unspecific(candidates: Sequence[Candidate], review: str) -> Issue:
    """For a review whose every candidate says too much, or says the opposite."""
    issues = [issue for candidate in candidates for issue in parse_issues(candidate.text)]
    stance = next((issue.stance if keeps_direction(issue, review) else "praise" for issue in issues), "complaint")
    return Issue(_UNSPECIFIC[stance], stance, "general")
