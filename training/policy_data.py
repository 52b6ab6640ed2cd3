"""The labelled policy sentences: the public ones, our own labels and our invented examples. Never OPP-115."""

from functools import cache

import pandas as pd

from harken.policies.sentences import sentences_of_text
from training.paths import CHECKPOINTS, DATA, LABELS, is_held_out, text_id

COLUMNS = ["text", "heading", "lead_in", "codes"]


def _lines(name: str, columns: list[str]) -> pd.DataFrame:
    lines = (LABELS / name).read_text(encoding="utf-8").splitlines()
    rows = pd.DataFrame([line.split("|") for line in lines if not line.startswith("#")], columns=columns)
    return rows.assign(codes=[codes.replace("-", "").split() for codes in rows.codes])


def _own_labels() -> pd.DataFrame:
    """Find each labelled sentence again in its policy. That takes a while, so the result is kept."""
    labels = _lines("sentences.txt", ["id", "split", "policy", "codes"])
    saved = CHECKPOINTS / f"sentences-{text_id(''.join(labels.id))}.parquet"
    if not saved.exists():
        policies = pd.concat(pd.read_parquet(DATA / "policies" / f"{name}.parquet") for name in ("corpus", "services"))
        found = [
            (text_id(sentence.text), row.policy, sentence.text, sentence.heading, sentence.lead_in)
            for row in policies[policies.policy.isin(labels.policy)].itertuples()
            for sentence in sentences_of_text(row.text)
        ]
        CHECKPOINTS.mkdir(exist_ok=True)
        found = pd.DataFrame(found, columns=["id", "policy", *COLUMNS[:3]]).drop_duplicates(["id", "policy"])
        found[found.id.isin(labels.id)].to_parquet(saved)
    rows = labels.merge(pd.read_parquet(saved))
    if len(rows) < len(labels):
        print(f"{len(labels) - len(rows)} labelled sentences are now split otherwise, and are left out")
    return rows


@cache
def labelled_sentences() -> pd.DataFrame:
    """Columns: those of `COLUMNS`, `is_public`, and `split`, which is train, held_out, test or extra_test."""
    invented = _lines("invented_sentences.txt", ["heading", "lead_in", "text", "codes"]).assign(split="train")
    public = pd.read_parquet(DATA / "policies" / "model_labelled.parquet")
    real = pd.concat([public, _own_labels()])
    real["split"] = real.split.mask((real.split == "train") & real.text.map(is_held_out), "held_out")
    rows = pd.concat([real, invented], ignore_index=True)[[*COLUMNS, "split"]]
    return rows.assign(is_public=rows.index < len(public))
