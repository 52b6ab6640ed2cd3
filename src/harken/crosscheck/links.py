"""From an issue to the concerns that it bears on, by the rules in links.yaml."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

import yaml


@dataclass(frozen=True)
class Link:
    concern: str
    role: Literal["practice", "protection", "procedure"]
    required: tuple[str, ...]  # patterns that a sentence on the point has
    preferred: tuple[str, ...]
    if_said: bool
    is_second: bool  # another concern could cover the same data, and comes first
    nearby: tuple[str, ...]  # patterns that a sentence has which is worth showing when none is on the point


def links_of(issue: str, concept: str, stance: str) -> list[Link]:
    if stance == "praise":
        return []
    kind = next((kind for kind in _data("data_kinds.yaml") if has(kind["issue"], issue)), {})
    rule = next((rule for rule in _data("links.yaml") if _fits(rule, issue, concept, stance, kind)), {})
    return [link for entry in rule.get("links", []) for link in _links(entry, kind)]


def has(pattern: str, text: str) -> bool:
    return _compiled(pattern).search(text) is not None


def _fits(rule: Mapping[str, Any], issue: str, concept: str, stance: str, kind: Mapping[str, Any]) -> bool:
    needs_data = rule.get("data") or any(entry.get("names_data") for entry in rule.get("links", []))
    return (
        concept in rule.get("concepts", [concept])
        and stance == rule.get("stance", stance)
        and (bool(kind) or not needs_data)
        and has(rule.get("issue", ""), issue)
        and not ("unless" in rule and has(rule["unless"], issue))
    )


def _links(entry: Mapping[str, Any], kind: Mapping[str, Any]) -> list[Link]:
    concerns = kind.get("collected", []) if entry["concern"] == "collected" else [entry["concern"]]
    required = tuple(filter(None, [entry.get("says"), entry.get("names_data") and kind["sentence"]]))
    preferred = tuple(filter(None, [entry.get("prefers"), kind.get("sentence")]))
    nearby = (entry["nearby"],) if "nearby" in entry else required if entry["concern"] == "collected" else ()
    # Silence is reported once, under the first concern that could have covered the data.
    return [
        Link(concern, entry["role"], required, preferred, entry.get("if_said", False) or place > 0, place > 0, nearby)
        for place, concern in enumerate(concerns)
    ]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    unfolded = pattern.replace("| ", "|")  # YAML turns a line break into a space
    return re.compile(rf"\b(?:{unfolded})", re.IGNORECASE)


@cache
def _data(name: str) -> list[dict[str, Any]]:
    return yaml.safe_load(Path(__file__).with_name(name).read_text(encoding="utf-8"))
