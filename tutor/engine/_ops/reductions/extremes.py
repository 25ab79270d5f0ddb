"""Reductions that pick one element from each lane: the largest, the middle, the most common."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from itertools import groupby
from operator import getitem
from typing import Any

from ..._core import Ints, Tensor, dtypes, named_result, once, operation, overload_of, track
from ..._scalars import ordering
from ..elementwise.mapping import not_implemented
from .lanes import Fold, Lane, Lanes, first_nan, has_nan, without_nan

Picker = Callable[[Lane], int]
"""Finds the place of the wanted element in a lane."""

_AminMax = named_result("aminmax", "min", "max")
_PAIRS = {
    name: named_result(name, "values", "indices")
    for name in ("max", "min", "median", "nanmedian", "mode", "kthvalue")
}


def _pick(name: str, node: str, lanes: Lanes, picker: Picker, keepdim: bool) -> Any:
    """One element from each lane, with its index. Only that element gets a gradient."""
    lanes.check_not_empty(f"{name.removeprefix('nan')}()")
    places = once(lambda: list(map(picker, lanes.read())))
    values = lanes.collapse(
        lambda: map(getitem, lanes.read(), places()), lanes.tensor.dtype, keepdim
    )
    indices = lanes.collapse(places, dtypes.int64, keepdim)
    track(values, node, (lanes.tensor, lambda grad: lanes.scatter(grad, indices), indices))
    return _PAIRS[name]((values, indices))


def _share_evenly(lanes: Lanes, grad: Tensor, result: Tensor, keepdim: bool) -> Tensor:
    """Without an index to say which of several equal elements was picked, they all share."""
    input, picked = lanes.tensor, lanes.unreduce(result, keepdim)
    # Nothing equals a NaN, so its whole lane gets 0 / 0.
    tied = input == picked
    return lanes.unreduce(grad, keepdim) / tied.sum(lanes.dims, keepdim=True) * tied


def _share_overall(input: Tensor, grad: Tensor, result: Tensor) -> Tensor:
    """The same for a reduction without `dim`, where NaNs do share, and the rest get plain 0."""
    tied = (input == result) | (input.isnan() & result.isnan())
    return (grad / tied.sum()).where(tied, 0)


def _pick_overall(input: Tensor, fold: Fold, node: str) -> Tensor:
    result = Lanes(input, None).reduce(fold, input.dtype, keepdim=False)
    edge = (input, lambda grad: _share_overall(input, grad, result), input, result)
    return track(result, node, edge)


def _best_value(best: Fold, lane: Lane) -> Any:
    return math.nan if has_nan(lane) else best(lane)


def _best_place(best: Fold, lane: Lane) -> int:
    """The first of the best. NaN beats every number, for min as for max."""
    return first_nan(lane) if has_nan(lane) else lane.index(best(lane))


def _check_dim_given(name: str, input: Tensor) -> None:
    if input.numel() == 0:
        raise RuntimeError(
            f"{name}(): Expected reduction dim to be specified for input.numel() == 0. "
            "Specify the reduction dim with the 'dim' argument."
        )


def _check_real(label: str, input: Tensor, bools: bool = True) -> None:
    if input.dtype.is_complex or (input.dtype is dtypes.bool_ and not bools):
        raise not_implemented(label, input.dtype)


def _check_same_dtype(result: Tensor, target: Tensor, in_place: bool) -> None:
    if target.dtype is not result.dtype:
        raise RuntimeError(
            f"Expected the dtype for input and out to match, but got {result.dtype.scalar_name} "
            f"for input's dtype and {target.dtype.scalar_name} for out's dtype."
        )


def _define_extreme(name: str, best: Fold, word: str) -> None:
    """Define max, amax and argmax, or min, amin and argmin."""
    title = name.capitalize()
    value, place = partial(_best_value, best), partial(_best_place, best)
    summary = f"Gives the {word} element; with `dim`, the {word} along it and their indices."

    @operation("reduce", name=name, out=True, summary=summary)
    def overall(input: Tensor) -> Tensor:
        _check_dim_given(name, input)
        _check_real(f"{name}_all", input)
        return _pick_overall(input, value, f"{title}Backward1")

    @overload_of(overall, family="elementwise")
    def pairwise(input: Tensor, other: Tensor) -> Any:
        return getattr(input, f"{name}imum")(other)

    @overload_of(overall)
    def with_indices(input: Tensor, dim: int, keepdim: bool = False) -> Any:
        lanes = Lanes(input, dim)
        if input.dtype.is_complex:
            raise RuntimeError(f"{name}(): does not support complex input")
        return _pick(name, f"{title}Backward0", lanes, place, keepdim)

    summary = f"Gives the {word} element along one dim or several, without indices."

    @operation("reduce", name=f"a{name}", out=True, check_store=_check_same_dtype, summary=summary)
    def values_only(input: Tensor, dim: Ints = (), keepdim: bool = False) -> Tensor:
        lanes = Lanes(input, dim or None)
        if not dim:
            _check_dim_given(f"a{name}", input)
        lanes.check_not_empty(f"a{name}()")
        _check_real(f"{name}_values_cpu", input)
        result = lanes.reduce(value, input.dtype, keepdim)
        edge = (input, lambda grad: _share_evenly(lanes, grad, result, keepdim), input, result)
        return track(result, f"A{name}Backward0", edge)

    summary = f"Gives the index of the first {word} element."

    @operation("reduce", name=f"arg{name}", out=True, differentiable=False, summary=summary)
    def indices_only(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
        if input.dtype.is_complex or input.dtype is dtypes.bool_:
            kind = "complex" if input.dtype.is_complex else "bool"
            raise RuntimeError(f"arg{name}(): does not support {kind} input")
        if dim is None and input.numel() == 0:
            raise IndexError(
                f"arg{name}(): Expected reduction dim to be specified for input.numel() == 0."
            )
        lanes = Lanes(input, dim)
        lanes.check_not_empty(f"arg{name}()")
        return lanes.collapse(lambda: map(place, lanes.read()), dtypes.int64, keepdim)


_define_extreme("max", max, "largest")
_define_extreme("min", min, "smallest")


@operation("reduce", out=True)
def aminmax(input: Tensor, *, dim: int | None = None, keepdim: bool = False) -> Any:
    """Gives both the smallest and the largest element."""
    lanes = Lanes(input, dim)
    if dim is None and input.numel() == 0:
        raise RuntimeError(
            "aminmax(): cannot compute aminmax over an empty dimension "
            "as the operation has no identity."
        )
    lanes.check_not_empty("aminmax")
    _check_real("aminmax_cpu", input)
    low, high = (lanes.reduce(partial(_best_value, f), input.dtype, keepdim) for f in (min, max))

    def gradient(of_low: Tensor, of_high: Tensor) -> Tensor:
        from_low = _share_evenly(lanes, of_low, low, keepdim)
        return from_low + _share_evenly(lanes, of_high, high, keepdim)

    track((low, high), "AminmaxBackward0", (input, gradient, input, low, high))
    return _AminMax((low, high))


def _median_place(lane: Lane) -> int:
    return first_nan(lane) if has_nan(lane) else ordering.stable_order(lane)[(len(lane) - 1) // 2]


def _nanmedian_place(lane: Lane) -> int:
    numbers = len(without_nan(lane))
    return ordering.stable_order(ordering.sort_keys(lane))[max(numbers - 1, 0) // 2]


def _define_median(name: str, place: Picker, summary: str) -> None:
    title = name.capitalize()

    @operation("reduce", name=name, out=True, summary=summary)
    def overall(input: Tensor) -> Tensor:
        if input.numel():
            _check_real("median_cpu", input, bools=False)

        def value(lane: Lane) -> Any:
            return lane[place(lane)] if lane else math.nan

        return _pick_overall(input, value, f"{title}Backward0")

    @overload_of(overall)
    def with_indices(input: Tensor, dim: int, keepdim: bool = False) -> Any:
        lanes = Lanes(input, dim)
        _check_real("median_out", input, bools=False)
        return _pick(name, f"{title}Backward1", lanes, place, keepdim)


_define_median("median", _median_place, "Gives the middle element, or the lower of two.")
_define_median("nanmedian", _nanmedian_place, "Gives the middle of the elements that are not NaN.")


@operation("reduce", out=True)
def mode(input: Tensor, dim: int = -1, keepdim: bool = False) -> Any:
    """Gives the most common element along `dim`, the smallest of several, and an index of it."""
    lanes = Lanes(input, dim)
    _check_real("mode_cpu", input)
    return _pick("mode", "ModeBackward0", lanes, _mode_place, keepdim)


def _mode_place(lane: Lane) -> int:
    order = ordering.quick_order(ordering.sort_keys(lane))
    runs = (list(run) for _, run in groupby(order, key=lane.__getitem__))
    return max(runs, key=len)[-1]


@operation("reduce", out=True)
def kthvalue(input: Tensor, k: int, dim: int = -1, keepdim: bool = False) -> Any:
    """Gives the `k`-th smallest element along `dim`, counting from 1, and its index."""
    lanes = Lanes(input, dim)
    lanes.check_not_empty("kthvalue()")
    if not 1 <= k <= lanes.length:
        raise RuntimeError(f"kthvalue(): selected number k out of range for dimension {lanes.dim}")
    _check_real("kthvalue_cpu", input, bools=input.ndim == 0)

    def place(lane: Lane) -> int:
        return ordering.position_of_rank(ordering.sort_keys(lane), k - 1)

    return _pick("kthvalue", "KthvalueBackward0", lanes, place, keepdim)
