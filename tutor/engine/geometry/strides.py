"""Which strides a newly allocated result gets."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .layout import Layout, Strides, contiguous_strides
from .naming import TorchType, known_as
from .shapes import Shape


@known_as("memory_format")
class MemoryFormat(metaclass=TorchType):
    """An order of dims in memory, such as `torch.channels_last`."""

    def __init__(self, name: str, fastest_first: tuple[int, ...] = ()) -> None:
        self.name = name
        self.fastest_first = fastest_first

    def __repr__(self) -> str:
        return f"torch.{self.name}"

    def __reduce__(self) -> Any:
        return _format_named, (self.name,)


contiguous_format = MemoryFormat("contiguous_format")
preserve_format = MemoryFormat("preserve_format")
channels_last = MemoryFormat("channels_last", (1, 3, 2, 0))
channels_last_3d = MemoryFormat("channels_last_3d", (1, 4, 3, 2, 0))


def _format_named(name: str) -> MemoryFormat:
    formats = (contiguous_format, preserve_format, channels_last, channels_last_3d)
    return next(memory_format for memory_format in formats if memory_format.name == name)


def packed_strides(shape: Shape, fastest_first: Sequence[int], *, smallest: int = 0) -> Strides:
    """Strides with no gaps for this order of dims. Sizes count as at least `smallest`."""
    strides = [0] * len(shape)
    step = 1
    for dim in fastest_first:
        strides[dim] = step
        step *= max(shape[dim], smallest)
    return tuple(strides)


def has_format(layout: Layout, memory_format: MemoryFormat) -> bool:
    """What `is_contiguous(memory_format=...)` answers."""
    order = memory_format.fastest_first
    if not order:
        return layout.is_contiguous()
    return layout.ndim == len(order) and layout.is_packed(order)


def format_strides(layout: Layout, memory_format: MemoryFormat | None) -> Strides:
    """The strides of a copy in this format. None means `preserve_format`."""
    if memory_format is None or memory_format is preserve_format:
        return preserved_strides(layout)
    order = memory_format.fastest_first
    if not order:
        return contiguous_strides(layout.shape)
    if layout.ndim != len(order):
        raise RuntimeError(f"required rank {len(order)} tensor to use {memory_format.name} format")
    return packed_strides(layout.shape, order)


def suggest_memory_format(layout: Layout) -> MemoryFormat:
    """The channels-last format whose order these strides follow, gaps or not; else row-major."""
    memory_format = {4: channels_last, 5: channels_last_3d}.get(layout.ndim)
    if memory_format is None or layout.strides[1] == 0 or 0 in layout.shape:
        return contiguous_format
    least = 0
    for dim in memory_format.fastest_first:
        # With one pixel and one channel both formats fit, and row-major wins.
        if layout.strides[dim] < least or (dim == 0 and least == layout.strides[1]):
            return contiguous_format
        least = layout.strides[dim] * layout.shape[dim]
    return memory_format


def memory_order(shape: Shape, operands: Sequence[Strides]) -> list[int]:
    """The dims from fastest to slowest, by the first operand that has an opinion.

    A stride of 0 has none, so this is not a total order and only this very sort reproduces it.
    """

    def is_slower(dim: int, other: int) -> bool | None:
        for strides in operands:
            if strides[dim] == 0 or strides[other] == 0:
                continue
            if strides[dim] != strides[other]:
                return strides[dim] > strides[other]
            if shape[dim] > shape[other]:
                return True
        return None

    order = list(reversed(range(len(shape))))
    for start in range(1, len(order)):
        moving = start
        for place in reversed(range(start)):
            slower = is_slower(order[place], order[moving])
            if slower:
                order[place], order[moving] = order[moving], order[place]
                moving = place
            elif slower is not None:
                break
    return order


def preserved_strides(layout: Layout) -> Strides:
    """`preserve_format`: a dense tensor keeps its strides, and any other keeps their order."""
    if layout.is_dense():
        return layout.strides
    return packed_strides(layout.shape, memory_order(layout.shape, [layout.strides]), smallest=1)


def broadcast_strides(layout: Layout, shape: Shape) -> Strides:
    """The strides with which an operand is walked: 0 along every dim that it lacks."""
    added = len(shape) - layout.ndim
    kept = zip(layout.shape, layout.strides, shape[added:], strict=True)
    return (0,) * added + tuple(stride if size == wanted else 0 for size, stride, wanted in kept)


def elementwise_strides(shape: Shape, layouts: Sequence[Layout]) -> Strides:
    """An elementwise result follows its operands' order in memory, and closes their gaps."""
    if len(shape) < 2 and 0 not in shape and 1 not in shape:
        return contiguous_strides(shape)
    if all(layout.shape == shape for layout in layouts):
        for memory_format in (contiguous_format, channels_last):
            if all(has_format(layout, memory_format) for layout in layouts):
                return format_strides(layouts[0], memory_format)
        if all(layout.is_dense() and layout.strides == layouts[0].strides for layout in layouts):
            return layouts[0].strides
    order = memory_order(shape, [broadcast_strides(layout, shape) for layout in layouts])
    if order == sorted(order, reverse=True):
        return contiguous_strides(shape)
    return packed_strides(shape, order)
