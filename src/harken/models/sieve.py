"""A small convolutional network that takes a second look at what the screen's word weights let through."""

from collections.abc import Sequence
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

# Weights and activations are multiples of these. Their sums are then exact in float32, in whatever order they are
# added, so a text's result does not depend on its batch.
EMBEDDING_STEP, WEIGHT_STEP, ACTIVATION_STEP = 1 / 32, 1 / 1024, 1 / 32
REACHES = (1, 2)  # how far each layer looks to either side
_CHUNK_TOKENS = 1_500  # small enough to stay in the processor's cache


class Sieve:
    def __init__(self, weights: Path, tokenizer: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.encode_special_tokens = True
        with np.load(weights) as saved:
            self._embeddings = saved["embeddings"] * np.float32(EMBEDDING_STEP)
            self._layers = [saved[name] * np.float32(WEIGHT_STEP) for name in ("first", "second")]
            self._hidden, self._output = (saved[name].astype(np.float64) for name in ("hidden", "output"))

    def logits(self, texts: Sequence[str]) -> np.ndarray:
        rows = [encoding.ids for encoding in self._tokenizer.encode_batch_fast(texts, add_special_tokens=False)]
        chunk = np.cumsum([len(row) + 1 for row in rows]) // _CHUNK_TOKENS
        bounds = [*np.flatnonzero(np.diff(chunk, prepend=-1)), len(rows)]
        strongest = np.zeros((len(rows), len(self._hidden) - 1))
        for start, end in pairwise(bounds):
            strongest[start:end] = self._strongest_features(rows[start:end])
        hidden = np.maximum(strongest @ self._hidden[:-1] + self._hidden[-1], 0)
        return np.round(hidden @ self._output[:-1] + self._output[-1], 6)[:, 0]

    def _strongest_features(self, rows: Sequence[list[int]]) -> np.ndarray:
        """The texts lie end to end, with gaps that no layer sees across."""
        gap = [0] * max(REACHES)
        ids = np.fromiter(chain.from_iterable(row + gap for row in rows), np.intp)
        is_gap = ids == 0
        first = _convolved(self._embeddings[ids], self._layers[0], REACHES[0])
        first = np.rint(first / ACTIVATION_STEP) * ACTIVATION_STEP
        first[is_gap] = 0
        second = first + _convolved(first, self._layers[1], REACHES[1])
        second[is_gap] = 0
        ends = np.cumsum([0, *(len(row) + len(gap) for row in rows)])
        return np.array([second[start:end].max(0) for start, end in pairwise(ends)])


def _convolved(tokens: np.ndarray, weights: np.ndarray, reach: int) -> np.ndarray:
    before, own, after = np.split(weights[:-1], 3)
    sums = tokens @ own + weights[-1]
    sums[reach:] += tokens[:-reach] @ before
    sums[:-reach] += tokens[reach:] @ after
    return np.maximum(sums, 0, out=sums)
