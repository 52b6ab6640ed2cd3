"""Run a stage over batches."""
