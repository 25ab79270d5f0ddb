"""Reductions that measure spread: variance, standard deviation and quantiles."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import Any

from ..._core import (
    Ints,
    Number,
    Tensor,
    build,
    derive,
    dtypes,
    is_inexact,
    known_values,
    operation,
    overload_of,
    track,
    warn,
)
from ..._scalars import floats
from .lanes import Lane, Lanes, has_nan, without_nan


def _squared_deviations(lane: Lane) -> float:
    centre = sum(lane) / len(lane) if lane else 0.0
    if isinstance(centre, complex):
        parts = [value.real for value in lane], [value.imag for value in lane]
        return sum(map(_squared_deviations, parts))
    total: float = sum([(value - centre) * (value - centre) for value in lane])
    return total


def _running_mean(lane: Lane) -> float:
    """Updated element by element, so that an infinity turns it to NaN as it does in PyTorch."""
    mean = 0.0 if lane else math.nan
    for count, value in enumerate(lane, 1):
        mean += (value - mean) / count
    return mean


def _spread(name: str, input: Tensor, dim: Ints | None, correction: float, keepdim: bool) -> Any:
    """Compute var, std, var_mean or std_mean."""
    root, with_mean = name.startswith("std"), name.endswith("mean")
    if not is_inexact(input.dtype):
        subject = name if with_mean else "std and var"
        raise RuntimeError(f"{subject} only support floating point and complex dtypes")
    lanes = Lanes(input, dim or None)
    freedom = max(lanes.length - correction, 0)
    if freedom == 0:
        warn(
            f"{name}(): degrees of freedom is <= 0. Correction should be strictly less than the "
            "reduction factor (input numel divided by output numel)."
        )

    def values() -> Iterable[float]:
        variances = (floats.divide(_squared_deviations(lane), freedom) for lane in lanes.read())
        return map(floats.sqrt, variances) if root else variances

    result = lanes.collapse(values, input.dtype.to_real(), keepdim)

    def gradient(grad: Tensor, of_mean: Tensor | None = None) -> Tensor:
        if root:
            grad = (grad / (result * 2)).masked_fill(result == 0, 0)
        deviations = input - input.mean(lanes.dims, keepdim=True)
        if freedom == 0:
            deviations = deviations.new_full(input.shape, math.inf) * (deviations != 0)
        slope = floats.divide(2, freedom) * lanes.unreduce(grad, keepdim) * deviations
        return slope if of_mean is None else slope + lanes.spread(of_mean, keepdim) / lanes.length

    node = f"{name.title().replace('_', '')}Backward0"
    edge = (input, gradient, input, result) if root else (input, gradient, input)
    if with_mean:
        return track((result, lanes.reduce(_running_mean, input.dtype, keepdim)), node, edge)
    return track(result, node, edge)


def _define_spread(name: str, summary: str) -> None:
    alone = not name.endswith("mean")

    @operation("reduce", name=name, method=alone, out=alone, summary=summary)
    def along(input: Tensor, dim: Ints | None, unbiased: bool = True, keepdim: bool = False) -> Any:
        return _spread(name, input, dim, unbiased, keepdim)

    @overload_of(along)
    def corrected(
        input: Tensor,
        dim: Ints | None = None,
        *,
        correction: Number | None = None,
        keepdim: bool = False,
    ) -> Any:
        return _spread(name, input, dim, 1 if correction is None else correction.real, keepdim)

    @overload_of(along)
    def overall(input: Tensor, unbiased: bool = True) -> Any:
        return _spread(name, input, None, unbiased, False)


_define_spread("var", "Gives the variance, dividing by n - 1 unless `correction` says otherwise.")
_define_spread("std", "Gives the standard deviation, dividing by n - 1 unless told otherwise.")
_define_spread("var_mean", "Gives the variance and the mean.")
_define_spread("std_mean", "Gives the standard deviation and the mean.")


# How each interpolation turns a rank that may lie between two elements into the one to use.
_RANKS: dict[str, Callable[[float], float]] = {
    "linear": lambda rank: rank,
    "lower": math.floor,
    "higher": math.ceil,
    "midpoint": lambda rank: (math.floor(rank) + math.ceil(rank)) / 2,
    "nearest": round,
}


def _checked_fractions(input: Tensor, q: Tensor | float, interpolation: str) -> Tensor:
    if not isinstance(q, Tensor) and not 0 <= q <= 1:
        raise RuntimeError(f"quantile() q must be in the range [0, 1] but got {q:g}")
    if interpolation not in _RANKS:
        raise RuntimeError(
            "quantile() interpolation must be one of linear, lower, higher, midpoint or nearest, "
            f"but got {interpolation}"
        )
    if input.numel() == 0:
        raise RuntimeError("quantile() input tensor must be non-empty")
    if isinstance(q, Tensor) and q.ndim > 1:
        raise RuntimeError("quantile() q must be a scalar or 1D tensor")
    if input.dtype not in (dtypes.float32, dtypes.float64):
        raise RuntimeError("quantile() input tensor must be either float or double dtype")
    if not isinstance(q, Tensor):
        return build([q], (), input.dtype)
    if q.dtype is not input.dtype:
        raise RuntimeError("quantile() q tensor must be same dtype as the input tensor")
    if not all(0 <= fraction <= 1 for fraction in known_values(q)):
        raise RuntimeError("quantile() q values must be in the range [0, 1]")
    return q


def _quantiles(lanes: Lanes, q: Tensor, keepdim: bool, interpolation: str, skip: bool) -> Tensor:
    """Sort each lane, then blend the two elements on either side of each rank."""
    input = lanes.tensor
    rows = input.flatten() if len(lanes.dims) != 1 else input.movedim(lanes.dim, -1)
    shape = lanes.reduced_shape(keepdim)
    ordered = rows.sort()[0].reshape(*shape, lanes.length)

    # NaN sorts last, so a lane that it spoils takes its last element for every fraction.
    def last() -> list[int]:
        return [max(len(without_nan(lane) if skip else lane) - 1, 0) for lane in lanes.read()]

    def spoiled() -> list[bool]:
        return [not skip and has_nan(lane) for lane in lanes.read()]

    ranks = q * derive(last, (*shape, 1), q.dtype, reads=[input])
    lost = derive(spoiled, (*shape, 1), dtypes.bool_, reads=[input])
    ranks = ranks.masked_fill(lost, lanes.length - 1)
    rule = _RANKS[interpolation]
    chosen = derive(lambda: map(rule, ranks._values()), ranks.shape, q.dtype, reads=[ranks])
    result = ordered.gather(-1, chosen.long())
    if interpolation in ("linear", "midpoint"):
        weights = (ranks if interpolation == "linear" else chosen) - chosen.floor()
        result = result.lerp(ordered.gather(-1, chosen.ceil().long()), weights)
    result = result.squeeze(-1) if q.ndim == 0 else result.unsqueeze(0).transpose(0, -1).squeeze(-1)
    # A copy with the same strides, since PyTorch's result is no view.
    copy = result.clone()
    lanes.note_whole_lanes(copy)
    return track(copy, "SqueezeBackward4", (result, lambda grad: grad))


def _define_quantile(name: str, summary: str) -> None:
    @operation("reduce", name=name, out=True, summary=summary)
    def function(
        input: Tensor,
        q: Tensor | float,
        dim: int | None = None,
        keepdim: bool = False,
        *,
        interpolation: str = "linear",
    ) -> Tensor:
        fractions = _checked_fractions(input, q, interpolation)
        return _quantiles(Lanes(input, dim), fractions, keepdim, interpolation, name != "quantile")


_define_quantile("quantile", "Gives the value below which the fraction `q` of the elements lie.")
_define_quantile("nanquantile", "Gives a quantile of the elements that are not NaN.")
