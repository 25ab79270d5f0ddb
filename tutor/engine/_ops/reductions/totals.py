"""Reductions that add, multiply or count the elements of each lane."""

from __future__ import annotations

import math
from typing import Any

from ..._core import (
    DType,
    Ints,
    Shape,
    Tensor,
    build,
    dtypes,
    expands_to,
    is_inexact,
    known_values,
    note_dims,
    operation,
    overload_of,
    track,
)
from ..._scalars import complexes, floats
from ..elementwise.mapping import conj, float_type, working_type
from .lanes import Fold, Lane, Lanes, has_nan, total_type, without_nan
from .summing import totals


@operation("reduce", name="sum", out=True)
def total(input: Tensor, *, dtype: DType | None = None) -> Tensor:
    """Adds up all the elements, or those along `dim`."""
    return _sum(Lanes(input, None), False, dtype, "SumBackward0")


@overload_of(total)
def _sum_along(
    input: Tensor, dim: Ints | None, keepdim: bool = False, *, dtype: DType | None = None
) -> Tensor:
    return _sum(Lanes(input, dim or None), keepdim, dtype, "SumBackward1")


def _sum(lanes: Lanes, keepdim: bool, dtype: DType | None, node: str) -> Tensor:
    dtype = total_type(lanes.tensor, dtype)
    result = lanes.collapse(lambda: totals(lanes, dtype), dtype, keepdim)
    return track(result, node, (lanes.tensor, lambda grad: lanes.spread(grad, keepdim)))


@operation("reduce", out=True)
def nansum(
    input: Tensor, dim: Ints | None = None, keepdim: bool = False, *, dtype: DType | None = None
) -> Tensor:
    """Adds up the elements that are not NaN."""
    if input.dtype.is_complex:
        raise RuntimeError("nansum on CPU does not support complex inputs")
    lanes, dtype = Lanes(input, dim or None), total_type(input, dtype)

    def sums() -> list[Any]:
        return [sum(dtype.cast_all(without_nan(lane))) for lane in lanes.read()]

    edge = (input, lambda grad: lanes.spread(grad, keepdim) * ~input.isnan(), input)
    return track(lanes.collapse(sums, dtype, keepdim), "NansumBackward0", edge)


@operation("reduce", function=False)
def sum_to_size(input: Tensor, size: Shape) -> Tensor:
    """Sums away whatever broadcasting from `size` to the tensor's shape would add."""
    if not expands_to(size, input.shape):
        raise RuntimeError(
            f"size {{{list(size)}}} is not expandable to size {{{list(input.shape)}}}."
        )
    if not size:
        return total(input)
    extra = input.ndim - len(size)
    shrunk = [dim for dim, n in enumerate(size, extra) if n != input.shape[dim]]
    dims = (*range(extra), *shrunk)
    note_dims(dims)
    result = input.sum(dims, keepdim=True) if dims else input
    return result.view(size) if extra else result


@operation("reduce", out=True)
def mean(input: Tensor, *, dtype: DType | None = None) -> Tensor:
    """Gives the average of all the elements, or of those along `dim`."""
    return _mean(input, None, False, dtype, "MeanBackward0")


@overload_of(mean)
def _mean_along(
    input: Tensor, dim: Ints | None, keepdim: bool = False, *, dtype: DType | None = None
) -> Tensor:
    return _mean(input, dim, keepdim, dtype, "MeanBackward1")


def _mean(input: Tensor, dim: Ints | None, keepdim: bool, given: DType | None, node: str) -> Tensor:
    dtype = given or input.dtype
    if not is_inexact(dtype):
        raise RuntimeError(
            f"mean(): could not infer output dtype. {'Optional' if given else 'Input'} dtype must "
            f"be either a floating point or complex dtype. Got: {dtype.scalar_name}"
        )
    lanes = Lanes(input, dim or None)
    working, divisor = working_type(dtype), lanes.length or math.nan

    def means() -> list[Any]:
        # PyTorch rounds the sum before it divides, which shows in the last digit.
        return [value / divisor for value in working.cast_all(totals(lanes, working))]

    result = lanes.collapse(means, dtype, keepdim)
    return track(result, node, (input, lambda grad: lanes.spread(grad, keepdim) / lanes.length))


@operation("reduce", out=True)
def nanmean(
    input: Tensor, dim: Ints | None = None, keepdim: bool = False, *, dtype: DType | None = None
) -> Tensor:
    """Gives the average of the elements that are not NaN."""
    if not is_inexact(input.dtype):
        raise RuntimeError(
            "nanmean(): expected input to have floating point or complex dtype "
            f"but got {input.dtype.scalar_name}"
        )
    result = nansum(input, dim, keepdim, dtype=dtype) / (~input.isnan()).sum(dim, keepdim)
    Lanes(input, dim or None).note_whole_lanes(result)
    return result


@operation("reduce", out=True)
def prod(input: Tensor, *, dtype: DType | None = None) -> Tensor:
    """Multiplies together all the elements, or those along `dim`."""
    return _product(Lanes(input, None), False, dtype, "ProdBackward0")


@overload_of(prod)
def _prod_along(
    input: Tensor, dim: int, keepdim: bool = False, *, dtype: DType | None = None
) -> Tensor:
    return _product(Lanes(input, dim), keepdim, dtype, "ProdBackward1")


def _product(lanes: Lanes, keepdim: bool, dtype: DType | None, node: str) -> Tensor:
    input, dtype = lanes.tensor, total_type(lanes.tensor, dtype)
    result = lanes.reduce(math.prod if is_inexact(dtype) else _wrapping_product, dtype, keepdim)

    def gradient(grad: Tensor) -> Tensor:
        if all(known_values(input)):
            others = lanes.unreduce(result, keepdim) / input
        elif len(lanes.dims) == 1:
            others = _product_of_others(input, lanes.dim)
        else:
            others = _product_of_others(input.flatten(), 0).view(input.shape)
        return lanes.unreduce(grad, keepdim) * conj(others)

    return track(result, node, (input, gradient, input, result))


def _wrapping_product(lane: Lane) -> int:
    """Python's integers never overflow, so a long product would grow without end."""
    product = 1
    for value in lane:
        product = product * value % 2**64
    return product


def product_before(input: Tensor, dim: int) -> Tensor:
    """For each element, the product of those before it along `dim`."""
    rolled = input.roll(1, dim)
    return rolled.index_fill(dim, build([0], (1,), dtypes.int64), 1).cumprod(dim)


def _product_of_others(input: Tensor, dim: int) -> Tensor:
    """For each element, the product of all the others, found without dividing by a zero."""
    return product_before(input, dim) * product_before(input.flip(dim), dim).flip(dim)


@operation("reduce", out=True)
def logsumexp(input: Tensor, dim: Ints, keepdim: bool = False) -> Tensor:
    """Gives log(sum(exp(x))) along `dim`, without overflow."""
    lanes = Lanes(input, dim or None)
    if not dim and input.ndim and not keepdim:
        raise RuntimeError(
            f"output with shape [] doesn't match the broadcast shape {[1] * input.ndim}"
        )
    dtype = float_type(input)
    result = lanes.reduce(_complex_logsumexp if dtype.is_complex else _logsumexp, dtype, keepdim)

    def gradient(grad: Tensor) -> Tensor:
        return lanes.unreduce(grad, keepdim) * conj((input - lanes.unreduce(result, keepdim)).exp())

    return track(result, "LogsumexpBackward0", (input, gradient, input, result))


def _logsumexp(lane: Lane) -> float:
    top: float = math.nan if has_nan(lane) else max(lane, default=-math.inf)
    if not math.isfinite(top):
        return top
    return top + floats.log(sum([math.exp(value - top) for value in lane]))


def _complex_logsumexp(lane: Lane) -> complex:
    top = max((value.real for value in lane), default=0.0)
    top = top if math.isfinite(top) else 0.0
    return top + complexes.log(sum((complexes.exp(value - top) for value in lane), 0j))


@operation("reduce", differentiable=False)
def count_nonzero(input: Tensor, dim: Ints | None = None) -> Tensor:
    """Counts the elements that are not zero."""
    lanes = Lanes(input, dim or None)
    return lanes.collapse(
        lambda: (len(lane) - lane.count(0) for lane in lanes.read()), dtypes.int64, False
    )


@overload_of(count_nonzero)
def _count_along(input: Tensor, dim: Shape) -> Tensor:
    """`x.count_nonzero(0, 1)` means `x.count_nonzero((0, 1))`."""
    return count_nonzero(input, dim)


def _define_truth_test(name: str, test: Fold, summary: str) -> None:
    @operation("reduce", name=name, out=True, differentiable=False, summary=summary)
    def function(input: Tensor, dim: Ints | None = None, keepdim: bool = False) -> Tensor:
        lanes = Lanes(input, dim)
        # uint8 was PyTorch's mask type before bool, and still gets its own type back.
        dtype = dtypes.uint8 if input.dtype is dtypes.uint8 else dtypes.bool_
        return lanes.collapse(lambda: map(test, lanes.read()), dtype, keepdim)


_define_truth_test("all", all, "Tells whether every element is non-zero.")
_define_truth_test("any", any, "Tells whether some element is non-zero.")
