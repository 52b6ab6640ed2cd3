"""A second look at the reviews that the screen's word weights let through."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from harken.models.convolutions import Convolutions


class Sieve:
    def __init__(self, weights: Path, tokenizer: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.encode_special_tokens = True
        self._network = Convolutions(weights)

    def logits(self, texts: Sequence[str]) -> np.ndarray:
        encodings = self._tokenizer.encode_batch_fast(texts, add_special_tokens=False)
        return self._network.logits([encoding.ids for encoding in encodings])[:, 0]
