"""Dropout: while training, hide elements or whole channels at random."""

from __future__ import annotations

from .._core import Refusal, Tensor, note_sources, operation, warn
from .._core.observer import no_origin
from .activations import SELU_ALPHA, SELU_SCALE


def check_probability(p: float) -> None:
    if p < 0 or p > 1:
        raise ValueError(f"dropout probability has to be between 0 and 1, but got {p:g}")


def _keep_at_random(blank: Tensor, p: float) -> Tensor:
    """Fills a tensor with 0 where an element is dropped, and 1 where it is kept."""
    kept = blank.bernoulli_(1 - p)
    note_sources(kept, (), no_origin)
    return kept


def _drop(input: Tensor, p: float, training: bool, inplace: bool, by_channel: bool) -> Tensor:
    if p == 0 or not training or input.numel() == 0:
        return input
    if p == 1:
        scale = input.new_zeros(())
    elif not by_channel:
        scale = _keep_at_random(input.detach().clone(), p).div_(1 - p)
    elif input.ndim < 2:
        raise RuntimeError("Feature dropout requires at least 2 dimensions in the input")
    else:
        channels = input.new_empty(*input.shape[:2], *[1] * (input.ndim - 2))
        scale = _keep_at_random(channels, p).div_(1 - p)
    return input.mul_(scale) if inplace else input * scale


def _drop_channels(input: Tensor, p: float, training: bool, inplace: bool, batched: bool) -> Tensor:
    if batched:
        return _drop(input, p, training, inplace, True)
    if inplace:
        return _drop(input.unsqueeze_(0), p, training, True, True).squeeze_(0)
    return _drop(input.unsqueeze(0), p, training, False, True).squeeze(0)


def _purpose(count: int) -> str:
    return (
        f"Note that dropout{count}d exists to provide channel-wise dropout on inputs with {count} "
        f"spatial dimension{'s' * (count > 1)}, a channel dimension, and an optional batch "
        f"dimension (i.e. {count + 1}D or {count + 2}D inputs)."
    )


def _warn_of_rank(input: Tensor, count: int) -> None:
    if input.ndim not in (count + 1, count + 2):
        warn(
            f"dropout{count}d: Received a {input.ndim}-D input to dropout{count}d, which is "
            "deprecated and will result in an error in a future release. To retain the behavior "
            f"and silence this warning, please use dropout instead. {_purpose(count)}"
        )


@operation("elementwise", namespace="nn.functional")
def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """While training, zeroes each element with chance `p` and scales up the rest."""
    check_probability(p)
    return _drop(input, p, training, inplace, False)


@operation("elementwise", namespace="nn.functional")
def dropout1d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """`dropout` of whole channels of a signal."""
    check_probability(p)
    if input.ndim not in (2, 3):
        raise RuntimeError(
            f"dropout1d: Expected 2D or 3D input, but received a {input.ndim}D input. {_purpose(1)}"
        )
    return _drop_channels(input, p, training, inplace, input.ndim == 3)


@operation("elementwise", namespace="nn.functional")
def dropout2d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """`dropout` of whole channels of a batch of images."""
    check_probability(p)
    _warn_of_rank(input, 2)
    if input.ndim == 3:
        warn(
            "dropout2d: Received a 3D input to dropout2d and assuming that channel-wise 1D dropout "
            "behavior is desired - input is interpreted as shape (N, C, L), where C is the channel "
            "dim. This behavior will change in a future release to interpret the input as one "
            "without a batch dimension, i.e. shape (C, H, W). To maintain the 1D channel-wise "
            "dropout behavior, please switch to using dropout1d instead."
        )
    return _drop_channels(input, p, training, inplace, True)


@operation("elementwise", namespace="nn.functional")
def dropout3d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """`dropout` of whole channels of a volume."""
    check_probability(p)
    _warn_of_rank(input, 3)
    return _drop_channels(input, p, training, inplace, input.ndim == 5)


@operation("elementwise", namespace="nn.functional")
def alpha_dropout(
    input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False
) -> Tensor:
    """Dropout for `selu`, which keeps a mean of 0 and a variance of 1."""
    check_probability(p)
    if p in (0, 1) or not training or input.numel() == 0:
        return _drop(input, p, training, inplace, False)
    if not input.dtype.is_floating_point:
        raise Refusal(f"alpha_dropout of {input.dtype}")
    # A dropped element takes selu's lowest value. All are then scaled and shifted.
    lowest = -SELU_ALPHA * SELU_SCALE
    scale = ((1 - p) * (1 + p * lowest**2)) ** -0.5
    kept = _keep_at_random(input.detach().clone(), p)
    shift = ((1 - kept) - p) * (lowest * scale)
    return input.mul_(kept * scale).add_(shift) if inplace else (input * (kept * scale)).add_(shift)
