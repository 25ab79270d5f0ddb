"""`torch.linalg`: norms, inverses, determinants and linear systems."""

from __future__ import annotations

from functools import reduce

from ._core import Tensor, Tensors, operation
from ._missing import missing_from
from ._ops.elementwise.mapping import check_inexact
from ._ops.matrices import contractions, products
from ._ops.matrices.batches import _LinAlgError as LinAlgError
from ._ops.matrices.matrix_norms import matrix_norm, matrix_rank, norm, pinv, vector_norm
from ._ops.matrices.singular import linalg_svd as svd
from ._ops.matrices.singular import svdvals
from ._ops.matrices.solving import inv, solve
from ._ops.matrices.solving import linalg_det as det
from ._ops.matrices.solving import linalg_matrix_exp as matrix_exp
from ._ops.matrices.solving import linalg_matrix_power as matrix_power
from ._ops.matrices.solving import linalg_slogdet as slogdet
from ._ops.matrices.triangular import linalg_cholesky as cholesky

__all__ = [
    "LinAlgError",
    "cholesky",
    "cross",
    "det",
    "diagonal",
    "inv",
    "matmul",
    "matrix_exp",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "multi_dot",
    "norm",
    "pinv",
    "slogdet",
    "solve",
    "svd",
    "svdvals",
    "vecdot",
    "vector_norm",
]
__getattr__ = missing_from("torch.linalg")


@operation("other", namespace="linalg", out=True)
def cross(input: Tensor, other: Tensor, *, dim: int = -1) -> Tensor:
    """The cross product of the vectors of length 3 along `dim`."""
    return contractions.cross_product(input, other, dim)


@operation("view", namespace="linalg")
def diagonal(A: Tensor, *, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    """A view of the diagonal of each matrix in a batch."""
    return A.diagonal(offset, dim1, dim2)


@operation("matmul", namespace="linalg", out=True)
def matmul(input: Tensor, other: Tensor) -> Tensor:
    """The matrix product `@`."""
    return products.matmul(input, other)


@operation("matmul", namespace="linalg", out=True)
def vecdot(x: Tensor, y: Tensor, *, dim: int = -1) -> Tensor:
    """The dot product of each pair of vectors along `dim`."""
    check_inexact("linalg.vecdot", x, allow_half=True)
    if x.dtype is not y.dtype:
        raise RuntimeError(
            "linalg.vecdot: Expected x and y to have the same dtype, but found x of type "
            f"{x.dtype.scalar_name} and y of type {y.dtype.scalar_name} instead"
        )
    return products.vdot(x, y) if x.ndim == y.ndim == 1 else (x.conj() * y).sum(dim)


@operation("matmul", namespace="linalg", out=True)
def multi_dot(tensors: Tensors) -> Tensor:
    """The product of a chain of matrices, of which the first and last may be vectors."""
    if len(tensors) < 2:
        raise RuntimeError(f"multi_dot(): expected at least 2 tensors but got {len(tensors)}")
    first, *middle, last = tensors
    for place, tensor in (("first", first), ("last", last)):
        if tensor.ndim not in (1, 2):
            raise RuntimeError(
                f"multi_dot(): the {place} tensor must be 1D or 2D but got {tensor.ndim}D"
            )
    chain = [first if first.ndim == 2 else first[None], *middle]
    chain.append(last if last.ndim == 2 else last[:, None])
    for n in range(1, len(chain)):
        if chain[n].ndim != 2:
            raise RuntimeError(f"multi_dot(): tensor {n} must be 2D but got {chain[n].ndim}D")
        if chain[n].dtype is not first.dtype:
            raise RuntimeError(
                f"multi_dot(): all tensors must have be the same dtype but tensor 0 is "
                f"{first.dtype.c_name} and tensor {n} {chain[n].dtype.c_name}"
            )
        if chain[n - 1].shape[1] != chain[n].shape[0]:
            raise RuntimeError(
                f"multi_dot(): tensors {n - 1} and {n} with shapes {list(tensors[n - 1].shape)} "
                f"and {list(tensors[n].shape)} cannot be multiplied"
            )
    return reduce(products.mm, chain).view((*first.shape[:-1], *last.shape[1:]))
