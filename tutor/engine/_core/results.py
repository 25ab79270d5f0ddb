"""Making the tensors and named tuples that operations return."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import islice, repeat
from math import prod
from operator import itemgetter
from types import SimpleNamespace
from typing import Any

from .. import _limits as limits
from .._limits import check_elements
from ..geometry.layout import SCALAR, Layout, contiguous_strides, remembered
from ..geometry.naming import TorchType
from ..geometry.shapes import Shape, check_sizes
from .devices import META, gpu
from .dtypes import BATCH, DType, Number
from .observer import no_origin, note_same_order, note_sources
from .postponing import Reads, is_quick, later
from .storage import Storage, gather
from .tensor import Tensor

BYTE_MOVES_A_STEP = 100
"""How many neighbouring elements are copied as bytes in the time of one multiply-add."""


def _new_layout(shape: Sequence[int], strides: Sequence[int] | None) -> Layout:
    return _checked_layout(tuple(shape), None if strides is None else tuple(strides))


@remembered
def _checked_layout(shape: Shape, strides: tuple[int, ...] | None) -> Layout:
    check_sizes(shape)
    return Layout(shape, contiguous_strides(shape) if strides is None else strides)


def _holding(data: bytes | memoryview, layout: Layout, dtype: DType) -> Storage:
    assert len(data) == layout.numel * dtype.itemsize, "one value is needed for each element"
    if layout.is_contiguous():
        return Storage.holding(data)
    storage = Storage(layout.extent * dtype.itemsize)
    storage.write(layout, dtype, data)
    return storage


def _of_values(values: Iterable[Any] | Tensor, layout: Layout, dtype: DType) -> Storage:
    if isinstance(values, Tensor):
        return _holding(bytes_of(values, values._layout, dtype), layout, dtype)
    if layout.numel <= BATCH:
        return _holding(dtype.encode(values if type(values) is list else [*values]), layout, dtype)
    rest = iter(values)
    batches = iter(lambda: list(islice(rest, BATCH)), [])
    return _holding(b"".join(map(dtype.encode, batches)), layout, dtype)


def _result(
    make: Callable[[], Storage], layout: Layout, dtype: DType, reads: Reads, work: int
) -> Tensor:
    # Even a quick result waits if it is large, since it may never be worth its memory.
    quick = is_quick(reads, max(work, layout.numel))
    return Tensor._make(make() if quick else later(make, layout, dtype, reads, work), layout, dtype)


def derive(
    arithmetic: Callable[[], Iterable[Any] | Tensor],
    shape: Sequence[int],
    dtype: DType,
    strides: Sequence[int] | None = None,
    *,
    reads: Reads = (),
    work: int = 0,
) -> Tensor:
    """A new tensor of the values that `arithmetic` gives, in reading order whatever the strides.

    It is called at once, or when the values are first read, or never: so it must check nothing,
    and `reads` must list every tensor that it reads. `work` is its cost, where that is more than
    one step for each element of the largest tensor.
    """
    layout = _new_layout(shape, strides)
    for source in reads:
        if isinstance(source, Tensor):
            work = max(work, prod(source._layout.shape))
    work = max(work, layout.numel)
    if is_quick(reads, work):
        return Tensor._make(_of_values(arithmetic(), layout, dtype), layout, dtype)
    return _result(lambda: _of_values(arithmetic(), layout, dtype), layout, dtype, reads, work)


def build(
    values: Iterable[Any], shape: Sequence[int], dtype: DType, strides: Sequence[int] | None = None
) -> Tensor:
    """Like `derive`, for values that are at hand."""
    layout = _new_layout(shape, strides)
    if gpu.working_on is META or layout.numel > limits.MAX_ELEMENTS:
        return without_values(shape, dtype, strides)
    return Tensor._make(_of_values(values, layout, dtype), layout, dtype)


def without_values(
    shape: Sequence[int], dtype: DType, strides: Sequence[int] | None = None, reads: Reads = ()
) -> Tensor:
    """A new tensor that has no values, since one that it `reads` has none or it is too large."""
    layout = _new_layout(shape, strides)
    return Tensor._make(later(Storage, layout, dtype, reads, limits.MAX_WORK + 1), layout, dtype)


def allocate(shape: Sequence[int], dtype: DType, strides: Sequence[int] | None = None) -> Tensor:
    """A new, uninitialised tensor."""
    return _plain(lambda extent: Storage(extent * dtype.itemsize), shape, dtype, strides)


def filled(
    value: Number, shape: Sequence[int], dtype: DType, strides: Sequence[int] | None = None
) -> Tensor:
    """A new tensor with one value everywhere."""
    return _plain(lambda n: Storage.holding(dtype.encode([value]) * n), shape, dtype, strides)


def _plain(
    make: Callable[[int], Storage],
    shape: Sequence[int],
    dtype: DType,
    strides: Sequence[int] | None,
) -> Tensor:
    """A tensor whose storage is the same throughout."""
    layout = _new_layout(shape, strides)
    extent = layout.extent
    if is_quick((), extent):
        storage = make(extent)
    else:
        storage = later(lambda: make(extent), layout, dtype, (), extent // BYTE_MOVES_A_STEP)
    result = Tensor._make(storage, layout, dtype)
    note_sources(result, (), no_origin)
    return result


def bytes_of(tensor: Tensor, layout: Layout, dtype: DType) -> bytes | memoryview:
    """A tensor's elements under a layout, in reading order, as bytes of some dtype."""
    if dtype is tensor.dtype and not tensor._conjugated:
        return gather(tensor._storage.buffer, layout, dtype.itemsize)
    return dtype.encode(tensor._values(layout))


def _copying_work(source: Tensor, dtype: DType) -> int:
    as_bytes = dtype is source.dtype and source._layout.is_contiguous()
    return source.numel() // BYTE_MOVES_A_STEP if as_bytes else source.numel()


def copy_of(input: Tensor, dtype: DType, strides: Sequence[int] | None = None) -> Tensor:
    """The same elements in a storage of their own."""
    layout = _new_layout(input._layout.shape, strides)

    def make() -> Storage:
        storage = _holding(bytes_of(input, input._layout, dtype), layout, dtype)
        if input._storage.blank is not None:
            storage.mark_unset(layout, dtype, input._storage.unset(input._layout, input.dtype))
        return storage

    if is_quick((input,), layout.numel):
        storage = make()
    else:
        storage = later(make, layout, dtype, (input,), _copying_work(input, dtype))
        storage.bounds = input._storage.bounds if dtype is input.dtype else None
    result = Tensor._make(storage, layout, dtype)
    note_same_order(result, input)
    return result


def take_elements(
    input: Tensor,
    chosen: Callable[[], Sequence[int]],
    shape: Sequence[int],
    strides: Sequence[int] | None = None,
    reads: Reads = (),
    work: int = 0,
) -> Tensor:
    """A new tensor of the input's elements at the `chosen` places in its reading order."""
    layout, dtype = _new_layout(shape, strides), input.dtype

    def make() -> Storage:
        elements, source = chosen(), input._storage
        if min(len(elements) * 16, limits.MAX_ELEMENTS) < input.numel():
            # For a few elements of a large tensor, finding each is cheaper than reading them all.
            found = source.read_slots(map(input._layout.slot, elements), dtype)
            unset = [value is None for value in found]
            values = input._signed([0 if value is None else value for value in found])
        else:
            values = list(map(input._values().__getitem__, elements))
            unset = []
            if source.blank is not None:
                unset = list(map(source.unset(input._layout, dtype).__getitem__, elements))
        storage = _of_values(values, layout, dtype)
        storage.mark_unset(layout, dtype, unset)
        return storage

    return _result(make, layout, dtype, (input, *reads), max(work, layout.numel))


def layout_of(operand: Tensor | Number) -> Layout:
    """A Python number counts as a 0-d tensor."""
    return operand._layout if isinstance(operand, Tensor) else SCALAR


def shape_of(operand: Tensor | Number) -> Shape:
    return layout_of(operand).shape


def broadcast_values(
    operand: Tensor | Number, shape: Sequence[int], dtype: DType | None = None
) -> list[Any]:
    """An operand's values stretched to a shape, in reading order, and cast if a dtype is given."""
    layout = layout_of(operand)
    if layout.shape != shape:
        layout = layout.expand(shape)
        check_elements(layout.numel)
    if not isinstance(operand, Tensor):
        return [dtype.cast(operand) if dtype else operand] * layout.numel
    values = operand._values(layout)
    return values if dtype in (None, operand.dtype) else dtype.cast_all(values)


@remembered
def _stretched(layout: Layout, shape: Shape) -> Layout:
    return layout if layout.shape == shape else layout.expand(shape)


def stream_values(operand: Tensor | Number, shape: Shape, dtype: DType) -> Iterable[Any]:
    """Like `broadcast_values`, for going through once: the numbers are made as they are needed."""
    count = prod(shape)
    if not isinstance(operand, Tensor):
        return repeat(dtype.cast(operand), count)
    if operand._dtype is not dtype or operand._conjugated:
        if count <= BATCH:
            return broadcast_values(operand, shape, dtype)
        operand = copy_of(operand, dtype)
    layout = _stretched(operand._layout, shape)
    if count > 1 and not any(layout.strides):
        return repeat(operand._values(Layout((), (), layout.offset))[0], count)
    return dtype.stream(gather(operand._storage.buffer, layout, dtype.itemsize))


class NamedResult(tuple[Any, ...]):
    """A tuple whose items also have names, such as `values` and `indices`."""

    __slots__ = ()
    __match_args__: tuple[str, ...] = ()

    def __repr__(self) -> str:
        pairs = zip(self.__match_args__, self, strict=True)
        fields = ",\n".join(f"{name}={value!r}" for name, value in pairs)
        return f"torch.return_types.{type(self).__name__}(\n{fields})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild_result, (type(self).__name__, tuple(self))


def _rebuild_result(name: str, items: tuple[Any, ...]) -> Any:
    return getattr(return_types, name)(items)


return_types = SimpleNamespace()


def named_result(name: str, *fields: str) -> type[NamedResult]:
    """The class `torch.return_types.NAME`. Call it with a tuple."""
    if not hasattr(return_types, name):
        members: dict[str, Any] = {f: property(itemgetter(n)) for n, f in enumerate(fields)}
        members.update(__slots__=(), __match_args__=fields, __module__="torch.return_types")
        made = TorchType(name, (NamedResult,), members)
        vars(type)["__name__"].__set__(made, f"torch.return_types.{name}")
        setattr(return_types, name, made)
    found: type[NamedResult] = getattr(return_types, name)
    return found
