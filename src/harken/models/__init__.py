"""The runtime, and the shipped weights with their cards."""
