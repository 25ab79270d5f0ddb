"""The losses for scores over several classes."""

from __future__ import annotations

from .._core import (
    Tensor,
    contiguous_format,
    dtypes,
    first_outside,
    operation,
    track,
    warn,
    without_values,
)
from .._ops.autograd.fusing import fused
from .._ops.elementwise.mapping import check_floating
from .._ops.matrices.products import check_scalar_type
from .loss_rules import chosen_reduction, reduced


def _check_targets(input: Tensor, target: Tensor) -> None:
    if input.ndim == 0:
        raise ValueError("Expected 1 or more dimensions (got 0)")
    if input.ndim == 1 and target.ndim == 1 and target.numel() != 1:
        raise ValueError(
            f"For 1D input, 1D target must have size 1, but got target size: {target.numel()}"
        )
    batch = target.shape[0] if target.ndim else 0
    if input.ndim > 1 and (input.shape[0] != batch or target.ndim == 0):
        raise ValueError(
            f"Expected input batch_size ({input.shape[0]}) to match target batch_size ({batch})."
        )
    expected = [input.shape[0], *input.shape[2:]]
    if input.ndim <= 2:
        if target.ndim > 1:
            raise RuntimeError("0D or 1D target tensor expected, multi-target not supported")
    elif input.ndim == 4 and target.ndim != 3:
        raise RuntimeError(
            "only batches of spatial targets supported (3D tensors) but got targets of "
            f"dimension: {target.ndim}"
        )
    elif input.ndim == 4 and list(target.shape) != expected:
        raise RuntimeError(
            f"size mismatch (got input: {list(input.shape)} , target: {list(target.shape)}"
        )
    elif list(target.shape) != expected:
        raise RuntimeError(f"Expected target size {expected}, got {list(target.shape)}")
    if target.dtype not in (dtypes.int64, dtypes.uint8):
        found = target.dtype.scalar_name
        raise RuntimeError(f"expected target dtype to be Long or Byte, but got {found}")


def _class_dim(input: Tensor) -> int:
    return 0 if input.ndim == 1 else 1


def _class_weights(input: Tensor, weight: Tensor | None) -> Tensor:
    """The weight of each class, shaped to broadcast against `input`."""
    classes = input.shape[_class_dim(input)]
    if weight is None:
        weight = input.new_ones(classes)
    elif weight.shape != (classes,):
        raise RuntimeError(
            f"weight tensor should be defined either for all {classes} classes or no classes "
            f"but got weight tensor of shape: {list(weight.shape)}"
        )
    return weight.view(classes, *[1] * (input.ndim - 2))


def _counted_weights(input: Tensor, target: Tensor, weight: Tensor | None, ignored: int) -> Tensor:
    """The weight of each target's class, or 0 where the target is ignored."""
    skipped = target == ignored
    return (
        _class_weights(input, weight)
        .flatten()
        .take(target.masked_fill(skipped, 0))
        .masked_fill(skipped, 0)
    )


@operation("other", namespace="nn.functional")
def nll_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: object = None,
    ignore_index: int = -100,
    reduce: object = None,
    reduction: str = "mean",
) -> Tensor:
    """Minus the log-probability that `input` gives to each target's class."""
    reduction = chosen_reduction(size_average, reduce, reduction)
    _check_targets(input, target)
    _class_weights(input, weight)
    check_floating(
        "nll_loss_out_frame" if input.ndim <= 2 else "nll_loss2d_forward_out_frame", input
    )
    if input.ndim > 2 and target.dtype is dtypes.uint8 and target.numel():
        raise RuntimeError("expected scalar type Long but found Byte")
    if weight is not None:
        check_scalar_type(input, weight)
    dim = _class_dim(input)
    if (wrong := first_outside(target, 0, input.shape[dim], but=ignore_index)) is not None:
        raise IndexError(f"Target {wrong} is out of bounds.")
    labels = target.long().reshape(()) if input.ndim == 1 else target.long()
    if input._storage.absence:
        # Nothing can come of the labels, so they are not drawn just to be checked again.
        labels = without_values(labels.shape, labels.dtype, reads=[input])

    def formula(scores: Tensor) -> Tensor:
        skipped = labels == ignore_index
        chosen = scores.gather(dim, labels.masked_fill(skipped, 0).unsqueeze(dim)).squeeze(dim)
        weights = _counted_weights(scores, labels, weight, ignore_index).to(scores.dtype)
        losses = (-chosen * weights).masked_fill(skipped, 0)
        return losses.sum() / weights.sum() if reduction == "mean" else reduced(losses, reduction)

    name = "NllLossBackward0" if input.ndim <= 2 else "NllLoss2DBackward0"
    result = fused(name, formula, input, layout=contiguous_format, saves=(input, target, weight))
    return (
        result.view(result.shape) if reduction == "none" and input.ndim not in (1, 2, 4) else result
    )


@operation("other", namespace="nn.functional")
def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: object = None,
    ignore_index: int = -100,
    reduce: object = None,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    """`log_softmax` of raw scores, then `nll_loss`. Targets are classes or probabilities."""
    reduction = chosen_reduction(size_average, reduce, reduction)
    if label_smoothing > 1:
        raise RuntimeError(f"label_smoothing must be between 0.0 and 1.0. Got: {label_smoothing:g}")
    smoothing, dim = max(label_smoothing, 0), _class_dim(input)
    if input.shape == target.shape:
        return _soft_cross_entropy(input, target, weight, ignore_index, reduction, smoothing)
    logs = input.log_softmax(dim)
    hard = nll_loss(logs, target, weight, ignore_index=ignore_index, reduction=reduction)
    if not smoothing:
        return hard
    spread = -(logs * _class_weights(input, weight)).sum(dim).masked_fill(target == ignore_index, 0)
    if reduction == "mean":
        spread = spread.sum() / _counted_weights(input, target.long(), weight, ignore_index).sum()
    else:
        spread = reduced(spread, reduction)
    return (1 - smoothing) * hard + spread * (smoothing / input.shape[dim])


def _soft_cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None,
    ignored: int,
    reduction: str,
    smoothing: float,
) -> Tensor:
    if not target.dtype.is_floating_point:
        raise RuntimeError(
            "Expected floating point type for target with class probabilities, "
            f"got {target.dtype.scalar_name}"
        )
    if ignored >= 0:
        raise RuntimeError("ignore_index is not supported for floating point target")
    dim = _class_dim(input)
    classes = input.size(dim)
    if smoothing:
        target = target * (1 - smoothing) + smoothing / classes
    terms = input.log_softmax(dim) * target
    if weight is not None:
        terms = terms * _class_weights(input, weight)
    if reduction == "none":
        return -terms.sum(dim)
    if reduction == "sum":
        return -terms.sum()
    count = input.numel() // max(classes, 1)
    total = -terms.sum()
    return track(total / count, "DivBackward1", (total, lambda grad: grad / count))


@operation("other", namespace="nn.functional")
def kl_div(
    input: Tensor,
    target: Tensor,
    size_average: object = None,
    reduce: object = None,
    reduction: str = "mean",
    log_target: bool = False,
) -> Tensor:
    """How far log-probabilities `input` are from the distribution `target`."""
    by_batch = reduction == "batchmean"
    reduction = chosen_reduction(size_average, reduce, "sum" if by_batch else reduction)
    if reduction == "mean":
        warn(
            "reduction: 'mean' divides the total loss by both the batch size and the support size."
            "'batchmean' divides only by the batch size, and aligns with the KL div math "
            "definition.'mean' will be changed to behave the same as 'batchmean' in the next "
            "major release."
        )
    if not (input.dtype.is_floating_point and target.dtype.is_floating_point):
        kind = "Complex" if input.dtype.is_complex or target.dtype.is_complex else "Integral"
        raise RuntimeError(f"kl_div: {kind} inputs not supported.")
    terms = target.exp() * (target - input) if log_target else target.xlogy(target) - target * input
    total = reduced(terms, reduction)
    return total / input.shape[0] if by_batch and input.ndim else total
