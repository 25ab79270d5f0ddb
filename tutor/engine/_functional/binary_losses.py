"""The losses for a yes or a no."""

from __future__ import annotations

from itertools import zip_longest

from .._core import (
    Refusal,
    Tensor,
    dtypes,
    known_values,
    operation,
    track,
)
from .._core.postponing import surely_between
from .._ops.autograd.fusing import fused
from .._ops.elementwise.mapping import check_floating
from .activations import logsigmoid
from .loss_rules import chosen_reduction, dtype_error, reduced

_LOWEST_LOG = -100
"""Binary cross-entropy stops its logs here, so that a confident mistake is not infinite."""


@operation("other", namespace="nn.functional")
def binary_cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
) -> Tensor:
    """The cross-entropy of probabilities against targets between 0 and 1."""
    reduction = chosen_reduction(size_average, reduce, reduction)
    if input.shape != target.shape:
        raise ValueError(
            f"Using a target size ({target.shape}) that is different to the input size "
            f"({input.shape}) is deprecated. Please ensure they have the same size."
        )
    if input.dtype is not target.dtype:
        raise dtype_error(target, input)
    check_floating("binary_cross_entropy", input)
    doubtful = [[] if surely_between(t, 0, 1) else known_values(t) for t in (input, target)]
    for pair in zip_longest(*doubtful, fillvalue=0):
        for name, value in zip(("input", "target"), pair, strict=True):
            if not 0 <= value <= 1:
                raise RuntimeError(f"all elements of {name} should be between 0 and 1")

    def formula(p: Tensor, y: Tensor) -> Tensor:
        losses = (y - 1) * (-p).log1p().clamp(min=_LOWEST_LOG) - y * p.log().clamp(min=_LOWEST_LOG)
        track(
            losses,
            "BinaryCrossEntropyBackward0",
            (p, lambda grad: grad * (p - y) / (p * (1 - p)).clamp(min=1e-12), p, y),
            (y, lambda grad: -grad * p.logit(), p),
        )
        return reduced(losses if weight is None else losses.mul_(weight), reduction)

    saves = (input, target, weight)
    return fused("BinaryCrossEntropyBackward0", formula, input, target, saves=saves)


@operation("other", namespace="nn.functional")
def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
) -> Tensor:
    """`binary_cross_entropy` of the sigmoid of raw scores, computed without overflow."""
    reduction = chosen_reduction(size_average, reduce, reduction)
    if input.shape != target.shape:
        raise ValueError(
            f"Target size ({target.shape}) must be the same as input size ({input.shape})"
        )
    if pos_weight is not None and pos_weight.dtype is dtypes.uint8:
        raise Refusal("binary_cross_entropy_with_logits with a pos_weight of uint8")

    def formula(x: Tensor, y: Tensor) -> Tensor:
        logs = logsigmoid(x)
        if pos_weight is not None:
            logs = logs.mul_((pos_weight - 1) * y + 1)
        # With a plain 1, bool targets would be turned down in other words than PyTorch's.
        losses = (y.new_ones(()) - y).mul_(x).sub_(logs)
        return reduced(losses if weight is None else losses.mul_(weight), reduction)

    saves = (pos_weight, input, target, weight)
    return fused("BinaryCrossEntropyWithLogitsBackward0", formula, input, target, saves=saves)
