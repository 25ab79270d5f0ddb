"""How much of a tensor or a run a trace keeps. Standard library only: workers import it."""

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any

CELL_BUDGET = 256
"""Tensors up to this many elements are kept whole, and animated."""

ABSENT = "absent"
"""In place of a value that was not computed."""

LEAD_UP = 64
"""How many folded steps may be recalled for a kept one. For an error, even past the limit."""

_EDGE_BUDGET = 128
_WIDEST_EDGES = 8


def kept_indices(shape: Sequence[int]) -> tuple[tuple[int, ...], ...]:
    """For each dim, the indices that are kept: all of a small tensor, the edges of a large one."""
    if 0 in shape:
        return tuple(() for _size in shape)
    counts = list(shape)
    if prod(counts) > CELL_BUDGET:
        counts = [min(size, _WIDEST_EDGES) for size in shape]
        while prod(counts) > _EDGE_BUDGET:
            # The widest dim gives way first; among equals, the outermost.
            counts[counts.index(max(counts))] -= 1
    return tuple(
        (*range((count + 1) // 2), *range(size - count // 2, size))
        for size, count in zip(shape, counts, strict=True)
    )


def kept_elements(shape: Sequence[int]) -> list[tuple[int, ...]]:
    """The full index of each kept element, in reading order."""
    return list(product(*kept_indices(shape)))


def broadcast_values(shape: Sequence[int], values: Sequence[Any], to: Sequence[int]) -> list[Any]:
    """What a tensor brings to each kept element of a larger shape; None where that is not kept."""
    if tuple(shape) == tuple(to):
        return list(values)
    kept = dict(zip(kept_elements(shape), values, strict=True))
    own = (index[len(to) - len(shape) :] for index in kept_elements(to))
    return [
        kept.get(tuple(0 if size == 1 else i for i, size in zip(index, shape, strict=True)))
        for index in own
    ]
