"""Measure each policy label on the test sentences, for the product to show beside its results.

python -m training.reliability
"""

import json

import numpy as np

from harken.models.policy_encoder import THRESHOLD, policy_encoder
from training.paths import WEIGHTS
from training.policy_data import labelled_sentences


def share(part: int, whole: int) -> float | None:
    return round(part / whole, 3) if whole else None


def measures(wanted: np.ndarray, found: np.ndarray) -> dict:
    hits, positives, claimed = int((wanted & found).sum()), int(wanted.sum()), int(found.sum())
    return {
        "positives": positives,
        "sensitivity": share(hits, positives),
        "specificity": share(int((~wanted & ~found).sum()), len(wanted) - positives),
        "precision": share(hits, claimed),
        "f1": share(2 * hits, positives + claimed) if positives else None,
    }


def main() -> None:
    rows, model = labelled_sentences().query("split in ('test', 'extra_test')"), policy_encoder()
    found = model.read(rows.text.tolist(), rows.heading.tolist(), rows.lead_in.tolist()).scores >= THRESHOLD
    wanted = np.array([[label in codes for label in model.labels] for codes in rows.codes])
    measured = {label: measures(wanted[:, i], found[:, i]) for i, label in enumerate(model.labels)}
    (WEIGHTS / "policy-encoder" / "reliability.json").write_text(
        json.dumps(measured, indent=1) + "\n", encoding="utf-8"
    )
    print(f"{len(rows)} sentences: {measures(wanted.ravel(), found.ravel())}")


if __name__ == "__main__":
    main()
