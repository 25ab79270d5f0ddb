"""The loss functions of `torch.nn.functional`."""

from __future__ import annotations

from collections.abc import Callable
from itertools import zip_longest

from .._core import (
    Refusal,
    Tensor,
    broadcast_shapes,
    contiguous_format,
    dtypes,
    first_outside,
    known_values,
    operation,
    result_type,
    track,
    warn,
    without_values,
)
from .._core.postponing import surely_between
from .._ops.autograd.fusing import fused
from .._ops.elementwise.mapping import check_floating
from .._ops.matrices.products import check_scalar_type
from .activations import logsigmoid

_LOWEST_LOG = -100
"""Binary cross-entropy stops its logs here, so that a confident mistake is not infinite."""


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
        raise _dtype_error(found, expected)

    return track(
        loss.detach().to(input.dtype, copy=True),
        grad_fn,
        (input, lambda grad: fail(target, input)),
        (target, lambda grad: fail(input, target)),
    )


def _dtype_error(found: Tensor, expected: Tensor) -> RuntimeError:
    return RuntimeError(
        f"Found dtype {found.dtype.scalar_name} but expected {expected.dtype.scalar_name}"
    )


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
        raise _dtype_error(target, input)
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
