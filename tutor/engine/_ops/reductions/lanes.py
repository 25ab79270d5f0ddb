"""Cutting a tensor into lanes, the unit of work of every reduction, scan and sort.

A lane is the run of elements whose indices differ only along the chosen dims. With `dim=0` the
lanes of a matrix are its columns, so `sum(dim=0)` gives one number for each column.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from math import prod
from typing import Any

from ..._core import (
    DType,
    Ints,
    Layout,
    Tensor,
    check_elements,
    derive,
    dtypes,
    filled,
    is_inexact,
    note_dims,
    note_sources,
    wrap_dims,
)
from ..._core.results import bytes_of
from ..indexing.picking import as_ints

Lane = Sequence[Any]
Fold = Callable[[Lane], Any]
"""A function from one lane to one number."""

_SHORT_LANE = 32


class Lanes:
    """The lanes of `tensor` along `dims`, in reading order. None stands for all the dims."""

    def __init__(self, tensor: Tensor, dims: Ints | None) -> None:
        every = range(tensor.ndim)
        if tensor.ndim > 64:
            raise RuntimeError("only tensors with up to 64 dims are supported")
        chosen = wrap_dims(every if dims is None else as_ints(dims), tensor.ndim)
        self.tensor = tensor
        self._as_given = [dim for dim in chosen if dim in every]
        self.dims = tuple(dim for dim in every if dim in chosen)
        self.others = tuple(dim for dim in every if dim not in chosen)
        self._order = self.others + self.dims
        shape = tensor._layout.shape
        self.length = prod([shape[dim] for dim in self.dims])
        self.count = prod([shape[dim] for dim in self.others])

    @property
    def dim(self) -> int:
        """The dim of lanes that run along just one. A 0-d tensor is a lane along dim 0."""
        return self.dims[0] if self.dims else 0

    def read(self, dtype: DType | None = None, any_order: bool = False) -> Iterable[Lane]:
        """The values of each lane, read as `dtype`. With `any_order`, as they lie in memory."""
        layout, length, count = self.tensor._layout, self.length, self.count
        check_elements(count)
        dims = sorted(self.dims, key=lambda dim: -layout.strides[dim]) if any_order else self.dims
        interleaved = layout.permute((*dims, *self.others))
        if length >= _SHORT_LANE and count > 1 and interleaved.is_contiguous():
            values = self._values(interleaved, dtype)
            return (values[lane::count] for lane in range(count))
        values = self._values(layout.permute((*self.others, *dims)), dtype)
        if count == 1:
            return [values]
        if 0 < length < _SHORT_LANE:
            return zip(*[iter(values)] * length, strict=True)
        return (values[lane * length : (lane + 1) * length] for lane in range(count))

    def _values(self, layout: Layout, dtype: DType | None) -> Lane:
        """An array where there is one for the dtype: it is far smaller and faster than a list."""
        own = self.tensor.dtype
        dtype = own if dtype is None or _is_exact_cast(own, dtype) else dtype
        data = bytes_of(self.tensor, layout, dtype)
        if not dtype.is_integer and dtype not in (dtypes.float32, dtypes.float64):
            return dtype.decode(data)
        values = array(dtype.code)
        values.frombytes(data)
        return values

    def check_not_empty(self, name: str) -> None:
        """An empty lane has no largest element, no middle one and no most common one."""
        for dim in self._as_given:
            if self.tensor.shape[dim] == 0:
                raise IndexError(f"{name}: Expected reduction dim {dim} to have non-zero size.")

    # Results with one element for each lane

    def reduced_shape(self, keepdim: bool) -> tuple[int, ...]:
        shape = self.tensor.shape
        if keepdim:
            return tuple(1 if dim in self.dims else size for dim, size in enumerate(shape))
        return tuple(shape[dim] for dim in self.others)

    def collapse(self, values: Callable[[], Iterable[Any]], dtype: DType, keepdim: bool) -> Tensor:
        """A tensor of one value for each lane, which comes from that whole lane."""
        result = derive(values, self.reduced_shape(keepdim), dtype, reads=[self.tensor])
        self.note_whole_lanes(result)
        return result

    def note_whole_lanes(self, result: Tensor) -> None:
        """Note that the elements of `result` come from the lanes, taken in turn."""
        self._note(result, lambda element: (element % self.count, range(self.length)))

    def reduce(self, fold: Fold, dtype: DType, keepdim: bool) -> Tensor:
        """Fold each lane, read as `dtype`, into one element of that dtype."""
        return self.collapse(lambda: map(fold, self.read(dtype)), dtype, keepdim)

    def unreduce(self, reduced: Tensor, keepdim: bool) -> Tensor:
        """Put back the dims that a reduction dropped, so that it broadcasts along its lanes."""
        if not keepdim and self.others:
            for dim in self.dims:
                reduced = reduced.unsqueeze(dim)
        return reduced

    def spread(self, reduced: Tensor, keepdim: bool) -> Tensor:
        """Repeat each element of a reduction along its lane."""
        return self.unreduce(reduced, keepdim).expand(self.tensor.shape)

    # Results with a new lane for each lane

    def assemble(
        self,
        lanes: Callable[[], Iterable[Iterable[Any]]],
        dtype: DType,
        used: Callable[[int, int], Iterable[int]],
        length: int | None = None,
        strides: tuple[int, ...] | None = None,
        by_value: bool = False,
    ) -> Tensor:
        """A tensor with these lanes. `used(lane, place)` gives the places that each comes from.

        With `by_value`, that depends on the values, so it is unknown until they are computed.
        """
        length = self.length if length is None else length
        shape = tuple(length if d in self.dims else n for d, n in enumerate(self.tensor.shape))
        # For each element of the result, its number when counted lane by lane.
        by_lane = Layout.contiguous(tuple(shape[dim] for dim in self._order))
        numbers = by_lane.permute(tuple(map(self._order.index, range(len(shape)))))

        def arithmetic() -> Iterable[Any]:
            values = list(chain.from_iterable(lanes()))
            return values if numbers.is_contiguous() else map(values.__getitem__, numbers.slots())

        result = derive(arithmetic, shape, dtype, strides, reads=[self.tensor])

        def origin(element: int) -> tuple[int, Iterable[int]]:
            lane, place = divmod(numbers.slot(element), length)
            return lane, used(lane, place)

        note_dims(self.dims)
        if result._storage.ready or not by_value:
            self._note(result, origin)
        return result

    def scatter(self, grad: Tensor, indices: Tensor) -> Tensor:
        """The gradient of picking `indices` from each lane: zero but for the picked elements."""
        zeros = filled(0, self.tensor.shape, grad.dtype)
        if grad.ndim < zeros.ndim:
            grad, indices = grad.unsqueeze(self.dim), indices.unsqueeze(self.dim)
        return zeros.scatter_add(self.dim, indices, grad)

    def _note(self, result: Tensor, origin: Callable[[int], tuple[int, Iterable[int]]]) -> None:
        def sources(element: int) -> Iterable[tuple[int, int]]:
            elements = Layout.contiguous(self.tensor.shape).permute(self._order)
            lane, places = origin(element)
            return ((0, elements.slot(lane * self.length + place)) for place in places)

        note_dims(self.dims)
        note_sources(result, (self.tensor,), sources)


def _is_exact_cast(source: DType, target: DType) -> bool:
    """Whether the values need no converting, as when bools and integers are summed as int64."""
    return source is target or (target is dtypes.int64 and not is_inexact(source))


def total_type(input: Tensor, dtype: DType | None) -> DType:
    """The dtype of a sum or a product: integers and bools widen to int64 unless told otherwise."""
    return dtype or (input.dtype if is_inexact(input.dtype) else dtypes.int64)


def has_nan(lane: Lane) -> bool:
    """A sum finds NaN quickly. Only when it is NaN, as inf - inf is too, need we look closer."""
    total = sum(lane)
    return total != total and any(value != value for value in lane)


def first_nan(lane: Lane) -> int:
    return next(place for place, value in enumerate(lane) if value != value)


def without_nan(lane: Lane) -> Lane:
    return [value for value in lane if value == value]
