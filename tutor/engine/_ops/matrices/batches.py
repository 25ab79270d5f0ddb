"""Check a tensor that stands for a batch of matrices, take it apart, and put one together."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod
from typing import Any

from ..._core import (
    DType,
    Tensor,
    build,
    check_work,
    contiguous_strides,
    dtypes,
    set_layout,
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
    """Each matrix of the batch. `cost` weighs the work to come against that of a product."""
    *batch, rows, columns = tensor.shape
    work = cost * tensor.numel() * min(rows, columns)
    check_work(work, f"Factorising a tensor of shape {list(tensor.shape)}")
    values = iter(tensor._values())
    return [
        [[next(values) for _ in range(columns)] for _ in range(rows)] for _ in range(prod(batch))
    ]


def column_major(shape: Sequence[int]) -> tuple[int, ...]:
    """LAPACK stores each matrix column by column, and PyTorch returns it that way."""
    strides = contiguous_strides(shape)
    return strides if len(shape) < 2 else (*strides[:-2], 1, max(shape[-2], 1))


def from_matrices(batch: Iterable[Matrix], shape: Sequence[int], dtype: DType) -> Tensor:
    values = [value for matrix in batch for row in matrix for value in row]
    return build(values, shape, dtype, column_major(shape))


def row_major_out(result: Tensor, out: Tensor, in_place: bool) -> None:
    """Some operations size an empty `out=` row by row, whatever the layout of their result."""
    if out.numel() == 0 and out.shape != result.shape:
        set_layout(out, numbering(result.shape)._replace(offset=out._layout.offset))


def identity_like(tensor: Tensor) -> Tensor:
    size = tensor.shape[-1]
    ones = [row == column for row in range(size) for column in range(size)]
    return build(ones, (size, size), tensor.dtype).expand(tensor.shape)
