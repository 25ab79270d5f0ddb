"""Losses that are minus the log-likelihood of the target, under a predicted distribution."""

from __future__ import annotations

from math import log, pi

from .._core import Tensor, known_values, no_grad, operation
from .loss_rules import chosen_reduction, reduced


@operation("other", namespace="nn.functional")
def poisson_nll_loss(
    input: Tensor,
    target: Tensor,
    log_input: bool = True,
    full: bool = False,
    size_average: object = None,
    eps: float = 1e-8,
    reduce: object = None,
    reduction: str = "mean",
) -> Tensor:
    """How unlikely the counts in `target` are, if `input` is their rate or its log."""
    reduction = chosen_reduction(size_average, reduce, reduction)
    losses = input.exp() - target * input if log_input else input - target * (input + eps).log()
    if full:
        # Stirling's formula for log(target!).
        constant = target * target.log() - target + (2 * pi * target).log() / 2
        losses = losses.add_(constant.masked_fill(target <= 1, 0))
    return reduced(losses, reduction)


@operation("other", namespace="nn.functional")
def gaussian_nll_loss(
    input: Tensor,
    target: Tensor,
    var: Tensor | float,
    full: bool = False,
    eps: float = 1e-6,
    reduction: str = "mean",
) -> Tensor:
    """How unlikely `target` is, if `input` is its mean and `var` its variance."""
    if not isinstance(var, Tensor):
        var = input.new_ones(input.shape) * var
    if any(variance < 0 for variance in known_values(var)):
        raise ValueError("var has negative entry/entries")
    if var.shape != input.shape:
        if var.shape == input.shape[:-1]:
            var = var.unsqueeze(-1)
        elif var.ndim != input.ndim or [
            own for own, size in zip(var.shape, input.shape, strict=True) if own != size
        ] != [1]:
            raise ValueError("var is of incorrect size")
    if reduction not in ("none", "mean", "sum"):
        raise ValueError(f"{reduction} is not valid")
    # The floor under the variance must not stop its gradient.
    var = var.clone()
    with no_grad():
        var.clamp_(min=eps)
    losses = 0.5 * (var.log() + (input - target) ** 2 / var)
    return reduced(losses + log(2 * pi) / 2 if full else losses, reduction)
