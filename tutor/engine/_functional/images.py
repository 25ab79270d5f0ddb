"""Padding, pixel shuffling and resizing, from `torch.nn.functional`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import floor
from operator import index
from typing import Any

from .._core import (
    Refusal,
    Shape,
    Tensor,
    build,
    dtypes,
    operation,
    preserved_strides,
    suggest_memory_format,
)
from .._ops.autograd.fusing import fused
from .._ops.elementwise.mapping import not_implemented
from .._ops.indexing.picking import FILL, grid, numbering, pick, resized
from .._ops.moving.rearranging import like_input

_OUTSIDE: dict[str, Callable[[int, int], int]] = {
    "constant": lambda position, size: FILL,
    "reflect": lambda position, size: -position if position < 0 else 2 * (size - 1) - position,
    "replicate": lambda position, size: 0 if position < 0 else size - 1,
    "circular": lambda position, size: position % size,
}
"""For each mode of padding, what is read at a position outside `range(size)`."""


def _check_pad_mode(input: Tensor, pad: Shape, mode: str, value: float | None) -> None:
    if mode not in _OUTSIDE:
        raise NotImplementedError(f"Unrecognised padding mode {mode}")
    if value:
        raise RuntimeError(f'Padding mode "{mode}" doesn\'t take in value argument')
    if len(pad) not in (2, 4, 6) or input.ndim - len(pad) // 2 not in (1, 2):
        raise NotImplementedError(
            f"Padding size {len(pad)} is not supported for {input.ndim}D input tensor.\n"
            "Supported combinations for non-constant padding:\n"
            "  - 2D or 3D input: padding size = 2 (pads last dimension)\n"
            "  - 3D or 4D input: padding size = 4 (pads last 2 dimensions)\n"
            "  - 4D or 5D input: padding size = 6 (pads last 3 dimensions)"
        )
    for number, (before, after) in enumerate(zip(pad[::2], pad[1::2], strict=True)):
        dim = input.ndim - 1 - number
        size = input.shape[dim]
        if mode == "reflect" and max(before, after) >= size:
            raise RuntimeError(
                f"Argument #{4 + 2 * number}: Padding size should be less than the corresponding "
                f"input dimension, but got: padding ({before}, {after}) at dimension {dim} of "
                f"input {list(input.shape)}"
            )
        if mode == "circular" and max(before, after) > size:
            raise RuntimeError("Padding value causes wrapping around more than once.")
        if size == 0 or size + before + after < 1:
            raise Refusal(f"{mode} padding of, or down to, an empty dim")
    if input.dtype is dtypes.bool_ and mode != "circular":
        kernel = "reflection" if mode == "reflect" else "replication"
        raise not_implemented(f"{kernel}_pad{len(pad) // 2}d", dtypes.bool_)


@operation("copy", namespace="nn.functional")
def pad(input: Tensor, pad: Shape, mode: str = "constant", value: float | None = None) -> Tensor:
    """Adds a border, given as (before, after) for the last dim first. Negative amounts crop."""
    if len(pad) % 2:
        raise RuntimeError("Padding length must be divisible by 2")
    if len(pad) > 2 * input.ndim:
        raise RuntimeError(
            "Padding length should be less than or equal to two times the input dimension but got "
            f"padding length {len(pad)} and input of dimension {input.ndim}"
        )
    if mode != "constant":
        _check_pad_mode(input, pad, mode, value)
    borders = [(0, 0)] * (input.ndim - len(pad) // 2)
    borders += reversed(list(zip(pad[::2], pad[1::2], strict=True)))
    whole, cropped = input.shape, input._layout
    for dim, (size, (before, after)) in enumerate(zip(input.shape, borders, strict=True)):
        start, kept = max(-before, 0), size + min(before, 0) + min(after, 0)
        if kept < 0 and mode in ("constant", "circular"):
            raise RuntimeError("narrow(): length must be non-negative.")
        cropped = cropped.narrow(dim, start, max(kept, 0))
    shape = tuple(max(size + sum(border), 0) for size, border in zip(whole, borders, strict=True))

    def positions(size: int, border: tuple[int, int]) -> list[int]:
        before, after = border
        start, kept = max(-before, 0), size + min(before, 0) + min(after, 0)
        # Circular padding wraps what is left after cropping; the others read the whole dim.
        first, length = (start, kept) if mode == "circular" else (0, size)
        return [
            p if 0 <= p < size else first + _OUTSIDE[mode](p - first, length)
            for p in range(-before, size + after)
        ]

    def elements() -> list[int]:
        return grid(whole, list(map(positions, whole, borders)))

    if mode == "constant":
        grows = any(amount > 0 for amount in pad)
        strides = like_input(input, shape) if grows else preserved_strides(cropped)
        fill = input.dtype.checked(value or 0) if grows else None
        return pick(input, elements, shape, "ConstantPadNdBackward0", strides=strides, fill=fill)
    if mode == "circular":
        return pick(input, elements, shape, "CopySlices")
    kind, count = "Reflection" if mode == "reflect" else "Replication", len(pad) // 2
    batched = like_input(input, shape) if input.ndim == count + 2 else None
    return pick(input, elements, shape, f"{kind}Pad{count}DBackward0", strides=batched)


def _check_shuffle(name: str, input: Tensor, factor: int, factor_name: str) -> None:
    if input.ndim < 3:
        raise RuntimeError(
            f"{name} expects input to have at least 3 dimensions, but got input with "
            f"{input.ndim} dimension(s)"
        )
    if factor <= 0:
        raise RuntimeError(f"{name} expects a positive {factor_name}, but got {factor}")


def _shuffled(input: Tensor, split: Shape, order: Shape, last: Shape, grad_fn: str) -> Tensor:
    """Split the last three dims into five, reorder those, and merge them into `last`."""
    batch = input.shape[:-3]
    elements = numbering((batch.numel(), *split)).permute((0, *order)).slots
    shape = (*batch, *last)
    return pick(input, elements, shape, grad_fn, strides=like_input(input, shape))


@operation("copy", namespace="nn.functional")
def pixel_shuffle(input: Tensor, upscale_factor: int) -> Tensor:
    """Trades channels for resolution: (C*r*r, H, W) becomes (C, H*r, W*r)."""
    _check_shuffle("pixel_shuffle", input, upscale_factor, "upscale_factor")
    r, (channels, height, width) = upscale_factor, input.shape[-3:]
    if channels % r**2:
        raise RuntimeError(
            "pixel_shuffle expects its input's 'channel' dimension to be divisible by the square "
            f"of upscale_factor, but input.size(-3)={channels} is not divisible by {r**2}"
        )
    split = (channels // r**2, r, r, height, width)
    last = (split[0], height * r, width * r)
    return _shuffled(input, split, (1, 4, 2, 5, 3), last, "PixelShuffleBackward0")


@operation("copy", namespace="nn.functional")
def pixel_unshuffle(input: Tensor, downscale_factor: int) -> Tensor:
    """Trades resolution for channels: (C, H*r, W*r) becomes (C*r*r, H, W)."""
    _check_shuffle("pixel_unshuffle", input, downscale_factor, "downscale_factor")
    r, (channels, height, width) = downscale_factor, input.shape[-3:]
    for name, dim in (("height", -2), ("width", -1)):
        if input.shape[dim] % r:
            raise RuntimeError(
                f"pixel_unshuffle expects {name} to be divisible by downscale_factor, but "
                f"input.size({dim})={input.shape[dim]} is not divisible by {r}"
            )
    split = (channels, height // r, r, width // r, r)
    last = (channels * r**2, height // r, width // r)
    if input.numel() == 0 and r == 1:
        return pick(
            input, list, input.shape, "PixelUnshuffleBackward0", strides=input._layout.strides
        )
    return _shuffled(input, split, (1, 3, 5, 2, 4), last, "PixelUnshuffleBackward0")


_LINEAR_MODES = ("linear", "bilinear", "trilinear")


def _for_each_dim(given: Any, input: Tensor, name: str) -> list[Any]:
    count = input.ndim - 2
    if not isinstance(given, list | tuple):
        return [given] * count
    if len(given) != count:
        raise Refusal(f"interpolate with a {name} of the wrong length")
    return list(given)


def _blend(input: Tensor, dim: int, places: Sequence[float]) -> Tensor:
    """Read between the positions along `dim`, mixing the two neighbours of each place."""
    last, count = input.shape[dim] - 1, (len(places),)
    below = [min(floor(place), last) for place in places]
    above = [min(position + 1, last) for position in below]
    low, high = (input.index_select(dim, build(p, count, dtypes.int64)) for p in (below, above))
    shares = [place - position for place, position in zip(places, below, strict=True)]
    share = build(shares, resized((1,) * input.ndim, dim, len(places)), input.dtype)
    return low * (1 - share) + high * share


@operation("other", namespace="nn.functional")
def interpolate(
    input: Tensor,
    size: Any = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
) -> Tensor:
    """Resizes the dims after batch and channel, by the nearest pixel or by linear blending."""
    if mode == "nearest" and align_corners is not None:
        raise ValueError(
            "align_corners option can only be set with the interpolating modes: "
            "linear | bilinear | bicubic | trilinear | lanczos"
        )
    if size is not None and scale_factor is not None:
        raise ValueError("only one of size or scale_factor should be defined")
    if size is None and scale_factor is None:
        raise ValueError("either size or scale_factor should be defined")
    count, old = input.ndim - 2, input.shape[2:]
    if count not in (1, 2, 3):
        raise NotImplementedError(
            f"Input Error: Only 3D, 4D and 5D input Tensors supported (got {input.ndim}D) for the "
            "modes: nearest | linear | bilinear | bicubic | trilinear | lanczos | area | "
            f"nearest-exact (got {mode})"
        )
    if mode not in ("nearest", _LINEAR_MODES[count - 1]) or antialias or recompute_scale_factor:
        raise Refusal(f"interpolate of a {input.ndim}-D tensor in mode {mode!r} with these options")
    if size is None:
        factors = _for_each_dim(scale_factor, input, "scale_factor")
        new = [floor(length * factor) for length, factor in zip(old, factors, strict=True)]
    else:
        new = [index(length) for length in _for_each_dim(size, input, "size")]
    if min(*old, *new) < 1 or not input.dtype.is_floating_point:
        raise Refusal("interpolate of an empty or integer tensor")
    steps = (
        [a / b for a, b in zip(old, new, strict=True)]
        if size is not None
        else [1 / f for f in factors]
    )

    def formula(image: Tensor) -> Tensor:
        for dim, (before, after, step) in enumerate(zip(old, new, steps, strict=True), 2):
            if mode == "nearest":
                image = image.index_select(dim, _nearest(before, after, step))
            elif align_corners or before == after:
                image = _blend(
                    image, dim, [n * (before - 1) / max(after - 1, 1) for n in range(after)]
                )
            else:
                image = _blend(image, dim, [max((n + 0.5) * step - 0.5, 0) for n in range(after)])
        return image

    name = f"Upsample{mode.title()}{count}DBackward0"
    return fused(name, formula, input, layout=suggest_memory_format(input._layout))


def _nearest(before: int, after: int, step: float) -> Tensor:
    """PyTorch finds the nearest pixel in float32, which decides the places that fall on an edge."""
    rounded = dtypes.float32.cast
    positions = [min(floor(rounded(n * rounded(step))), before - 1) for n in range(after)]
    return build(positions, (after,), dtypes.int64)
