"""The T5 model that writes issues and titles."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from harken.models.prompts import INPUT_TOKENS
from harken.models.runtime import RUNTIME_OPTIONS, map_by_length

_LONGEST_OUTPUT = 36


class Candidate(NamedTuple):
    text: str
    probability: float


class Generator:
    def __init__(self, folder: Path) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True
        self._tokenizer.enable_truncation(INPUT_TOKENS)
        self._model = ctranslate2.Translator(str(folder), **RUNTIME_OPTIONS)
        self.copy_rates: dict[str, float] = json.loads((folder / "copy_rates.json").read_text(encoding="utf-8"))

    def candidates(self, prompts: Sequence[str], count: int) -> list[list[Candidate]]:
        """The `count` likeliest outputs for each prompt, by beam search."""

        def run(batch: list[list[str]]) -> list[list[Candidate]]:
            results = self._model.translate_batch(
                batch,
                beam_size=count,
                num_hypotheses=count,
                length_penalty=0,
                max_decoding_length=_LONGEST_OUTPUT,
                return_scores=True,
                disable_unk=True,
            )
            return [
                [
                    Candidate("".join(pieces).replace("▁", " ").strip(), math.exp(score))
                    for pieces, score in zip(result.hypotheses, result.scores, strict=True)
                ]
                for result in results
            ]

        return map_by_length(run, [encoding.tokens for encoding in self._tokenizer.encode_batch(list(prompts))], len)
