"""Making tensors: from data, from a shape, from a range, or from NumPy."""
