"""Triangular systems and the Cholesky factorisation."""

from __future__ import annotations

from ..._core import Tensor, also_save, contiguous_format, named_result, operation, track, warn
from ..autograd.fusing import fused
from ..elementwise.mapping import check_inexact
from . import kernels
from .batches import (
    check_invertible,
    check_kernel,
    check_square,
    failure,
    from_matrices,
    identity_like,
    matrices,
    row_major_out,
)
from .solving import batched_together

_Solution = named_result("triangular_solve", "solution", "cloned_coefficient")


def _substitute(A: Tensor, B: Tensor, upper: bool, unit: bool = False) -> Tensor:
    """The X for which `A @ X == B`, reading only one triangle of `A`."""
    triangles, rights = batched_together(A, B)
    solutions = [
        kernels.substitute(triangle, right, upper=upper, unit=unit)
        for triangle, right in zip(matrices(triangles), matrices(rights), strict=False)
    ]
    result = from_matrices(solutions, rights.shape, B.dtype, (A, B))

    def to_b(grad: Tensor) -> Tensor:
        return _substitute(A.mH, grad, not upper, unit)

    def to_a(grad: Tensor) -> Tensor:
        whole = -to_b(grad) @ result.mH
        return whole.triu(int(unit)) if upper else whole.tril(-int(unit))

    return track(result, "LinalgSolveTriangularBackward0", (A, to_a, A, result), (B, to_b, A))


def _check_sizes(name: str, B: Tensor, A: Tensor) -> None:
    if A.dtype is not B.dtype:
        raise RuntimeError(
            f"Expected b and A to have the same dtype, but found b of type {B.dtype.scalar_name} "
            f"and A of type {A.dtype.scalar_name} instead."
        )
    rows, columns = A.shape[-2:]
    if rows != columns:
        raise RuntimeError(
            f"A must be batches of square matrices, but they are {rows} by {columns} matrices"
        )
    if rows != B.shape[-2]:
        raise RuntimeError(
            f"Incompatible matrix sizes for {name}: each A matrix is {rows} by {columns} but each "
            f"b matrix is {B.shape[-2]} by {B.shape[-1]}"
        )
    check_kernel(f"{name}_cpu", B)


@operation("other", out=True)
def triangular_solve(
    input: Tensor,
    A: Tensor,
    upper: bool = True,
    transpose: bool = False,
    unitriangular: bool = False,
) -> tuple[Tensor, ...]:
    """Solves `A @ X == input` for a triangular `A`, and returns X with a copy of `A`."""
    warn(
        "torch.triangular_solve is deprecated in favor of torch.linalg.solve_triangularand will be "
        "removed in a future PyTorch release."
    )
    for label, tensor in (("b", input), ("A", A)):
        if tensor.ndim < 2:
            raise RuntimeError(
                f"torch.triangular_solve: Expected {label} to have at least 2 dimensions, "
                f"but it has {tensor.ndim} dimensions instead"
            )
    _check_sizes("triangular_solve", input, A)

    def formula(right: Tensor, triangle: Tensor) -> tuple[Tensor, ...]:
        used = triangle.mT if transpose else triangle
        copy = batched_together(triangle, right)[0].mT.clone(memory_format=contiguous_format)
        return _substitute(used, right, upper != transpose, unitriangular), copy.transpose_(-2, -1)

    solution, copy = fused("TriangularSolveBackward0", formula, input, A, saves=(A, input))
    return _Solution((also_save(solution, solution), copy))


def _cholesky(name: str, A: Tensor, upper: bool, grad_fn: str) -> Tensor:
    check_square(name, A)
    check_kernel("cholesky_cpu", A)
    factors = [kernels.cholesky(matrix) for matrix in matrices(A.mH if upper else A)]
    for number, factor in enumerate(factors):
        if len(factor) < A.shape[-1]:
            reason = (
                "The factorization could not be completed because the input is not positive-"
                f"definite (the leading minor of order {len(factor) + 1} is not positive-definite)."
            )
            raise failure(name, A.shape[:-2], number, reason)
    result = from_matrices(factors, A.shape, A.dtype, [A])
    if upper:
        result = from_matrices(matrices(result.mH), A.shape, A.dtype, [result])

    def to_a(grad: Tensor) -> Tensor:
        lower, grad = (result.mH, grad.mH) if upper else (result, grad)
        half = (lower.mH @ grad).tril()
        symmetric = (half + half.tril(-1).mH) / 2
        return _substitute(lower.mH, _substitute(lower.mH, symmetric, True).mH, True).mH

    return track(result, grad_fn, (A, to_a, result))


@operation("other", name="cholesky", namespace="linalg", out=True)
def linalg_cholesky(A: Tensor, *, upper: bool = False) -> Tensor:
    """The triangular L for which `L @ L.mH == A`, where `A` is positive-definite."""
    check_inexact("linalg.cholesky", A, allow_half=True)
    return _cholesky("linalg.cholesky", A, upper, "LinalgCholeskyExBackward0")


@operation("other", out=True, check_store=row_major_out)
def cholesky(input: Tensor, upper: bool = False) -> Tensor:
    """The triangular L for which `L @ L.mH == input`, where `input` is positive-definite."""
    warn(
        "torch.cholesky is deprecated in favor of torch.linalg.cholesky and will be removed in a "
        "future PyTorch release."
    )
    if input.numel() == 0:
        empty = input.new_zeros(input.shape)
        return track(empty, "CholeskyBackward0", (input, lambda grad: grad, empty))
    return _cholesky("cholesky", input, upper, "CholeskyBackward0")


def _cholesky_solve(B: Tensor, factor: Tensor, upper: bool) -> Tensor:
    lower = factor.mH if upper else factor
    return _substitute(lower.mH, _substitute(lower, B, False), True)


def _to_factor(whole: Tensor, factor: Tensor, upper: bool) -> Tensor:
    """Carry a gradient from the factorised matrix back to its factor."""
    symmetric = whole + whole.mH
    return factor @ symmetric if upper else symmetric @ factor


@operation("other", out=True, check_store=row_major_out)
def cholesky_solve(input: Tensor, input2: Tensor, upper: bool = False) -> Tensor:
    """Solves `A @ X == input`, given the Cholesky factor of A."""
    for label, tensor in (("b", input), ("u", input2)):
        if tensor.ndim < 2:
            raise RuntimeError(
                f"{label} should have at least 2 dimensions, "
                f"but has {tensor.ndim} dimensions instead"
            )
    _check_sizes("cholesky_solve", input, input2)
    result = _cholesky_solve(input, input2, upper)

    def to_input(grad: Tensor) -> Tensor:
        return cholesky_solve(grad, input2, upper)

    track(
        result,
        "CholeskySolveBackward0",
        (input, to_input, input2),
        (input2, lambda g: _to_factor(-to_input(g) @ result.mH, input2, upper), input2, result),
    )
    return also_save(result, input, result)


@operation("other", out=True)
def cholesky_inverse(input: Tensor, upper: bool = False) -> Tensor:
    """The inverse of a matrix, given its Cholesky factor."""
    check_square("cholesky_inverse", input)
    check_kernel("cholesky_inverse_out_cpu", input)
    diagonals = ([row[n] for n, row in enumerate(matrix)] for matrix in matrices(input))
    check_invertible("cholesky_inverse", input.shape[:-2], diagonals)
    result = _cholesky_solve(identity_like(input), input, upper)
    return track(
        result,
        "CholeskyInverseBackward0",
        (input, lambda grad: _to_factor(-result @ grad @ result, input, upper), input, result),
    )
