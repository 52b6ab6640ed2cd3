"""Stage: language, then the screen, then the encoder on what the screen lets through."""

from functools import partial

import numpy as np
import pyarrow as pa

from harken.engines.stage import Stage
from harken.models.language import READABLE, languages
from harken.models.review_encoder import review_encoder
from harken.models.runtime import model_version
from harken.models.screen import screen
from harken.workspace.schemas import STORED

_REVISION = 1  # raise it when a change to this stage's code changes its results
_ENCODER_ROWS = 4_000


def classify_stage(*, screened: bool) -> Stage:
    version = f"{_REVISION}-{model_version('review-encoder')}-{model_version('screen')}{'' if screened else '-all'}"
    rows = 20_000 if screened else _ENCODER_ROWS
    return Stage("scores", "Finding privacy reviews", version, rows, partial(classify, screened=screened))


def classify(batch: pa.RecordBatch, *, screened: bool) -> pa.RecordBatch:
    """From `text_id` and `text` to the `scores` table."""
    texts = batch["text"].to_pylist()
    language = languages(texts)
    readable = np.isin(language, READABLE)
    privacy = screen().scores(batch["text"]) if screened else np.zeros(len(texts))
    wanted = readable & (privacy >= screen().cut) if screened else readable

    quality = np.zeros(len(texts))
    emotion = np.full(len(texts), None, dtype=object)
    passages = np.zeros((len(texts), 2), dtype=np.int32)
    chosen = np.flatnonzero(wanted)
    for start in range(0, len(chosen), _ENCODER_ROWS):
        rows = chosen[start : start + _ENCODER_ROWS]
        found = review_encoder().read([texts[row] for row in rows])
        privacy[rows], quality[rows] = found.privacy, found.quality
        emotion[rows], passages[rows] = found.emotion, found.passages

    columns = {
        "text_id": batch["text_id"],
        "language": language,
        "privacy_score": pa.array(privacy, mask=~readable),
        "emotion": emotion,
        "quality": pa.array(quality, mask=~wanted),
        "passage_start": pa.array(passages[:, 0], mask=~wanted),
        "passage_end": pa.array(passages[:, 1], mask=~wanted),
    }
    return pa.RecordBatch.from_pydict(columns, STORED["scores"])
