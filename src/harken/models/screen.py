"""Set aside the reviews that are plainly off the topic: by their words' weights, and then by a sieve."""

import re
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import Stemmer

from harken.models.runtime import sigmoid
from harken.models.sieve import Sieve

BUCKETS = 1 << 18
# Long reviews are scored in stretches, so that a point made in passing is not drowned by the rest.
STRETCH_WORDS = 60
_SUREST = 12
_NOT_WORD = re.compile(r"[\W_]+")


class Words(NamedTuple):
    """One entry for each word of a batch of texts."""

    text: np.ndarray
    position: np.ndarray
    features: np.ndarray  # three buckets: the stem, its first letters (which survive typos), the stem pair


def hashed_words(texts: pa.Array) -> Words:
    lists = pc.utf8_split_whitespace(pc.replace_substring_regex(pc.utf8_lower(texts), r"[.,!?/()\-]+", " "))
    words, text = pc.list_flatten(lists), pc.list_parent_indices(lists)
    present = pc.not_equal(words, "")
    coded, text = words.filter(present).dictionary_encode(), text.filter(present).to_numpy()
    # Python sees each distinct word once; the rest is array arithmetic.
    stems = Stemmer.Stemmer("english", 0).stemWords([_NOT_WORD.sub("", word) for word in coded.dictionary.to_pylist()])
    index = coded.indices.to_numpy()
    stem = np.array([zlib.crc32(stem.encode()) for stem in stems], dtype=np.int64)[index]
    prefix = np.array([zlib.crc32(stem[:4].encode(), 1) for stem in stems], dtype=np.int64)[index]
    position = np.arange(len(text)) - np.searchsorted(text, text)
    pair = (np.where(position > 0, np.roll(stem, 1), 1) * 1_000_003 + stem) >> 3
    return Words(text, position, np.column_stack([stem, prefix, pair]) % BUCKETS)


class Screen:
    """A sieve needs a whole corpus to learn from, so a screen that a user trained has only word weights."""

    def __init__(self, folder: Path) -> None:
        self._sieve = None
        with np.load(folder / "weights.npz") as saved:
            self._weights = saved["weights"].astype(np.float64)
            self._bias = float(saved["bias"])
            self.cut = float(saved["cut"])
            if "mix" in saved:
                self._sieve = Sieve(folder / "sieve.npz", folder.parent / "review-encoder" / "tokenizer.json")
                self._mix, self.word_cut = saved["mix"], float(saved["word_cut"])

    def scores(self, texts: pa.Array) -> np.ndarray:
        """A rough probability for each text. Those of `cut` or more deserve the encoder."""
        logits = self.word_logits(texts)
        if self._sieve:
            passed = np.flatnonzero(logits >= self.word_cut)
            logits[passed] = self._sieved(texts.take(passed), logits[passed])
        return sigmoid(logits)

    def logits(self, texts: pa.Array) -> np.ndarray:
        """With no text spared the sieve."""
        return self._sieved(texts, self.word_logits(texts))

    def _sieved(self, texts: pa.Array, word_logits: np.ndarray) -> np.ndarray:
        if not self._sieve:
            return word_logits
        by_words, by_sieve, bias = self._mix
        return by_words * word_logits + by_sieve * self._sieve.logits(texts.to_pylist()) + bias

    def word_logits(self, texts: pa.Array) -> np.ndarray:
        words = hashed_words(texts)
        starts = words.position % STRETCH_WORDS == 0
        stretch = np.cumsum(starts) - 1
        sums = np.bincount(stretch, self._weights[words.features].sum(1))
        best = np.full(len(texts), -np.inf)
        np.maximum.at(best, words.text[starts], sums / np.sqrt(np.bincount(stretch)))
        return np.clip(best + self._bias, -_SUREST, _SUREST)
