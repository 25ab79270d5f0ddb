import torch

def column(x, j):
    return x.select(1, j)

def row_normalize(x):
    return x / x.sum(dim=1, keepdim=True

def flatten_batch(images):
    return images.reshape(images.shape[0], -1)

def last_rows(x, n):
    return x[-n:]
