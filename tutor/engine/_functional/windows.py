"""Sliding windows: where they fall, and `unfold` and `fold`, which copy them out and back."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, partial
from math import prod
from typing import NamedTuple

from .. import _limits as limits
from .._core import Ints, Refusal, Shape, Tensor, operation
from .._ops.elementwise.mapping import not_implemented
from .._ops.indexing.picking import FILL, as_ints, grid, numbering, pick, pile


class Window(NamedTuple):
    """How a window slides along one dim."""

    size: int
    kernel: int
    stride: int
    padding: int
    dilation: int
    extra: int = 0
    """More padding, at the far end only."""

    @property
    def reach(self) -> int:
        return self.dilation * (self.kernel - 1) + 1

    @property
    def padded(self) -> int:
        return self.size + 2 * self.padding + self.extra

    @property
    def places(self) -> int:
        return (self.padded - self.reach) // self.stride + 1

    def positions(self, place: int) -> range:
        """What the window covers at one of its places. Padding lies outside `range(size)`."""
        start = place * self.stride - self.padding
        return range(start, start + self.reach, self.dilation)


def sliding_work(shape: Shape, windows: Sequence[Window]) -> int:
    """What it costs to list and to move every window's elements. Too long a list is never made."""
    count = prod(shape[: len(shape) - len(windows)]) * prod(w.places * w.kernel for w in windows)
    return 5 * count if count <= limits.MAX_ELEMENTS else 5 * count + limits.MAX_WORK


def patch_elements(shape: Shape, windows: Sequence[Window]) -> list[int]:
    """Every window's elements, with FILL for padding, ordered as (*leading, *kernel, *places)."""
    if sliding_work(shape, windows) <= _MOST_REMEMBERED:
        return _remembered_elements(shape, tuple(windows))
    return _list_elements(shape, windows)


def _list_elements(shape: Shape, windows: Sequence[Window]) -> list[int]:
    leading = shape[: len(shape) - len(windows)]
    sizes = [prod(leading), *(n for window in windows for n in (window.places, window.kernel))]
    covered = [
        [p if 0 <= p < w.size else FILL for place in range(w.places) for p in w.positions(place)]
        for w in windows
    ]
    elements = grid(shape, [*map(range, leading), *covered])
    order = (0, *range(2, len(sizes), 2), *range(1, len(sizes), 2))
    return [elements[place] for place in numbering(sizes).permute(order).slots()]


# A training loop asks for the same few lists on every turn.
_remembered_elements = lru_cache(maxsize=8)(_list_elements)
_MOST_REMEMBERED = 500_000


def patches(input: Tensor, windows: Sequence[Window], shape: Shape) -> Tensor:
    """A copy of every window, in the order of `patch_elements`."""
    elements, work = (
        partial(patch_elements, input.shape, windows),
        sliding_work(input.shape, windows),
    )
    return pick(input, elements, shape, "Im2ColBackward0", fill=0, work=work)


def piled_patches(input: Tensor, windows: Sequence[Window], leading: Shape) -> Tensor:
    """Puts `patches` back where they came from, adding where they overlap."""
    shape = (*leading, *(window.size for window in windows))
    elements = partial(patch_elements, shape, windows)
    return pile(input, elements, shape, "Col2ImBackward0", work=sliding_work(shape, windows))


def for_each_dim(given: Ints, count: int, name: str) -> tuple[int, ...]:
    """One number stands for all the dims."""
    values = as_ints(given)
    if len(values) not in (1, count):
        raise RuntimeError(
            f"expected {name} to be a single integer value or a list of {count} values to match "
            f"the convolution dimensions, but got {name}={list(values)}"
        )
    return values * (count // len(values))


def _image_windows(
    size: Ints, kernel: Ints, dilation: Ints, padding: Ints, stride: Ints
) -> list[Window]:
    given = {
        "output_size": size,
        "kernel_size": kernel,
        "stride": stride,
        "padding": padding,
        "dilation": dilation,
    }
    pairs = [for_each_dim(value, 2, name) for name, value in given.items()]
    windows = [Window(*along) for along in zip(*pairs, strict=True)]
    if any(min(w.kernel, w.stride, w.dilation) < 1 or w.padding < 0 for w in windows):
        raise Refusal("A window with a negative padding, or a size, stride or dilation below 1")
    return windows


def _described(windows: Sequence[Window], *fields: str) -> str:
    return ", ".join(
        f"{field}={tuple(getattr(w, field.removesuffix('_size')) for w in windows)}"
        for field in fields
    )


def _check_dtype(kernel: str, input: Tensor) -> None:
    if input.dtype.is_integer:
        raise not_implemented(kernel, input.dtype)


@operation("copy", namespace="nn.functional")
def unfold(
    input: Tensor, kernel_size: Ints, dilation: Ints = 1, padding: Ints = 0, stride: Ints = 1
) -> Tensor:
    """Copies each window of an image into a column: (N, C, H, W) to (N, C*kh*kw, windows)."""
    if input.ndim < 3:
        input.size(input.ndim)
    if input.ndim > 4 or 0 in input.shape[-3:]:
        raise RuntimeError(
            "Expected 3D or 4D (batch mode) tensor with possibly 0 batch size and other non-zero "
            f"dimensions for input, but got: {list(input.shape)}"
        )
    windows = _image_windows(input.shape[-2:], kernel_size, dilation, padding, stride)
    counts = tuple(window.places for window in windows)
    if min(counts) < 1:
        raise RuntimeError(
            f"Given input with spatial size {tuple(input.shape[-2:])}, "
            f"{_described(windows, 'kernel_size', 'dilation', 'padding')}, calculated shape of the "
            f"array of sliding blocks as {counts}, but its components must be at least one."
        )
    _check_dtype("im2col_out_cpu", input)
    shape = (*input.shape[:-3], input.shape[-3] * prod(w.kernel for w in windows), prod(counts))
    return patches(input, windows, shape)


@operation("other", namespace="nn.functional")
def fold(
    input: Tensor,
    output_size: Ints,
    kernel_size: Ints,
    dilation: Ints = 1,
    padding: Ints = 0,
    stride: Ints = 1,
) -> Tensor:
    """Puts the columns of `unfold` back into an image, adding where windows overlap."""
    windows = _image_windows(output_size, kernel_size, dilation, padding, stride)
    if input.ndim not in (2, 3) or 0 in input.shape[-2:]:
        raise RuntimeError(
            "Expected 2D or 3D (batch mode) tensor for input with possibly 0 batch size and "
            f"non-zero dimensions for input, but got: {list(input.shape)}"
        )
    (rows, columns), (down, across) = input.shape[-2:], windows
    channels, spare = divmod(rows, down.kernel * across.kernel)
    if spare:
        raise RuntimeError(
            "Expected size of input's dimension 1 to be divisible by the product of kernel_size, "
            f"but got input.size(1)={rows} and {_described(windows, 'kernel_size')}."
        )
    if columns != down.places * across.places or down.places < 1:
        raise RuntimeError(
            f"Given output_size={(down.size, across.size)}, "
            f"{_described(windows, 'kernel_size', 'dilation', 'padding', 'stride')}, expected size "
            "of input's dimension 2 to match the calculated number of sliding blocks "
            f"{down.places} * {across.places} = {down.places * across.places}, "
            f"but got input.size(2)={columns}."
        )
    _check_dtype("col2im_out_cpu", input)
    return piled_patches(input, windows, (*input.shape[:-2], channels))
