"""The operations that measure with a norm: `norm`, `dist` and `renorm`."""

from __future__ import annotations

from ..._core import (
    DType,
    Ints,
    Number,
    Tensor,
    contiguous_format,
    is_inexact,
    operation,
    track,
    wrap_dim,
)
from ..indexing.picking import as_ints
from ..reductions.lanes import Lanes
from ..reductions.norms import length_slope, vector_norm
from .matrix_norms import matrix_norm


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
    dims = tuple(range(input.ndim)) if dim is None else as_ints(dim)
    if p == "fro" and (dim is None or len(dims) <= 2):
        return vector_norm(input, 2, dim, keepdim, dtype)
    if len(dims) != 2:
        raise RuntimeError(
            f"linalg.matrix_norm: dim must be a 2-tuple. Got {' '.join(map(str, dims))}"
        )
    if p != "nuc":
        raise RuntimeError(f"linalg.matrix_norm: Order {p} not supported.")
    return matrix_norm(input, p, dims, keepdim, dtype=dtype)


@operation("reduce")
def dist(input: Tensor, other: Tensor, p: Number = 2) -> Tensor:
    """Gives the `p`-norm of the difference of two tensors."""
    difference = input - other
    if not is_inexact(difference.dtype):
        raise RuntimeError(
            "norm(): input dtype should be either floating point or complex. "
            f"Got {difference.dtype.scalar_name} instead."
        )
    result = vector_norm(difference, p)

    def gradient(grad: Tensor) -> Tensor | None:
        return grad * length_slope(Lanes(input - other, None), p.real, result) if p else None

    saved = (input, other, result)
    edges = (input, gradient, *saved), (other, lambda grad: gradient(-grad), *saved)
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
