"""The distinct sentences of a corpus, as numbers. A sentence is known by its row."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from harken.policies.sentences import Sentence
from harken.study.tasks import item_key

Rows = Sequence[int] | np.ndarray
_TRAIN_SHARE = 2 / 3


@dataclass(frozen=True)
class Features:
    vectors: np.ndarray  # unit embeddings
    words: sparse.csr_array  # see `word_table`

    def __len__(self) -> int:
        return len(self.vectors)

    def take(self, rows: Rows) -> "Features":
        rows = np.asarray(rows, np.int64)
        return Features(self.vectors[rows], self.words[rows])

    def then(self, other: "Features") -> "Features":
        return Features(np.vstack([self.vectors, other.vectors]), sparse.vstack([self.words, other.words], "csr"))


@dataclass(frozen=True)
class Pool:
    keys: np.ndarray  # the keys that labels have, sorted
    features: Features
    is_test: np.ndarray  # a sentence that any train policy has is a train sentence
    read: Callable[[Rows], list[Sentence]]
    seed: int

    def __len__(self) -> int:
        return len(self.keys)

    def rows_of(self, keys: Iterable[str]) -> dict[str, int]:
        """Of those keys that the pool has."""
        wanted = np.array(list(keys), self.keys.dtype)
        places = np.searchsorted(self.keys, wanted).clip(max=len(self) - 1)
        return {key.decode(): int(row) for key, row in zip(wanted, places, strict=True) if self.keys[row] == key}

    def shuffled(self, rows: np.ndarray) -> np.ndarray:
        """In a seeded random order that two sentences keep, whatever other sentences come and go."""
        return rows[np.argsort(self._lots[rows], kind="stable")]

    @cached_property
    def train_rows(self) -> np.ndarray:
        """Shuffled, so that the first few are a random sample."""
        return self.shuffled(np.flatnonzero(~self.is_test))

    @cached_property
    def identity(self) -> str:
        return hashlib.sha256(self.keys.tobytes()).hexdigest()[:12]

    @cached_property
    def _lots(self) -> np.ndarray:
        lots = self.keys.view(np.uint64).reshape(len(self), 2)[:, 1] ^ np.uint64(_lot(self.seed, ""))
        for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):  # the mixing steps of SplitMix64
            lots = (lots ^ (lots >> np.uint64(31))) * np.uint64(multiplier)
        return lots


def key_of(sentence: Sentence) -> str:
    return item_key(sentence.text, lead_in=sentence.lead_in)


def distinct(keys: Sequence[str], is_test: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The keys once each and sorted, where each first occurs, and whether all its occurrences are in test policies."""
    unique, first, inverse = np.unique(np.array(keys, "S16"), return_index=True, return_inverse=True)
    return unique, first, np.bincount(inverse, ~is_test) == 0


def is_test_policy(name: str, seed: int) -> bool:
    """Each policy draws its own lot, so none changes sides when others are added."""
    return _lot(seed, name) >= _TRAIN_SHARE * 2**64


def _lot(seed: int, name: str) -> int:
    return int.from_bytes(hashlib.sha256(f"{seed}\0{name}".encode()).digest()[:8])
