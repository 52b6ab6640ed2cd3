"""A researcher's own policy concern, by the method of Dima and Massey and by active learning."""

from pathlib import Path


def refill(root: Path, study: str, task: str) -> str | None:
    """The hook that `harken.study.queues` describes."""
    from harken.study.concerns.steps import refill_task

    return refill_task(root, study, task)
