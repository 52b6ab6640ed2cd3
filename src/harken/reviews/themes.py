"""From counts of generated wordings to issues, themes and titles. What a workspace has settled stays."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain, count
from typing import NamedTuple

from harken.models.review_models import ReviewModels
from harken.reviews.leader import Topic, follow_leaders
from harken.reviews.titles import ranked_titles
from harken.reviews.wordings import wording_key

_DOMINANT = 0.75  # an issue with this share of a theme's reviews is its title
_TITLE_RESTS_ON = 3  # a theme keeps its title until its top issues change


class Wording(NamedTuple):
    wording: str
    side: str
    issue: str
    concept: str
    theme_id: str


@dataclass(frozen=True)
class Theme:
    theme_id: str
    leader: str
    side: str
    concept: str
    first_seen: datetime
    title: str = ""
    titled_from: Sequence[str] = ()


def group(
    counts: Mapping[Topic, int],
    wordings: Sequence[Wording],
    themes: Sequence[Theme],
    now: datetime,
    models: ReviewModels,
    reserved_titles: Sequence[str] = (),
) -> tuple[list[Wording], list[Theme]]:
    """Add the wordings in `counts` to those already grouped. The result does not depend on the order of `counts`."""
    issue_of = {(wording_key(old.wording), old.side): old for old in wordings}
    new_issues = _merge_wordings({t: n for t, n in counts.items() if (wording_key(t.name), t.side) not in issue_of})

    topics = [Topic(theme.leader, theme.side, theme.concept) for theme in themes] + list(new_issues)
    vectors = models.encoder.embed_labels([topic.name for topic in topics])
    leaders = follow_leaders(topics, vectors, [0] * len(themes) + list(new_issues.values()), len(themes))
    led = dict(enumerate(themes))
    for topic, leader in list(zip(topics, leaders, strict=True))[len(themes) :]:
        theme = led.setdefault(leader, _new_theme(topics[leader], now))
        issue_of[wording_key(topic.name), topic.side] = Wording(
            topic.name, topic.side, topic.name, topic.concept, theme.theme_id
        )

    placed = {(old.wording, old.side): old for old in wordings}
    sizes: dict[str, Counter[str]] = defaultdict(Counter)
    for (name, side, _), reviews in counts.items():
        wording = placed.setdefault((name, side), issue_of[wording_key(name), side]._replace(wording=name))
        sizes[wording.theme_id][wording.issue] += reviews
    return sorted(placed.values()), _titled(led.values(), sizes, reserved_titles, models)


def _merge_wordings(counts: Mapping[Topic, int]) -> dict[Topic, int]:
    """The reviews of each issue, in its commonest wording and concept, most frequent first."""
    alike: dict[object, list[Topic]] = defaultdict(list)
    for topic in counts:
        alike[wording_key(topic.name), topic.side].append(topic)
    merged = {}
    for topics in alike.values():
        names: Counter[str] = Counter()
        concepts: Counter[str] = Counter()
        for topic in topics:
            names[topic.name] += counts[topic]
            concepts[topic.concept] += counts[topic]
        merged[Topic(_commonest_first(names)[0], topics[0].side, _commonest_first(concepts)[0])] = names.total()
    return dict(sorted(merged.items(), key=lambda item: (-item[1], item[0])))


def _commonest_first(counts: Counter[str]) -> list[str]:
    return sorted(counts, key=lambda name: (-counts[name], name))


def _new_theme(leader: Topic, now: datetime) -> Theme:
    """Its id comes from its leader, so the same theme has the same id in any workspace, and after regrouping."""
    digest = hashlib.sha256(f"{leader.side} {' '.join(sorted(wording_key(leader.name)))}".encode())
    return Theme(f"t{digest.hexdigest()[:10]}", leader.name, leader.side, leader.concept, now)


def _titled(
    themes: Iterable[Theme], sizes: Mapping[str, Counter[str]], reserved: Sequence[str], models: ReviewModels
) -> list[Theme]:
    """Give each theme that needs a title the best one that is free, larger themes first."""
    issues = {theme_id: _commonest_first(own) for theme_id, own in sizes.items()}
    kept, untitled = [], []
    for theme in themes:
        top = issues.get(theme.theme_id, theme.titled_from)[:_TITLE_RESTS_ON]
        if set(top) == set(theme.titled_from):
            kept.append(theme)
        else:
            untitled.append(replace(theme, titled_from=top))
    untitled.sort(key=lambda theme: (-sizes[theme.theme_id].total(), theme.theme_id))

    taken = {wording_key(title) for title in (*reserved, *(theme.title for theme in kept))}
    proposals = ranked_titles([issues[theme.theme_id] for theme in untitled], models)
    for theme, titles in zip(untitled, proposals, strict=True):
        largest, own = theme.titled_from[0], sizes[theme.theme_id]
        titles = [largest, *titles] if own[largest] >= _DOMINANT * own.total() else titles
        marked = chain([f"{titles[0]} ({theme.side})"], (f"{titles[0]} ({number})" for number in count(2)))
        title = next(title for title in chain(titles, marked) if wording_key(title) not in taken)
        taken.add(wording_key(title))
        kept.append(replace(theme, title=title))
    return sorted(kept, key=lambda theme: theme.theme_id)
