"""Sharing memory with NumPy arrays and other buffers. NumPy never computes a result here."""

from __future__ import annotations

import sys
import warnings
from types import SimpleNamespace
from typing import Any

from ..._core import (
    CPU,
    DType,
    Layout,
    Refusal,
    Storage,
    Tensor,
    copy_of,
    dtypes,
    method,
    operation,
    tracking,
    type_name,
)
from ..elementwise import binary  # noqa: F401  (it defines `==`)

_SHARED_DTYPES = {dtype.name: dtype for dtype in dtypes.ALL if dtype is not dtypes.bfloat16}


def is_numpy(value: object, kind: str = "ndarray") -> bool:
    """Does not import NumPy: if nobody has, no value can be one of its kinds."""
    return "numpy" in sys.modules and isinstance(value, getattr(sys.modules["numpy"], kind))


def dtype_of_array(array: Any) -> DType:
    name = array.dtype.name
    if name in ("uint16", "uint32", "uint64"):
        raise Refusal(f"torch.{name}")
    if name not in _SHARED_DTYPES:
        raise TypeError(
            f"can't convert np.ndarray of type numpy.{array.dtype.type.__name__}. The only "
            "supported types are: float64, float32, float16, complex64, complex128, int64, int32, "
            "int16, int8, uint64, uint32, uint16, uint8, and bool."
        )
    return _SHARED_DTYPES[name]


def from_array(array: Any) -> Tensor:
    """A tensor over an array's own memory. NumPy counts strides in bytes, PyTorch in elements."""
    if any(stride % array.itemsize for stride in array.strides):
        raise ValueError(
            "given numpy array strides not a multiple of the element byte size. Copy the numpy "
            "array to reallocate the memory."
        )
    if any(stride < 0 for stride in array.strides):
        raise ValueError(
            "At least one stride in the given numpy array is negative, and tensors with negative "
            "strides are not currently supported. (You can probably work around this by making a "
            "copy of your array  with array.copy().) "
        )
    if not array.dtype.isnative:
        raise ValueError(
            "given numpy array has byte order different from the native byte order. Conversion "
            "between byte orders is currently not supported."
        )
    dtype = dtype_of_array(array)
    layout = Layout(array.shape, tuple(stride // array.itemsize for stride in array.strides))
    address, read_only = array.__array_interface__["data"]
    # The storage is every byte from the first element to the last, with the gaps between them.
    span = {"shape": (layout.extent * dtype.itemsize,), "typestr": "|u1", "version": 3}
    memory = SimpleNamespace(__array_interface__={**span, "data": (address, False)}, owner=array)
    buffer = sys.modules["numpy"].asarray(memory)
    if read_only and not _may_write_under(array):
        buffer = buffer.copy()
    return Tensor._make(Storage.over(buffer), layout, dtype)


def _may_write_under(array: Any) -> bool:
    """A read-only view of writable memory is shared; a write to `bytes` would corrupt Python."""
    while is_numpy(array.base):
        array = array.base
    return bool(array.flags.writeable or array.flags.owndata)


@operation("create", method=False, differentiable=False)
def from_numpy(ndarray: Any) -> Tensor:
    """A tensor that shares a NumPy array's memory."""
    if not is_numpy(ndarray):
        raise TypeError(f"expected np.ndarray (got {type_name(ndarray)})")
    if not ndarray.flags.writeable:
        warnings.warn(
            "The given NumPy array is not writable, and PyTorch does not support non-writable "
            "tensors. This means writing to this tensor will result in undefined behavior.",
            stacklevel=2,
        )
    return from_array(ndarray)


@operation(None, function=False, differentiable=False)
def numpy(input: Tensor, *, force: bool = False) -> Any:
    """A NumPy array that shares this tensor's memory."""
    import numpy  # Only a program that asks for an array waits for this import.

    if input.device is not CPU:
        if not force:
            raise TypeError(
                f"can't convert {input.device} device type tensor to numpy. Use Tensor.cpu() to "
                "copy the tensor to host memory first."
            )
        input = input.detach().cpu()
    if tracking(input) and not force:
        raise RuntimeError(
            "Can't call numpy() on Tensor that requires grad. Use tensor.detach().numpy() instead."
        )
    if input._conjugated:
        if not force:
            bit, short = ("conjugate", "conj") if input.dtype.is_complex else ("negative", "neg")
            raise RuntimeError(
                f"Can't call numpy() on Tensor that has {bit} bit set. Use "
                f"tensor.resolve_{short}().numpy() instead."
            )
        input = copy_of(input, input.dtype)
    if input.dtype.name not in _SHARED_DTYPES:
        raise TypeError(f"Got unsupported ScalarType {input.dtype.scalar_name}")
    storage, (shape, strides, offset) = input._storage, input._layout
    size = input.dtype.itemsize
    start = offset * size if input.numel() else 0
    byte_strides = [stride * size for stride in strides] if input.numel() else None
    return numpy.ndarray(shape, input.dtype.name, storage.share(), start, byte_strides)


@method(name="__array__")
def _as_array(self: Tensor, dtype: Any = None, copy: bool | None = None) -> Any:
    array = numpy(self)
    return array.astype(dtype or array.dtype, copy=bool(copy))


@method(name="__array_wrap__")
def _wrap_array(self: Tensor, array: Any, context: Any = None, scalar: bool = False) -> Tensor:
    """What a NumPy function computes from a tensor comes back as a tensor; truth as bytes."""
    return from_array(array.astype("uint8") if array.dtype == bool else array)


def _equals(self: Tensor, other: Any) -> Any:
    """Of the six comparisons, only this one accepts an array."""
    return _equals_tensor(self, from_array(other) if is_numpy(other) else other)


_equals_tensor = Tensor.__eq__
Tensor.__eq__ = _equals  # type: ignore[method-assign]

# With this, `array * tensor` is left to the tensor.
Tensor.__array_priority__ = 1000  # type: ignore[attr-defined]


@operation("create", method=False, differentiable=False)
def frombuffer(
    buffer: Any, *, dtype: DType, count: int = -1, offset: int = 0, requires_grad: bool = False
) -> Tensor:
    """A 1-d tensor that shares the memory of a buffer, such as a bytearray."""
    memory = memoryview(buffer).cast("B")
    length, size = len(memory), dtype.itemsize
    if length == 0 or count == 0:
        raise ValueError(f"both buffer length ({length}) and count ({count}) must not be 0")
    if not 0 <= offset < length:
        raise ValueError(
            f"offset ({offset} bytes) must be non-negative and no greater than buffer length "
            f"({length} bytes) minus 1"
        )
    if count < 0 and (length - offset) % size:
        raise ValueError(
            f"buffer length ({length - offset} bytes) after offset ({offset} bytes) must be a "
            f"multiple of element size ({size})"
        )
    count = (length - offset) // size if count < 0 else count
    if offset + count * size > length:
        raise ValueError(
            f"requested buffer length ({count} * {size} bytes) after offset ({offset} bytes) must "
            f"not be greater than actual buffer length ({length} bytes)"
        )
    memory = memory[offset : offset + count * size]
    storage = Storage.holding(memory) if memory.readonly else Storage.over(memory)
    result = Tensor._make(storage, Layout.contiguous((count,)), dtype)
    result.requires_grad = requires_grad
    return result
