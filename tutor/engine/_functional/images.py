"""Padding and pixel shuffling, from `torch.nn.functional`."""

from __future__ import annotations

from collections.abc import Callable

from .._core import (
    Refusal,
    Shape,
    Tensor,
    also_save,
    dtypes,
    operation,
    preserved_strides,
)
from .._ops.elementwise.mapping import not_implemented
from .._ops.indexing.picking import FILL, grid, numbering, pick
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
    result = pick(input, elements, shape, f"{kind}Pad{count}DBackward0", strides=batched)
    return also_save(result, input)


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
