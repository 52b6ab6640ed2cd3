"""The card of a trained model, and the checks that it reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from importlib.metadata import version

import numpy as np

from harken.models.review_models import ReviewModels, review_models
from harken.study.training.distil import ENOUGH_FLAGGED, ScreenCheck
from harken.study.training.lessons import Lessons

_CARD = """\
# A model of {name}

Finds app reviews about {name}, and writes their issues and the titles of their themes.
Use it with `harken reviews --model FOLDER`; `harken study topic evaluate` measures it.

| | |
|---|---|
| Base | The review encoder and generator of Harken {version}: all-MiniLM-L6-v2 and FLAN-T5-small (both Apache-2.0), \
trained on reviews from collections of which most state no licence |
| Trained | {today}, with `--epochs {epochs}` |
| Relevance | {yes:,} reviews labelled yes and {no:,} labelled no. {held_out:,} more were held out |
| Issues | Those of {issues:,} reviews, in {names:,} wordings |
| Titles | {titles:,} |
| Concepts | {concepts} |
| Screen | {screen} |
| Other heads | {kept} |

## Limits

- English only. It draws the line where its annotators did, and knows the apps of its workspace best.
- Its score ranks reviews, and is not a calibrated probability. Set `--threshold` by reading the reviews near it.
- The generator leans to the issues that it was taught, and may repeat their words.
"""


@dataclass(frozen=True)
class Kept:
    """How far the other heads agree with the shipped model's."""

    reviews: int
    emotion: float  # the share of reviews with the same one
    quality: float  # the mean difference
    embedding: float  # the mean cosine


def what_was_kept(trained: ReviewModels, reviews: Sequence[str], names: Sequence[str]) -> Kept:
    encoders = (review_models().encoder, trained.encoder)
    before, after = (encoder.read(reviews) for encoder in encoders)
    old, new = (encoder.embed_labels(names) for encoder in encoders)
    same = np.mean(np.array(before.emotion) == np.array(after.emotion))
    moved = np.abs(before.quality - after.quality).mean()
    return Kept(len(reviews), float(same), float(moved), float((old * new).sum(1).mean()))


def screen_summary(check: ScreenCheck) -> str:
    passes = f"The screen passes {check.passed:.1%} of {check.reviews:,} reviews that it was not fitted to"
    if check.flagged < ENOUGH_FLAGGED:
        return (
            f"{passes}. It loses none of the {check.flagged} that the classifier flagged, too few to set a tight cut."
        )
    return (
        f"{passes}. Its cut was set on {check.flagged:,} of them that the classifier flagged, "
        f"and by those it loses {check.lost:.1%}. It may lose more of other reviews."
    )


def card(lessons: Lessons, epochs: int, check: ScreenCheck, kept: Kept) -> str:
    yes = sum(lessons.relevance.training.values())
    return _CARD.format(
        name=lessons.topic.name,
        version=version("harken"),
        today=date.today(),
        epochs=epochs,
        yes=yes,
        no=len(lessons.relevance.training) - yes,
        held_out=len(lessons.relevance.held_out),
        issues=len(lessons.issues),
        names=len(lessons.names),
        titles=len(lessons.titles),
        concepts=", ".join(lessons.topic.concept_names),
        screen=screen_summary(check),
        kept=f"Against the shipped model on {kept.reviews:,} labelled reviews, {kept.emotion:.0%} keep their emotion, "
        f"and quality moves by {kept.quality:.3f} on average. "
        f"Issue embeddings have a mean cosine of {kept.embedding:.3f}",
    )
