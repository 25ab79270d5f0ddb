import torch


def column(x, j):
    return x[:, j]


def row_normalize(x):
    totals = x.sum(dim=1, keepdim=True)
    return x / totals


def flatten_batch(images):
    return images.flatten(1)


def last_rows(x, n):
    return x[-n:]


print(row_normalize(torch.ones(2, 3)))
