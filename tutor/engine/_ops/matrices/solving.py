"""Inverses, determinants and linear systems, as `torch.linalg` and `torch` name them."""

from __future__ import annotations

from functools import reduce
from math import ceil, inf, isfinite, log, log2, nan, prod
from typing import Any

from ..._core import (
    Refusal,
    Tensor,
    broadcast_shapes,
    contiguous_format,
    derive,
    dtypes,
    is_grad_enabled,
    known_values,
    named_result,
    no_grad,
    operation,
    track,
)
from ..elementwise.mapping import check_inexact
from ..moving.joining import cat
from . import kernels
from .batches import (
    check_invertible,
    check_kernel,
    check_matrices,
    check_square,
    column_major,
    failure,
    from_matrices,
    from_values,
    identity_like,
    matrices,
    row_major_out,
)

_SignAndLog = named_result("slogdet", "sign", "logabsdet")
_LinalgSignAndLog = named_result("linalg_slogdet", "sign", "logabsdet")

_ROUNDING_COST = 5
_TAYLOR_TERMS = 16


def _factored(A: Tensor) -> list[kernels.LU]:
    check_kernel("lu_cpu", A)
    return [kernels.lu(matrix, A.dtype.cast_all) for matrix in matrices(A, cost=_ROUNDING_COST)]


def _solved(A: Tensor, factored: list[kernels.LU], B: Tensor) -> Tensor:
    pairs = zip(factored, matrices(B, cost=_ROUNDING_COST), strict=False)
    solutions = [kernels.lu_solve(matrix, right, B.dtype.cast_all) for matrix, right in pairs]
    return from_matrices(solutions, B.shape, B.dtype, (A, B))


def _factored_for_det(A: Tensor) -> list[kernels.LU]:
    """PyTorch factorises a row-major matrix's transpose, which shows in the last bits."""
    return _factored(A.mT if A.is_contiguous() and not A.dtype.is_complex else A)


@operation("other", namespace="linalg", out=True)
def inv(A: Tensor) -> Tensor:
    """The inverse of each square matrix."""
    check_square("linalg.inv", A)
    check_inexact("linalg.inv", A)
    factored = _factored(A)
    check_invertible("linalg.inv", A.shape[:-2], (matrix.pivots for matrix in factored))
    result = _solved(A, factored, identity_like(A))
    return track(result, "LinalgInvExBackward0", (A, lambda g: -result.mH @ g @ result.mH, result))


@operation("other", out=True)
def inverse(input: Tensor) -> Tensor:
    """The inverse of each square matrix."""
    return inv(input)


def _check_system(name: str, A: Tensor, B: Tensor, left: bool) -> None:
    check_square(name, A)
    check_matrices(name, B, "B")
    if A.shape[-1] != B.shape[-2 if left else -1]:
        sizes = " and ".join("x".join(map(str, tensor.shape[-2:])) for tensor in (A, B))
        raise RuntimeError(
            f"{name}: Incompatible shapes of A and B for the equation "
            f"{'AX = B' if left else 'XA = B'} ({sizes})"
        )


def batched_together(A: Tensor, B: Tensor) -> tuple[Tensor, Tensor]:
    batch = broadcast_shapes(B.shape[:-2], A.shape[:-2])
    return A.expand(*batch, *A.shape[-2:]), B.expand(*batch, *B.shape[-2:])


def _solve(A: Tensor, B: Tensor, left: bool) -> Tensor:
    if not left:
        flipped = _solve(A.mT, B.mT, True).mT
        return derive(flipped._values, flipped.shape, flipped.dtype, reads=[flipped])
    coefficients, right = batched_together(A, B)
    factored = _factored(coefficients)
    for number, matrix in enumerate(factored):
        if 0 in matrix.pivots:
            reason = "The solver failed because the input matrix is singular."
            raise failure("torch.linalg.solve", A.shape[:-2], number, reason)
    return _solved(A, factored, right)


@operation("other", namespace="linalg", out=True)
def solve(A: Tensor, B: Tensor, *, left: bool = True) -> Tensor:
    """The X for which `A @ X == B`."""
    check_inexact("linalg.solve", A, allow_half=True)
    if A.dtype is not B.dtype:
        raise RuntimeError(
            "linalg.solve: Expected A and B to have the same dtype, but found A of type "
            f"{A.dtype.scalar_name} and B of type {B.dtype.scalar_name} instead"
        )
    vectors = B.ndim == 1 or B.shape == A.shape[:-1]

    def as_matrix(tensor: Tensor) -> Tensor:
        return tensor.unsqueeze(-1) if vectors else tensor

    _check_system("linalg.solve", A, as_matrix(B), left)
    if vectors and not left:
        raise RuntimeError(
            "linalg.solve: Vector broadcasting of the left hand side is not supported for "
            "left=False. In this case linalg.solve is equivalent to B / A.squeeze(-1)"
        )
    result = _solve(A, as_matrix(B), left)
    if vectors:
        shape = result.shape[:-1]
        result = derive(result._values, shape, result.dtype, column_major(shape), reads=[result])

    def pulled_back(grad: Tensor) -> Tensor:
        batch = A.mH.expand(*as_matrix(grad).shape[:-2], -1, -1)
        return solve(batch, as_matrix(grad), left=left)

    def to_a(grad: Tensor) -> Tensor:
        back, solution = pulled_back(grad), as_matrix(result).mH
        return -(back @ solution if left else solution @ back)

    return track(
        result,
        "LinalgSolveExBackward0",
        (A, to_a, A, result),
        (B, lambda grad: pulled_back(grad).reshape(grad.shape), A, result),
    )


def _cofactors(A: Tensor) -> Tensor:
    """The derivative of the determinant, which exists even where the inverse does not."""
    if all(0 not in matrix.pivots for matrix in _factored(A)):
        return linalg_det(A)[..., None, None] * inv(A).mT
    if is_grad_enabled():
        raise Refusal("A second derivative of a singular matrix's determinant")

    def cofactor(matrix: kernels.Matrix, row: int, column: int) -> Any:
        minor = [r[:column] + r[column + 1 :] for r in matrix[:row] + matrix[row + 1 :]]
        factored = kernels.lu(minor)
        return (-1) ** (row + column) * factored.sign * prod(factored.pivots)

    places = range(A.shape[-1])
    batch = matrices(A, cost=len(places) ** 2)
    cofactors = [cofactor(m, r, c) for m in batch for r in places for c in places]
    return from_values(cofactors, A.shape, A.dtype, [A])


@operation("other", name="det", namespace="linalg", out=True)
def linalg_det(A: Tensor) -> Tensor:
    """The determinant of each square matrix."""
    check_square("linalg.det", A)
    check_inexact("linalg.det", A, allow_half=True)
    values = [
        reduce(lambda a, b: A.dtype.cast(a * b), matrix.pivots, matrix.sign)
        for matrix in _factored_for_det(A)
    ]
    result = from_values(values, A.shape[:-2], A.dtype, [A])
    return track(
        result,
        "LinalgDetBackward0",
        (A, lambda grad: grad[..., None, None] * _cofactors(A).conj(), A, result),
    )


@operation("other")
def det(input: Tensor) -> Tensor:
    """The determinant of each square matrix."""
    return linalg_det(input)


@operation("other", name="slogdet", namespace="linalg", out=True)
def linalg_slogdet(A: Tensor) -> tuple[Tensor, ...]:
    """The sign of each determinant and the log of its size, which cannot overflow."""
    check_square("linalg.slogdet", A)
    check_inexact("linalg.slogdet", A)
    factored = _factored_for_det(A)
    signs = [m.sign * prod(pivot / (abs(pivot) or 1) for pivot in m.pivots) for m in factored]
    logs = [sum(log(abs(pivot)) if pivot else -inf for pivot in m.pivots) for m in factored]
    sign = from_values(signs, A.shape[:-2], A.dtype, [A])
    size = from_values(logs, A.shape[:-2], A.dtype.to_real(), [A])

    def to_a(sign_grad: Tensor, grad: Tensor) -> Tensor:
        if A.dtype.is_complex:
            grad = grad - 1j * (sign_grad.conj() * sign).imag
        # A singular matrix gives infinities here, not an error.
        inverted = inv(A) if is_grad_enabled() else _solved(A, _factored(A), identity_like(A))
        return grad[..., None, None] * inverted.mH

    return _LinalgSignAndLog(track((sign, size), "LinalgSlogdetBackward0", (A, to_a, A, sign)))


@operation("other", out=True)
def slogdet(input: Tensor) -> tuple[Tensor, ...]:
    """The sign of each determinant and the log of its size, which cannot overflow."""
    return _SignAndLog(linalg_slogdet(input))


@operation("other")
def logdet(input: Tensor) -> Tensor:
    """The log of each determinant: nan where it is negative."""
    check_square("logdet", input)
    check_inexact("logdet", input)
    sign, size = linalg_slogdet(input)
    return sign.log() + size if input.dtype.is_complex else size.where(sign != -1, nan)


@operation("matmul", name="matrix_power", namespace="linalg", out=True, check_store=row_major_out)
def linalg_matrix_power(input: Tensor, n: int) -> Tensor:
    """Each square matrix multiplied by itself `n` times; a negative `n` inverts it first."""
    check_square("linalg.matrix_power", input)
    if n == 0:
        return input.clone(memory_format=contiguous_format).copy_(identity_like(input))
    if n == 1:
        return input.clone(memory_format=contiguous_format)
    base = inv(input) if n < 0 else input
    result = base
    for bit in f"{abs(n):b}"[1:]:
        result = result @ result
        if bit == "1":
            result = result @ base
    return result


@operation("matmul", out=True, check_store=row_major_out)
def matrix_power(input: Tensor, n: int) -> Tensor:
    """Each square matrix multiplied by itself `n` times; a negative `n` inverts it first."""
    return linalg_matrix_power(input, n)


@operation("other", name="matrix_exp", namespace="linalg")
def linalg_matrix_exp(A: Tensor) -> Tensor:
    """The matrix exponential, by a Taylor series of a halved matrix that is then squared back."""
    check_square("linalg.matrix_exp", A)
    check_inexact("linalg.matrix_exp", A, allow_half=True)
    if A.dtype in (dtypes.float16, dtypes.bfloat16):
        raise Refusal("matrix_exp in half precision")
    size = A.shape[-1]
    with no_grad():
        largest = size * max(map(abs, known_values(A)), default=0)
        halvings = ceil(log2(largest)) + 1 if isfinite(largest) and largest > 1 else 1
        small = A.to(dtypes.complex128 if A.dtype.is_complex else dtypes.float64) * 0.5**halvings
        total = identity = identity_like(small)
        for term in range(_TAYLOR_TERMS, 0, -1):
            total = identity + small @ total / term
        for _ in range(halvings):
            total = total @ total

    def to_a(grad: Tensor) -> Tensor:
        """The derivative is a corner of the exponential of [[A.mH, grad], [0, A.mH]]."""
        top, bottom = cat((A.mH, grad), -1), cat((A.new_zeros(A.shape), A.mH), -1)
        return linalg_matrix_exp(cat((top, bottom), -2))[..., :size, size:]

    result = derive(total._values, A.shape, A.dtype, reads=[total])
    return track(result, "LinalgMatrixExpBackward0", (A, to_a, A))


@operation("other")
def matrix_exp(input: Tensor) -> Tensor:
    """The matrix exponential, which is not the exponential of each element."""
    return linalg_matrix_exp(input)
