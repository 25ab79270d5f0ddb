"""How many bytes one element takes."""

import re


def itemsize(dtype: str) -> int:
    """From the bits in a name such as `int16`, so also for the dtypes that only PyTorch has."""
    bits = re.search(r"[1-9]\d*", dtype)
    return max(int(bits[0]) // 8, 1) if bits else 1
