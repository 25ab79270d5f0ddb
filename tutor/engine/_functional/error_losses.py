"""The losses that measure how far a number is from its target."""

from __future__ import annotations

from collections.abc import Callable

from .._core import (
    Tensor,
    broadcast_shapes,
    dtypes,
    operation,
    result_type,
    track,
    warn,
)
from .._ops.autograd.fusing import fused
from .._ops.elementwise.mapping import check_floating
from .loss_rules import chosen_reduction, dtype_error, reduced


def _paired(input: Tensor, target: Tensor) -> tuple[Tensor, Tensor]:
    if input.shape == target.shape:
        return input, target
    warn(
        f"Using a target size ({target.shape}) that is different to the input size "
        f"({input.shape}). This will likely lead to incorrect results due to broadcasting. "
        "Please ensure they have the same size."
    )
    shape = broadcast_shapes(input.shape, target.shape)
    return input.expand(shape), target.expand(shape)


def _of_errors(
    grad_fn: str,
    kernel: str,
    penalty: Callable[[Tensor], Tensor],
    input: Tensor,
    target: Tensor,
    reduction: str,
) -> Tensor:
    """A loss that depends only on `input - target`."""
    input, target = _paired(input, target)
    check_floating(kernel, input.new_zeros((), dtype=result_type(input, target)))

    def formula(x: Tensor, y: Tensor) -> Tensor:
        if dtypes.bool_ in (x.dtype, y.dtype):
            x, y = x.to(result_type(x, y)), y.to(result_type(x, y))
        return reduced(penalty(x - y), reduction)

    return fused(grad_fn, formula, input, target)


def _weighted(losses: Tensor, weight: Tensor, reduction: str) -> Tensor:
    if weight.shape != losses.shape:
        raise ValueError("Weights and input must have the same size.")
    weighted = losses * weight
    return weighted.sum() / weight.sum() if reduction == "mean" else reduced(weighted, reduction)


@operation("other", namespace="nn.functional")
def mse_loss(
    input: Tensor,
    target: Tensor,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    """The mean of the squared errors."""
    reduction = chosen_reduction(size_average, reduce, reduction)
    if weight is not None:
        return _weighted(mse_loss(input, target, reduction="none"), weight, reduction)
    return _of_errors("MseLossBackward0", "mse_cpu", lambda e: e**2, input, target, reduction)


@operation("other", namespace="nn.functional")
def l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    """The mean of the absolute errors."""
    reduction = chosen_reduction(size_average, reduce, reduction)
    input, target = _paired(input, target)
    losses = (input - target).abs()
    return reduced(losses, reduction) if weight is None else _weighted(losses, weight, reduction)


def _huber(errors: Tensor, delta: float) -> Tensor:
    sizes = errors.abs()
    return (errors * errors / 2).where(sizes < delta, delta * (sizes - delta / 2))


@operation("other", namespace="nn.functional")
def smooth_l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
    beta: float = 1.0,
) -> Tensor:
    """Like `l1_loss`, rounded off into a parabola for errors below `beta`."""
    reduction = chosen_reduction(size_average, reduce, reduction)
    if beta < 0:
        raise RuntimeError("smooth_l1_loss does not support negative values for beta.")
    if beta == 0:
        return l1_loss(input, target, reduction=reduction)
    return _of_errors(
        "SmoothL1LossBackward0",
        "smooth_l1_cpu",
        lambda e: _huber(e, beta) / beta,
        input,
        target,
        reduction,
    )


@operation("other", namespace="nn.functional")
def huber_loss(
    input: Tensor,
    target: Tensor,
    reduction: str = "mean",
    delta: float = 1.0,
    weight: Tensor | None = None,
) -> Tensor:
    """Half the squared error up to `delta`, and a straight line beyond."""
    reduction = chosen_reduction(None, None, reduction)
    if delta <= 0:
        raise RuntimeError("huber_loss does not support non-positive values for delta.")
    if weight is not None:
        return reduced(
            _weighted(huber_loss(input, target, "none", delta), weight, "none"), reduction
        )
    name = "HuberLossBackward0"
    loss = _of_errors(name, "huber_cpu", lambda e: _huber(e, delta), input, target, reduction)
    return loss if input.dtype is target.dtype else _of_mixed_dtypes(name, loss, input, target)


def _of_mixed_dtypes(grad_fn: str, loss: Tensor, input: Tensor, target: Tensor) -> Tensor:
    """For a loss that PyTorch gives the input's dtype, and whose backward pass then fails."""
    if not input.dtype.is_floating_point:
        raise RuntimeError(
            f"result type {loss.dtype.scalar_name} can't be cast to the desired output type "
            f"{input.dtype.scalar_name}"
        )

    def fail(found: Tensor, expected: Tensor) -> Tensor:
        raise dtype_error(found, expected)

    return track(
        loss.detach().to(input.dtype, copy=True),
        grad_fn,
        (input, lambda grad: fail(target, input)),
        (target, lambda grad: fail(input, target)),
    )
