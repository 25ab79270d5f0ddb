"""Looking values up: which are distinct, which are in a set, and where they would sort."""

from __future__ import annotations

import bisect
import operator
from collections.abc import Sequence
from itertools import compress, count, pairwise
from math import prod
from typing import Any, NamedTuple

from ..._core import (
    Ints,
    Number,
    Tensor,
    broadcast_values,
    build,
    derive,
    dtypes,
    first_outside,
    note_broadcast_sources,
    note_dims,
    note_sources,
    operation,
    result_type,
    shape_of,
    track,
    wrap_dim,
)
from ..._scalars import ordering
from ..elementwise.mapping import missing, not_implemented
from ..indexing.picking import as_ints
from .lanes import Lanes


class _Groups(NamedTuple):
    """Equal items, gathered. NaN differs even from itself, so each is a group of its own."""

    order: Sequence[int]
    """The items' positions, with those of each group side by side."""
    bounds: list[int]
    """Where in `order` each group starts, and where the last one ends."""

    @classmethod
    def of(cls, items: Sequence[Any], order: Sequence[int]) -> _Groups:
        ordered = list(map(items.__getitem__, order))
        changes = compress(count(1), map(operator.ne, ordered, ordered[1:]))
        return cls(order, [0, *changes, len(order)] if order else [0])

    def firsts(self) -> list[int]:
        return [self.order[start] for start in self.bounds[:-1]]

    def members(self, group: int) -> list[int]:
        return sorted(self.order[self.bounds[group] : self.bounds[group + 1]])

    def sizes(self) -> list[int]:
        return [stop - start for start, stop in pairwise(self.bounds)]

    def group_of_each(self) -> list[int]:
        groups = [0] * len(self.order)
        for group, (start, stop) in enumerate(pairwise(self.bounds)):
            for position in self.order[start:stop]:
                groups[position] = group
        return groups


def _distinct_elements(input: Tensor, sort: bool) -> tuple[Tensor, _Groups]:
    values = input._values()
    order = ordering.quick_order(ordering.sort_keys(values)) if sort else range(len(values))
    groups = _Groups.of(values, order)
    firsts = groups.firsts()
    result = build(map(values.__getitem__, firsts), (len(firsts),), input.dtype)
    note_sources(result, (input,), lambda group: [(0, at) for at in groups.members(group)])
    return result, groups


def _distinct_slices(input: Tensor, dim: int, sort: bool) -> tuple[Tensor, _Groups]:
    if input.ndim == 0:
        raise IndexError(f"Dimension specified as {dim} but tensor has no dimensions")
    dim = wrap_dim(dim, input.ndim)
    if input.shape[dim] == 0 and input.shape.count(0) > 1:
        raise RuntimeError(
            "Number of zero sized dimensions is more than one, so unique cannot be applied "
        )
    if input.shape[dim] and input.numel() == 0:
        raise RuntimeError(
            "There are 0 sized dimensions, and they aren't selected, so unique cannot be applied"
        )
    others = [d for d in range(input.ndim) if d != dim]
    slices = list(Lanes(input, others).read())
    groups = _Groups.of(slices, ordering.stable_order(slices) if sort else range(len(slices)))
    note_dims((dim,))
    if not slices:
        return build([], input.shape, input.dtype), groups
    firsts = _indices(groups.firsts())
    return input.movedim(dim, 0).index_select(0, firsts).movedim(0, dim).clone(), groups


def _indices(values: list[int], shape: Sequence[int] | None = None) -> Tensor:
    return build(values, (len(values),) if shape is None else shape, dtypes.int64)


def _distinct(input: Tensor, dim: int | None, sort: bool, inverse: bool, counts: bool) -> Any:
    """The distinct items, then if asked where each item went, and how many each stands for."""
    if input.dtype.is_complex:
        raise not_implemented("unique" if dim is None else "unique_dim", input.dtype)
    if dim is None:
        (result, groups), shape = _distinct_elements(input, sort), tuple(input.shape)
    else:
        (result, groups), shape = _distinct_slices(input, dim, sort), (input.shape[dim],)
    name, node = "unique_consecutive", "UniqueConsecutive"
    if sort:
        name, node = ("_unique2", "Unique2") if dim is None else ("unique_dim", "UniqueDim")
    gradient = missing(f"the derivative for '{name}' is not implemented.")
    results = [track(result, f"{node}Backward0", (input, gradient))]
    if inverse:
        results.append(_indices(groups.group_of_each(), shape))
    if counts:
        results.append(_indices(groups.sizes()))
    return tuple(results) if inverse or counts else result


@operation("sort")
def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    """Gives the distinct elements, or slices along `dim`. On the CPU they always come sorted."""
    return _distinct(input, dim, True, return_inverse, return_counts)


@operation("sort")
def unique_consecutive(
    input: Tensor,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    """Keeps the first of each run of equal elements, or of equal slices along `dim`."""
    return _distinct(input, dim, False, return_inverse, return_counts)


@operation("other", method=False, differentiable=False)
def unravel_index(indices: Tensor, shape: Ints) -> Any:
    """Turns places in reading order, such as `argmax` gives, into one index for each dim."""
    if not indices.dtype.is_integer:
        raise TypeError(f"expected 'indices' to be integer dtype, but got {indices.dtype}")
    shape = as_ints(shape)
    if min(shape, default=0) < 0:
        raise ValueError(f"'shape' cannot have negative values, but got {shape}")
    steps = _indices([prod(shape[dim + 1 :]) for dim in range(len(shape))])
    return (indices.unsqueeze(-1) // steps % _indices(list(shape))).unbind(-1)


@operation("elementwise", method=False, out=True, differentiable=False)
def isin(
    elements: Tensor | Number,
    test_elements: Tensor | Number,
    *,
    assume_unique: bool = False,
    invert: bool = False,
) -> Tensor:
    """Tells for each element whether it is among `test_elements`."""
    for kind in (result_type(elements), result_type(test_elements)):
        if kind is dtypes.bool_ or kind.is_complex:
            raise RuntimeError(f"Unsupported input type encountered for isin(): {kind.scalar_name}")
    dtype, shape = result_type(elements, test_elements), shape_of(elements)

    def arithmetic() -> list[bool]:
        known = set(broadcast_values(test_elements, shape_of(test_elements), dtype))
        return [(x == x and x in known) != invert for x in broadcast_values(elements, shape, dtype)]

    result = derive(arithmetic, shape, dtypes.bool_, reads=(elements, test_elements))
    note_broadcast_sources(result, (elements,))
    return result


@operation("other", method=False, out=True, differentiable=False)
def searchsorted(
    sorted_sequence: Tensor,
    input: Tensor | Number,
    *,
    out_int32: bool = False,
    right: bool = False,
    side: str | None = None,
    sorter: Tensor | None = None,
) -> Tensor:
    """Gives the index at which each value would go into a sorted sequence."""
    shape, dtype = shape_of(input), result_type(sorted_sequence, input)
    problem = _side_problem(side, right) or _search_problem(sorted_sequence, shape, sorter)
    if problem:
        raise RuntimeError(f"torch.searchsorted(): {problem}")
    if dtype.is_complex or dtype is dtypes.bool_:
        raise not_implemented("searchsorted_out_cpu", dtype)
    sequence = sorted_sequence if sorter is None else sorted_sequence.gather(-1, sorter)
    search = _after if right or side == "right" else _before

    def places() -> list[int]:
        rows = list(Lanes(sequence, -1).read(dtype))
        values = broadcast_values(input, shape, dtype)
        each = len(values) // len(rows) if values else 1
        return [search(rows[element // each], value) for element, value in enumerate(values)]

    kind = dtypes.int32 if out_int32 else dtypes.int64
    result = derive(places, shape, kind, reads=(sequence, input))
    note_broadcast_sources(result, (input,))
    return result


def _before(row: Sequence[float], value: float) -> int:
    """The place of the first element that is at least `value`. For NaN, none is."""
    return bisect.bisect_left(row, True, key=lambda element: element >= value)


def _after(row: Sequence[float], value: float) -> int:
    return bisect.bisect_left(row, True, key=lambda element: element > value)


def _side_problem(side: str | None, right: bool) -> str | None:
    if side not in (None, "left", "right"):
        return f"side can only be 'left' or 'right' but got {side}"
    if side == "left" and right:
        return "side and right can't be set to opposites, got side of left while right was True"
    return None


def _search_problem(sequence: Tensor, shape: tuple[int, ...], sorter: Tensor | None) -> str | None:
    if sorter is not None:
        if sorter.shape != sequence.shape:
            return (
                "boundary and sorter must have the same size, but got boundary tensor "
                f"{list(sequence.shape)}and got sorter tensor {list(sorter.shape)}"
            )
        if sorter.dtype is not dtypes.int64:
            return f"sorter must be a tensor of long dtype but got dtype {sorter.dtype.scalar_name}"
        if sorter.ndim and first_outside(sorter, 0, sorter.shape[-1]) is not None:
            return "sorter index out of range"
    if not shape and sequence.ndim != 1:
        return (
            "input value can be a scalar only when boundaries tensor dimension is 1, but we got "
            f"boundaries tensor dim({sequence.ndim}) and input value's dim(0) numel(1)"
        )
    if sequence.ndim == 0:
        return "boundaries tensor should have positive dimension, but got 0 dimension"
    if sequence.ndim > 1 and tuple(sequence.shape[:-1]) != tuple(shape[:-1]):
        return (
            "boundaries tensor should be 1 dimension or the first N-1 dimensions of boundaries "
            "tensor and input value tensor must match, but we got boundaries tensor "
            f"{list(sequence.shape)} and input value tensor {list(shape)}"
        )
    return None


@operation("other", method=False, out=True, differentiable=False)
def bucketize(
    input: Tensor | Number, boundaries: Tensor, *, out_int32: bool = False, right: bool = False
) -> Tensor:
    """Gives the number of the bucket, between sorted boundaries, that each element falls in."""
    if boundaries.ndim != 1:
        raise RuntimeError(f"boundaries tensor must be 1 dimension, but got dim({boundaries.ndim})")
    return searchsorted(boundaries, input, out_int32=out_int32, right=right)
