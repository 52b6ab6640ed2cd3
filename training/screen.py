"""Distil the screen's word weights from the review encoder, over the whole corpus. `training.calibrate` sets the cut.

python -m training.screen
"""

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from harken.models.review_models import review_models
from harken.models.screen import BUCKETS, hashed_words
from training.paths import WEIGHTS, is_held_out
from training.review_data import labelled_reviews, split, unlabelled

TAUGHT = 4_000  # the likeliest unlabelled texts, which the encoder reads; the rest count as not privacy
FOLDER = WEIGHTS / "screen"


def features(texts: pd.Series) -> sparse.csr_matrix:
    words = hashed_words(pa.array(list(texts)))
    values = np.repeat(1 / np.sqrt(np.bincount(words.text)[words.text]), 3)
    return sparse.csr_matrix((values, (np.repeat(words.text, 3), words.features.ravel())), (len(texts), BUCKETS))


def fitted(rows: sparse.csr_matrix, chance: np.ndarray) -> LogisticRegression:
    """On soft labels: a row is a positive with weight `chance`, and a negative with the rest."""
    yes, no = np.flatnonzero(chance > 0.02), np.flatnonzero(chance < 0.98)
    labels, weights = np.r_[np.ones(len(yes)), np.zeros(len(no))], np.r_[chance[yes], 1 - chance[no]]
    return LogisticRegression(C=6, solver="liblinear", dual=True, tol=0.05, random_state=0).fit(
        rows[np.r_[yes, no]], labels, sample_weight=weights
    )


def main() -> None:
    known = pd.concat([labelled_reviews(), split("people_labelled")])
    corpus = unlabelled("corpus")
    pool = corpus.text[~corpus.text.map(is_held_out) & ~corpus.text.isin(known.text)]
    known = known[~known.text.map(is_held_out)]
    rows = features(pd.concat([pool, known.text]))
    chance = np.r_[np.zeros(len(pool)), known.privacy]

    first = fitted(rows, chance)
    FOLDER.mkdir(exist_ok=True)
    save(first)  # reading needs a screen, though it has no weight in the score before calibration
    likeliest = np.argsort(-first.decision_function(rows[: len(pool)]))[:TAUGHT]
    chance[likeliest] = review_models().encoder.read(pool.iloc[likeliest].tolist()).privacy
    save(fitted(rows, chance))


def save(model: LogisticRegression) -> None:
    weights = model.coef_[0].astype(np.float16)
    np.savez_compressed(FOLDER / "weights.npz", weights=weights, bias=model.intercept_[0], cut=0)


if __name__ == "__main__":
    main()
