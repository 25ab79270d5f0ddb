"""Putting the elements of each lane in order."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from ..._core import (
    Tensor,
    dtypes,
    named_result,
    once,
    operation,
    overload_of,
    preserved_strides,
    track,
)
from ..._scalars import ordering
from .lanes import Lane, Lanes

_Sort = named_result("sort", "values", "indices")
_Topk = named_result("topk", "values", "indices")


def _rearrange(
    lanes: Lanes,
    arrange: Callable[[Lane], list[int]],
    node: str,
    length: int,
    strides: tuple[int, ...] | None = None,
) -> tuple[Tensor, Tensor]:
    """The elements at the places that `arrange` lists for each lane, and those places."""
    input = lanes.tensor
    orders = once(lambda: list(map(arrange, lanes.read())))

    def used(lane: int, place: int) -> Iterable[int]:
        return [orders()[lane][place]]

    def moved() -> Iterable[Iterable[Any]]:
        pairs = zip(lanes.read(), orders(), strict=True)
        return (map(row.__getitem__, order) for row, order in pairs)

    values = lanes.assemble(moved, input.dtype, used, length, strides, by_value=True)
    indices = lanes.assemble(orders, dtypes.int64, used, length, strides, by_value=True)
    return track(values, node, (input, lambda grad: lanes.scatter(grad, indices), indices)), indices


def _sort(input: Tensor, dim: int, descending: bool, stable: bool, node: str) -> Any:
    lanes = Lanes(input, dim)
    if input.dtype.is_complex:
        raise RuntimeError(" Sort does not support complex dtypes on CPU")
    order = ordering.stable_order if stable else ordering.quick_order

    def arrange(lane: Lane) -> list[int]:
        return order(ordering.sort_keys(lane, descending))

    return _Sort(_rearrange(lanes, arrange, node, lanes.length, preserved_strides(input._layout)))


@operation("sort", out=True)
def sort(input: Tensor, *, stable: bool | None, dim: int = -1, descending: bool = False) -> Any:
    """Sorts along `dim`, and gives the index that each element came from."""
    return _sort(input, dim, descending, bool(stable), "SortBackward1")


@overload_of(sort)
def _sort_quickly(input: Tensor, dim: int = -1, descending: bool = False) -> Any:
    return _sort(input, dim, descending, False, "SortBackward0")


@operation("sort", out=True, differentiable=False)
def argsort(input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool = False) -> Any:
    """Gives the indices that would sort the tensor along `dim`."""
    return sort(input, stable=stable, dim=dim, descending=descending).indices


@operation("sort", out=True)
def msort(input: Tensor) -> Any:
    """Sorts along the first dim."""
    return _sort_quickly(input, 0).values


@operation("sort", out=True)
def topk(input: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True) -> Any:
    """Gives the `k` largest or smallest elements along `dim`, and their indices."""
    lanes = Lanes(input, dim)
    if not 0 <= k <= lanes.length:
        raise RuntimeError("selected index k out of range")
    if input.dtype.is_complex:
        raise RuntimeError(" topk does not support complex dtypes on CPU")
    if input.dtype is dtypes.bool_:
        raise RuntimeError("topk does not support bool dtypes on CPU")
    count = k if input.ndim else 1

    def arrange(lane: Lane) -> list[int]:
        return ordering.smallest(ordering.sort_keys(lane, largest), count, sorted)

    return _Topk(_rearrange(lanes, arrange, "TopkBackward0", count))
