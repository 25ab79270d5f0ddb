"""Transposed convolution: each element stamps a scaled copy of the filters, and overlaps add up."""

from __future__ import annotations

from collections.abc import Callable
from math import prod

from .._core import Ints, Refusal, Tensor, contiguous_format, operation, suggest_memory_format
from .._ops.autograd.fusing import fused
from .._ops.matrices.products import check_scalar_type
from .images import pad
from .windows import Window, for_each_dim, piled_patches


def _check_filters(input: Tensor, weight: Tensor, bias: Tensor | None, groups: int) -> None:
    sizes, given = list(weight.shape), list(input.shape)
    if groups < 1 or input.ndim != weight.ndim or sizes[0] % groups:
        raise Refusal("A transposed convolution whose weight does not fit its dims or groups")
    start = f"Given transposed=1, weight of size {sizes}, expected"
    if given[1] != sizes[0]:
        raise RuntimeError(
            f"{start} input{given} to have {sizes[0]} channels, but got {given[1]} channels instead"
        )
    if bias is not None and bias.shape != (sizes[1] * groups,):
        raise RuntimeError(
            f"{start} bias to be 1-dimensional with {sizes[1] * groups} elements, but got bias of "
            f"size {list(bias.shape)} instead"
        )
    if not input.dtype.is_floating_point or 0 in given[1:] or 0 in sizes:
        raise Refusal("A transposed convolution of an empty tensor, or one that is not floating")
    check_scalar_type(input, weight)
    if bias is not None and bias.dtype is not input.dtype:
        raise Refusal("A transposed convolution with a bias of another dtype")


def _output_windows(input: Tensor, weight: Tensor, **settings: tuple[int, ...]) -> list[Window]:
    """The windows of the convolution that would turn the output back into the input's size."""
    for name in ("padding", "output_padding"):
        if min(settings[name]) < 0:
            raise RuntimeError(f"negative {name} is not supported")
    if min(settings["stride"]) < 1:
        raise RuntimeError("non-positive stride is not supported")
    if min(settings["dilation"]) < 1:
        raise RuntimeError("dilation should be greater than zero")
    windows = []
    for size, kernel, extra, stride, dilation, padding in zip(
        input.shape[2:], weight.shape[2:], *settings.values(), strict=True
    ):
        if extra >= max(stride, dilation):
            sides = ("depth", "height", "width")[5 - input.ndim :]
            listed = " ".join(
                f"{name}_{side}: {amount}"
                for name, amounts in list(settings.items())[:3]
                for side, amount in zip(sides, amounts, strict=True)
            )
            raise RuntimeError(
                f"output padding must be smaller than either stride or dilation, but got {listed}"
            )
        window = Window(0, kernel, stride, padding, dilation)
        windows.append(
            window._replace(size=(size - 1) * stride + window.reach - 2 * padding + extra)
        )
    if min(window.size for window in windows) < 1:
        raise RuntimeError(
            f"Given input size per channel: ({' x '.join(map(str, input.shape[2:]))}). "
            f"Calculated output size per channel: ({' x '.join(str(w.size) for w in windows)}). "
            "Output size is too small"
        )
    return windows


def _stamp(image: Tensor, weight: Tensor, windows: list[Window], groups: int) -> Tensor:
    # With much output padding, the last windows have no element of their own.
    short = [w.places - size for w, size in zip(windows, image.shape[2:], strict=True)]
    image = pad(image, tuple(amount for missing in reversed(short) for amount in (0, missing)))
    batch, inputs, places = len(image), len(weight) // groups, prod(w.places for w in windows)
    stamps = weight.reshape(groups, inputs, -1).mT @ image.reshape(batch, groups, inputs, places)
    columns = stamps.reshape(batch, groups * prod(weight.shape[1:]), places)
    return piled_patches(columns, windows, (batch, groups * weight.shape[1]))


def _define(count: int) -> Callable[..., Tensor]:
    name = f"conv_transpose{count}d"

    def as_image(tensor: Tensor) -> Tensor:
        return tensor if count > 1 else tensor.unsqueeze(2)

    def conv_transpose(
        input: Tensor,
        weight: Tensor,
        bias: Tensor | None = None,
        stride: Ints = 1,
        padding: Ints = 0,
        output_padding: Ints = 0,
        groups: int = 1,
        dilation: Ints = 1,
    ) -> Tensor:
        if input.ndim not in (count + 1, count + 2):
            raise RuntimeError(
                f"Expected {count + 1}D (unbatched) or {count + 2}D (batched) input to {name}, "
                f"but got input of size: {list(input.shape)}"
            )
        batch = input if input.ndim == count + 2 else input.unsqueeze(0)
        _check_filters(batch, weight, bias, groups)

        def along(given: Ints, label: str, for_one_row: int) -> tuple[int, ...]:
            return (for_one_row, *for_each_dim(given, count, label))[-max(count, 2) :]

        windows = _output_windows(
            as_image(batch),
            as_image(weight),
            output_padding=along(output_padding, "output_padding", 0),
            stride=along(stride, "stride", 1),
            dilation=along(dilation, "dilation", 1),
            padding=along(padding, "padding", 0),
        )

        def formula(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
            image = _stamp(as_image(x), as_image(weight), windows, groups)
            image = image if bias is None else image + bias.view(-1, *[1] * len(windows))
            return image if count > 1 else image.squeeze(2)

        formats = [suggest_memory_format(tensor._layout) for tensor in (batch, weight)]
        layout = next((f for f in formats if f is not contiguous_format), contiguous_format)
        node, saves = "ConvolutionBackward0", (batch, weight)
        result = fused(node, formula, batch, weight, bias, layout=layout, saves=saves)
        return result if batch is input else result.squeeze(0)

    summary = f"Spreads each element over a {count}-D window: it undoes a convolution's shape."
    return operation("other", name=name, namespace="nn.functional", summary=summary)(conv_transpose)


conv_transpose1d = _define(1)
conv_transpose2d = _define(2)
conv_transpose3d = _define(3)
