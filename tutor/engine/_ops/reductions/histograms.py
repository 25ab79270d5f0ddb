"""Counting how many elements fall in each bin."""

from __future__ import annotations

import bisect
import math
from collections.abc import Sequence
from typing import Any

from ..._core import (
    DType,
    Number,
    Tensor,
    build,
    derive,
    dtypes,
    filled,
    has_values,
    known_values,
    named_result,
    note_sources,
    operation,
    track,
    without_values,
)
from ..creation.ranges import linspace
from ..elementwise.mapping import check_floating, no_derivative, not_implemented
from .lanes import has_nan

_Histogram = named_result("histogram", "hist", "bin_edges")


def _tally(
    input: Tensor, bins: Sequence[int | None], count: int, weights: Tensor | None, dtype: DType
) -> Tensor:
    """Add each element's weight, or 1, to its bin. None is outside every bin."""
    zeros = filled(0, (count,), dtype)
    if not has_values(zeros):
        return zeros
    totals = zeros._values()
    amounts = [1] * len(bins) if weights is None else weights._values()
    for number, amount in zip(bins, amounts, strict=True):
        if number is not None:
            totals[number] += amount
    result = build(totals, (count,), dtype)
    note_sources(result, (input,), lambda n: [(0, e) for e, found in enumerate(bins) if found == n])
    return result


@operation("other")
def bincount(input: Tensor, weights: Tensor | None = None, minlength: int = 0) -> Tensor:
    """Counts how often each of 0, 1, 2, ... occurs."""
    if not input.dtype.is_integer:
        raise not_implemented("bincount_cpu", input.dtype)
    if minlength < 0:
        raise RuntimeError("minlength should be >= 0")
    values = input._values()
    if input.ndim != 1 or min(values, default=0) < 0:
        raise RuntimeError("bincount only supports 1-d non-negative integral inputs.")
    if not values:
        return _tally(input, [], minlength, None, dtypes.int64)
    dtype = dtypes.int64
    if weights is not None:
        if weights.shape != input.shape:
            raise RuntimeError("weights should be 1-d and have the same length as input")
        dtype = dtypes.float32 if weights.dtype is dtypes.float32 else dtypes.float64
    result = _tally(input, values, max(max(values) + 1, minlength), weights, dtype)
    return track(result, "NotImplemented", (weights, no_derivative("bincount")))


def _outer_edges(name: str, values: list[float], given: Sequence[float] | None) -> list[float]:
    if given is None:
        given = (min(values), max(values)) if values else (0, 1)
        given = (math.nan, math.nan) if has_nan(values) else given
    if not all(map(math.isfinite, given)):
        low, high = ("-nan" if math.isnan(edge) else f"{edge:g}" for edge in given)
        raise RuntimeError(f"{name} [{low}, {high}] is not finite")
    return list(given)


def _check_bin_count(bins: int) -> None:
    if bins <= 0:
        raise RuntimeError(f"torch.histogram(): bins must be > 0, but got {bins} for dimension 0")


@operation("other", out=True, differentiable=False)
def histc(input: Tensor, bins: int = 100, min: Number = 0, max: Number = 0) -> Tensor:
    """Counts the elements in equal bins from `min` to `max`, or over the range of the data."""
    _check_bin_count(bins)
    check_floating("histogram_cpu", input)
    values = known_values(input)
    given = None if min == max and values else (min.real, max.real)
    low, high = _outer_edges("torch.histc: range of", values, given)
    if low == high:
        low, high = low - 1, high + 1
    if low > high:
        raise RuntimeError("torch.histc: max must be larger than min")
    cast = input.dtype.cast
    low, high = cast(low), cast(high)
    width = cast(high - low)

    def bin_of(value: float) -> int | None:
        if not low <= value <= high:
            return None
        # Each step is rounded, which decides the bin of a value on an edge.
        place = cast(cast(cast(value - low) * bins) / width) if width else bins // 2
        return int(place) if place < bins else bins - 1

    if not has_values(input):
        return without_values((bins,), input.dtype, reads=[input])
    return _tally(input, list(map(bin_of, values)), bins, None, input.dtype)


@operation("other", out=True)
def histogram(
    input: Tensor,
    bins: Tensor | int = 100,
    *,
    range: Sequence[float] | None = None,
    weight: Tensor | None = None,
    density: bool = False,
) -> Any:
    """Counts the elements in each bin, and gives the bins' edges too."""
    if isinstance(bins, Tensor):
        if range is not None:
            raise TypeError("histogram() takes a range only with a number of bins")
        _check_edges(input, bins)
    if input.dtype not in (dtypes.float32, dtypes.float64):
        raise not_implemented("histogramdd", input.dtype)
    values = known_values(input)
    if isinstance(bins, Tensor):
        edges = derive(bins._values, bins.shape, input.dtype, reads=[bins])
    else:
        edges = _even_edges(values, bins, range, input.dtype)
        if range is None and not has_values(input):
            edges = without_values(edges.shape, input.dtype, reads=[input])
    if weight is not None:
        _check_weight(input, weight)
    limits, count = known_values(edges), edges.numel() - 1
    found = [
        min(bisect.bisect_right(limits, value), count) - 1
        if limits[0] <= value <= limits[-1]
        else None
        for value in (values if limits else ())
    ]
    if has_values(input, edges, weight):
        counts = _tally(input, found, count, weight, input.dtype)
    else:
        counts = without_values((count,), input.dtype, reads=(input, edges, weight))
    if density:
        counts = counts / counts.sum() / edges.diff()
    failing = no_derivative("histogram")
    track(
        (counts, edges), "NotImplemented", *((t, lambda g, _: failing(g)) for t in (input, weight))
    )
    return _Histogram((counts, edges))


def _even_edges(
    values: list[float], bins: int, given: Sequence[float] | None, dtype: DType
) -> Tensor:
    _check_bin_count(bins)
    if given is not None and len(given) != 2:
        raise RuntimeError(
            "torch.histogramdd: for a 1-dimensional histogram range should have 2 elements, "
            f"but got {len(given)}"
        )
    low, high = _outer_edges("torch.histogramdd: dimension 0's range", values, given)
    if low > high:
        raise RuntimeError(
            "torch.histogramdd: min should not exceed max, "
            f"but got min {low:g} max {high:g} for dimension 0"
        )
    if low == high:
        low, high = low - 0.5, high + 0.5
    return linspace(low, high, bins + 1, dtype=dtype)


def _check_edges(input: Tensor, bins: Tensor) -> None:
    if bins.dtype is not input.dtype:
        raise RuntimeError(
            "torch.histogramdd: input tensor and bins tensors should have the same dtype, but got "
            f"input with dtype {input.dtype.c_name} and bins for dimension 0 "
            f"with dtype {bins.dtype.c_name}"
        )
    if bins.ndim != 1:
        raise RuntimeError(
            "torch.histogramdd: bins tensor should have one dimension, "
            f"but got {bins.ndim} dimensions in the bins tensor for dimension 0"
        )
    _check_bin_count(bins.numel() - 1)


def _check_weight(input: Tensor, weight: Tensor) -> None:
    if weight.dtype is not input.dtype:
        raise RuntimeError(
            "torch.histogramdd: if weight tensor is provided, input tensor and weight tensor "
            f"should have the same dtype, but got input({input.dtype.c_name}), "
            f"and weight({weight.dtype.c_name})"
        )
    if weight.numel() != input.numel():
        raise RuntimeError(
            "torch.histogramdd: if weight tensor is provided it should have the same shape as "
            "the input tensor excluding its innermost dimension, but got input with shape "
            f"{[input.numel(), 1]} and weight with shape {[weight.numel()]}"
        )
