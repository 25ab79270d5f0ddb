"""Pooling: the largest or the mean of each window."""

from __future__ import annotations

from math import prod
from typing import Any

from .._core import (
    Ints,
    Refusal,
    Shape,
    Tensor,
    derive,
    dtypes,
    once,
    operation,
    suggest_memory_format,
)
from .._ops.autograd.fusing import fused
from .._ops.elementwise.mapping import not_implemented
from .._ops.indexing.picking import FILL, pick
from .._ops.moving.rearranging import like_input
from .windows import Window, for_each_dim, patch_elements, patches, sliding_work


def _windows(
    input: Tensor, kernel: Ints, stride: Ints | None, padding: Ints, dilation: Ints, ceil_mode: bool
) -> list[Window]:
    if input.ndim not in (3, 4):
        raise RuntimeError("non-empty 3D or 4D (batch mode) tensor expected for input")
    given = {
        "kernel_size": kernel,
        "stride": stride or kernel,
        "padding": padding,
        "dilation": dilation,
    }
    pairs = [for_each_dim(value, 2, name) for name, value in given.items()]
    windows = [Window(*along) for along in zip(input.shape[-2:], *pairs, strict=True)]
    for window in windows:
        if min(window.kernel, window.stride, window.dilation, *input.shape[-3:]) < 1:
            raise Refusal("Pooling an empty image, or with a size, stride or dilation below 1")
        if window.padding < 0:
            raise RuntimeError(f"pad must be non-negative, but got pad: {window.padding}")
        if window.padding > window.reach // 2:
            raise RuntimeError(
                "pad should be at most half of effective kernel size, "
                f"but got pad={window.padding}, "
                f"kernel_size={window.kernel} and dilation={window.dilation}"
            )
    if ceil_mode:
        # A last, partial window counts if it starts before the padding does.
        windows = [
            w._replace(extra=w.stride - 1) if w.places * w.stride < w.size + w.padding else w
            for w in windows
        ]
    if any(window.places < 1 for window in windows):
        sizes = "x".join(map(str, input.shape[-3:]))
        places = "x".join(map(str, (input.shape[-3], *(window.places for window in windows))))
        raise RuntimeError(
            f"Given input size: ({sizes}). Calculated output size: ({places}). "
            "Output size is too small"
        )
    if input.dtype is dtypes.bool_ or input.dtype.is_complex:
        raise Refusal("Pooling a bool or complex tensor")
    return windows


def check_signal(name: str, input: Tensor) -> None:
    if input.ndim not in (2, 3):
        raise RuntimeError(
            f"Expected 2 to 3 dimensions, but got {input.ndim}-dimensional tensor for argument #1 "
            f"'self' (while checking arguments for {name})"
        )


def _in_one_row(given: Ints, height: int) -> tuple[int, ...]:
    """A signal is pooled as an image of one row."""
    return (height, *for_each_dim(given, 1, "a size"))


@operation("other", namespace="nn.functional")
def max_pool2d(
    input: Tensor,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    dilation: Ints = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """The largest element of each window of an image."""
    windows = _windows(input, kernel_size, stride, padding, dilation, ceil_mode)
    shape = (*input.shape[:-2], *(window.places for window in windows))
    if input.numel() and not all(map(_always_covers_input, windows)):
        raise Refusal("Pooling a window that holds only padding")
    whole, strides = input.shape, like_input(input, shape)
    winners = once(lambda: _winners(input._values(), whole, windows))
    name, work = "MaxPool2DWithIndicesBackward0", sliding_work(whole, windows)
    result = pick(input, winners, shape, name, strides=strides, reads=[input], work=work)
    if not return_indices:
        return result

    def indices() -> list[int]:
        return [winner % prod(whole[-2:]) for winner in winners()]

    return result, derive(indices, shape, dtypes.int64, strides, reads=[input], work=work)


def _always_covers_input(window: Window) -> bool:
    places = range(window.places)
    return all(any(0 <= p < window.size for p in window.positions(place)) for place in places)


def _winners(values: list[Any], shape: Shape, windows: list[Window]) -> list[int]:
    """The largest element of each window, or its last NaN."""
    elements = patch_elements(shape, windows)
    places, area = prod(w.places for w in windows), prod(w.kernel for w in windows)
    winners = []
    for plane in range(0, len(elements), places * area):
        for place in range(plane, plane + places):
            covered = [e for e in elements[place : plane + places * area : places] if e != FILL]
            nans = [element for element in covered if values[element] != values[element]]
            winners.append(nans[-1] if nans else max(covered, key=values.__getitem__))
    return winners


@operation("other", namespace="nn.functional")
def max_pool1d(
    input: Tensor,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    dilation: Ints = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """The largest element of each window of a signal."""
    if return_indices:
        check_signal("max_pool1d", input)
    if input.ndim not in (2, 3):
        raise RuntimeError(
            "max_pool1d: Expected 2D or 3D (batch mode) tensor with optional 0 dim batch size for "
            f"input, but got:{list(input.shape)}"
        )
    image = input.unsqueeze(-2)
    if not (return_indices or input.requires_grad):
        image = image.contiguous()
    kernel, step = _in_one_row(kernel_size, 1), _in_one_row(stride or kernel_size, 1)
    found = max_pool2d(
        image, kernel, step, _in_one_row(padding, 0), _in_one_row(dilation, 1), ceil_mode, True
    )
    values, indices = (part.squeeze(-2) for part in found)
    return (values, indices) if return_indices else values


@operation("other", namespace="nn.functional")
def avg_pool2d(
    input: Tensor,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor:
    """The mean of each window of an image."""
    if divisor_override == 0:
        raise RuntimeError("divisor must be not zero")
    input.size(-3)
    windows = _windows(input, kernel_size, stride, padding, 1, ceil_mode)
    if not input.dtype.is_floating_point and input.dtype is not dtypes.int64:
        raise not_implemented("avg_pool2d", input.dtype)

    def counted(window: Window) -> list[int]:
        border = window.padding if count_include_pad else 0
        inside = range(-border, window.size + border)
        return [sum(p in inside for p in window.positions(n)) for n in range(window.places)]

    heights, widths = map(counted, windows)
    places = (len(heights), len(widths))

    def divisors() -> list[int]:
        return [divisor_override or height * width for height in heights for width in widths]

    def formula(x: Tensor) -> Tensor:
        shape = (*x.shape[:-2], prod(window.kernel for window in windows), *places)
        sums = patches(x, windows, shape).sum(-3)
        rounding = None if x.dtype.is_floating_point else "trunc"
        return sums.div(derive(divisors, places, x.dtype), rounding_mode=rounding)

    memory_format = suggest_memory_format(input._layout)
    return fused("AvgPool2DBackward0", formula, input, layout=memory_format)


@operation("other", namespace="nn.functional")
def avg_pool1d(
    input: Tensor,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
) -> Tensor:
    """The mean of each window of a signal."""
    kernel, step = _in_one_row(kernel_size, 1), _in_one_row(stride or kernel_size, 1)
    check_signal("avg_pool1d", input)
    image = input.unsqueeze(-2)
    return avg_pool2d(
        image, kernel, step, _in_one_row(padding, 0), ceil_mode, count_include_pad
    ).squeeze(-2)
