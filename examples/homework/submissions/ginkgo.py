import torch

# 取出第 j 列
def column（x， j）：
    return x[:, j]

def row_normalize(x):
    return x / x.sum(dim=-1， keepdim=True)

def flatten_batch(images):
    return images.flatten(start_dim=1)

def last_rows(x, n):
    return x[-n:-1]
