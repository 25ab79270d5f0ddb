"""The norms of `torch.linalg`, and what else comes from singular values."""

from __future__ import annotations

from math import inf

from ..._core import (
    DType,
    Ints,
    Number,
    Tensor,
    build,
    dtypes,
    is_inexact,
    note_dims,
    operation,
    track,
    wrap_dim,
)
from ..elementwise.mapping import check_inexact
from ..indexing.picking import as_ints
from ..reductions import norms
from .batches import (
    check_matrices,
    identity_like,
    row_major_out,
)
from .singular import factors, svdvals


def _significant(
    A: Tensor, values: Tensor, atol: Tensor | float | None, rtol: Tensor | float | None
) -> Tensor:
    """Which singular values are more than rounding noise."""
    epsilon = 2.0**-23 if values.dtype is dtypes.float32 else 2.0**-52
    absolute = _tolerance(0.0 if atol is None else atol)
    default = _tolerance(epsilon * max(A.shape[-2:])) * (absolute <= 0)
    relative = default if rtol is None else _tolerance(rtol)
    return values > absolute.maximum(relative * values[..., :1])


def _tolerance(given: Tensor | float) -> Tensor:
    if isinstance(given, Tensor):
        return given.detach().double().unsqueeze(-1)
    return build([given], (1,), dtypes.float64)


def _from_lower_triangle(A: Tensor) -> Tensor:
    """The Hermitian matrix that a lower triangle stands for. Its diagonal is real."""
    half = A.tril(-1) + A.tril().triu() / 2
    return half + half.mH


@operation("other", namespace="linalg", differentiable=False, out=True)
def matrix_rank(
    input: Tensor,
    tol: Tensor | float | None = None,
    hermitian: bool = False,
    *,
    atol: Tensor | float | None = None,
    rtol: Tensor | float | None = None,
) -> Tensor:
    """How many singular values of each matrix are above the tolerance."""
    check_matrices("torch.linalg.matrix_rank", input, "input")
    is_half = input.dtype in (dtypes.float16, dtypes.bfloat16)
    if tol is None and rtol is None and (is_half or not is_inexact(input.dtype)):
        # The default tolerance comes from the dtype.
        raise RuntimeError("This function doesn't handle types other than float and double")
    if tol is not None:
        atol, rtol = tol, 0.0
    values = svdvals(_from_lower_triangle(input) if hermitian else input).detach()
    return _significant(input, values, atol, rtol).sum(-1)


@operation("other", namespace="linalg", out=True)
def pinv(
    A: Tensor,
    rcond: Tensor | float | None = None,
    hermitian: bool = False,
    *,
    atol: Tensor | float | None = None,
    rtol: Tensor | float | None = None,
) -> Tensor:
    """The pseudo-inverse of each matrix, which solves least-squares problems."""
    if A.ndim < 2 or A.dtype.to_real() not in (dtypes.float32, dtypes.float64):
        raise RuntimeError(
            f"linalg.pinv({A.dtype.scalar_name}{{{list(A.shape)}}}): expected a tensor with 2 or "
            "more dimensions of float, double, cfloat or cdouble types"
        )
    left, values, right = factors(_from_lower_triangle(A) if hermitian else A, full=False)
    kept = _significant(A, values, atol, rtol if rcond is None else rcond)
    result = right.mH * values.reciprocal().where(kept, 0).unsqueeze(-2) @ left.mH

    def to_a(grad: Tensor) -> Tensor:
        square, adjoint = A @ result, result.mH
        other_square = result @ A
        return (
            (identity_like(square) - square) @ grad.mH @ result @ adjoint
            + adjoint @ result @ grad.mH @ (identity_like(other_square) - other_square)
            - adjoint @ grad @ adjoint
        )

    return track(result, "LinalgPinvBackward0", (A, to_a, A, result))


@operation("reduce", namespace="linalg", out=True)
def vector_norm(
    input: Tensor,
    ord: Number = 2,
    dim: Ints | None = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
) -> Tensor:
    """The length of the vectors along `dim`, or of all the elements as one vector."""
    return norms.vector_norm(input, ord, dim, keepdim, dtype)


@operation("reduce", namespace="linalg", out=True, check_store=row_major_out)
def matrix_norm(
    input: Tensor,
    ord: Number | str = "fro",
    dim: Ints = (-2, -1),
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
) -> Tensor:
    """A norm of each matrix: Frobenius by default."""
    name, dim = "linalg.matrix_norm", as_ints(dim)
    check_matrices(name, input)
    spectral = ord in (2, -2, "nuc")
    check_inexact(name, input, allow_half=not spectral)
    if len(dim) != 2:
        raise RuntimeError(f"{name}: dim must be a 2-tuple. Got {' '.join(map(str, dim))}")
    rows, columns = (wrap_dim(d, input.ndim) for d in dim)
    if rows == columns:
        raise RuntimeError(f"{name}: dims must be different. Got ({dim[0]}, {dim[1]})")
    if ord not in ("fro", "nuc", 1, -1, 2, -2, inf, -inf):
        shown = ord if isinstance(ord, str) else f"{ord:g}"
        raise RuntimeError(f"{name}: Order {shown} not supported.")
    if ord == "fro":
        return norms.vector_norm(input, 2, dim, keepdim, dtype)
    if spectral:
        values = svdvals(input.to(dtype or input.dtype).movedim((rows, columns), (-2, -1)))
        result = values.sum(-1) if ord == "nuc" else _extreme(values, ord == 2, -1, False)
        if keepdim:
            result = result[..., None, None].movedim((-2, -1), (rows, columns))
    else:
        summed, compared = (rows, columns) if ord in (1, -1) else (columns, rows)
        sums = norms.vector_norm(input, 1, (summed,), keepdim, dtype)
        shift = not keepdim and summed < compared
        result = _extreme(sums, ord in (1, inf), compared - shift, keepdim)
    note_dims(tuple(sorted((rows, columns))))
    return result


def _extreme(values: Tensor, largest: bool, dim: int, keepdim: bool) -> Tensor:
    if largest and values.shape[dim] == 0:
        return values.sum(dim, keepdim)
    return values.amax(dim, keepdim) if largest else values.amin(dim, keepdim)


@operation("reduce", namespace="linalg", out=True, check_store=row_major_out)
def norm(
    input: Tensor,
    ord: Number | str | None = None,
    dim: Ints | None = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
) -> Tensor:
    """A vector norm over one dim, a matrix norm over two, or the length of all the elements."""
    dim = None if dim is None else as_ints(dim)
    if dim is not None and len(dim) not in (1, 2):
        raise RuntimeError(
            f"linalg.norm: If dim is specified, it must be of length 1 or 2. Got {list(dim)}"
        )
    if dim is None and ord is not None and input.ndim not in (1, 2):
        raise RuntimeError(
            "linalg.norm: If dim is not specified but ord is, the input must be 1D or 2D. "
            f"Got {input.ndim}D."
        )
    if isinstance(ord, str) or (ord is not None and len(dim or input.shape) == 2):
        return matrix_norm(input, ord, dim or (0, 1), keepdim, dtype=dtype)
    return norms.vector_norm(input, 2 if ord is None else ord, dim, keepdim, dtype)
