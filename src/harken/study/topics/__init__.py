"""Hark's method for a new topic of reviews: sample, label, train, evaluate."""

from harken.study.topics.tasks import refill

__all__ = ["refill"]
