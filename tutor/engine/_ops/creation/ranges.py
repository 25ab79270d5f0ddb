"""Evenly spaced numbers: arange, linspace and logspace."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable
from typing import Any

from ..._core import DType, Number, Tensor, derive, dtypes, has_values
from ..elementwise.mapping import not_implemented
from .factories import factory, factory_overload, or_default


@factory(out=True)
def arange(end: Number, *, dtype: DType | None = None) -> Tensor:
    """Counts from a start up to, but not including, an end."""
    return _arange(0, end, 1, dtype=dtype)


@factory_overload
def _arange(start: Number, end: Number, step: Number = 1, *, dtype: DType | None = None) -> Tensor:
    whole = all(isinstance(number, int) for number in (start, end, step))
    dtype = dtype or (dtypes.int64 if whole else dtypes.get_default_dtype())
    first, last, gap = _check_range(start, end, step, dtype, "arange_cpu")
    if dtype is dtypes.int64:
        # Only here are fractions dropped before the elements are counted.
        if int(gap) == 0:
            raise ValueError("step must be nonzero")
        count = -((int(first) - int(last)) // int(gap))
    else:
        count = math.ceil((last - first) / gap)
    return _counted(first, gap, count, dtype)


@factory("range", out=True)
def inclusive_range(
    start: Number, end: Number, step: Number = 1, *, dtype: DType | None = None
) -> Tensor:
    """The old form of arange, which includes its end."""
    warnings.warn(
        "torch.range is deprecated and will be removed in a future release because its behavior "
        "is inconsistent with Python's range builtin. Instead, use torch.arange, which produces "
        "values in [start, end).",
        stacklevel=2,
    )
    dtype = or_default(dtype)
    first, last, gap = _check_range(start, end, step, dtype, "range_cpu")
    return _counted(first, gap, int((last - first) / gap + 1), dtype)


def _check_range(
    start: Number, end: Number, step: Number, dtype: DType, kernel: str
) -> tuple[float, float, float]:
    if dtype is dtypes.bool_ or dtype.is_complex:
        raise not_implemented(kernel, dtype)
    for number in (start, end, step):
        dtypes.float64.checked(number)
    first, last, gap = start.real, end.real, step.real
    if not (gap > 0 or gap < 0):
        raise RuntimeError("step must be nonzero")
    if not (math.isfinite(first) and math.isfinite(last)):
        raise RuntimeError(f"unsupported range: {first:g} -> {last:g}")
    if last < first if gap > 0 else last > first:
        raise RuntimeError("upper bound and lower bound inconsistent with step sign")
    return first, last, gap


def _counted(first: float, gap: float, count: int, dtype: DType) -> Tensor:
    if count >= 2**63:
        raise RuntimeError("invalid size, possible overflow?")
    if dtype.is_integer:
        first, gap = int(first), int(gap)
    return derive(lambda: (first + gap * place for place in range(count)), (count,), dtype)


@factory(out=True)
def linspace(
    start: Tensor | Number, end: Tensor | Number, steps: int, *, dtype: DType | None = None
) -> Tensor:
    """A given number of evenly spaced values, with both ends included."""
    first, last, dtype = _check_ends("linspace", start, end, steps, dtype)
    rounding = dtypes.float64 if dtype.is_integer else dtype
    return derive(
        lambda: _spaced(first, last, steps, rounding), (steps,), dtype, reads=(start, end)
    )


@factory_overload
def _linspace(start: Number, end: Number, steps: int, *, dtype: DType | None = None) -> Tensor:
    """PyTorch has several signatures, so a wrong call is an "invalid combination of arguments"."""
    return linspace(start, end, steps, dtype=dtype)


@factory(out=True)
def logspace(
    start: Tensor | Number,
    end: Tensor | Number,
    steps: int,
    base: float = 10.0,
    *,
    dtype: DType | None = None,
) -> Tensor:
    """Powers of a base whose exponents are evenly spaced."""
    first, last, dtype = _check_ends("logspace", start, end, steps, dtype)
    wide = dtypes.complex128 if dtype.is_complex else dtypes.float64
    exponents = derive(
        lambda: _spaced(first, last, steps, wide), (steps,), wide, reads=(start, end)
    )
    powers = base**exponents
    return derive(powers._values, (steps,), dtype, reads=[powers])


@factory_overload
def _logspace(
    start: Number, end: Number, steps: int, base: float = 10.0, *, dtype: DType | None = None
) -> Tensor:
    return logspace(start, end, steps, base, dtype=dtype)


def _check_ends(
    name: str, start: Tensor | Number, end: Tensor | Number, steps: int, dtype: DType | None
) -> tuple[Any, Any, DType]:
    ends = {"start": start, "end": end}
    tensors = {label: side for label, side in ends.items() if isinstance(side, Tensor)}
    if any(side.ndim for side in tensors.values()):
        found = " and ".join(f"{label} with {t.ndim} dimension(s)" for label, t in tensors.items())
        raise RuntimeError(
            f"{name} only supports 0-dimensional start and end tensors, but got {found}."
        )
    if steps < 0:
        raise RuntimeError("number of steps must be non-negative")
    first, last = map(_end_value, (start, end))
    if isinstance(first + last, complex):
        inferred = dtypes.get_default_dtype().to_complex()
        dtype = dtype or inferred
        if not dtype.is_complex:
            raise RuntimeError(
                f"torch.{name}(): inferred dtype {inferred.c_name} can't be safely cast to "
                f"passed dtype {dtype.scalar_name}"
            )
    dtype = or_default(dtype)
    if steps < 2:
        return first, last, dtype
    if dtype is dtypes.bool_:
        raise not_implemented(f"{name}_cpu", dtype)
    return dtype.checked(first), dtype.checked(last), dtype


def _end_value(side: Tensor | Number) -> Any:
    """Of an end with no value only the kind of number is used, since the result has none either."""
    if not isinstance(side, Tensor):
        return side
    return side.item() if has_values(side) else side.dtype.cast(0)


def _spaced(first: Any, last: Any, steps: int, dtype: DType) -> Iterable[Any]:
    """Each half is measured from its own end, so that both ends come out exact."""
    if steps < 2:
        return [first] * steps
    gap = dtype.cast(dtype.cast(last - first) / (steps - 1))
    return (
        first + gap * place if place < steps // 2 else last - gap * (steps - 1 - place)
        for place in range(steps)
    )
