"""The singular value decomposition `A == U @ diag(S) @ Vh`, and its gradient."""

from __future__ import annotations

from math import isfinite, nan
from typing import Any

from ..._core import Tensor, filled, has_values, known_values, named_result, operation, track
from ..elementwise.mapping import check_inexact
from .batches import (
    check_kernel,
    check_matrices,
    column_major,
    failure,
    from_values,
    identity_like,
    matrices,
)

_COST = 20

_LinalgSvd = named_result("linalg_svd", "U", "S", "Vh")
_Svd = named_result("svd", "U", "S", "V")


def factors(A: Tensor, full: bool) -> tuple[Tensor, Tensor, Tensor]:
    """U, S and Vh, outside the graph."""
    from .golub_kahan import decompose  # Few programs need it.

    *batch, rows, columns = A.shape
    count = min(rows, columns)
    lefts, rights = (rows, columns) if full else (count, count)
    u: list[Any] = []
    s: list[float] = []
    vh: list[Any] = []
    tolerance = 6e-7 if A.dtype.to_real().itemsize == 4 else 1.1e-14  # As in LAPACK.
    cost = _COST * max(lefts, rights, 1) // max(count, 1)
    for number, matrix in enumerate(matrices(A, cost=cost)):
        sizes = [abs(value) for row in matrix for value in row]
        if any(size != size for size in sizes):
            reason = (
                "The algorithm failed to converge because the input matrix contained non-finite "
                "values."
            )
            raise failure("linalg.svd", batch, number, reason)
        if not all(map(isfinite, sizes)):
            u += [nan] * (rows * lefts)
            s += [nan] * count
            vh += [nan] * (rights * columns)
            continue
        left, values, right = decompose(matrix, columns, full, tolerance)
        u += [vector[row] for row in range(rows) for vector in left]
        s += values
        vh += [value.conjugate() for vector in right for value in vector]
    u_shape, vh_shape = (*batch, rows, lefts), (*batch, rights, columns)
    return (
        from_values(u, u_shape, A.dtype, [A], column_major(u_shape)),
        from_values(s, (*batch, count), A.dtype.to_real(), [A]),
        from_values(vh, vh_shape, A.dtype, [A], column_major(vh_shape)),
    )


def _tracked_factors(A: Tensor, full: bool) -> tuple[Tensor, Tensor, Tensor]:
    check_matrices("linalg.svd", A)
    check_inexact("linalg.svd", A, allow_half=True)
    check_kernel("linalg_svd_cpu", A)
    U, S, Vh = found = factors(A, full)
    count = S.shape[-1]

    def to_a(of_u: Tensor, of_s: Tensor, of_vh: Tensor) -> Tensor:
        # The vectors that only complete a basis are arbitrary, and pass no gradient on.
        u, vh = U[..., :count], Vh[..., :count, :]
        return _gradient(u, S, vh, of_u[..., :count], of_s, of_vh[..., :count, :])

    return track(found, "LinalgSvdBackward0", (A, to_a, U, S, Vh))


def _gradient(
    U: Tensor, S: Tensor, Vh: Tensor, of_u: Tensor, of_s: Tensor, of_vh: Tensor
) -> Tensor:
    if all(_is_unused(grad) for grad in (of_u, of_vh)):
        return U * of_s.unsqueeze(-2) @ Vh
    # How the vectors should turn into one another. Close values make that very sensitive.
    turn_u, turn_v = (turn - turn.mH for turn in (U.mH @ of_u, Vh @ of_vh.mH))
    across, down = S.unsqueeze(-2), S.unsqueeze(-1)
    gaps = (across * across - down * down).where(identity_like(turn_u) == 0, 1)
    inner = (turn_u * across + down * turn_v) / gaps + of_s.diag_embed()
    if U.dtype.is_complex:
        phases = turn_u.diagonal(0, -2, -1)
        if has_values(phases) and not phases.allclose(-turn_v.diagonal(0, -2, -1), 1e-2, 1e-2):
            raise RuntimeError(
                "svd_backward: The singular vectors in the complex case are specified up to "
                "multiplication by e^{i phi}. The specified loss function depends on this phase "
                "term, making it ill-defined."
            )
        inner = inner + (phases / (2 * S)).diag_embed()
    total = U @ inner @ Vh
    # The longer vectors can also leave the space that they span.
    if U.shape[-2] > S.shape[-1]:
        return total + (of_u - U @ (U.mH @ of_u)) / across @ Vh
    if Vh.shape[-1] > S.shape[-1]:
        return total + U / across @ (of_vh - of_vh @ Vh.mH @ Vh)
    return total


def _is_unused(grad: Tensor) -> bool:
    return not grad.requires_grad and not any(known_values(grad))


@operation("other", name="svd", namespace="linalg", out=True)
def linalg_svd(A: Tensor, full_matrices: bool = True, *, driver: str | None = None) -> Any:
    """Factors each matrix into a rotation, a stretch along the axes, and another rotation."""
    _check_driver(driver)
    return _LinalgSvd(_tracked_factors(A, full_matrices))


@operation("other", namespace="linalg", out=True)
def svdvals(A: Tensor, *, driver: str | None = None) -> Tensor:
    """The singular values of each matrix, largest first."""
    _check_driver(driver)
    return _tracked_factors(A, full=False)[1]


def _check_driver(driver: str | None) -> None:
    if driver is not None:
        raise RuntimeError(
            "torch.linalg.svd: keyword argument `driver=` is only supported on CUDA inputs with "
            "cuSOLVER backend."
        )


@operation("other", out=True)
def svd(input: Tensor, some: bool = True, compute_uv: bool = True) -> Any:
    """The older form of `linalg.svd`, which gives V where that gives its transpose."""
    if input.ndim < 2:
        raise RuntimeError(
            f"linalg.svd: input should have at least 2 dimensions, but has {input.ndim} "
            "dimensions instead"
        )
    U, S, Vh = _tracked_factors(input, full=compute_uv and not some)
    if not compute_uv:
        *batch, rows, columns = input.shape
        U, Vh = (filled(0, (*batch, size, size), input.dtype) for size in (rows, columns))
    return _Svd((U, S, Vh.mH))
