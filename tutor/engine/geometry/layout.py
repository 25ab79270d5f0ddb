"""Where a tensor's elements lie in its storage, and how each view changes that.

The element at index (i, j) is in slot `offset + i * strides[0] + j * strides[1]`. A view is a
new layout over the same storage, so nothing here touches data. Dims are counted from 0.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import prod
from operator import mul
from typing import NamedTuple

from .._limits import check_elements
from .shapes import Shape, ravel

Strides = tuple[int, ...]

remembered = lru_cache(maxsize=512)
"""Marks a rule that depends on layouts alone. A loop asks it the same thing on every turn."""


def contiguous_strides(shape: Sequence[int]) -> Strides:
    """Row-major strides: each is the product of the sizes after it, a size of 0 counting as 1."""
    strides = []
    step = 1
    for size in reversed(shape):
        strides.append(step)
        step *= size or 1
    return tuple(reversed(strides))


def _replace(items: tuple[int, ...], dim: int, *new: int) -> tuple[int, ...]:
    return (*items[:dim], *new, *items[dim + 1 :])


class Layout(NamedTuple):
    """A shape, its strides and an offset, all counted in elements."""

    shape: Shape
    strides: Strides
    offset: int = 0

    @staticmethod
    def contiguous(shape: Sequence[int]) -> Layout:
        """The row-major layout. Its slots are the elements' places in reading order."""
        return Layout(tuple(shape), contiguous_strides(shape))

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def numel(self) -> int:
        return prod(self.shape)

    @property
    def extent(self) -> int:
        """How many slots a storage needs under this layout."""
        if 0 in self.shape:
            return 0
        return self.offset + sum((size - 1) * stride for size, stride in self.steps()) + 1

    def steps(self) -> list[tuple[int, int]]:
        """The size and the stride of each dim."""
        return list(zip(self.shape, self.strides, strict=True))

    def slot_at(self, index: Sequence[int]) -> int:
        """The slot of the element at this index."""
        return self.offset + sum(map(mul, index, self.strides))

    def slot(self, element: int) -> int:
        """The slot of the element that comes at this place in reading order."""
        slot = self.offset
        for size, stride in reversed(self.steps()):
            element, position = divmod(element, size)
            slot += position * stride
        return slot

    def slots(self) -> list[int]:
        """The slot of every element, in reading order."""
        check_elements(self.numel)
        slots = [self.offset] if self.numel else []
        for size, stride in self.steps():
            moves = range(0, size * stride, stride) if stride else [0] * size
            slots = [slot + move for slot in slots for move in moves]
        return slots

    def element_at(self, slot: int) -> int | None:
        """The place in reading order of an element that lies in this slot, if there is one."""
        if not self.offset <= slot < self.extent:
            return None
        # Take as many of the longest steps as fit. If dims interleave, fewer may be needed.
        dims = sorted(range(self.ndim), key=lambda dim: -self.strides[dim])
        index = [0] * self.ndim

        def reach(distance: int, dims: list[int]) -> bool:
            if not dims or not self.strides[dims[0]]:
                return distance == 0
            dim, *rest = dims
            stride = self.strides[dim]
            rest_covers = sum((self.shape[other] - 1) * self.strides[other] for other in rest)
            fewest = max(0, -((rest_covers - distance) // stride))
            for position in range(min(self.shape[dim] - 1, distance // stride), fewest - 1, -1):
                index[dim] = position
                if reach(distance - position * stride, rest):
                    return True
            return False

        return ravel(index, self.shape) if reach(slot - self.offset, dims) else None

    def is_packed(self, fastest_first: Iterable[int]) -> bool:
        """Whether walking the dims in this order visits neighbouring slots.

        A dim of size 1 is never stepped along, so its stride does not matter.
        """
        expected = 1
        for dim in fastest_first:
            if self.shape[dim] != 1 and self.strides[dim] != expected:
                return False
            expected *= self.shape[dim]
        return True

    @remembered
    def is_contiguous(self) -> bool:
        """Whether reading order is memory order, with no gaps."""
        shape = self.shape
        return not shape or 0 in shape or self.is_packed(range(len(shape) - 1, -1, -1))

    @remembered
    def is_dense(self) -> bool:
        """Whether some order of the dims is contiguous: no gaps and no shared slots."""
        return self.is_contiguous() or self.is_packed(
            sorted(range(self.ndim), key=self.strides.__getitem__)
        )

    def repeats_slots(self) -> bool:
        """Whether a stride of 0 puts several elements in one slot."""
        return 0 not in self.shape and any(
            size > 1 and stride == 0 for size, stride in self.steps()
        )

    def may_overlap(self) -> bool:
        """False when it is certain that every element has a slot of its own."""
        covered = 0
        for size, stride in sorted(self.steps(), key=lambda step: step[1]):
            if size > 1 and stride <= covered:
                return 0 not in self.shape
            covered += (size - 1) * stride
        return False

    def permute(self, dims: Sequence[int]) -> Layout:
        """Reorder the dims, or keep only some: each takes its stride along."""
        shape = tuple(self.shape[dim] for dim in dims)
        return Layout(shape, tuple(self.strides[dim] for dim in dims), self.offset)

    def transpose(self, dim0: int, dim1: int) -> Layout:
        swap = {dim0: dim1, dim1: dim0}
        return self.permute([swap.get(dim, dim) for dim in range(self.ndim)])

    def select(self, dim: int, position: int) -> Layout:
        """Fix one dim: the offset moves, and the dim disappears."""
        offset = self.offset + position * self.strides[dim]
        return Layout(_replace(self.shape, dim), _replace(self.strides, dim), offset)

    def narrow(self, dim: int, start: int, length: int, step: int = 1) -> Layout:
        """Slice one dim: the start moves the offset, and the step multiplies the stride."""
        stride = self.strides[dim]
        return Layout(
            _replace(self.shape, dim, length),
            _replace(self.strides, dim, stride * step),
            self.offset + start * stride,
        )

    def unsqueeze(self, dim: int) -> Layout:
        """Insert a dim of size 1, with the stride that would step over the whole next dim."""
        stride = self.shape[dim] * self.strides[dim] if dim < self.ndim else 1
        return Layout(
            (*self.shape[:dim], 1, *self.shape[dim:]),
            (*self.strides[:dim], stride, *self.strides[dim:]),
            self.offset,
        )

    def expand(self, shape: Sequence[int]) -> Layout:
        """Stretch dims of size 1 by giving them stride 0. New dims go in front; -1 keeps a size."""
        if shape == self.shape:
            return self
        added = len(shape) - self.ndim
        sizes, strides = list(shape), [0] * len(shape)
        for dim in reversed(range(len(shape))):
            if dim >= added:
                size, stride = self.shape[dim - added], self.strides[dim - added]
            else:
                size, stride = 1, sizes[dim + 1] * strides[dim + 1] if self.shape else 0
            if sizes[dim] == -1 and dim >= added:
                sizes[dim] = size
            elif sizes[dim] == -1:
                raise RuntimeError(
                    f"The expanded size of the tensor ({sizes[dim]}) isn't allowed in a leading, "
                    f"non-existing dimension {dim}"
                )
            if sizes[dim] != size and size != 1:
                raise RuntimeError(
                    f"The expanded size of the tensor ({sizes[dim]}) must match the existing size "
                    f"({size}) at non-singleton dimension {dim}.  Target sizes: {list(shape)}.  "
                    f"Tensor sizes: {list(self.shape)}"
                )
            strides[dim] = stride if sizes[dim] == size else 0
        if min(sizes, default=0) < 0:
            raise RuntimeError("numel: integer multiplication overflow")
        return Layout(tuple(sizes), tuple(strides), self.offset)

    def diagonal(self, shift: int, dim1: int, dim2: int) -> Layout:
        """Step along two dims at once: their strides add up, in a new last dim."""
        start1, start2 = max(-shift, 0), max(shift, 0)
        length = max(0, min(self.shape[dim1] - start1, self.shape[dim2] - start2))
        rest = self.permute([dim for dim in range(self.ndim) if dim not in (dim1, dim2)])
        moved = start1 * self.strides[dim1] + start2 * self.strides[dim2] if length else 0
        return Layout(
            (*rest.shape, length),
            (*rest.strides, self.strides[dim1] + self.strides[dim2]),
            self.offset + moved,
        )

    def unfold(self, dim: int, size: int, step: int) -> Layout:
        """Sliding windows: `dim` picks a window, and a new last dim walks inside it."""
        if not self.shape:
            return Layout((size,), (1,), self.offset)
        windows = self.narrow(dim, 0, (self.shape[dim] - size) // step + 1, step)
        return Layout((*windows.shape, size), (*windows.strides, self.strides[dim]), self.offset)

    def view(self, shape: Shape) -> Layout | None:
        """The same elements in the same reading order under a new shape, if strides can say it.

        Neighbouring dims form a run while each stride is the next size times the next stride.
        A run can be split or merged at will, but no new dim can reach across two runs.
        """
        if not self.shape:
            return Layout(shape, (1,) * len(shape), self.offset)
        if self.numel == 0:
            same = shape == self.shape
            return Layout(shape, self.strides if same else contiguous_strides(shape), self.offset)
        strides = [0] * len(shape)
        dim = len(shape) - 1
        for length, stride in self._runs():
            covered = 1
            while dim >= 0 and (covered < length or shape[dim] == 1):
                strides[dim] = covered * stride
                covered *= shape[dim]
                dim -= 1
            if covered != length:
                return None
        return Layout(shape, tuple(strides), self.offset)

    def _runs(self) -> list[tuple[int, int]]:
        """The length and stride of each evenly spaced run of dims, last dims first."""
        runs = [(1, self.strides[-1])]
        for size, stride in reversed(self.steps()):
            length, run_stride = runs[-1]
            if size == 1 or stride == length * run_stride:
                runs[-1] = (length * size, run_stride)
            else:
                runs.append((size, stride))
        return runs


SCALAR = Layout((), ())
