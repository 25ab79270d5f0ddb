"""Questions about a tensor that change nothing."""

from __future__ import annotations

from math import prod
from typing import Any

from ..._core import (
    DType,
    MemoryFormat,
    Number,
    Refusal,
    Size,
    Tensor,
    can_cast,
    channels_last,
    contiguous_format,
    has_format,
    memory_order,
    method,
    operation,
    promote_types,
    result_type,
    wrap_dim,
)
from ..._core.devices import META
from ..._core.registry import add_setter, read_only


def _existing_dim(input: Tensor, dim: int) -> int:
    if input.ndim == 0:
        raise IndexError(f"Dimension specified as {dim} but tensor has no dimensions")
    return wrap_dim(dim, input.ndim)


@operation(None, function=False)
def size(input: Tensor, dim: int | None = None) -> Size | int:
    """The shape, or the size of one dim."""
    return input.shape if dim is None else input._layout.shape[_existing_dim(input, dim)]


@operation(None, function=False)
def stride(input: Tensor, dim: int | None = None) -> tuple[int, ...] | int:
    """How many slots of storage one step along each dim moves."""
    strides = input._layout.strides
    return strides if dim is None else strides[_existing_dim(input, dim)]


@operation(None, function=False)
def storage_offset(input: Tensor) -> int:
    """The slot of the first element."""
    return input._layout.offset


@operation("view", function=False)
def is_contiguous(input: Tensor, *, memory_format: MemoryFormat = contiguous_format) -> bool:
    """Whether reading order is memory order, with no gaps."""
    return has_format(input._layout, memory_format)


@operation(None, function=False)
def dim_order(input: Tensor, *, ambiguity_check: Any = False) -> tuple[int, ...]:
    """The dims from the slowest in memory to the fastest."""
    if ambiguity_check is not False:
        raise Refusal("dim_order(ambiguity_check=...)")
    layout = input._layout
    formats = [each for each in (contiguous_format, channels_last) if has_format(layout, each)]
    if len(formats) == 1:
        return formats[0].fastest_first[::-1] or tuple(range(layout.ndim))
    return tuple(reversed(memory_order(layout.shape, [layout.strides])))


for _name in ("shape", "ndim", "dtype", "device", "is_leaf"):
    add_setter(_name, read_only(_name))


@operation(None, method=False)
def numel(input: Tensor) -> int:
    """How many elements there are."""
    return input.numel()


method(Tensor.numel, name="nelement")
method(Tensor.dim, name="ndimension")
method(lambda self: self._base is not None, name="_is_view")


@operation(None, function=False)
def element_size(input: Tensor) -> int:
    """How many bytes one element takes."""
    return input.dtype.itemsize


@operation(None, attribute=True)
def itemsize(input: Tensor) -> int:
    """How many bytes one element takes."""
    return input.dtype.itemsize


@operation(None, attribute=True)
def nbytes(input: Tensor) -> int:
    """How many bytes the elements would take if none shared a slot."""
    return input.numel() * input.dtype.itemsize


@operation(None, function=False)
def data_ptr(input: Tensor) -> int:
    """The address of the first element."""
    if input.numel() == 0:
        return 0
    return input._storage.data_ptr() + input._layout.offset * input.dtype.itemsize


@operation(None)
def is_floating_point(input: Tensor) -> bool:
    """Whether the dtype is one of the floats."""
    return input.dtype.is_floating_point


@operation(None)
def is_complex(input: Tensor) -> bool:
    """Whether the dtype is complex."""
    return input.dtype.is_complex


@operation(None)
def is_signed(input: Tensor) -> bool:
    """Whether the dtype can hold negative numbers."""
    return input.dtype.is_signed


@operation(None)
def is_same_size(input: Tensor, other: Tensor) -> bool:
    """Whether two tensors have the same shape."""
    return input.shape == other.shape


@operation(None, function=False)
def is_set_to(input: Tensor, tensor: Tensor) -> bool:
    """Whether two tensors have the same storage, shape, strides and offset."""
    return input._storage is tensor._storage and input._layout == tensor._layout


@operation(None, method=False)
def is_tensor(obj: Any) -> bool:
    """Whether something is a tensor."""
    return isinstance(obj, Tensor)


@operation(None, name="result_type", method=False)
def result_type_of(tensor: Tensor | Number, other: Tensor | Number) -> DType:
    """The dtype that arithmetic on two operands gives."""
    return result_type(tensor, other)


@operation(None, name="promote_types", method=False)
def promoted_type(type1: DType, type2: DType) -> DType:
    """The smallest dtype that can stand for both of two dtypes."""
    return promote_types(type1, type2)


@operation(None, name="can_cast", method=False)
def is_castable(from_: DType, to: DType) -> bool:
    """Whether a result of one dtype may be stored in a tensor of another."""
    return can_cast(from_, to)


@operation(None, method=False)
def typename(obj: Any) -> str:
    """The full name of something's type, such as `torch.FloatTensor`."""
    if isinstance(obj, Tensor):
        return str(obj.type())
    module = getattr(obj, "__module__", None)
    name = getattr(obj, "__qualname__", type(obj).__name__)
    return name if module in (None, "builtins") else f"{module}.{name}"


@operation(None, function=False)
def item(input: Tensor) -> Any:
    """The only element, as a Python number."""
    if input.numel() != 1:
        raise RuntimeError(f"a Tensor with {input.numel()} elements cannot be converted to Scalar")
    return input._values()[0]


@operation(None, function=False)
def tolist(input: Tensor) -> Any:
    """The elements as nested Python lists."""
    input = input.cpu() if input.device is META else input
    items, shape = input._values(), input._layout.shape
    for dim in range(len(shape) - 1, 0, -1):
        length = shape[dim]
        items = [items[row * length : (row + 1) * length] for row in range(prod(shape[:dim]))]
    return items if shape else items[0]


@operation(None)
def is_nonzero(input: Tensor) -> bool:
    """Whether the only element is not zero."""
    if input.numel() != 1:
        amount = "more than one value" if input.numel() else "no values"
        raise RuntimeError(f"Boolean value of Tensor with {amount} is ambiguous")
    return bool(input._values()[0])
