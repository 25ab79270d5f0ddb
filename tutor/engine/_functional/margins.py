"""Losses that ask for a margin: between two scores, two embeddings, or a score and 0."""

from __future__ import annotations

from .._core import Refusal, Tensor, dtypes, operation, tracking
from .._ops.autograd.fusing import fused
from .activations import logsigmoid
from .layers import pairwise_distance
from .loss_rules import chosen_reduction, reduced

_LEAST_SQUARE = 1e-12
"""Added to a squared length, so that a vector of zeros has a cosine."""


@operation("other", namespace="nn.functional")
def margin_ranking_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
) -> Tensor:
    """Asks that `input1` beat `input2` by the margin where `target` is 1, and lose where -1."""
    reduction = chosen_reduction(size_average, reduce, reduction)
    if not input1.ndim == input2.ndim == target.ndim:
        raise RuntimeError(
            "margin_ranking_loss : All input tensors should have same dimension but got sizes: "
            f"input1: {input1.shape}, input2: {input2.shape}, target: {target.shape} "
        )
    return reduced((-target * (input1 - input2) + margin).clamp_min(0), reduction)


@operation("other", namespace="nn.functional")
def hinge_embedding_loss(
    input: Tensor,
    target: Tensor,
    margin: float = 1.0,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
) -> Tensor:
    """Asks that a distance be small where `target` is 1, and beyond the margin where it is -1."""
    reduction = chosen_reduction(size_average, reduce, reduction)
    if not input.dtype.is_floating_point:
        raise Refusal("hinge_embedding_loss of whole or complex numbers")
    shortfall = (margin - input).clamp_min(0)
    return reduced(shortfall.where(target != 1, 0) + input.where(target != -1, 0), reduction)


@operation("other", namespace="nn.functional")
def cosine_embedding_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
) -> Tensor:
    """Asks that two vectors point the same way where `target` is 1, and apart where it is -1."""
    reduction = chosen_reduction(size_average, reduce, reduction)
    dim = target.ndim
    if dim > 1:
        raise RuntimeError("0D or 1D target tensor expected, multi-target not supported")
    if not input1.ndim == input2.ndim == dim + 1:
        raise RuntimeError(
            f"{dim}D target tensor expects {dim + 1}D input tensors, but found inputs with sizes "
            f"{list(input1.shape)} and {list(input2.shape)}."
        )
    products = (input1 * input2).sum(dim)
    first, second = ((x * x).sum(dim) + _LEAST_SQUARE for x in (input1, input2))
    cosine = products / (first * second).sqrt()
    alike, unlike = 1 - cosine, (cosine - margin).clamp_min(0)
    return reduced(alike.where(target == 1, 0) + unlike.where(target == -1, 0), reduction)


@operation("other", namespace="nn.functional")
def triplet_margin_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: float = 1.0,
    p: float = 2,
    eps: float = 1e-6,
    swap: bool = False,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
) -> Tensor:
    """Asks that `positive` be nearer to `anchor` than `negative` is, by the margin."""
    reduction = chosen_reduction(size_average, reduce, reduction)
    if margin <= 0:
        raise ValueError(f"margin must be greater than 0, got {margin}")
    if not anchor.ndim == positive.ndim == negative.ndim:
        raise RuntimeError(
            "The anchor, positive, and negative tensors are expected to have the same number of "
            f"dimensions, but got: anchor {anchor.ndim}D, positive {positive.ndim}D, and negative "
            f"{negative.ndim}D inputs"
        )
    near, far = (pairwise_distance(anchor, other, p, eps) for other in (positive, negative))
    if swap:
        far = far.minimum(pairwise_distance(positive, negative, p, eps))
    return reduced((margin + near - far).clamp_min(0), reduction)


@operation("other", namespace="nn.functional")
def soft_margin_loss(
    input: Tensor,
    target: Tensor,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
) -> Tensor:
    """The logistic loss of raw scores against targets of 1 and -1."""
    reduction = chosen_reduction(size_average, reduce, reduction)
    if input.dtype in (dtypes.float16, dtypes.bfloat16):
        raise Refusal("soft_margin_loss in half precision")
    if target.dtype in (dtypes.bool_, dtypes.uint8):
        raise Refusal("soft_margin_loss with targets that cannot be -1")
    if tracking(target):
        raise RuntimeError(
            "The function 'soft_margin_loss' is not differentiable with respect to argument "
            "'target'. This input cannot have requires_grad True."
        )

    def formula(x: Tensor, y: Tensor) -> Tensor:
        return reduced((-x).mul_(y).exp().log1p(), reduction)

    return fused("SoftMarginLossBackward0", formula, input, target)


@operation("other", namespace="nn.functional")
def multilabel_soft_margin_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
) -> Tensor:
    """The logistic loss of each label against targets of 1 and 0, averaged over the labels."""
    reduction = chosen_reduction(size_average, reduce, reduction)
    losses = -(target * logsigmoid(input) + (1 - target) * logsigmoid(-input))
    losses = losses if weight is None else losses * weight
    return reduced(losses.sum(-1) / input.size(-1), reduction)
