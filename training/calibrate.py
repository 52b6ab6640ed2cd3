"""Calibrate the review encoder's int8 heads: privacy as a probability, and a threshold for each emotion.

python -m training.calibrate
"""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score

from harken.models.review_encoder import review_encoder
from harken.models.runtime import sigmoid
from harken.models.vocabulary import EMOTIONS
from training.paths import HELD_OUT_SCORES, RAW_HEADS, WEIGHTS, is_held_out
from training.review_data import labelled_reviews, split, unlabelled

BLENDS = (0, 0.1, 0.2, 0.3, 0.4, 0.5)


def pooled(texts: pd.Series) -> np.ndarray:
    """With a last column of ones, so that a head applies as one product."""
    vectors, _ = review_encoder().best_windows(texts.tolist())
    return np.column_stack([vectors, np.ones(len(vectors))])


def blended_privacy(heads: dict[str, np.ndarray]) -> np.ndarray:
    """Mix in the head taught by Ebrahimi and Mahmoud's labels as far as held-out rows of both kinds bear out."""
    ours, people = labelled_reviews().query("held_out and not invented"), split("people_labelled")
    theirs = people[(people.set != "pctd") & people.text.map(is_held_out)]
    sets = [(pooled(rows.text), rows.privacy, weight) for rows, weight in ((ours, 0.75), (theirs, 0.25))]
    merit = {}
    for share in BLENDS:
        head = (1 - share) * heads["privacy"] + share * heads["privacy_broad"]
        areas = [roc_auc_score(wanted, vectors @ head) for vectors, wanted, _ in sets]
        merit[share] = np.average(areas, weights=[weight for *_, weight in sets])
        print(f"blend {share}: held-out AUC {areas[0]:.4f} ours, {areas[1]:.4f} theirs")
    share = max(merit, key=merit.__getitem__)
    return (1 - share) * heads["privacy"] + share * heads["privacy_broad"]


def calibrated(head: np.ndarray) -> np.ndarray:
    """Platt scaling on the held-out sixteenth of the corpus, where privacy has its natural rate.

    Its likeliest rows are labelled; the rest count as not privacy.
    """
    rows = unlabelled("corpus")
    rows = rows[rows.text.map(is_held_out)].merge(labelled_reviews()[["text", "privacy"]], how="left")
    logits, wanted = pooled(rows.text) @ head, rows.privacy.fillna(0)
    platt = LogisticRegression(C=100).fit(logits, wanted)
    head = head * platt.coef_[0, 0]
    head[-1] += platt.intercept_[0]
    rows["score"] = sigmoid(platt.decision_function(logits))
    rows.to_parquet(HELD_OUT_SCORES)
    for threshold in (0.3, 0.4, 0.5, 0.6):
        flagged = rows.score >= threshold
        print(f"at {threshold}: F1 {f1_score(wanted, flagged):.3f}, {rows.privacy[flagged].isna().sum()} unlabelled")
    return head


def with_thresholds(head: np.ndarray) -> np.ndarray:
    """Move each emotion's bias so that its best threshold on GoEmotions' dev split is at zero."""
    rows = split("goemotions", "dev")
    logits, head, cuts = pooled(rows.text) @ head, head.copy(), np.arange(-3, 1.6, 0.1)
    best = []
    for column, emotion in enumerate(EMOTIONS):
        wanted, found = np.array([emotion in labels for labels in rows.labels]), logits[:, column] > cuts[:, None]
        f1 = 2 * (found & wanted).sum(1) / (found.sum(1) + wanted.sum())
        cut = np.convolve(f1, np.ones(5), "same").argmax()  # smoothed, as some emotions have a dozen examples
        head[-1, column] -= cuts[cut]
        best.append(f1[cut])
    print(f"GoEmotions dev macro F1 {np.mean(best):.3f}")
    return head


def main() -> None:
    heads = dict(np.load(RAW_HEADS))
    heads["privacy"] = calibrated(blended_privacy(heads))
    heads["emotions"] = with_thresholds(heads["emotions"])
    del heads["privacy_broad"]
    np.savez(
        WEIGHTS / "review-encoder" / "heads.npz", **{name: head.astype(np.float32) for name, head in heads.items()}
    )


if __name__ == "__main__":
    main()
