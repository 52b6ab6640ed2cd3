"""Train the policy encoder: the codebook's concerns and their denials, and an embedding for search.

python -m training.policy_encoder
"""

import json
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch.nn import functional

from harken.models.policy_encoder import EMBEDDING_WIDTH, Tokens, tokenise
from training.encoder import HeadedEncoder, mean_over
from training.loop import DEVICE, by_length, fit, seed_everything
from training.paths import CHECKPOINTS, WEIGHTS
from training.policy_data import labelled_sentences

CONCERNS = [
    *(f"N{number}" for number in range(3, 22)),
    *("SHARE", "SELL", "LAW", "ACCESS", "DELETE", "OPTOUT", "RETAIN", "SECURE"),
    *("BREACH", "CHILD", "ABROAD", "CONTACT", "DNT", "SENSOR", "PUBLIC", "AI"),
]
LABELS = [concern + mark for concern in CONCERNS for mark in ("", "!")]
EPOCHS, BATCH_TOKENS, POSITIVE_WEIGHT = 4, 1000, 2.0
DISTILLED = 3_000  # sentences that also teach the embedding
CHECKPOINT = CHECKPOINTS / "policy.pt"
FOLDER = WEIGHTS / "policy-encoder"

# A label's logit is its own, its concern's and its stance's, so that a rare denial borrows from the common ones.
SHARING = torch.cat(
    [
        torch.eye(len(LABELS)),
        torch.eye(len(CONCERNS)).repeat_interleave(2, 1),
        0.5 * torch.eye(2).repeat(1, len(CONCERNS)),
    ]
).to(DEVICE)
HEADS = {"sentence": len(SHARING), "word": len(SHARING), "embedding": EMBEDDING_WIDTH}


class Example(NamedTuple):
    tokens: Tokens
    wanted: list[float]
    meaning: torch.Tensor | None


def tokens_of(model: HeadedEncoder, rows: pd.DataFrame) -> list[Tokens]:
    tokenizer = model.tokenizer.backend_tokenizer
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenise(tokenizer, rows.text, rows.heading, rows.lead_in)


def outputs(model: HeadedEncoder, rows: list[Tokens]) -> tuple[torch.Tensor, torch.Tensor]:
    hidden, present = model.hidden([row.ids for row in rows])
    context = torch.tensor([row.context for row in rows], device=DEVICE)
    own = present & (torch.arange(present.shape[1], device=DEVICE) >= context[:, None])
    mean = mean_over(hidden, own)
    words = (model.heads["word"](hidden) @ SHARING).masked_fill(~own[..., None], -1e4).amax(1)
    return model.heads["sentence"](mean) @ SHARING + words, model.heads["embedding"](mean)


def batch_loss(model: HeadedEncoder, batch: list[Example]) -> torch.Tensor:
    logits, embeddings = outputs(model, [example.tokens for example in batch])
    wanted = torch.tensor([example.wanted for example in batch], device=DEVICE)
    weight = torch.tensor(POSITIVE_WEIGHT)
    loss = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="sum", pos_weight=weight)
    if rows := [i for i, example in enumerate(batch) if example.meaning is not None]:
        meanings = torch.stack([batch[i].meaning for i in rows])
        loss = loss + 6 * (1 - functional.cosine_similarity(embeddings[rows], meanings)).sum()
    return loss / 25


def stock_meanings(model: HeadedEncoder, texts: pd.Series) -> dict[str, torch.Tensor]:
    """The stock model's embeddings, cut to their main directions, which the embedding head starts out giving."""
    stock = functional.normalize(model.eval().pooled(model.tokenise(list(texts), 128)))
    directions = torch.linalg.svd(stock, full_matrices=False).Vh[:EMBEDDING_WIDTH]
    model.heads["embedding"].weight.data, model.heads["embedding"].bias.data[:] = directions.contiguous().clone(), 0
    return dict(zip(texts, stock @ directions.T, strict=True))


def export(model: HeadedEncoder) -> None:
    heads = {name: model.head_arrays(name) @ SHARING.cpu().numpy() for name in ("sentence", "word")}
    model.export(FOLDER, {**heads, "embedding": model.head_arrays("embedding").astype(np.float32)})
    (FOLDER / "labels.json").write_text(json.dumps(LABELS), encoding="utf-8")


def main() -> None:
    rng = seed_everything()
    model = HeadedEncoder(HEADS, dropout=0.05)
    model.heads["sentence"].bias.data[: len(LABELS)] = -5
    rows = labelled_sentences().query("split == 'train'")
    meanings = stock_meanings(model, rows.text.sample(DISTILLED, random_state=0))
    examples = [
        Example(tokens, [float(label in codes) for label in LABELS], meanings.get(text))
        for tokens, text, codes in zip(tokens_of(model, rows), rows.text, rows.codes, strict=True)
    ]
    steps = [b for _ in range(EPOCHS) for b in by_length(examples, lambda e: len(e.tokens.ids), BATCH_TOKENS, rng)]
    groups, lowest = model.parameter_groups(2e-4, 2e-3), [model.body.embeddings, *model.body.encoder.layer[:2]]
    loss_of = partial(batch_loss, model)
    fit(model, groups, steps, loss_of, CHECKPOINT, settling=lowest, settled_at=len(steps) * 2 // 5)
    export(model)


if __name__ == "__main__":
    main()
