"""The training loop that every recipe shares."""

import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import torch

T = TypeVar("T")
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
CHECKPOINT_EVERY = 100


def seed_everything() -> random.Random:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    return random.Random(0)


def by_length(examples: Sequence[T], length: Callable[[T], int], tokens: int, rng: random.Random) -> list[list[T]]:
    """Shuffled batches of about `tokens` tokens, each of texts of similar length, so little is spent on padding."""
    batches: list[list[T]] = [[]]
    for example in sorted(examples, key=lambda example: length(example) + 2 * rng.random()):
        if (len(batches[-1]) + 1) * length(example) > tokens:
            batches.append([])
        batches[-1].append(example)
    rng.shuffle(batches)
    return [batch for batch in batches if batch]


def padded(rows: Sequence[Sequence[int]], fill: int = 0) -> torch.Tensor:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[fill] * (width - len(row))] for row in rows], device=DEVICE)


def fit(
    model: torch.nn.Module,
    groups: list[dict],
    batches: Sequence[T],
    loss_of: Callable[[T], torch.Tensor],
    checkpoint: Path,
    *,
    final_rate: float = 0.0,
    settling: Sequence[torch.nn.Module] = (),
    settled_at: int = 0,
) -> None:
    """Warm up, hold, then decay to `final_rate` of the peak. Goes on from `checkpoint` if it exists.

    The `settling` modules are frozen from step `settled_at`: the lowest layers change least, and skipping their
    gradients buys more steps.
    """
    total = len(batches)
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 50, 1, final_rate + (total - step) / (0.7 * total))
    )
    parts: dict = {"model": model, "optimiser": optimiser, "schedule": schedule}
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    if checkpoint.exists():
        for name, state in torch.load(checkpoint, map_location=DEVICE).items():
            parts[name].load_state_dict(state)
    model.train()
    started, losses = time.monotonic(), []
    for step in range(schedule.last_epoch, total):
        for module in settling if step >= settled_at else ():
            module.requires_grad_(False)
        loss = loss_of(batches[step])
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if (step + 1) % CHECKPOINT_EVERY == 0 or step + 1 == total:
            torch.save({name: part.state_dict() for name, part in parts.items()}, checkpoint.with_suffix(".tmp"))
            checkpoint.with_suffix(".tmp").replace(checkpoint)
            print(
                f"{step + 1}/{total} loss {sum(losses) / len(losses):.4f} {time.monotonic() - started:.0f} s",
                flush=True,
            )
            losses = []
    model.eval()
