"""A MiniLM encoder with linear heads."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from harken.models.runtime import RUNTIME_OPTIONS, map_by_length

WIDTH = 384


class Encoder:
    def __init__(self, folder: Path) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.encode_special_tokens = True  # a user's "[SEP]" is text
        self._body = ctranslate2.Encoder(str(folder), **RUNTIME_OPTIONS)
        with np.load(folder / "heads.npz") as heads:
            self._heads = {name: heads[name].astype(np.float64) for name in heads}

    def reduced(self, rows: Sequence[list[int]], reduce: Callable[[int, np.ndarray], np.ndarray]) -> np.ndarray:
        """Encode rows of token ids. `reduce` makes one vector of a row's position and its token vectors."""

        def run(batch: list[int]) -> list[np.ndarray]:
            hidden = np.asarray(self._body.forward_batch([rows[row] for row in batch]).last_hidden_state)
            return [reduce(row, tokens) for row, tokens in zip(batch, hidden, strict=True)]

        return np.array(map_by_length(run, range(len(rows)), lambda row: len(rows[row])), dtype=np.float64)

    def pooled(self, rows: Sequence[list[int]]) -> np.ndarray:
        return self.reduced(rows, lambda _, tokens: tokens.mean(0)).reshape(-1, WIDTH)

    def head(self, name: str, vectors: np.ndarray) -> np.ndarray:
        weights = self._heads[name]
        return vectors @ weights[:-1] + weights[-1]
