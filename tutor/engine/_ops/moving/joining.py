"""Join tensors into a new one: along a dim that they have (cat), or along a new dim (stack)."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import accumulate, chain
from math import prod
from typing import Any

from ..._core import (
    Tensor,
    Tensors,
    build,
    can_cast,
    contiguous_format,
    derive,
    dtypes,
    format_strides,
    note_dims,
    note_sources,
    operation,
    promote_types,
    suggest_memory_format,
    track,
    wrap_dim,
)
from ..indexing.picking import numbering, resized


def _joined(
    tensors: Sequence[Tensor], dim: int, lengths: list[int], shape: tuple[int, ...]
) -> Tensor:
    """Read as matrices with a row for each index before `dim`, the tensors sit side by side."""
    rows, inner = prod(shape[:dim]), prod(shape[dim + 1 :])
    widths = [length * inner for length in lengths]
    dtype = reduce(promote_types, (tensor.dtype for tensor in tensors))

    def arithmetic() -> Iterable[Any]:
        parts = [(tensor._values(), width) for tensor, width in zip(tensors, widths, strict=True)]
        return chain.from_iterable(
            part[row * width : (row + 1) * width] for row in range(rows) for part, width in parts
        )

    formats = {suggest_memory_format(tensor._layout) for tensor in tensors}
    memory_format = formats.pop() if len(formats) == 1 else contiguous_format
    strides = format_strides(numbering(shape), memory_format)
    result = derive(arithmetic, shape, dtype, strides, reads=tensors)
    starts = [0, *accumulate(widths)]

    def sources(element: int) -> list[tuple[int, int]]:
        row, column = divmod(element, starts[-1])
        number = bisect_right(starts, column) - 1
        return [(number, row * widths[number] + column - starts[number])]

    note_sources(result, tensors, sources)
    note_dims((dim,))
    return result


def _is_skipped(tensor: Tensor) -> bool:
    """`torch.tensor([])` joins anything, so that a loop can start from it."""
    return tensor.shape == (0,)


def _check_out(result: Tensor, out: Tensor, in_place: bool) -> None:
    if not can_cast(result.dtype, out.dtype):
        raise TypeError(
            "torch.cat(): input types can't be cast to the desired output type "
            + out.dtype.scalar_name
        )


@operation(
    "join", aliases=("concat", "concatenate"), method=False, out=True, check_store=_check_out
)
def cat(tensors: Tensors, dim: int = 0) -> Tensor:
    """Copies tensors end to end along a dim that they already have."""
    if not tensors:
        raise ValueError("torch.cat(): expected a non-empty list of Tensors")
    for number, tensor in enumerate(tensors):
        if tensor.ndim == 0:
            raise RuntimeError(
                f"zero-dimensional tensor (at position {number}) cannot be concatenated"
            )
    first = next((tensor for tensor in tensors if not _is_skipped(tensor)), tensors[0])
    dim = 0 if _is_skipped(first) else wrap_dim(dim, first.ndim)
    for number, tensor in enumerate(tensors):
        if not _is_skipped(tensor):
            _check_fits(first, tensor, dim, number)
    lengths = [0 if _is_skipped(tensor) else tensor.shape[dim] for tensor in tensors]
    result = _joined(tensors, dim, lengths, resized(first.shape, dim, sum(lengths)))

    def edge(tensor: Tensor, start: int, length: int) -> tuple[Tensor, Callable[[Tensor], Tensor]]:
        if _is_skipped(tensor):
            return tensor, lambda grad: grad.new_zeros(0)
        return tensor, lambda grad: grad.narrow(dim, start, length)

    return track(result, "CatBackward0", *map(edge, tensors, [0, *accumulate(lengths)], lengths))


def _check_fits(first: Tensor, tensor: Tensor, dim: int, number: int) -> None:
    if tensor.ndim != first.ndim:
        raise RuntimeError(
            f"Tensors must have same number of dimensions: got {first.ndim} and {tensor.ndim}"
        )
    for d, (expected, size) in enumerate(zip(first.shape, tensor.shape, strict=True)):
        if d != dim and size != expected:
            raise RuntimeError(
                f"Sizes of tensors must match except in dimension {dim}. Expected size {expected} "
                f"but got size {size} for tensor number {number} in the list."
            )


def _check_any(name: str, tensors: Sequence[Tensor]) -> None:
    if not tensors:
        raise RuntimeError(f"{name} expects a non-empty TensorList")


@operation("join", method=False, out=True, check_store=_check_out)
def stack(tensors: Tensors, dim: int = 0) -> Tensor:
    """Copies tensors of one shape side by side along a new dim."""
    _check_any("stack", tensors)
    shape = tensors[0].shape
    dim = wrap_dim(dim, len(shape) + 1)
    for number, tensor in enumerate(tensors):
        if tensor.shape != shape:
            raise RuntimeError(
                f"stack expects each tensor to be equal size, but got {list(shape)} at entry 0 "
                f"and {list(tensor.shape)} at entry {number}"
            )
    slices = [tensor.unsqueeze(dim) for tensor in tensors]
    result = _joined(slices, dim, [1] * len(slices), resized(slices[0].shape, dim, len(slices)))

    def edge(number: int) -> tuple[Tensor, Callable[[Tensor], Tensor]]:
        return tensors[number], lambda grad: grad.select(dim, number)

    return track(result, "StackBackward0", *map(edge, range(len(tensors))))


def _at_least(ndim: int, tensor: Tensor) -> Tensor:
    if tensor.ndim >= ndim:
        return tensor
    if tensor.ndim == 0:
        return tensor.reshape((1,) * ndim)
    matrix = tensor.unsqueeze(0) if tensor.ndim == 1 else tensor
    return matrix.unsqueeze(-1) if ndim == 3 else matrix


def listed(tensors: Sequence[object]) -> list[Tensor]:
    """The tensors of a call that takes them one by one or in a single list."""
    given = tensors[0] if len(tensors) == 1 and isinstance(tensors[0], list | tuple) else tensors
    found = []
    for number, tensor in enumerate(given):
        if not isinstance(tensor, Tensor):
            raise TypeError(
                f"expected Tensor as element {number} in argument 0, "
                f"but got {type(tensor).__name__}"
            )
        found.append(tensor)
    return found


def _define_at_least(ndim: int) -> None:
    def at_least(*tensors: object) -> Tensor | tuple[Tensor, ...]:
        if len(tensors) == 1 and isinstance(tensors[0], Tensor):
            return _at_least(ndim, tensors[0])
        return tuple(_at_least(ndim, tensor) for tensor in listed(tensors))

    summary = f"Adds dims of size 1, if needed, to make each tensor at least {ndim}-D."
    operation("view", name=f"atleast_{ndim}d", method=False, summary=summary)(at_least)


for _ndim in (1, 2, 3):
    _define_at_least(_ndim)


@operation("join", method=False, out=True, check_store=_check_out)
def hstack(tensors: Tensors) -> Tensor:
    """Joins along dim 1, or end to end if the tensors are vectors."""
    _check_any("hstack", tensors)
    parts = tuple(_at_least(1, tensor) for tensor in tensors)
    return cat(parts, 0 if parts[0].ndim == 1 else 1)


@operation("join", aliases=("row_stack",), method=False, out=True, check_store=_check_out)
def vstack(tensors: Tensors) -> Tensor:
    """Joins along dim 0, taking vectors as rows."""
    _check_any("vstack", tensors)
    return cat(tuple(_at_least(2, tensor) for tensor in tensors), 0)


@operation("join", method=False, out=True, check_store=_check_out)
def dstack(tensors: Tensors) -> Tensor:
    """Joins along dim 2, taking matrices as layers."""
    _check_any("dstack", tensors)
    return cat(tuple(_at_least(3, tensor) for tensor in tensors), 2)


@operation("join", method=False, out=True, check_store=_check_out)
def column_stack(tensors: Tensors) -> Tensor:
    """Joins along dim 1, taking vectors as columns."""
    _check_any("column_stack", tensors)
    return cat(tuple(t if t.ndim > 1 else t.reshape(t.numel(), 1) for t in tensors), 1)


@operation("join", method=False)
def block_diag(*tensors: Tensor) -> Tensor:
    """Sets matrices corner to corner along the diagonal of a matrix of zeros."""
    for number, tensor in enumerate(listed(tensors)):
        if tensor.ndim > 2:
            raise RuntimeError(
                "torch.block_diag: Input tensors must have 2 or fewer dimensions. "
                f"Input {number} has {tensor.ndim} dimensions"
            )
    if not tensors:
        return build([], (1, 0), dtypes.get_default_dtype())
    blocks = [_at_least(2, tensor) for tensor in tensors]
    tops, lefts = ([0, *accumulate(block.shape[dim] for block in blocks)] for dim in (0, 1))
    bands = []
    for block, left in zip(blocks, lefts, strict=False):
        height, width = block.shape
        margins = block.new_zeros(height, left), block.new_zeros(height, lefts[-1] - left - width)
        bands.append(cat((margins[0], block, margins[1]), 1))

    def edge(number: int) -> tuple[Tensor, Callable[[Tensor], Tensor]]:
        rows, columns = slice(*tops[number : number + 2]), slice(*lefts[number : number + 2])
        shape = tensors[number].shape
        return tensors[number], lambda grad: grad[rows, columns].reshape(shape)

    return track(cat(tuple(bands)), "BlockDiagBackward0", *map(edge, range(len(tensors))))
