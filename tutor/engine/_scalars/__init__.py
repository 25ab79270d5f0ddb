"""Mathematics on plain Python numbers and lists, which the operations lift to tensors."""
