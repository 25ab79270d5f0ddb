"""`interpolate`: resizing a signal, an image or a volume."""

from __future__ import annotations

from collections.abc import Sequence
from math import floor
from operator import index
from typing import Any

from .._core import (
    Refusal,
    Tensor,
    build,
    channels_last,
    dtypes,
    operation,
    suggest_memory_format,
    warn,
)
from .._ops.autograd.fusing import fused
from .._ops.elementwise.mapping import not_implemented
from .._ops.indexing.picking import resized
from .adaptive_pooling import adaptive_avg_pool1d, adaptive_avg_pool2d, adaptive_avg_pool3d

_DIMS_OF = {"linear": 1, "bilinear": 2, "trilinear": 3, "bicubic": 2}
_AREAS = (adaptive_avg_pool1d, adaptive_avg_pool2d, adaptive_avg_pool3d)


def _for_each_dim(given: Any, input: Tensor, name: str) -> list[Any]:
    count = input.ndim - 2
    if not isinstance(given, list | tuple):
        return [given] * count
    if len(given) != count:
        both, what, letter = ("output", "output size", "o")
        if name != "size":
            both, what, letter = (name, name, "s")
        raise ValueError(
            f"Input and {both} must have the same number of spatial dimensions, but got input with "
            f"spatial dimensions of {list(input.shape[2:])} and {what} of "
            f"{'' if name == 'size' else 'shape '}{given}. Please provide input tensor in "
            f"(N, C, d1, d2, ...,dK) format and {what} in ({letter}1, {letter}2, ...,{letter}K) "
            "format."
        )
    return list(given)


def _whole_sizes(size: Any, input: Tensor) -> list[int]:
    sizes = _for_each_dim(size, input, "size")
    if isinstance(size, list | tuple) and not all(hasattr(n, "__index__") for n in size):
        raise TypeError(
            "expected size to be one of int or Tuple[int] or Tuple[int, int] or "
            f"Tuple[int, int, int], but got size with types {list(map(type, size))}"
        )
    return list(map(index, sizes))


def _check_sizes(old: Sequence[int], new: Sequence[int]) -> None:
    if min(*old, *new) < 1:
        before, after = (
            ", ".join(f"{side}: {n}" for side, n in zip("DHW"[-len(old) :], sizes, strict=True))
            for sizes in (old, new)
        )
        raise RuntimeError(
            f"Input and output sizes should be greater than 0, but got input ({before}) "
            f"{'and ' * (len(old) == 1)}output ({after})"
        )


def _check_dtype(input: Tensor, mode: str, new: Sequence[int]) -> None:
    """The error names the kernel, which PyTorch chooses by the layout and the size."""
    if input.dtype.is_floating_point or (input.dtype is dtypes.uint8 and mode == "nearest"):
        return
    if input.dtype is dtypes.uint8 or input.ndim == 5:
        raise Refusal(f"interpolate of a {input.ndim}-D {input.dtype.name} tensor in mode {mode!r}")
    kernel = f"compute_indices_weights_{mode.removeprefix('bi')}"
    if input.ndim == 4 and mode != "bicubic":
        by_pixel = input.is_contiguous(memory_format=channels_last) and input.shape[1] > 3
        kernel = f"upsample_{mode}2d_channels_last" if by_pixel or sum(new) <= 128 else kernel
    raise not_implemented(kernel, input.dtype)


def _blend(input: Tensor, dim: int, places: Sequence[float]) -> Tensor:
    """Read between the positions along `dim`, mixing the two neighbours of each place."""
    last, count = input.shape[dim] - 1, (len(places),)
    places = [max(place, 0) for place in places]
    below = [min(floor(place), last) for place in places]
    above = [min(position + 1, last) for position in below]
    low, high = (input.index_select(dim, build(p, count, dtypes.int64)) for p in (below, above))
    shares = [place - position for place, position in zip(places, below, strict=True)]
    share = build(shares, resized((1,) * input.ndim, dim, len(places)), input.dtype)
    return low * (1 - share) + high * share


def _cubic(distance: float) -> float:
    """The weight of a pixel that is so far away, in Keys's cubic with a = -0.75."""
    if distance <= 1:
        return (1.25 * distance - 2.25) * distance**2 + 1
    return -0.75 * (distance - 1) * (distance - 2) ** 2


def _curve(input: Tensor, dim: int, places: Sequence[float]) -> Tensor:
    """Like `_blend`, from the four nearest positions."""
    last, along = input.shape[dim] - 1, resized((1,) * input.ndim, dim, len(places))

    def term(offset: int) -> Tensor:
        positions = [min(max(floor(place) + offset, 0), last) for place in places]
        weights = [_cubic(abs(floor(place) + offset - place)) for place in places]
        read = input.index_select(dim, build(positions, (len(places),), dtypes.int64))
        return read * build(weights, along, input.dtype)

    return term(-1) + term(0) + term(1) + term(2)


def _check_mode(input: Tensor, mode: str) -> None:
    needed = _DIMS_OF.get(mode, input.ndim - 2) + 2
    if input.ndim in (3, 4, 5) and input.ndim != needed and mode != "bicubic":
        raise NotImplementedError(f"Got {input.ndim}D input, but {mode} mode needs {needed}D input")
    if mode in ("nearest-exact", "lanczos"):
        raise Refusal(f"interpolate in mode {mode!r}")
    is_known = mode in ("nearest", "area", *_DIMS_OF)
    if not is_known or input.ndim not in (3, 4, 5) or input.ndim != needed:
        raise NotImplementedError(
            f"Input Error: Only 3D, 4D and 5D input Tensors supported (got {input.ndim}D) for the "
            "modes: nearest | linear | bilinear | bicubic | trilinear | lanczos | area | "
            f"nearest-exact (got {mode})"
        )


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
    """Resizes the dims after batch and channel, by the nearest pixel or by blending several."""
    if mode in ("nearest", "area", "nearest-exact") and align_corners is not None:
        raise ValueError(
            "align_corners option can only be set with the interpolating modes: "
            "linear | bilinear | bicubic | trilinear | lanczos"
        )
    if size is not None and scale_factor is not None:
        raise ValueError("only one of size or scale_factor should be defined")
    if size is None and scale_factor is None:
        raise ValueError("either size or scale_factor should be defined")
    count, old = input.ndim - 2, input.shape[2:]
    if size is None:
        factors = _for_each_dim(scale_factor, input, "scale_factor")
        new = [floor(length * factor) for length, factor in zip(old, factors, strict=True)]
    else:
        new = _whole_sizes(size, input)
    if antialias or (recompute_scale_factor and size is not None):
        raise Refusal("interpolate with these options")
    _check_mode(input, mode)
    if mode == "area":
        return _AREAS[count - 1](input, new)
    _check_sizes(old, new)
    _check_dtype(input, mode, new)
    steps = (
        [a / b for a, b in zip(old, new, strict=True)]
        if size is not None or recompute_scale_factor
        else [1 / f for f in factors]
    )
    if mode == "bicubic" and tuple(new) == old and set(steps) != {1}:
        raise Refusal("Bicubic interpolate by a factor too near 1 to change the size")

    def formula(image: Tensor) -> Tensor:
        for dim, (before, after, step) in enumerate(zip(old, new, steps, strict=True), 2):
            if mode == "nearest":
                image = image.index_select(dim, _nearest(before, after, step))
                continue
            if align_corners or (before == after and mode != "bicubic"):
                places = [n * (before - 1) / max(after - 1, 1) for n in range(after)]
            else:
                places = [(n + 0.5) * step - 0.5 for n in range(after)]
            image = (_curve if mode == "bicubic" else _blend)(image, dim, places)
        return image

    name = f"Upsample{mode.title()}{count}DBackward0"
    return fused(name, formula, input, layout=suggest_memory_format(input._layout), saves=())


def upsample(
    input: Tensor,
    size: Any = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
) -> Tensor:
    """The old name of `interpolate`."""
    warn("`nn.functional.upsample` is deprecated. Use `nn.functional.interpolate` instead.")
    return interpolate(input, size, scale_factor, mode, align_corners)


def _nearest(before: int, after: int, step: float) -> Tensor:
    """PyTorch finds the nearest pixel in float32, which decides the places that fall on an edge."""
    rounded = dtypes.float32.cast
    positions = [min(floor(rounded(n * rounded(step))), before - 1) for n in range(after)]
    return build(positions, (after,), dtypes.int64)
