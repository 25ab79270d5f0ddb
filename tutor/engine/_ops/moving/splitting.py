"""Cut a tensor into pieces. Every piece is a view: nothing is copied."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

from ..._core import (
    Shape,
    Tensor,
    check_work,
    dtypes,
    note_dims,
    operation,
    overload_of,
    track,
    type_name,
    view_of,
    wrap_dim,
)
from ..memory.views import slice_unchecked
from .joining import cat, stack

Pieces = tuple[Tensor, ...]

_COST_OF_A_VIEW = 100


def _check_count(count: int) -> None:
    check_work(count * _COST_OF_A_VIEW, f"Cutting a tensor into {count:,} pieces")


def _cut(input: Tensor, dim: int, lengths: Sequence[int], grad_fn: str) -> Pieces:
    def piece(start: int, length: int) -> Tensor:
        return view_of(input, lambda layout: layout.narrow(dim, start, length))

    pieces = tuple(map(piece, [0, *accumulate(lengths)], lengths))
    return track(pieces, grad_fn, (input, lambda *grads: cat(grads, dim)))


def _wrap_split_dim(input: Tensor, dim: int) -> int:
    if input.ndim == 0:
        raise RuntimeError("split expects at least a 1-dimensional tensor")
    return wrap_dim(dim, input.ndim)


@operation("split")
def split_with_sizes(input: Tensor, split_sizes: Shape, dim: int = 0) -> Pieces:
    """Cuts along `dim` into views of the listed lengths."""
    wrapped = _wrap_split_dim(input, dim)
    if any(length < 0 for length in split_sizes):
        raise RuntimeError(
            "split_with_sizes expects split_sizes have only non-negative entries, "
            f"but got split_sizes={list(split_sizes)}"
        )
    size = input.shape[wrapped]
    if sum(split_sizes) != size:
        raise RuntimeError(
            f"split_with_sizes expects split_sizes to sum exactly to {size} (input tensor's size "
            f"at dimension {dim}), but got split_sizes={list(split_sizes)}"
        )
    return _cut(input, wrapped, split_sizes, "SplitWithSizesBackward0")


def _split(input: Tensor, length: int, dim: int) -> Pieces:
    dim = _wrap_split_dim(input, dim)
    size = input.shape[dim]
    if length < 0:
        raise RuntimeError(f"split expects split_size be non-negative, but got split_size={length}")
    if length == 0 and size:
        raise RuntimeError(
            f"split_size can only be 0 if dimension size is 0, but got dimension size of {size}"
        )
    starts = range(0, size, length) if size else range(1)
    _check_count(len(starts))
    return _cut(input, dim, [min(length, size - start) for start in starts], "SplitBackward0")


@operation("split", name="split", function=False)
def split_method(input: Tensor, split_size: Any, dim: int = 0) -> Pieces:
    """Cuts along `dim` into views of one length (the last may be shorter), or of listed lengths."""
    if hasattr(split_size, "__index__"):
        return _split(input, int(split_size), dim)
    if not isinstance(split_size, list | tuple):
        raise TypeError(
            "split_with_sizes(): argument 'split_sizes' (position 2) must be tuple of ints, "
            f"not {type_name(split_size)}"
        )
    return split_with_sizes(input, tuple(split_size), dim)


@operation("split", method=False)
def split(tensor: Tensor, split_size_or_sections: Any, dim: int = 0) -> Pieces:
    """Cuts along `dim` into views of one length (the last may be shorter), or of listed lengths."""
    return split_method(tensor, split_size_or_sections, dim)


@operation("split")
def chunk(input: Tensor, chunks: int, dim: int = 0) -> Pieces:
    """Cuts along `dim` into views of equal length, which can come to fewer than `chunks`."""
    if input.ndim == 0:
        raise RuntimeError("chunk expects at least a 1-dimensional tensor")
    if chunks <= 0:
        raise RuntimeError(f"chunk expects `chunks` to be greater than 0, got: {chunks}")
    size = input.size(dim)
    if size == 0:
        _check_count(chunks)
        return split_with_sizes(input, (0,) * chunks, dim)
    return _split(input, -(-size // chunks), dim)


@operation("split")
def unbind(input: Tensor, dim: int = 0) -> Pieces:
    """Removes `dim`, giving a view of each slice along it."""
    dim = wrap_dim(dim, input.ndim)
    count = input.size(dim)
    _check_count(count)

    def piece(position: int) -> Tensor:
        return view_of(input, lambda layout: layout.select(dim, position))

    pieces = tuple(map(piece, range(count)))
    return track(pieces, "UnbindBackward0", (input, lambda *grads: stack(grads, dim)))


def _split_at(input: Tensor, places: int | Sequence[int], dim: int) -> Pieces:
    if input.ndim == 0:
        raise RuntimeError(
            "tensor_split expected at least a 1-dimensional tensor, but got a tensor with 0 dims"
        )
    dim = wrap_dim(dim, input.ndim)
    size = input.shape[dim]
    if isinstance(places, int):
        if places <= 0:
            raise RuntimeError(f"number of sections must be larger than 0, got {places}")
        _check_count(places)
        length, spare = divmod(size, places)
        places = [n * length + min(n, spare) for n in range(1, places)]
    note_dims((dim,))
    parts = [range(size)[start:stop] for start, stop in pairwise([0, *places, size])]
    return tuple(slice_unchecked(input, dim, part.start, len(part)) for part in parts)


@operation("split")
def tensor_split(input: Tensor, indices: Shape, dim: int = 0) -> Pieces:
    """Cuts along `dim` at the listed positions, or into exactly so many views."""
    return _split_at(input, indices, dim)


@overload_of(tensor_split)
def _split_by_tensor(input: Tensor, tensor_indices_or_sections: Tensor, dim: int = 0) -> Pieces:
    given = tensor_indices_or_sections
    if given.dtype is not dtypes.int64:
        raise RuntimeError(
            "tensor_split expected tensor_indices_or_sections to have dtype of long, "
            f"but got {given.dtype.scalar_name}"
        )
    if given.ndim > 1:
        raise RuntimeError(
            "tensor_split expected tensor_indices_or_sections to be a zero-dimensional or "
            f"one-dimensional tensor, but got a tensor with {given.ndim} dims"
        )
    return _split_at(input, given.tolist(), dim)


@overload_of(tensor_split)
def _split_in_sections(input: Tensor, sections: int, dim: int = 0) -> Pieces:
    return _split_at(input, sections, dim)


def _define_fixed_split(name: str, least_ndim: int, usual_dim: int, summary: str) -> None:
    def split_dim(input: Tensor) -> int:
        if input.ndim < least_ndim:
            raise RuntimeError(
                f"torch.{name} requires a tensor with at least {least_ndim} dimension, "
                f"but got a tensor with {input.ndim} dimensions!"
            )
        return min(usual_dim, input.ndim - 1)

    def in_sections(input: Tensor, sections: int) -> Pieces:
        dim = split_dim(input)
        if sections == 0 or input.shape[dim] % sections:
            raise RuntimeError(
                f"torch.{name} attempted to split along dimension {dim}, but the size of the "
                f"dimension {input.shape[dim]} is not divisible by the split_size {sections}!"
            )
        return _split_at(input, sections, dim)

    def at_positions(input: Tensor, indices: Shape) -> Pieces:
        return _split_at(input, indices, split_dim(input))

    overload_of(operation("split", name=name, summary=summary)(in_sections))(at_positions)


_define_fixed_split(
    "hsplit", 1, 1, "Cuts into views side by side: along dim 1, or a vector's dim 0."
)
_define_fixed_split("vsplit", 2, 0, "Cuts into views one above another: along dim 0.")
_define_fixed_split("dsplit", 3, 2, "Cuts into views one behind another: along dim 2.")
