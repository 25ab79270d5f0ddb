"""Check a tensor that stands for a batch of matrices, take it apart, and put one together."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod
from typing import Any

from ... import _limits as limits
from ..._core import (
    DType,
    Tensor,
    build,
    contiguous_strides,
    derive,
    dtypes,
    has_values,
    set_layout,
    without_values,
)
from ..elementwise.mapping import not_implemented
from ..indexing.picking import numbering
from .kernels import Matrix


class _LinAlgError(RuntimeError):
    """A matrix is singular, or not positive-definite."""


_LinAlgError.__module__ = "torch._C"


def check_matrices(name: str, tensor: Tensor, argument: str = "A") -> None:
    if tensor.ndim < 2:
        raise RuntimeError(f"{name}: The input tensor {argument} must have at least 2 dimensions.")


def check_square(name: str, tensor: Tensor) -> None:
    check_matrices(name, tensor)
    rows, columns = tensor.shape[-2:]
    if rows != columns:
        raise RuntimeError(
            f"{name}: A must be batches of square matrices, "
            f"but they are {rows} by {columns} matrices"
        )


def check_kernel(kernel: str, tensor: Tensor) -> None:
    """LAPACK works in single and double precision only."""
    if tensor.dtype.to_real() not in (dtypes.float32, dtypes.float64):
        raise not_implemented(kernel, tensor.dtype)


def failure(name: str, batch: Sequence[int], number: int, reason: str) -> _LinAlgError:
    where = f"(Batch element {number}): " if batch else ""
    return _LinAlgError(f"{name}: {where}{reason}")


def check_invertible(name: str, batch: Sequence[int], diagonals: Iterable[Sequence[Any]]) -> None:
    """A matrix has no inverse if its triangular factor has a zero on the diagonal."""
    for number, diagonal in enumerate(diagonals):
        if 0 in diagonal:
            reason = (
                f"The diagonal element {diagonal.index(0) + 1} is zero, the inversion could not "
                "be completed because the input matrix is singular."
            )
            raise failure(name, batch, number, reason)


def matrices(tensor: Tensor, *, cost: int = 1) -> list[Matrix]:
    """Each matrix of the batch. `cost` weighs the work to come against that of a product.

    There are none if the values are absent or the work is too much. A factorisation is never put
    off, since it is how a singular matrix is found out.
    """
    *batch, rows, columns = tensor.shape
    if cost * tensor.numel() * min(rows, columns) > limits.MAX_WORK or not has_values(tensor):
        return []
    values = iter(tensor._values())
    return [
        [[next(values) for _ in range(columns)] for _ in range(rows)] for _ in range(prod(batch))
    ]


def column_major(shape: Sequence[int]) -> tuple[int, ...]:
    """LAPACK stores each matrix column by column, and PyTorch returns it that way."""
    strides = contiguous_strides(shape)
    return strides if len(shape) < 2 else (*strides[:-2], 1, max(shape[-2], 1))


def from_values(
    values: list[Any],
    shape: Sequence[int],
    dtype: DType,
    reads: Sequence[Tensor],
    strides: Sequence[int] | None = None,
) -> Tensor:
    """What was worked out from the matrices of `reads`. If there were none, it has no values."""
    if len(values) < prod(shape):
        return without_values(shape, dtype, strides, reads)
    return build(values, shape, dtype, strides)


def from_matrices(
    batch: Iterable[Matrix], shape: Sequence[int], dtype: DType, reads: Sequence[Tensor]
) -> Tensor:
    values = [value for matrix in batch for row in matrix for value in row]
    return from_values(values, shape, dtype, reads, column_major(shape))


def row_major_out(result: Tensor, out: Tensor, in_place: bool) -> None:
    """Some operations size an empty `out=` row by row, whatever the layout of their result."""
    if out.numel() == 0 and out.shape != result.shape:
        set_layout(out, numbering(result.shape)._replace(offset=out._layout.offset))


def identity_like(tensor: Tensor) -> Tensor:
    size = tensor.shape[-1]

    def ones() -> list[bool]:
        return [row == column for row in range(size) for column in range(size)]

    return derive(ones, (size, size), tensor.dtype).expand(tensor.shape)
