"""Adding up lanes. For a small float tensor, its layout decides the order, as in PyTorch."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from ..._core import DType, Layout, dtypes
from ..._core.results import bytes_of
from ..._scalars import rounded
from ..elementwise.mapping import layout_as
from .lanes import Lanes


class _Loop(NamedTuple):
    size: int
    stride: int


def totals(lanes: Lanes, dtype: DType) -> Iterable[Any]:
    """The sum of each lane, read as `dtype`."""
    tensor = lanes.tensor
    small = lanes.length > 2 and 0 < tensor.numel() <= rounded.STEP_BY_STEP
    if not small or dtype not in (dtypes.float32, dtypes.float64):
        return map(sum, lanes.read(dtype, any_order=True))
    layout = layout_as(tensor, dtype)
    along = sorted(lanes.dims, key=lambda dim: -layout.strides[dim])
    inner, outer, *_ = *_loops(layout, along), *_loops(layout, lanes.others), _Loop(1, 0)
    data = bytes_of(tensor, tensor._layout.permute((*lanes.others, *along)), dtype)
    values = memoryview(data).cast(dtype.code)  # type: ignore[call-overload]
    parts = [
        _method(dtype.code, inner, outer, run % outer.size)(dtype.code, run_values)
        for run, run_values in enumerate(_cut(values, inner.size))
    ]
    runs = lanes.length // inner.size
    return parts if runs == 1 else [rounded.sum_in_turn(dtype.code, p) for p in _cut(parts, runs)]


def _cut(values: rounded.Floats, size: int) -> Iterable[rounded.Floats]:
    return (values[at : at + size] for at in range(0, len(values), size))


def _loops(layout: Layout, dims: Sequence[int]) -> list[_Loop]:
    """The nested loops over these dims, innermost first. Dims that follow on share a loop."""
    loops: list[_Loop] = []
    for dim in reversed(dims):
        size, stride = layout.shape[dim], layout.strides[dim]
        if loops and stride == loops[-1].size * loops[-1].stride:
            loops[-1] = _Loop(loops[-1].size * size, loops[-1].stride)
        elif size > 1:
            loops.append(_Loop(size, stride))
    return loops


def _method(
    code: str, inner: _Loop, outer: _Loop, turn: int
) -> Callable[[str, rounded.Floats], float]:
    """How the run of the inner loop is added, on this turn of the outer one."""
    width = rounded.vector_width(code)
    if inner.stride == 1 and inner.size >= width:
        return rounded.sum_in_vectors
    if outer.stride == 1 and outer.size >= width:
        together = rounded.STREAMS * width
    elif inner.stride >= outer.stride:
        together = rounded.STREAMS
    else:
        return rounded.sum_in_streams
    # Neighbouring runs are added side by side, while there are enough of them left.
    in_a_group = turn < outer.size - outer.size % together
    return rounded.sum_in_blocks if in_a_group else rounded.sum_in_streams
