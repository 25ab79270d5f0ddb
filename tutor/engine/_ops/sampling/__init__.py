"""Random numbers, as new tensors and in place."""
