import torch

def column(x, j):
    # pick column j, then drop the extra dim
    return x[:, [j]].squeeze(1)

def row_normalize(x):
    totals = x.sum(dim=1)
    return x / totals

def flatten_batch(images):
    return images.reshape(len(images), -1)

def last_rows(x, n):
    return x[len(x) - n:]
