"""Calibrate on the int8 models: privacy as a probability, the screen's cut, and a threshold for each emotion.

python -m training.calibrate
"""

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score

from harken.models.review_models import review_models
from harken.models.runtime import sigmoid
from harken.models.vocabulary import EMOTIONS
from training.paths import HELD_OUT_SCORES, RAW_HEADS, WEIGHTS, is_held_out
from training.review_data import labelled_reviews, split, unlabelled

BLENDS = (0, 0.1, 0.2, 0.3, 0.4, 0.5)
AFFORDABLE_AUC = 0.001
SCREEN_SHARE = 0.35  # the screen's logit against the encoder's; held-out AUC is flat from 0.3 to 0.5
SCREEN_KEEPS = 0.975  # of the held-out texts that are flagged without it


def pooled(texts: pd.Series) -> np.ndarray:
    """With a last column of ones, so that a head applies as one product."""
    vectors, _ = review_models().encoder.best_windows(texts.tolist())
    return np.column_stack([vectors, np.ones(len(vectors))])


def screen_logits(texts: pd.Series) -> np.ndarray:
    return review_models().screen.logits(pa.array(texts.tolist()))


def blended_privacy(heads: dict[str, np.ndarray]) -> np.ndarray:
    """Mix in as much of the head taught by Ebrahimi and Mahmoud's labels as costs next to nothing on ours."""
    rows = labelled_reviews().query("held_out and part in ('public', 'reviews')")
    vectors, words = pooled(rows.text), SCREEN_SHARE * screen_logits(rows.text)
    blends = {share: (1 - share) * heads["privacy"] + share * heads["privacy_broad"] for share in BLENDS}
    areas = {share: roc_auc_score(rows.privacy, (vectors @ head)[:, 0] + words) for share, head in blends.items()}
    print("held-out AUC by blend:", {share: round(area, 4) for share, area in areas.items()})
    return blends[max(share for share, area in areas.items() if area >= max(areas.values()) - AFFORDABLE_AUC)]


def calibrated(head: np.ndarray) -> tuple[dict[str, np.ndarray], float]:
    """Platt scaling, and the screen's cut, on the held-out sixteenth of the corpus, where privacy has its natural rate.

    Its likeliest tenth is labelled; the rest count as not privacy.
    """
    rows = unlabelled("corpus")
    rows = rows[rows.text.map(is_held_out)].merge(labelled_reviews()[["text", "privacy"]], how="left")
    words, wanted = screen_logits(rows.text), rows.privacy.fillna(0)
    logits = pooled(rows.text) @ head + SCREEN_SHARE * words[:, None]
    platt = LogisticRegression(C=100).fit(logits, wanted)
    scale, scores = platt.coef_[0, 0], platt.predict_proba(logits)[:, 1]
    rows.assign(score=scores, words=words).to_parquet(HELD_OUT_SCORES)
    cut = np.quantile(sigmoid(words)[scores >= review_models().threshold], 1 - SCREEN_KEEPS)
    print(f"the screen's cut of {cut:.4f} passes {np.mean(sigmoid(words) >= cut):.1%} of {len(rows)} texts")
    print("F1 by threshold:", {at: round(f1_score(wanted, scores >= at), 3) for at in (0.3, 0.35, 0.4, 0.45, 0.5, 0.6)})
    print(rows.assign(score=scores, wanted=wanted).groupby(np.ceil(scores * 5) / 5)[["score", "wanted"]].mean())
    return {"privacy": head * scale, "screen_weight": np.array([[scale * SCREEN_SHARE], platt.intercept_])}, cut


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
    scaled, cut = calibrated(blended_privacy(heads))
    heads |= scaled
    screen_file = WEIGHTS / "screen" / "weights.npz"
    np.savez_compressed(screen_file, **{**np.load(screen_file), "cut": cut})
    heads["emotions"] = with_thresholds(heads["emotions"])
    del heads["privacy_broad"]
    np.savez(
        WEIGHTS / "review-encoder" / "heads.npz", **{name: head.astype(np.float32) for name, head in heads.items()}
    )


if __name__ == "__main__":
    main()
