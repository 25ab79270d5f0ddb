"""The operations behind `torch.nn.functional`, one module to a kind."""
