"""Operations that run along a dim and keep it: running totals and differences."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import Any

from ..._core import (
    DType,
    Tensor,
    also_save,
    check_no_internal_overlap,
    check_writable,
    dtypes,
    filled,
    is_inexact,
    known_values,
    named_result,
    note_dims,
    once,
    operation,
    overwrite,
    preserved_strides,
    track,
    wrap_dim,
)
from ..._scalars import complexes, floats
from ..elementwise.mapping import Kernel, Scalar, conj, not_implemented
from ..moving.joining import cat
from .lanes import Lane, Lanes, total_type
from .totals import product_before


def _so_far(lane: int, place: int) -> Iterable[int]:
    return range(place + 1)


def _running(name: str, lanes: Lanes, step: Scalar, dtype: DType) -> Tensor:
    if dtype is dtypes.bool_ and lanes.tensor.ndim and lanes.tensor.numel():
        raise not_implemented(f"{name}_out_cpu", dtype)
    return lanes.assemble(
        lambda: (accumulate(lane, step) for lane in lanes.read(dtype)), dtype, _so_far
    )


def _sum_from_here(grad: Tensor, dim: int) -> Tensor:
    """An element of a running total feeds every later one."""
    return grad.flip(dim).cumsum(dim).flip(dim)


@operation("scan", out=True)
def cumsum(input: Tensor, dim: int, *, dtype: DType | None = None) -> Tensor:
    """Gives the running total along `dim`."""
    result = _running("cumsum", Lanes(input, dim), operator.add, total_type(input, dtype))
    return track(result, "CumsumBackward0", (input, lambda grad: _sum_from_here(grad, dim)))


@operation("scan", out=True)
def cumprod(input: Tensor, dim: int, *, dtype: DType | None = None) -> Tensor:
    """Gives the running product along `dim`."""
    dtype = total_type(input, dtype)
    step = operator.mul if is_inexact(dtype) else lambda x, y: x * y % 2**64
    result = _running("cumprod", Lanes(input, dim), step, dtype)

    def gradient(grad: Tensor) -> Tensor:
        if input.numel() <= 1:
            return grad
        if all(known_values(input)):
            return _sum_from_here(grad * conj(result), dim) / conj(input)
        return _cumprod_gradient_with_zeros(grad, conj(input), dim)

    return track(result, "CumprodBackward0", (input, gradient, input, result))


def _cumprod_gradient_with_zeros(grad: Tensor, input: Tensor, dim: int) -> Tensor:
    """Work back from the end by Horner's rule, which never divides."""
    later = grad.select(dim, -1)
    total = grad
    for place in reversed(range(input.shape[dim] - 1)):
        later = grad.select(dim, place) + input.select(dim, place + 1) * later
        total = total.select_scatter(later, dim, place)
    gradient = total * product_before(input, dim)
    # What follows a zero has no effect, even where an infinity has turned the product to NaN.
    after_zero = product_before((input != 0).long(), dim) == 0
    return gradient.masked_fill(after_zero & gradient.isnan(), 0)


def _define_in_place(scan: Callable[..., Tensor], name: str, summary: str) -> None:
    """The in-place forms keep the tensor's dtype, where the others would widen it."""

    @operation("scan", name=name, function=False, summary=summary)
    def function(input: Tensor, dim: int, *, dtype: DType | None = None) -> Tensor:
        if dtype not in (None, input.dtype):
            raise RuntimeError(
                f"Bad in-place call: input tensor dtype {input.dtype.c_name} "
                f"and output tensor dtype {dtype.c_name} should match"
            )
        check_writable(input)
        check_no_internal_overlap(input)
        overwrite(
            input, scan(input.clone() if input.requires_grad else input, dim, dtype=input.dtype)
        )
        return input


_define_in_place(cumsum, "cumsum_", "Replaces the elements with their running total along `dim`.")
_define_in_place(cumprod, "cumprod_", "Replaces the elements with their running product.")


@operation("scan", out=True)
def logcumsumexp(input: Tensor, dim: int) -> Tensor:
    """Gives log(cumsum(exp(x))) along `dim`, without overflow."""
    lanes = Lanes(input, dim)
    kernel = Kernel("logcumsumexp_out_cpu", floats.logaddexp, complexes.logaddexp)
    result = _running("logcumsumexp", lanes, kernel.scalar_for(input.dtype), input.dtype)

    def weighted(logs: Tensor) -> Tensor:
        later = (logs - conj(result)).flip(dim).logcumsumexp(dim).flip(dim)
        return (later + conj(input)).exp()

    def gradient(grad: Tensor) -> Tensor:
        if grad.dtype.is_complex:
            return weighted(grad.log())
        # Logarithms avoid overflow, but need the two signs taken apart.
        logs = grad.abs().masked_fill(grad == 0, 1).log()
        lowest = floats.next_after(grad.dtype.name, -math.inf, 0)
        return weighted(logs.where(grad > 0, lowest)) - weighted(logs.where(grad < 0, lowest))

    return track(result, "LogcumsumexpBackward0", (input, gradient, input, result))


def _define_running_extreme(name: str, at_least_as_good: Scalar, word: str) -> None:
    pair = named_result(name, "values", "indices")

    def best_places(lane: Lane) -> list[int]:
        def step(best: int, place: int) -> int:
            value = lane[place]
            return place if value != value or at_least_as_good(value, lane[best]) else best

        return list(accumulate(range(len(lane)), step))

    summary = f"Gives the {word} element so far along `dim`, and its latest index."

    @operation("scan", name=name, out=True, summary=summary)
    def function(input: Tensor, dim: int) -> Any:
        if input.ndim == 0 and dim not in (-1, 0):
            raise IndexError(f"{name}(): Expected reduction dim -1 or 0 for scalar but got {dim}")
        lanes = Lanes(input, dim)
        if input.dtype.is_complex:
            raise not_implemented(f"{name}_cpu", input.dtype)
        places = once(lambda: list(map(best_places, lanes.read())))

        def picked() -> Iterable[Iterable[Any]]:
            pairs = zip(lanes.read(), places(), strict=True)
            return (map(row.__getitem__, best) for row, best in pairs)

        values = lanes.assemble(picked, input.dtype, _so_far)
        indices = lanes.assemble(places, dtypes.int64, _so_far)
        edge = (input, lambda grad: lanes.scatter(grad, indices), indices)
        track(values, f"{name.capitalize()}Backward0", edge)
        return pair((also_save(values, input), indices))


_define_running_extreme("cummax", operator.ge, "largest")
_define_running_extreme("cummin", operator.le, "smallest")


def _neighbours(input: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    """Every element but the first along `dim`, and the one before each."""
    before = (slice(None),) * dim
    return input[(*before, slice(1, None))], input[(*before, slice(-1))]


@operation("scan", out=True)
def diff(
    input: Tensor,
    n: int = 1,
    dim: int = -1,
    prepend: Tensor | None = None,
    append: Tensor | None = None,
) -> Tensor:
    """Gives each element minus the one before it along `dim`, `n` times over."""
    if input.ndim == 0:
        raise RuntimeError("diff expects input to be at least one-dimensional")
    if n < 0:
        raise RuntimeError(f"order must be non-negative but got {n}")
    dim = wrap_dim(dim, input.ndim)
    pieces = [piece for piece in (prepend, input, append) if piece is not None]
    for piece in pieces:
        _check_joins(input, piece, dim)
    if n == 0:
        return filled(0, input.shape, input.dtype, preserved_strides(input._layout)).copy_(input)
    result = cat(pieces, dim) if len(pieces) > 1 else input
    for _ in range(min(n, result.shape[dim])):
        later, earlier = _neighbours(result, dim)
        result = later ^ earlier if result.dtype is dtypes.bool_ else later - earlier
    note_dims((dim,))
    return result


def _check_joins(input: Tensor, piece: Tensor, dim: int) -> None:
    if piece.ndim != input.ndim:
        raise RuntimeError("diff expects prepend or append to be the same dimension as input")
    for d, (size, other) in enumerate(zip(input.shape, piece.shape, strict=True)):
        if d != dim and size != other:
            raise RuntimeError(
                "diff expects the shape of tensor to prepend or append to match that of input "
                f"except along the differencing dimension; input.size({d}) = {size}, "
                f"but got tensor.size({d}) = {other}"
            )
