"""Products and distances built on the matrix product and on broadcasting."""

from __future__ import annotations

from math import prod
from typing import Any, cast

from ..._core import (
    FUNCTIONS,
    Refusal,
    Tensor,
    also_save,
    broadcast_shapes,
    dtypes,
    filled,
    known_values,
    operation,
    track,
    warn,
    wrap_dim,
    wrap_dims,
)
from ..autograd.fusing import fused
from ..elementwise.mapping import not_implemented
from ..moving.joining import stack
from ..reductions.norms import vector_norm
from .batches import row_major_out
from .products import check_scalar_type, dot, mm, unsafe_view


def _contracted_dims(a: Tensor, b: Tensor, dims: Any) -> tuple[list[int], list[int]]:
    if isinstance(dims, Tensor):
        dims = dims.item() if dims.numel() == 1 else dims.tolist()
    if isinstance(dims, list | tuple):
        ours, theirs = dims
        return list(ours), list(theirs)
    if not isinstance(dims, int):
        raise RuntimeError(
            "tensordot expects dims to be int or tuple[list[int], list[int]] or list[list[int]] "
            f"containing two lists, but got dims={dims}"
        )
    if dims < 0:
        raise RuntimeError(f"tensordot expects dims >= 0, but got dims={dims}")
    if dims > min(a.ndim, b.ndim):
        raise RuntimeError(f"tensordot expects dims < ndim_a or ndim_b, but got dims={dims}")
    return list(range(-dims, 0)), list(range(dims))


@operation("matmul", method=False, out=True)
def tensordot(a: Tensor, b: Tensor, dims: Any = 2) -> Tensor:
    """Multiplies and sums over the last `dims` dims of `a` and the first of `b`, or listed dims."""
    ours, theirs = _contracted_dims(a, b, dims)
    if len(ours) != len(theirs):
        raise RuntimeError("both dimension lists should have same length")
    if a.dtype is not b.dtype:
        raise RuntimeError("both inputs should have same dtype")
    for first, second in zip(ours, theirs, strict=True):
        if b.size(second) == 1:
            a = a.sum(first, keepdim=True, dtype=a.dtype)
        elif a.size(first) == 1:
            b = b.sum(second, keepdim=True, dtype=b.dtype)
        elif a.shape[first] != b.shape[second]:
            raise RuntimeError(
                f"contracted dimensions need to match, but first has size {a.shape[first]} in dim "
                f"{first} and second has size {b.shape[second]} in dim {second}"
            )
    ours, theirs = list(wrap_dims(ours, a.ndim)), list(wrap_dims(theirs, b.ndim))
    rows = [dim for dim in range(a.ndim) if dim not in ours]
    columns = [dim for dim in range(b.ndim) if dim not in theirs]
    heights, widths = [a.shape[dim] for dim in rows], [b.shape[dim] for dim in columns]
    depth = prod(a.shape[dim] for dim in ours)
    left = a.permute(rows + ours).reshape(prod(heights), depth)
    right = b.permute(theirs + columns).reshape(depth, prod(widths))
    if prod(heights + widths) == 1:
        return dot(left.flatten(), right.flatten()).reshape(heights + widths)
    return mm(left, right).reshape(heights + widths)


@operation("matmul", out=True)
def inner(input: Tensor, other: Tensor) -> Tensor:
    """The dot product of every vector along the last dim of one with every one of the other."""
    if input.ndim == 0 or other.ndim == 0:
        return input * other
    if input.shape[-1] != other.shape[-1]:
        raise RuntimeError(
            "inner() the last dimension must match on both input tensors but got shapes "
            f"{list(input.shape)} and {list(other.shape)}"
        )
    return tensordot(input, other, ([-1], [-1]))


@operation("matmul", out=True, check_store=row_major_out)
def kron(input: Tensor, other: Tensor) -> Tensor:
    """The Kronecker product: a copy of `other` scaled by each element of `input`, in blocks."""
    ndim = max(input.ndim, other.ndim)
    blocks, cells = ((1,) * (ndim - t.ndim) + tuple(t.shape) for t in (input, other))
    left = input.view([n for size in blocks for n in (size, 1)])
    right = other.view([n for size in cells for n in (1, size)])
    return unsafe_view(left * right, [a * b for a, b in zip(blocks, cells, strict=True)])


def cross_product(input: Tensor, other: Tensor, dim: int) -> Tensor:
    """The cross product of the vectors of length 3 along `dim`."""
    if input.ndim != other.ndim:
        raise RuntimeError("linalg.cross: inputs must have the same number of dimensions.")
    if input.size(dim) != 3 or other.size(dim) != 3:
        raise RuntimeError(
            f"linalg.cross: inputs dimension {dim} must have length 3. "
            f"Got {input.shape[dim]} and {other.shape[dim]}"
        )
    if input.dtype is dtypes.bool_:
        raise not_implemented("cross", input.dtype)
    check_scalar_type(input, other)
    broadcast_shapes(input.shape, other.shape)
    a, b = input.unbind(dim), other.unbind(dim)
    parts = tuple(a[i] * b[j] - a[j] * b[i] for i, j in ((1, 2), (2, 0), (0, 1)))
    return track(
        stack(parts, wrap_dim(dim, input.ndim)).contiguous(),
        "LinalgCrossBackward0",
        (input, lambda grad: cross_product(other.conj(), grad, dim), other),
        (other, lambda grad: cross_product(grad, input.conj(), dim), input),
    )


@operation("other", out=True)
def cross(input: Tensor, other: Tensor, dim: int | None = None) -> Tensor:
    """The cross product along `dim`, which by default is the first dim of size 3."""
    if dim is None:
        if 3 not in input.shape:
            raise RuntimeError("no dimension of size 3 in input")
        warn(
            "Using torch.cross without specifying the dim arg is deprecated.\nPlease either pass "
            "the dim explicitly or simply use torch.linalg.cross.\nThe default value of dim will "
            "change to agree with that of linalg.cross in a future release."
        )
        dim = input.shape.index(3)
    return cross_product(input, other, dim)


_BY_PRODUCT_IF_LARGE = "use_mm_for_euclid_dist_if_necessary"
_BY_PRODUCT = "use_mm_for_euclid_dist"


@operation("other", method=False)
def cdist(
    x1: Tensor, x2: Tensor, p: float = 2.0, compute_mode: str = _BY_PRODUCT_IF_LARGE
) -> Tensor:
    """The distance from each row of `x1` to each row of `x2`."""
    if compute_mode not in (_BY_PRODUCT_IF_LARGE, _BY_PRODUCT, "donot_" + _BY_PRODUCT):
        raise ValueError(f"{compute_mode} is not a valid value for compute_mode")
    for name, points in (("X1", x1), ("X2", x2)):
        if points.ndim < 2:
            raise RuntimeError(
                f"cdist only supports at least 2D tensors, {name} got: {points.ndim}D"
            )
    if x1.shape[-1] != x2.shape[-1]:
        raise RuntimeError(
            f"X1 and X2 must have the same number of columns. X1: {x1.shape[-1]} X2: {x2.shape[-1]}"
        )
    for name, points in (("X1", x1), ("X2", x2)):
        if not points.dtype.is_floating_point:
            raise RuntimeError(
                f"cdist only supports floating-point dtypes, {name} got: {points.dtype.scalar_name}"
            )
    if p < 0:
        raise RuntimeError("cdist only supports non-negative p values")
    if x1.dtype is not x2.dtype and x1.element_size() == 2:
        raise Refusal("cdist of half precision and another dtype")
    check_scalar_type(x1, x2)

    def distances(first: Tensor, second: Tensor) -> Tensor:
        differences = first.unsqueeze(-2) - second.unsqueeze(-3)
        if first.shape[-1] == 0:
            return differences.sum(-1)
        return vector_norm(differences, p, (-1,), False, None).contiguous()

    large = compute_mode == _BY_PRODUCT_IF_LARGE and max(x1.shape[-2], x2.shape[-2]) > 25
    by_product = p == 2 and (large or compute_mode == _BY_PRODUCT)
    # For a product, PyTorch keeps a copy of points that are repeated across the batch.
    batches = prod(broadcast_shapes(x1.shape[:-2], x2.shape[:-2]))
    kept = [x for x in (x1, x2) if not by_product or batches in (0, prod(x.shape[:-2]))]
    result = fused("CdistBackward0", distances, x1, x2, saves=kept)
    also_save(result, result)
    # PyTorch takes these through a matrix product, which ends in a view.
    return result.view(result.shape) if by_product and x1.numel() and x2.numel() else result


def _check_weights(name: str, weights: Tensor | None, observations: int) -> None:
    if weights is None:
        return
    if weights.ndim > 1:
        raise RuntimeError(
            f"cov(): expected {name} to have one or fewer dimensions but got {name} with "
            f"{weights.ndim} dimensions"
        )
    counts = name == "fweights"
    if not (weights.dtype.is_integer if counts else weights.dtype.is_floating_point):
        raise RuntimeError(
            f"cov(): expected {name} to have {'integral' if counts else 'floating point'} dtype "
            f"but got {name} with {weights.dtype.scalar_name} dtype"
        )
    if weights.numel() != observations:
        raise RuntimeError(
            f"cov(): expected {name} to have the same numel as there are observations in the "
            f"input but got {weights.numel()} != {observations}"
        )
    if any(weight < 0 for weight in known_values(weights)):
        raise RuntimeError(f"cov(): {name} cannot be negative")


def _check_table(name: str, input: Tensor) -> None:
    if input.ndim > 2:
        raise RuntimeError(
            f"{name}(): expected input to have two or fewer dimensions but got an input with "
            f"{input.ndim} dimensions"
        )


@operation("other")
def cov(
    input: Tensor,
    *,
    correction: int = 1,
    fweights: Tensor | None = None,
    aweights: Tensor | None = None,
) -> Tensor:
    """The covariance matrix of variables in rows, observed in columns."""
    _check_table("cov", input)
    if input.dtype is dtypes.bool_:
        raise RuntimeError("cov(): bool dtype is not supported for input")
    table = input if input.ndim == 2 else input.view(1, -1)
    observations = table.shape[1]
    _check_weights("fweights", fweights, observations)
    _check_weights("aweights", aweights, observations)
    weights = fweights
    if aweights is not None:
        weights = aweights if fweights is None else fweights * aweights
    total = filled(observations, (), dtypes.int64) if weights is None else weights.sum()
    if weights is not None and 0 in known_values(total):
        raise RuntimeError("cov(): weights sum to zero, can't be normalized")
    mean = (table if weights is None else table * weights).sum(1) / total
    if weights is not None and aweights is not None and correction:
        freedom = total - correction * (weights * aweights).sum() / total
    else:
        freedom = total - correction
    if any(value <= 0 for value in known_values(freedom)):
        if input.dtype.is_complex:
            raise Refusal("A complex covariance with no degrees of freedom")
        warn(
            "cov(): degrees of freedom is <= 0. Correction should be strictly less than the number "
            "of observations."
        )
        freedom = freedom.new_zeros(())
    centred = table - mean.unsqueeze(1)
    weighted = centred if weights is None else centred * weights
    return (mm(centred, weighted.t().conj()) / freedom).squeeze()


@operation("other")
def corrcoef(input: Tensor) -> Tensor:
    """The correlation matrix of variables in rows, observed in columns."""
    _check_table("corrcoef", input)
    covariance = cov(input)
    if covariance.ndim == 0:
        return covariance / covariance
    spread = covariance.diagonal().real.sqrt()
    scaled = covariance / spread.view(-1, 1) / spread.view(1, -1)
    if scaled.dtype.is_complex:
        return cast(
            Tensor, FUNCTIONS["complex"](scaled.real.clamp(-1, 1), scaled.imag.clamp(-1, 1))
        )
    return scaled.clamp(-1, 1)
