"""Distil the sieve from the review encoder, on the texts that come nearest to passing the screen.

python -m training.sieve
"""

from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import torch
from tokenizers import Tokenizer
from torch.nn import Linear, functional
from transformers import AutoModel

from harken.models.review_models import review_models
from harken.models.sieve import EMBEDDING_STEP, REACHES, WEIGHT_STEP
from training.encoder import BASE
from training.loop import DEVICE, by_length, fit, padded, seed_everything
from training.paths import CHECKPOINTS, WEIGHTS, is_held_out
from training.review_data import labelled_reviews, unlabelled

WIDTH, HIDDEN = 96, 64
TAUGHT = 61_000  # the likeliest corpus texts, which the encoder reads
NEXT_LIKELIEST, ORDINARY = 70_000, 20_000  # a sample of the next ones counts as not privacy
EPOCHS, BATCH_TOKENS, TEMPERATURE = 4, 5_000, 1.5


class Network(torch.nn.Module):
    def __init__(self, embeddings: torch.Tensor) -> None:
        super().__init__()
        self.embeddings = torch.nn.Embedding.from_pretrained(embeddings, freeze=False, padding_idx=0)
        self.first, self.second = Linear(3 * WIDTH, WIDTH), Linear(3 * WIDTH, WIDTH)
        self.hidden, self.output = Linear(WIDTH, HIDDEN), Linear(HIDDEN, 1)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        present = (ids != 0)[..., None]
        tokens = self.embeddings(ids * (torch.rand(ids.shape, device=DEVICE) > 0.04))  # so that no one word decides
        tokens = self.first(windows(tokens, REACHES[0])).relu() * present
        tokens = (tokens + self.second(windows(tokens, REACHES[1])).relu()) * present
        return self.output(self.hidden(functional.dropout(tokens.max(1).values, 0.1)).relu())[:, 0]


def windows(tokens: torch.Tensor, reach: int) -> torch.Tensor:
    wide = functional.pad(tokens, (0, 0, reach, reach))
    return torch.cat([wide[:, : -2 * reach], tokens, wide[:, 2 * reach :]], 2)


def taught_texts() -> pd.DataFrame:
    models, labelled = review_models(), labelled_reviews().query("not held_out")
    corpus = unlabelled("corpus").text
    corpus = corpus[~corpus.map(is_held_out)]
    corpus = corpus.iloc[np.argsort(-models.screen.word_logits(pa.array(corpus.tolist())))]
    read, rest = corpus[:TAUGHT], corpus[TAUGHT:]
    labelled = labelled[~labelled.text.isin(read)]
    ordinary = rest[~rest.isin(labelled.text)][:NEXT_LIKELIEST].sample(ORDINARY, random_state=0)
    chance = [*models.encoder.read(read.tolist()).privacy, *(0.02 + 0.88 * labelled.privacy), *[0.002] * ORDINARY]
    return pd.DataFrame({"text": [*read, *labelled.text, *ordinary], "chance": chance})


def narrowed_embeddings(rows: list[list[int]]) -> torch.Tensor:
    """MiniLM's word vectors along the directions in which the words of reviews differ most."""
    stock = AutoModel.from_pretrained(BASE).embeddings.word_embeddings.weight.data
    uses = torch.bincount(torch.tensor([piece for row in rows for piece in row]), minlength=len(stock))
    stock = functional.normalize(stock - stock[uses > 0].mean(0))
    narrow = stock @ torch.linalg.svd(stock * uses[:, None] ** 0.25, full_matrices=False).Vh[:WIDTH].T
    return (0.5 * narrow / narrow[uses > 0].std()).index_fill(0, torch.tensor(0), 0)


def batch_loss(model: Network, batch: list[tuple[list[int], float]]) -> torch.Tensor:
    wanted = (torch.tensor([chance for _, chance in batch], device=DEVICE).logit(1e-3) / TEMPERATURE).sigmoid()
    found = model(padded([ids for ids, _ in batch]))
    return functional.binary_cross_entropy_with_logits(found, wanted, reduction="sum") / 100


def export(model: Network) -> None:
    layers = {name: layer for name, layer in model.cpu().named_children() if isinstance(layer, Linear)}
    arrays = {name: torch.cat([layer.weight.T, layer.bias[None]]).detach().numpy() for name, layer in layers.items()}
    arrays |= {name: np.rint(arrays[name] / WEIGHT_STEP).astype(np.int16) for name in ("first", "second")}
    embeddings = np.rint(model.embeddings.weight.data.numpy() / EMBEDDING_STEP).clip(-127, 127).astype(np.int8)
    np.savez_compressed(WEIGHTS / "screen" / "sieve.npz", embeddings=embeddings, **arrays)


def main() -> None:
    rng, texts = seed_everything(), taught_texts()
    tokenizer = Tokenizer.from_file(str(WEIGHTS / "review-encoder" / "tokenizer.json"))
    rows = [encoding.ids[:200] for encoding in tokenizer.encode_batch(texts.text.tolist(), add_special_tokens=False)]
    examples = [(ids, chance) for ids, chance in zip(rows, texts.chance, strict=True) if ids]
    model = Network(narrowed_embeddings(rows)).to(DEVICE)
    steps = [batch for _ in range(EPOCHS) for batch in by_length(examples, lambda e: len(e[0]), BATCH_TOKENS, rng)]
    groups = [{"params": list(model.parameters()), "lr": 2e-3}]
    fit(model, groups, steps, partial(batch_loss, model), CHECKPOINTS / "sieve.pt")
    export(model)


if __name__ == "__main__":
    main()
