"""What is rising, and what changed since a date."""

from harken.trends.spikes import Signal, signals

__all__ = ["Signal", "signals"]
