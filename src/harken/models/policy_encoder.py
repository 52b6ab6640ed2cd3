"""The concerns that a policy sentence speaks to, and a vector of its meaning, from one pass of one encoder."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from harken.models.encoder import Encoder
from harken.models.runtime import WEIGHTS, sigmoid, unit_rows

if TYPE_CHECKING:
    from tokenizers import Tokenizer

EMBEDDING_WIDTH = 128
THRESHOLD = 0.67  # even odds, as training weighed positives twice; held-out F1 is best about here
_HEADING_TOKENS, _LEAD_IN_TOKENS, _SENTENCE_TOKENS = 10, 28, 320


class Tokens(NamedTuple):
    ids: list[int]
    context: int  # how many of them come before the sentence


class Codings(NamedTuple):
    scores: np.ndarray  # a row a sentence, a column for each of `PolicyEncoder.labels`
    embeddings: np.ndarray  # unit vectors


def tokenise(
    tokenizer: "Tokenizer", sentences: Sequence[str], headings: Sequence[str], lead_ins: Sequence[str]
) -> list[Tokens]:
    """The start of the heading, the end of the lead-in, then the sentence."""
    start, stop = tokenizer.encode("").ids  # [CLS] and [SEP]
    parts = (
        tokenizer.encode_batch_fast(list(texts), add_special_tokens=False) for texts in (headings, lead_ins, sentences)
    )
    rows = []
    for heading, lead_in, sentence in zip(*parts, strict=True):
        context = [start, *heading.ids[:_HEADING_TOKENS], stop, *lead_in.ids[-_LEAD_IN_TOKENS:]]
        context += [stop] if lead_in.ids else []
        rows.append(Tokens([*context, *sentence.ids[:_SENTENCE_TOKENS], stop], len(context)))
    return rows


class PolicyEncoder:
    def __init__(self, folder: Path) -> None:
        self._encoder = Encoder(folder)
        self.labels: list[str] = json.loads((folder / "labels.json").read_text(encoding="utf-8"))

    def read(self, sentences: Sequence[str], headings: Sequence[str], lead_ins: Sequence[str]) -> Codings:
        """A label (`N4`, or `N4!` for its denial) applies where its score is `THRESHOLD` or more."""
        rows, head = tokenise(self._encoder.tokenizer, sentences, headings, lead_ins), self._encoder.head

        def reduce(row: int, tokens: np.ndarray) -> np.ndarray:
            own = tokens[rows[row].context :]
            # The strongest word counts as well as the whole, since one word in a long list can be the finding.
            logits = head("sentence", own.mean(0)) + head("word", own).max(0)
            return np.concatenate([logits, head("embedding", own.mean(0))])

        found = self._encoder.reduced([row.ids for row in rows], reduce).reshape(-1, len(self.labels) + EMBEDDING_WIDTH)
        return Codings(sigmoid(found[:, : len(self.labels)]), unit_rows(found[:, len(self.labels) :]))


@cache
def policy_encoder() -> PolicyEncoder:
    return PolicyEncoder(WEIGHTS / "policy-encoder")
