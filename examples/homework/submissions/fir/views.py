def column(x, j):
    return x.t()[j]


def flatten_batch(images):
    return images.view(images.shape[0], -1)


def last_rows(x, n):
    return x.narrow(0, len(x) - n, n)
