"""Distil the screen from the review encoder, over the whole corpus. Run it after `training.calibrate`.

python -m training.screen
"""

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from harken.models.review_encoder import review_encoder
from harken.models.runtime import sigmoid
from harken.models.screen import BUCKETS, Screen, hashed_words
from training.paths import HELD_OUT_SCORES, WEIGHTS
from training.review_data import labelled_reviews, unlabelled

TAUGHT = 8_000  # the likeliest unlabelled texts, which the encoder reads; the rest count as not privacy
KEPT = 0.99  # of the held-out privacy reviews that the encoder finds
FOLDER = WEIGHTS / "screen"


def features(texts: pd.Series) -> sparse.csr_matrix:
    words = hashed_words(pa.array(list(texts)))
    values = np.repeat(1 / np.sqrt(np.bincount(words.text)[words.text]), 3)
    return sparse.csr_matrix((values, (np.repeat(words.text, 3), words.features.ravel())), (len(texts), BUCKETS))


def fitted(rows: sparse.csr_matrix, chance: np.ndarray) -> LogisticRegression:
    """On soft labels: a row is a positive with weight `chance`, and a negative with the rest."""
    yes, no = np.flatnonzero(chance > 0.02), np.flatnonzero(chance < 0.98)
    labels, weights = np.r_[np.ones(len(yes)), np.zeros(len(no))], np.r_[chance[yes], 1 - chance[no]]
    return LogisticRegression(C=4, solver="liblinear", dual=True, tol=0.05, random_state=0).fit(
        rows[np.r_[yes, no]], labels, sample_weight=weights
    )


def save(model: LogisticRegression, cut: float) -> None:
    FOLDER.mkdir(exist_ok=True)
    np.savez_compressed(
        FOLDER / "weights.npz", weights=model.coef_[0].astype(np.float16), bias=model.intercept_[0], cut=cut
    )


def main() -> None:
    labelled, corpus = labelled_reviews(), unlabelled("corpus")
    held_out = pd.read_parquet(HELD_OUT_SCORES)
    pool = corpus[~corpus.id.isin(held_out.id) & ~corpus.text.isin(labelled.text)]
    known = labelled[~labelled.held_out]
    rows = features(pd.concat([pool.text, known.text]))
    chance = np.r_[np.zeros(len(pool)), known.privacy]

    first = fitted(rows, chance)
    likeliest = np.argsort(-sigmoid(first.decision_function(rows[: len(pool)])))[:TAUGHT]
    chance[likeliest] = review_encoder().read(pool.text.iloc[likeliest].tolist()).privacy
    model = fitted(rows, chance)

    save(model, cut=0)
    scores = Screen(FOLDER).scores(pa.array(list(held_out.text)))
    found = held_out.score.to_numpy() >= 0.5
    cut = np.quantile(scores[found], 1 - KEPT)
    save(model, cut)
    print(f"cut {cut:.4f} passes {np.mean(scores >= cut):.1%} of {len(scores)} held-out texts, {found.sum()} privacy")


if __name__ == "__main__":
    main()
