"""What every kind of loss shares: its `reduction`, and its error for mixed dtypes."""

from __future__ import annotations

from .._core import (
    Tensor,
    warn,
)


def named_reduction(size_average: object, reduce: object, reduction: str) -> str:
    """The reduction that is asked for, by its name or by the two old flags."""
    if size_average is not None or reduce is not None:
        reduction = "mean" if size_average is None or size_average else "sum"
        reduction = reduction if reduce is None or reduce else "none"
        warn(
            "size_average and reduce args will be deprecated, "
            f"please use reduction='{reduction}' instead."
        )
    return reduction


def chosen_reduction(size_average: object, reduce: object, reduction: str) -> str:
    reduction = named_reduction(size_average, reduce, reduction)
    if reduction not in ("none", "mean", "sum"):
        raise ValueError(f"{reduction} is not a valid value for reduction")
    return reduction


def reduced(losses: Tensor, reduction: str) -> Tensor:
    if reduction == "none":
        return losses
    return losses.mean() if reduction == "mean" else losses.sum()


def dtype_error(found: Tensor, expected: Tensor) -> RuntimeError:
    return RuntimeError(
        f"Found dtype {found.dtype.scalar_name} but expected {expected.dtype.scalar_name}"
    )
