"""Reductions that measure length: norms and distances."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

from .._core import (
    DType,
    Ints,
    Number,
    Refusal,
    Tensor,
    contiguous_format,
    operation,
    promote_types,
    track,
    wrap_dim,
)
from .._scalars import complexes, floats
from .elementwise import is_inexact
from .lanes import Lane, Lanes, has_nan


def _length(order: float, lane: Lane) -> float:
    if order == 0:
        return len(lane) - lane.count(0)
    is_complex = len(lane) > 0 and isinstance(lane[0], complex)
    sizes = list(map(complexes.magnitude if is_complex else abs, lane))
    if order == 1:
        return sum(sizes)
    if order == 2:
        return math.sqrt(sum([size * size for size in sizes]))
    if math.isinf(order):
        return math.nan if has_nan(sizes) else max(sizes) if order > 0 else min(sizes)
    return floats.power(sum([floats.power(size, order) for size in sizes]), 1 / order)


def _length_slope(lanes: Lanes, order: float, length: Tensor) -> Tensor:
    """The derivative of the norm by each element, taken as zero where the norm has a corner."""
    input = lanes.tensor
    if order == 0:
        return input.new_zeros(input.shape)
    if order == 1:
        return input.sgn()
    if order == 2:
        return (input / length).masked_fill(length == 0, 0)
    if math.isinf(order):
        tied = (input.abs() == length) | input.isnan()
        return input.sgn() * tied / tied.sum(lanes.dims, keepdim=True)
    slope = input.sgn() * (input.abs() / length) ** (order - 1)
    return slope.masked_fill((input == 0) | (length == 0), 0)


def _norm(lanes: Lanes, order: float, keepdim: bool, dtype: DType) -> tuple[Tensor, Any]:
    """The norm of each lane, and its gradient function."""
    lengths = map(partial(_length, order), lanes.read(dtype))
    result = lanes.collapse(lengths, dtype.to_real(), keepdim)

    def gradient(grad: Tensor) -> Tensor:
        slope = _length_slope(lanes, order, lanes.unreduce(result, keepdim))
        return lanes.unreduce(grad, keepdim) * slope

    return result, gradient


def vector_norm(
    input: Tensor,
    order: Number = 2,
    dim: Ints | None = None,
    keepdim: bool = False,
    dtype: DType | None = None,
) -> Tensor:
    """What `torch.linalg.vector_norm` does, and `norm` too unless it is asked for "nuc"."""
    name = "linalg.vector_norm"
    if not is_inexact(input.dtype):
        raise RuntimeError(
            f"{name}: Expected a floating point or complex tensor as input. "
            f"Got {input.dtype.scalar_name}"
        )
    if isinstance(order, complex):
        raise RuntimeError(f"{name}: Expected a non-complex scalar as the order of norm.")
    lanes = Lanes(input, dim or None)
    if lanes.length == 0 and (order < 0 or order == math.inf):
        place = "an empty tensor "
        if dim:
            empty = next(d for d in dim if input.shape[d] == 0)
            place = f"the dimension {empty}"
        cause = "this dimension is empty and " if dim else ""
        raise RuntimeError(
            f"{name} cannot compute the {order:g} norm on {place}because "
            f"{cause}the operation does not have an identity"
        )
    if dtype is not None:
        _check_norm_dtype(name, input.dtype, dtype)
    result, gradient = _norm(lanes, order, keepdim, dtype or input.dtype)
    return track(result, "LinalgVectorNormBackward0", (input, gradient, input, result))


def _check_norm_dtype(name: str, source: DType, target: DType) -> None:
    if not is_inexact(target):
        raise RuntimeError(
            f"{name}: dtype should be floating point or complex, but got {target.scalar_name}"
        )
    if source.is_complex != target.is_complex:
        kind = "complex" if source.is_complex else "real"
        raise RuntimeError(
            f"{name}: dtype should be {kind} for {kind} inputs, but got {target.scalar_name}"
        )
    if promote_types(source, target) is not target:
        raise RuntimeError(
            f"{name}: the dtype of the input ({source.scalar_name}) should be convertible "
            f"without narrowing to the specified dtype ({target.scalar_name})"
        )


@operation("reduce", out=True)
def norm(
    input: Tensor,
    p: Number | str | None = "fro",
    dim: Ints | None = None,
    keepdim: bool = False,
    dtype: DType | None = None,
) -> Tensor:
    """Gives the length of the elements as a vector: the `p`-th root of the sum of abs(x) ** p."""
    if not isinstance(p, str):
        return vector_norm(input, 2 if p is None else p, dim, keepdim, dtype)
    if p == "fro" and (dim is None or len(dim) <= 2):
        return vector_norm(input, 2, dim, keepdim, dtype)
    dims = tuple(range(input.ndim)) if dim is None else dim
    if len(dims) != 2:
        raise RuntimeError(
            f"linalg.matrix_norm: dim must be a 2-tuple. Got {' '.join(map(str, dims))}"
        )
    if p != "nuc":
        raise RuntimeError(f"linalg.matrix_norm: Order {p} not supported.")
    raise Refusal("The nuclear norm")


@operation("reduce")
def dist(input: Tensor, other: Tensor, p: Number = 2) -> Tensor:
    """Gives the `p`-norm of the difference of two tensors."""
    difference = input.detach() - other.detach()
    if not is_inexact(difference.dtype):
        raise RuntimeError(
            "norm(): input dtype should be either floating point or complex. "
            f"Got {difference.dtype.scalar_name} instead."
        )
    result = vector_norm(input - other, p)

    def gradient(grad: Tensor) -> Tensor:
        return grad * _length_slope(Lanes(input - other, None), p.real, result)

    saved = (input, other, result)
    edges = (input, gradient, *saved), (other, lambda grad: -gradient(grad), *saved)
    return track(result, "DistBackward0", *edges)


@operation("scan", inplace=True, out=True)
def renorm(input: Tensor, p: Number, dim: int, maxnorm: Number) -> Tensor:
    """Scales down each slice along `dim` whose `p`-norm is above `maxnorm`."""
    if isinstance(p, complex):
        raise RuntimeError("renorm: p must be real-valued")
    if p <= 0:
        raise RuntimeError("renorm: non-positive-norm not supported")
    if isinstance(maxnorm, complex):
        raise RuntimeError("renorm: maxnorm must be real-valued")
    if maxnorm < 0:
        raise RuntimeError(f"renorm: expected maxnorm to be >= 0 but got {maxnorm:g}")
    if input.ndim < 2:
        raise RuntimeError(
            f"renorm: input needs at least 2 dimensions, got {input.ndim} dimensions"
        )
    others = tuple(d for d in range(input.ndim) if d != wrap_dim(dim, input.ndim))
    lengths = vector_norm(input, p, others, keepdim=True)
    scaled = input * (maxnorm / (lengths + 1e-7)).where(lengths > maxnorm, 1)
    result = scaled.clone(memory_format=contiguous_format)
    return track(result, "RenormBackward0", (scaled, lambda grad: grad))
