"""Facts about shapes and strides that captions, errors and warnings all rely on."""

from collections.abc import Sequence
from itertools import zip_longest
from math import prod
from typing import NamedTuple

from ..trace.model import TensorState

Shape = tuple[int, ...]


class Break(NamedTuple):
    """Where reading a tensor in order stops moving through storage evenly."""

    run: int
    """It happens after every this many elements."""
    usual: int
    odd: int
    """The jump inside the innermost run, and the one across this break."""


def breaks(tensor: TensorState) -> list[Break]:
    """The breaks, innermost first. A view can split or merge dims only between them."""
    dims = [pair for pair in zip(tensor.shape, tensor.strides, strict=True) if pair[0] > 1]
    found = []
    run, reach, expected = 1, 0, None
    for size, stride in reversed(dims):
        if expected is not None and stride != expected:
            found.append(Break(run, dims[-1][1], stride - reach))
        run, reach, expected = run * size, reach + (size - 1) * stride, size * stride
    return found


def blocking_break(tensor: TensorState, shape: Sequence[int]) -> Break | None:
    """A break that would fall inside one dim of `shape`, and so rules out a view."""
    row_ends = {prod(shape[dim:]) for dim in range(len(shape))}
    return next((found for found in breaks(tensor) if found.run not in row_ends), None)


def first_odd_jump(tensor: TensorState) -> int | None:
    """The first jump other than +1 that reading in order makes."""
    steps = [stride for size, stride in zip(tensor.shape, tensor.strides, strict=True) if size > 1]
    if steps and steps[-1] != 1:
        return steps[-1]
    return next((found.odd for found in breaks(tensor)), None)


def resolve(shape: Sequence[int], numel: int) -> Shape:
    """A requested shape with its -1 worked out."""
    rest = prod(size for size in shape if size != -1)
    return tuple(numel // max(rest, 1) if size == -1 else size for size in shape)


def clash(first: Sequence[int], second: Sequence[int]) -> tuple[int, int] | None:
    """The rightmost pair of sizes that do not broadcast."""
    pairs = zip_longest(reversed(first), reversed(second), fillvalue=1)
    return next(((a, b) for a, b in pairs if a != b and 1 not in (a, b)), None)


def stretched_dims(shape: Sequence[int], result: Sequence[int]) -> list[int]:
    """The dims of `result` along which `shape` is read again."""
    padded = [1] * (len(result) - len(shape)) + list(shape)
    pairs = enumerate(zip(padded, result, strict=False))
    return [dim for dim, (size, whole) in pairs if size == 1 and whole > 1]


def repeating_dims(tensor: TensorState) -> list[int]:
    """The dims along which every element is the same slot."""
    pairs = enumerate(zip(tensor.shape, tensor.strides, strict=True))
    return [dim for dim, (size, stride) in pairs if size > 1 and stride == 0]


def without_ones(shape: Sequence[int]) -> Shape:
    return tuple(size for size in shape if size != 1)
