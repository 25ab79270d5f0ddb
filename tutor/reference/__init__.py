"""What there is to know about each name of `torch.Tensor`. docs/reference.md describes it."""
