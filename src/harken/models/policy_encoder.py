"""The concerns that a policy sentence speaks to, and a vector of its meaning."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from harken.models.convolutions import Convolutions
from harken.models.encoder import Encoder
from harken.models.runtime import WEIGHTS, sigmoid, unit_rows

if TYPE_CHECKING:
    from tokenizers import Tokenizer

EMBEDDING_WIDTH = 128
THRESHOLD = 0.57  # held-out F1 is best about here
_CONVOLUTIONS_SHARE = 0.45
_HEADING_TOKENS, _LEAD_IN_TOKENS, _SENTENCE_TOKENS = 8, 22, 280
_FRAGMENT_TOKENS = 8  # a longer sentence that ends in a full stop says its piece without its heading
# A fifth of a policy's tokens, and none bears on a concern. The encoder was trained without them.
_FILLER = (
    "the", "a", "an", "of", "and", "that", "this", "these", "also", "which", "is", "are", "be", "s", "##s",
    *".,;()[]-–—/'’‘“”*_•", '"',
)  # fmt: skip


class Tokens(NamedTuple):
    ids: tuple[int, ...]
    context: int  # how many of them come before the sentence


class Codings(NamedTuple):
    scores: np.ndarray  # a row a sentence, a column for each of `PolicyEncoder.labels`
    embeddings: np.ndarray  # unit vectors


def tokenise(
    tokenizer: "Tokenizer", sentences: Sequence[str], headings: Sequence[str], lead_ins: Sequence[str]
) -> list[Tokens]:
    """The start of the heading, the end of the lead-in, then the sentence."""
    start, stop = tokenizer.encode("").ids  # [CLS] and [SEP]
    filler = set(map(tokenizer.token_to_id, _FILLER))
    texts = list({*sentences, *headings, *lead_ins})
    encoded = zip(texts, tokenizer.encode_batch_fast(texts, add_special_tokens=False), strict=True)
    pieces = {text: [piece for piece in encoding.ids if piece not in filler] for text, encoding in encoded}
    rows = []
    for sentence, heading, lead_in in zip(sentences, headings, lead_ins, strict=True):
        own = pieces[sentence][:_SENTENCE_TOKENS] or [stop]
        stands_alone = len(own) > _FRAGMENT_TOKENS and sentence.endswith(".")
        context = [start]
        for part in ([] if stands_alone else pieces[heading][:_HEADING_TOKENS], pieces[lead_in][-_LEAD_IN_TOKENS:]):
            context += [*part, stop] if part else []
        rows.append(Tokens((*context, *own), len(context)))
    return rows


class PolicyEncoder:
    def __init__(self, folder: Path) -> None:
        self._encoder = Encoder(folder)
        self._convolutions = Convolutions(folder / "convolutions.npz")
        self.labels: list[str] = json.loads((folder / "labels.json").read_text(encoding="utf-8"))

    def read(self, sentences: Sequence[str], headings: Sequence[str], lead_ins: Sequence[str]) -> Codings:
        """A label (`N4`, or `N4!` for its denial) applies where its score is `THRESHOLD` or more."""
        given = tokenise(self._encoder.tokenizer, sentences, headings, lead_ins)
        places = {row: place for place, row in enumerate(dict.fromkeys(given))}
        rows, head = list(places), self._encoder.head

        def reduce(row: int, tokens: np.ndarray) -> np.ndarray:
            own = tokens[rows[row].context :]
            # The strongest word counts as well as the whole, since one word in a long list can be the finding.
            logits = head("sentence", own.mean(0)) + head("word", own).max(0)
            return np.concatenate([logits, head("embedding", own.mean(0))])

        ids = [list(row.ids) for row in rows]
        found = self._encoder.reduced(ids, reduce).reshape(-1, len(self.labels) + EMBEDDING_WIDTH)
        logits, embeddings = np.hsplit(found, [len(self.labels)])
        second_opinion = self._convolutions.logits(ids, [row.context for row in rows])
        scores = sigmoid(logits + _CONVOLUTIONS_SHARE * (second_opinion - logits))
        order = [places[row] for row in given]
        return Codings(scores[order], unit_rows(embeddings)[order])


@cache
def policy_encoder() -> PolicyEncoder:
    return PolicyEncoder(WEIGHTS / "policy-encoder")
