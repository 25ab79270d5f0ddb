"""Tensor Tutor: learn PyTorch tensors by watching their memory move."""
