"""Convolution: unfold the windows, then one matrix product with the filters."""

from __future__ import annotations

from collections.abc import Callable
from math import prod
from typing import Any

from .._core import (
    Ints,
    Refusal,
    Tensor,
    contiguous_format,
    dtypes,
    is_inexact,
    operation,
    overload_of,
    suggest_memory_format,
)
from .._ops.autograd.fusing import fused
from .._ops.matrices.products import check_scalar_type
from .windows import Window, for_each_dim, patches


def _check_bias_type(input: Tensor, bias: Tensor | None) -> None:
    if bias is not None and bias.dtype is not input.dtype:
        raise RuntimeError(
            f"Input type ({input.dtype.c_name}) and bias type ({bias.dtype.c_name}) "
            "should be the same"
        )


def _check_filters(input: Tensor, weight: Tensor, bias: Tensor | None, groups: int) -> None:
    sizes, given = list(weight.shape), list(input.shape)
    if groups < 1:
        raise RuntimeError("non-positive groups is not supported")
    if input.ndim != weight.ndim:
        raise RuntimeError(
            f"Expected {weight.ndim}-dimensional input for {weight.ndim}-dimensional weight "
            f"{sizes}, but got {input.ndim}-dimensional input of size {given} instead"
        )
    if sizes[0] < groups:
        raise RuntimeError(
            f"Given groups={groups}, expected weight to be at least {groups} at dimension 0, "
            f"but got weight of size {sizes} instead"
        )
    if sizes[0] % groups:
        raise RuntimeError(
            f"Given groups={groups}, expected weight to be divisible by {groups} at dimension 0, "
            f"but got weight of size [{sizes}] instead"
        )
    if given[1] != sizes[1] * groups:
        raise RuntimeError(
            f"Given groups={groups}, weight of size {sizes}, expected input{given} to have "
            f"{sizes[1] * groups} channels, but got {given[1]} channels instead"
        )
    if bias is not None and bias.shape != (sizes[0],):
        raise RuntimeError(
            f"Given weight of size {sizes}, expected bias to be 1-dimensional with {sizes[0]} "
            f"elements, but got bias of size {list(bias.shape)} instead"
        )


def _windows(
    input: Tensor, weight: Tensor, stride: Ints, padding: Ints | str, dilation: Ints
) -> list[Window]:
    count, kernel = input.ndim - 2, weight.shape[2:]
    strides, dilations = (
        for_each_dim(stride, count, "stride"),
        for_each_dim(dilation, count, "dilation"),
    )
    if isinstance(padding, str) and padding not in ("same", "valid"):
        raise RuntimeError(f"Invalid padding string: '{padding}'")
    if padding == "same" and set(strides) != {1}:
        raise RuntimeError("padding='same' is not supported for strided convolutions")
    paddings = for_each_dim(0 if isinstance(padding, str) else padding, count, "padding")
    if min(paddings) < 0:
        raise RuntimeError("negative padding is not supported")
    if min(strides) < 1:
        raise RuntimeError("non-positive stride is not supported")
    if min(dilations) < 1:
        raise RuntimeError("dilation should be greater than zero")
    along = zip(input.shape[2:], kernel, strides, paddings, dilations, strict=False)
    windows = [Window(*settings) for settings in along]
    if padding == "same":
        return [w._replace(padding=(w.reach - 1) // 2, extra=(w.reach - 1) % 2) for w in windows]
    return windows


def _convolve(
    input: Tensor, weight: Tensor, bias: Tensor | None, windows: list[Window], groups: int
) -> Tensor:
    _check_filters(input, weight, bias, groups)
    if any(window.places < 1 for window in windows):
        raise RuntimeError(
            "Calculated padded input size per channel: "
            f"({' x '.join(str(w.padded) for w in windows)}). "
            f"Kernel size: ({' x '.join(str(w.reach) for w in windows)}). "
            "Kernel size can't be greater than actual input size"
        )
    if input.dtype is dtypes.bool_:
        raise Refusal("Convolution of a bool tensor")
    if (
        not is_inexact(input.dtype)
        and input.element_size() < 8
        and any(w.dilation > 1 for w in windows)
    ):
        raise Refusal(f"A dilated convolution of {input.dtype}")
    check_scalar_type(input, weight)
    if bias is not None and bias.dtype is not input.dtype:
        raise Refusal("Convolution with its padding given by name, and a bias of another dtype")
    if input.dtype.is_complex or 0 in input.shape[1:]:
        raise Refusal("Convolution of a complex or empty tensor")
    batch, filters, places = input.shape[0], weight.shape[0], [w.places for w in windows]
    depth = prod(weight.shape[1:])

    def formula(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        columns = patches(x, windows, (batch, groups, depth, prod(places)))
        result = (weight.reshape(groups, -1, depth) @ columns).reshape(batch, filters, *places)
        return result if bias is None else result + bias.reshape(filters, *[1] * len(places))

    formats = [suggest_memory_format(tensor._layout) for tensor in (input, weight)]
    memory_format = next((f for f in formats if f is not contiguous_format), contiguous_format)
    # For an uneven padding, PyTorch convolves a padded copy of the input.
    name, saves = "ConvolutionBackward0", (None if any(w.extra for w in windows) else input, weight)
    return fused(name, formula, input, weight, bias, layout=memory_format, saves=saves)


def _define(count: int) -> Callable[..., Tensor]:
    def run(input: Tensor, weight: Tensor, bias: Tensor | None, groups: int, *sizes: Any) -> Tensor:
        if input.ndim not in (count + 1, count + 2):
            raise RuntimeError(
                f"Expected {count + 1}D (unbatched) or {count + 2}D (batched) input to "
                f"conv{count}d, but got input of size: {list(input.shape)}"
            )
        if weight.ndim < 3:
            raise RuntimeError("weight should have at least three dimensions")
        batch = input if input.ndim == count + 2 else input.unsqueeze(0)
        result = _convolve(batch, weight, bias, _windows(batch, weight, *sizes), groups)
        return result if batch is input else result.squeeze(0)

    summary = f"Slides {count}-D filters over the input, summing the products in each window."

    @operation("other", name=f"conv{count}d", namespace="nn.functional", summary=summary)
    def conv(
        input: Tensor,
        weight: Tensor,
        bias: Tensor | None = None,
        stride: Ints = 1,
        padding: Ints = 0,
        dilation: Ints = 1,
        groups: int = 1,
    ) -> Tensor:
        # PyTorch looks at this before any shape, unless the padding is given by name.
        _check_bias_type(input, bias)
        return run(input, weight, bias, groups, stride, padding, dilation)

    @overload_of(conv)
    def with_padding_by_name(
        input: Tensor,
        weight: Tensor,
        bias: Tensor | None = None,
        stride: Ints = 1,
        padding: str = "valid",
        dilation: Ints = 1,
        groups: int = 1,
    ) -> Tensor:
        return run(input, weight, bias, groups, stride, padding, dilation)

    return conv


conv1d = _define(1)
conv2d = _define(2)
conv3d = _define(3)
