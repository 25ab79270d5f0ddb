"""Indexing with masks and index tensors, which copies what it reads and can write anywhere."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from ..._core import (
    Layout,
    Tensor,
    Tensors,
    broadcast_shapes,
    check_no_overlap,
    check_writable,
    contiguous_strides,
    dtypes,
    elementwise_strides,
    expands_to,
    filled,
    first_outside,
    has_values,
    known_values,
    operation,
    warn,
)
from ..._core.devices import working_on
from .basic import advanced, is_mask
from .gathering import INDEX_DTYPES, true_elements
from .picking import Chooser, numbering, pick
from .placing import Placement

Indices = Sequence[Tensor | None]


class _Index(NamedTuple):
    """Positions along one dim. A mask of n dims stands for n of these."""

    dim: int
    positions: Tensor
    given: Tensor
    true_elements: list[int] | None = None


class Selection:
    """Which elements of a tensor some indices choose, and the shape that they come in.

    The index tensors broadcast to one block, which takes the place of the dims that they index.
    If a slice stands between two of them, the block goes to the front instead.
    """

    def __init__(self, tensor: Tensor, indices: Indices, writing: bool = False) -> None:
        self.tensor, self.whole = tensor, tensor.shape
        masks = [index for index in indices if index is not None and is_mask(index)]
        self.counted = not writing or has_values(*masks)
        """A write has the same result's shape however many elements its masks choose."""
        self.indices = _one_for_each_dim(tensor, indices, self.counted)
        self.block = _block_shape(self.indices)
        indexed = [index.dim for index in self.indices]
        others = [dim for dim in range(tensor.ndim) if dim not in indexed]
        adjacent = indexed[-1] - indexed[0] == len(indexed) - 1
        self.before = others[: indexed[0]] if adjacent else []
        self.after = others[len(self.before) :]
        self.shape = self._around_block(tensor.shape, self.block)
        if 0 not in self.block and any(tensor.shape[dim] == 0 for dim in indexed):
            raise IndexError("index is out of bounds for dimension with size 0")

    def check_positions(self) -> None:
        # PyTorch counts the index tensors here, not the dims.
        for number, index in enumerate(self.indices if prod(self.shape) else ()):
            size = self.whole[index.dim]
            if (wrong := first_outside(index.positions, -size, size)) is not None:
                raise IndexError(
                    f"index {wrong} is out of bounds for dimension {number} with size {size}"
                )

    def elements(self) -> list[int]:
        """The number of each chosen element, in the reading order of the result."""
        if prod(self.shape) == 0:
            return []
        shape, strides = self.whole, contiguous_strides(self.whole)
        block = [0] * prod(self.block)
        for index in self.indices:
            size, stride = shape[index.dim], strides[index.dim]
            positions = index.positions._values(index.positions._layout.expand(self.block))
            block = [start + p % size * stride for start, p in zip(block, positions, strict=True)]
        outer, inner = (
            Layout(tuple(shape[d] for d in dims), tuple(strides[d] for d in dims), 0).slots()
            for dims in (self.before, self.after)
        )
        return [first + second + third for first in outer for second in block for third in inner]

    def strides(self) -> tuple[int, ...]:
        """The result is laid out as an elementwise function of the tensor and its indices is."""
        source = self._around_block(self.tensor._layout.strides, (0,) * len(self.block))
        layouts = [Layout(self.shape, source, 0)]
        padded = self._around_block((1,) * self.tensor.ndim, self.block)
        for index in self.indices:
            layouts.append(index.positions.expand(self.block).long().reshape(padded)._layout)
        return elementwise_strides(self.shape, layouts)

    def choosers(self) -> list[Chooser]:
        """Each mask and index tensor, once."""
        distinct = [
            index
            for n, index in enumerate(self.indices)
            if n == 0
            or index.true_elements is None
            or index.true_elements is not self.indices[n - 1].true_elements
        ]
        return [self._chooser(index) for index in distinct]

    def _chooser(self, index: _Index) -> Chooser:
        repeats, count = prod(self.tensor.shape[dim] for dim in self.after), prod(self.block)
        spread = numbering(index.positions.shape).expand(self.block)

        def element(choice: int) -> int:
            place = spread.slot(choice // repeats % count)
            return place if index.true_elements is None else index.true_elements[place]

        return Chooser(index.given, element)

    def _around_block(self, by_dim: Sequence[int], block: Sequence[int]) -> tuple[int, ...]:
        return (*(by_dim[d] for d in self.before), *block, *(by_dim[d] for d in self.after))


def _one_for_each_dim(tensor: Tensor, indices: Indices, counted: bool) -> list[_Index]:
    if len(indices) > tensor.ndim:
        raise IndexError(
            f"too many indices for tensor of dimension {tensor.ndim} (got {len(indices)})"
        )
    found, dim = [], 0
    for index in indices:
        if index is None:
            dim += 1
        elif is_mask(index):
            _check_mask(tensor, index, dim)
            if counted:
                # The mask says how many elements there are, even to a tensor on the meta device.
                with working_on(index.device):
                    table = index.nonzero()
            else:
                table = filled(0, (1, index.ndim), dtypes.int64)
            chosen = true_elements(index) if counted else []
            for positions in table.unbind(1):
                found.append(_Index(dim, positions, index, chosen))
                dim += 1
        elif index.dtype in INDEX_DTYPES:
            found.append(_Index(dim, index, index))
            dim += 1
        else:
            raise IndexError("tensors used as indices must be long, int, byte or bool tensors")
    if dim > tensor.ndim:
        raise IndexError(f"too many indices for tensor of dimension {tensor.ndim} (got {dim})")
    if not found:
        raise RuntimeError("at least one index must be provided")
    return found


def _check_mask(tensor: Tensor, mask: Tensor, first_dim: int) -> None:
    if mask.dtype is dtypes.uint8:
        warn(
            "indexing with dtype torch.uint8 is now deprecated, "
            "please use a dtype torch.bool instead."
        )
    for dim, size in enumerate(mask.shape):
        if size != tensor.size(first_dim + dim):
            raise IndexError(
                f"The shape of the mask {list(mask.shape)} at index {dim} does not match the "
                f"shape of the indexed tensor {list(tensor.shape)} at index {first_dim + dim}"
            )


def _block_shape(indices: Sequence[_Index]) -> tuple[int, ...]:
    shapes = [index.positions.shape for index in indices]
    try:
        return tuple(broadcast_shapes(*shapes))
    except RuntimeError:
        listed = ", ".join(str(list(shape)) for shape in shapes)
        raise IndexError(
            f"shape mismatch: indexing tensors could not be broadcast together with shapes {listed}"
        ) from None


def _get(tensor: Tensor, indices: Indices) -> Tensor:
    chosen = Selection(tensor, indices)
    chosen.check_positions()
    return pick(
        tensor,
        chosen.elements,
        chosen.shape,
        "IndexBackward0",
        strides=chosen.strides(),
        choosers=chosen.choosers(),
    )


def _fills_a_mask(indices: Indices, values: Tensor, accumulate: bool) -> bool:
    """One value through one mask is a fill, which casts the value and minds no overlap."""
    given = [index for index in indices if index is not None]
    return not accumulate and values.numel() == 1 and len(given) == 1 and is_mask(given[0])


def _plan(tensor: Tensor, indices: Indices, values: Tensor, accumulate: bool) -> Placement:
    chosen = Selection(tensor, indices, writing=True)
    if _fills_a_mask(indices, values, accumulate):
        for value in known_values(values):
            tensor.dtype.checked(value)
        values = values.reshape(())
    else:
        if chosen.counted and not expands_to(values.shape, chosen.shape):
            raise RuntimeError(
                f"shape mismatch: value tensor of shape {list(values.shape)} cannot be broadcast "
                f"to indexing result of shape {list(chosen.shape)}"
            )
        if values.dtype is not tensor.dtype:
            raise RuntimeError(
                "Index put requires the source and destination dtypes match, got "
                f"{tensor.dtype.scalar_name} for the destination and "
                f"{values.dtype.scalar_name} for the source."
            )
    chosen.check_positions()
    given = numbering(values.shape)
    return Placement(
        tensor,
        prod(chosen.shape) if chosen.counted else None,
        chosen.elements,
        values,
        lambda: given.expand(chosen.shape).slots(),
        "IndexPutBackward0",
        chosen.choosers(),
        reduce="sum" if accumulate else None,
        keeps_layout=True,
    )


def _put(tensor: Tensor, indices: Indices, values: Tensor, accumulate: bool = False) -> Tensor:
    check_writable(tensor, values)
    if tensor._layout.repeats_slots():
        warn(
            "Use of index_put_ on expanded tensors is deprecated. Please clone() the tensor before "
            "performing this operation. This also applies to advanced indexing e.g. "
            "tensor[indices] = tensor"
        )
    if not _fills_a_mask(indices, values, accumulate):
        for operand in (values, *indices):
            if operand is not None:
                check_no_overlap(tensor, operand)
    return _plan(tensor, indices, values, accumulate).write()


@operation("scatter")
def index_put(input: Tensor, indices: Tensors, values: Tensor, accumulate: bool = False) -> Tensor:
    """A copy with `values` at `indices`; with `accumulate`, repeated indices add up."""
    return _plan(input, indices, values, accumulate).copy()


@operation("scatter")
def index_put_(input: Tensor, indices: Tensors, values: Tensor, accumulate: bool = False) -> Tensor:
    """Does `input[indices] = values`; with `accumulate`, repeated indices add up."""
    return _put(input, indices, values, accumulate)


advanced.get = _get
advanced.put = _put
