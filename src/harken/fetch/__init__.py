"""Get reviews and policies over the network."""
