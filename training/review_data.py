"""The labelled reviews that may be trained on: the public train splits, our own labels and our invented examples."""

from functools import cache

import pandas as pd

from training.paths import DATA, LABELS, is_held_out, text_id

STANCES = {"-": "complaint", "+": "praise", "?": "request"}


def split(name: str, part: str = "train") -> pd.DataFrame:
    rows = pd.read_parquet(DATA / "reviews" / f"{name}.parquet")
    return rows[rows.split == part]


@cache
def unlabelled(name: str) -> pd.DataFrame:
    """Distinct texts of `corpus` or `privacy_rich`, without those reserved for tests."""
    rows = pd.read_parquet(DATA / "reviews" / f"{name}.parquet", columns=["text", "test_only"])
    rows = rows[~rows.text.isin(rows.text[rows.test_only])].drop_duplicates("text")
    return rows.assign(id=rows.text.map(text_id))[["id", "text"]]


def parse_line(line: str) -> dict:
    """`key|-` or `key|emotion|Issue=concept-;Issue=concept+`, where the key is an id or an invented text."""
    key, emotion, *rest = line.split("|")
    if emotion == "-":
        return {"key": key, "privacy": 0, "emotion": None, "issues": []}
    pairs = (part.split("=") for part in rest[0].split(";"))
    issues = [{"issue": issue, "concept": tag[:-1], "stance": STANCES[tag[-1]]} for issue, tag in pairs]
    return {"key": key, "privacy": 1, "emotion": emotion, "issues": issues}


def own_labels(name: str) -> pd.DataFrame:
    lines = (LABELS / name).read_text(encoding="utf-8").splitlines()
    rows = [parse_line(line) for line in lines if not line.startswith("#")]
    return pd.DataFrame(rows, columns=["key", "privacy", "emotion", "issues"])


@cache
def labelled_reviews() -> pd.DataFrame:
    """Columns: text, privacy, emotion, issues, held_out, and the part that a row is from."""
    texts = pd.concat([unlabelled("corpus"), unlabelled("privacy_rich")]).drop_duplicates("id")
    own = pd.concat(
        own_labels(f"{name}.txt").assign(part=name)
        for name in ("reviews", "late_reviews", "subtle_reviews", "further_reviews")
    )
    real = pd.concat([split("model_labelled").assign(part="public"), own.merge(texts, left_on="key", right_on="id")])
    invented = own_labels("invented_reviews.txt").rename(columns={"key": "text"})
    rows = pd.concat([real, invented.assign(part="invented")]).drop_duplicates("text")
    rows = rows[["text", "privacy", "emotion", "issues", "part"]].reset_index(drop=True)
    return rows.assign(held_out=rows.text.map(is_held_out))
