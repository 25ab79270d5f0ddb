"""Pooling: the largest or the mean of each window."""

from __future__ import annotations

from itertools import product
from math import prod
from typing import Any

from .._core import (
    Ints,
    Refusal,
    Shape,
    Tensor,
    also_save,
    contiguous_format,
    derive,
    dtypes,
    once,
    operation,
    suggest_memory_format,
)
from .._ops.autograd.fusing import fused
from .._ops.elementwise.mapping import check_floating, not_implemented
from .._ops.indexing.picking import FILL, as_ints, pick
from .._ops.moving.rearranging import like_input
from .windows import Window, for_each_dim, patch_elements, patches, sliding_work


def _windows(
    name: str,
    input: Tensor,
    kernel: Ints,
    stride: Ints | None,
    padding: Ints,
    dilation: Ints,
    ceil_mode: bool,
) -> list[Window]:
    dims = int(name[-2])
    if input.ndim not in (dims + 1, dims + 2):
        raise RuntimeError(
            f"non-empty {dims + 1}D or {dims + 2}D (batch mode) tensor expected for input"
        )
    one = input.shape[-dims - 1 :]
    given = {
        "kernel_size": kernel,
        "stride": stride or kernel,
        "padding": padding,
        "dilation": dilation,
    }
    for setting, value in given.items():
        if len(as_ints(value)) not in (1, dims):
            omitted = "omitted, " if setting == "stride" else ""
            raise RuntimeError(
                f"{name}: {setting} must either be {omitted}a single int, or a tuple of "
                f"{'two' if dims == 2 else 'three'} ints"
            )
    pairs = [for_each_dim(value, dims, setting) for setting, value in given.items()]
    windows = [Window(*along) for along in zip(one[1:], *pairs, strict=True)]
    for window in windows:
        if min(window.kernel, window.stride, window.dilation, *one) < 1:
            raise Refusal("Pooling an empty image, or with a size, stride or dilation below 1")
        if window.padding < 0:
            raise RuntimeError(f"pad must be non-negative, but got pad: {window.padding}")
        if window.padding > window.reach // 2:
            raise RuntimeError(
                "pad should be at most half of effective kernel size, "
                f"but got pad={window.padding}, "
                f"kernel_size={window.kernel} and dilation={window.dilation}"
            )
    if name == "avg_pool3d" and any(w.size < w.kernel for w in windows):
        message = "input image (T: {} H: {} W: {}) smaller than kernel size (kT: {} kH: {} kW: {})"
        raise RuntimeError(message.format(*one[1:], *pairs[0]))
    if ceil_mode:
        windows = list(map(_rounded_up, windows))
    if any(window.places < 1 for window in windows):
        sizes = "x".join(map(str, one))
        places = "x".join(map(str, (one[0], *(window.places for window in windows))))
        raise RuntimeError(
            f"Given input size: ({sizes}). Calculated output size: ({places}). "
            "Output size is too small"
        )
    if input.dtype is dtypes.bool_ or input.dtype.is_complex:
        raise Refusal("Pooling a bool or complex tensor")
    return windows


def _rounded_up(w: Window) -> Window:
    """A last, partial window counts if it starts before the padding does."""
    return w._replace(extra=w.stride - 1) if w.places * w.stride < w.size + w.padding else w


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
    windows = _windows("max_pool2d", input, kernel_size, stride, padding, dilation, ceil_mode)
    return _largest(input, windows, return_indices)


@operation("other", namespace="nn.functional")
def max_pool3d(
    input: Tensor,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    dilation: Ints = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """The largest element of each window of a volume."""
    windows = _windows("max_pool3d", input, kernel_size, stride, padding, dilation, ceil_mode)
    return _largest(input, windows, return_indices)


def _largest(input: Tensor, windows: list[Window], return_indices: bool) -> Any:
    dims = len(windows)
    shape = (*input.shape[:-dims], *(window.places for window in windows))
    if input.numel() and not all(map(_always_covers_input, windows)):
        raise Refusal("Pooling a window that holds only padding")
    whole, strides = input.shape, like_input(input, shape)
    winners = once(lambda: _winners(input._values(), whole, windows))
    name, work = f"MaxPool{dims}DWithIndicesBackward0", sliding_work(whole, windows)
    result = pick(input, winners, shape, name, strides=strides, reads=[input], work=work)
    if not return_indices:
        return result

    def indices() -> list[int]:
        return [winner % prod(whole[-dims:]) for winner in winners()]

    places = derive(indices, shape, dtypes.int64, strides, reads=[input], work=work)
    return also_save(result, places), places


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
    if input.ndim not in (2, 3) or (0 in input.shape[-2:] and not return_indices):
        raise RuntimeError(
            "max_pool1d: Expected 2D or 3D (batch mode) tensor with optional 0 dim batch size for "
            f"input, but got:{list(input.shape)}"
        )
    image = input.unsqueeze(-2)
    if not (return_indices or input.requires_grad):
        image = image.contiguous()
    kernel, step = _in_one_row(kernel_size, 1), _in_one_row(stride or kernel_size, 1)
    border, spacing = _in_one_row(padding, 0), _in_one_row(dilation, 1)
    window = Window(input.shape[-1], kernel[1], step[1], border[1], spacing[1])
    if not return_indices and window.stride > 0 and window.padding <= window.kernel // 2:
        places = (_rounded_up(window) if ceil_mode else window).places
        if places < 1:
            raise RuntimeError(f"max_pool1d() Invalid computed output size: {places}")
    if not return_indices:
        check_floating("max_pool1d_impl", input)
    found = max_pool2d(image, kernel, step, border, spacing, ceil_mode, True)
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
    windows = _windows("avg_pool2d", input, kernel_size, stride, padding, 1, ceil_mode)
    return _means(input, windows, count_include_pad, divisor_override)


@operation("other", namespace="nn.functional")
def avg_pool3d(
    input: Tensor,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor:
    """The mean of each window of a volume."""
    if divisor_override == 0:
        raise RuntimeError("divisor must be not zero")
    windows = _windows("avg_pool3d", input, kernel_size, stride, padding, 1, ceil_mode)
    if input.dtype in (dtypes.float16, dtypes.bfloat16):
        raise not_implemented("avg_pool3d_out_frame", input.dtype)
    return _means(input, windows, count_include_pad, divisor_override)


def _means(
    input: Tensor, windows: list[Window], counts_padding: bool, divisor: int | None
) -> Tensor:
    dims = len(windows)
    if not input.dtype.is_floating_point and input.dtype is not dtypes.int64:
        raise not_implemented("avg_pool2d" if dims == 2 else "avg_pool3d_out_frame", input.dtype)

    def counted(window: Window) -> list[int]:
        border = window.padding if counts_padding else 0
        inside = range(-border, window.size + border)
        return [sum(p in inside for p in window.positions(n)) for n in range(window.places)]

    places = tuple(window.places for window in windows)

    def divisors() -> list[int]:
        return [divisor or prod(sides) for sides in product(*map(counted, windows))]

    def formula(x: Tensor) -> Tensor:
        shape = (*x.shape[:-dims], prod(window.kernel for window in windows), *places)
        sums = patches(x, windows, shape).sum(-dims - 1)
        rounding = None if x.dtype.is_floating_point else "trunc"
        return sums.div(derive(divisors, places, x.dtype), rounding_mode=rounding)

    memory_format = suggest_memory_format(input._layout) if dims == 2 else contiguous_format
    return fused(f"AvgPool{dims}DBackward0", formula, input, layout=memory_format)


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
