"""Softmax and its logarithm, which turn the scores along a dim into shares of 1."""

from __future__ import annotations

import math

from ..._core import DType, Tensor, dtypes, operation, track
from ..._scalars import floats, rounded
from ..elementwise.mapping import not_implemented
from .lanes import Lane, Lanes, has_nan


def _below_top(lane: Lane) -> list[float]:
    """Shift a lane so that its largest element is 0: softmax is the same and cannot overflow."""
    top = math.nan if has_nan(lane) else max(lane, default=0.0)
    return [value - top for value in lane]


def _shares(lane: Lane, log: bool) -> list[float]:
    shifted = _below_top(lane)
    weights = list(map(math.exp, shifted))
    total = sum(weights)
    if log:
        log_total = floats.log(total)
        return [value - log_total for value in shifted]
    return [weight / total for weight in weights]


def _shares_step_by_step(lane: Lane, log: bool, last_dim: bool, in_vector: bool) -> list[float]:
    """The same in float32, rounded wherever PyTorch rounds."""
    shifted = rounded.single(_below_top(lane))
    if has_nan(shifted):
        return [math.nan] * len(lane)
    weights = rounded.vector_exp(shifted) if in_vector else rounded.single(map(math.exp, shifted))
    total = rounded.sum_by_halves(weights) if last_dim else rounded.sum_in_turn("f", weights)
    log_total, inverse = rounded.single([math.log(total), 1 / total])
    if log:
        return [value - log_total for value in shifted]
    return [weight * inverse if last_dim else weight / total for weight in weights]


def _normalise(input: Tensor, dim: int, log: bool) -> Tensor:
    lanes = Lanes(input, dim)
    last_dim = lanes.dim >= input.ndim - 1
    if not input.dtype.is_floating_point and input.numel():
        label = f"{'log_' * log}softmax{'_lastdim' * last_dim}_kernel_impl"
        raise not_implemented(label, input.dtype)

    def rows() -> list[list[float]]:
        if input.dtype is not dtypes.float32 or not 0 < input.numel() <= rounded.STEP_BY_STEP:
            return [_shares(lane, log) for lane in lanes.read()]
        # Along another dim, neighbouring lanes fill the vectors, and the last few are left over.
        side_by_side = math.prod(input.shape[lanes.dim + 1 :])
        filling = side_by_side - side_by_side % rounded.vector_width("f")
        return [
            _shares_step_by_step(lane, log, last_dim, last_dim or number % side_by_side < filling)
            for number, lane in enumerate(lanes.read())
        ]

    return lanes.assemble(rows, input.dtype, lambda lane, place: range(lanes.length))


@operation("scan", out=True)
def softmax(input: Tensor, dim: int, dtype: DType | None = None) -> Tensor:
    """Turns the elements along `dim` into positive shares that add up to 1."""
    input = input.to(dtype or input.dtype)
    result = _normalise(input, dim, log=False)

    def gradient(grad: Tensor) -> Tensor:
        return result * (grad - (grad * result).sum(dim, keepdim=True))

    return track(result, "SoftmaxBackward0", (input, gradient, result))


@operation("scan", out=True)
def log_softmax(input: Tensor, dim: int, dtype: DType | None = None) -> Tensor:
    """Gives the logarithm of softmax along `dim`, even where softmax would round to 0."""
    input = input.to(dtype or input.dtype)
    result = _normalise(input, dim, log=True)

    def gradient(grad: Tensor) -> Tensor:
        return grad - result.exp() * grad.sum(dim, keepdim=True)

    return track(result, "LogSoftmaxBackward0", (input, gradient, result))
