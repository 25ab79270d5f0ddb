"""Adaptive pooling: the output's size is given, and the windows are whatever fits it."""

from __future__ import annotations

from typing import Any

from .._core import Ints, Refusal, Tensor, also_save, operation, suggest_memory_format
from .._ops.autograd.fusing import fused
from .._ops.elementwise.mapping import not_implemented
from .._ops.indexing.picking import as_ints
from .._ops.moving.joining import stack
from .pooling import check_signal


def _grid(name: str, input: Tensor, output_size: Any, colon: str = "", dims: int = 2) -> list[int]:
    """How many parts to cut each of the last dims into. None keeps a size."""
    if isinstance(output_size, list | tuple):
        if input.ndim <= len(output_size):
            raise ValueError(f"Input dimension should be at least {len(output_size) + 1}")
        pairs = zip(input.shape[input.ndim - len(output_size) :], output_size, strict=True)
        counts = [old if new is None else new for old, new in pairs]
    else:
        counts = [output_size] * dims
    if len(counts) != dims and not colon:
        raise RuntimeError(f"{name}: output_size must be {dims}")
    if len(counts) != dims or not all(isinstance(count, int) for count in counts):
        raise Refusal(f"{name} to anything but {dims} whole sizes")
    is_mean = not colon and set(counts) == {1}
    if is_mean:
        input.size(-dims)
    if input.ndim not in (dims + 1, dims + 2) and not is_mean:
        raise RuntimeError(
            f"{name}(): Expected {dims + 1}D or {dims + 2}D tensor, but got{colon} "
            f"{list(input.shape)}"
        )
    if name == "adaptive_avg_pool2d" and input.dtype.is_integer and not is_mean:
        raise not_implemented(name, input.dtype)
    if min(*counts, *input.shape[-dims - 1 :]) < 1 or not input.dtype.is_floating_point:
        raise Refusal(f"{name} of integers, or from or to an empty image")
    return counts


def _parts(input: Tensor, dim: int, count: int) -> list[tuple[int, Tensor]]:
    """Each part with where it starts. Neighbours overlap if `count` does not divide the size."""
    size = input.shape[dim]
    bounds = [(n * size // count, -(-(n + 1) * size // count)) for n in range(count)]
    return [(start, input.narrow(dim, start, stop - start)) for start, stop in bounds]


def _row_of(name: str, input: Tensor, output_size: Ints) -> tuple[Tensor, tuple[int, ...]]:
    """A signal is pooled as an image of one row."""
    check_signal(name, input)
    sizes = as_ints(output_size)
    if len(sizes) != 1:
        raise RuntimeError(
            f"{name}() argument 'output_size' should contain one int (got {len(sizes)})"
        )
    return input.unsqueeze(-2), (1, *sizes)


@operation("other", namespace="nn.functional")
def adaptive_avg_pool2d(input: Tensor, output_size: Any) -> Tensor:
    """Cuts an image into a grid of the given size, and takes the mean of each part."""
    return _means_of_parts(input, _grid("adaptive_avg_pool2d", input, output_size))


@operation("other", namespace="nn.functional")
def adaptive_avg_pool3d(input: Tensor, output_size: Any) -> Tensor:
    """Cuts a volume into a grid of the given size, and takes the mean of each part."""
    return _means_of_parts(input, _grid("adaptive_avg_pool3d", input, output_size, dims=3))


def _means_of_parts(input: Tensor, counts: list[int]) -> Tensor:
    def formula(image: Tensor) -> Tensor:
        for dim, count in enumerate(counts, -len(counts)):
            image = stack([part.mean(dim) for _start, part in _parts(image, dim, count)], dim)
        return image

    memory_format = suggest_memory_format(input._layout)
    if set(counts) == {1}:
        return fused("MeanBackward1", formula, input, layout=memory_format, saves=())
    return fused(f"AdaptiveAvgPool{len(counts)}DBackward0", formula, input, layout=memory_format)


@operation("other", namespace="nn.functional")
def adaptive_avg_pool1d(input: Tensor, output_size: Ints) -> Tensor:
    """Cuts a signal into the given number of parts, and takes the mean of each."""
    return adaptive_avg_pool2d(*_row_of("adaptive_avg_pool1d", input, output_size)).squeeze(-2)


def _largest(input: Tensor, dim: int, count: int) -> tuple[Tensor, Tensor]:
    """The largest element of each part along one dim, and its position."""
    parts = _parts(input, dim, count)
    positions = stack([start + part.argmax(dim) for start, part in parts], dim)
    return input.gather(dim, positions), positions


@operation("other", namespace="nn.functional")
def adaptive_max_pool2d(input: Tensor, output_size: Any, return_indices: bool = False) -> Any:
    """Cuts an image into a grid of the given size, and takes the largest element of each part."""
    down, across = _grid("adaptive_max_pool2d", input, output_size, ":")

    def formula(image: Tensor) -> tuple[Tensor, ...]:
        of_rows, columns = _largest(image, -1, across)
        values, rows = _largest(of_rows, -2, down)
        return values, rows * image.shape[-1] + columns.gather(-2, rows)

    memory_format = suggest_memory_format(input._layout)
    found = fused("AdaptiveMaxPool2DBackward0", formula, input, layout=memory_format)
    also_save(*found)
    return found if return_indices else found[0]


@operation("other", namespace="nn.functional")
def adaptive_max_pool1d(input: Tensor, output_size: Ints, return_indices: bool = False) -> Any:
    """Cuts a signal into the given number of parts, and takes the largest element of each."""
    found = adaptive_max_pool2d(*_row_of("adaptive_max_pool1d", input, output_size), True)
    values, indices = (part.squeeze(-2) for part in found)
    return (values, indices) if return_indices else values
