"""A tensor's storage as the learner sees it: `x.untyped_storage()` and `x.storage()`."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from typing import Any
from weakref import WeakValueDictionary

from ..._core import (
    Device,
    DType,
    Layout,
    Refusal,
    Storage,
    Tensor,
    dtypes,
    operation,
)
from ..._core.devices import META
from ..._core.forms import grow


class _PublicStorage:
    """A storage read as one flat run of some dtype."""

    _storage: Storage
    _dtype: DType

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        raise Refusal(f"Making a torch.{type(self).__name__} with no tensor")

    def __len__(self) -> int:
        return self._storage.nbytes() // self._dtype.itemsize

    def _slot(self, index: Any) -> int:
        if isinstance(index, slice):
            if isinstance(self, TypedStorage):
                raise RuntimeError("slices are only supported in UntypedStorage.__getitem__")
            raise Refusal("Slicing a storage")
        if not isinstance(index, int):
            raise RuntimeError(f"can't index a {type(self)} with {type(index)}")
        if not -len(self) <= index < len(self):
            raise IndexError(f"index {index} out of range for storage of size {len(self)}")
        return index % len(self)

    def __getitem__(self, index: Any) -> Any:
        return self._storage.read(Layout((), (), self._slot(index)), self._dtype)[0]

    def __setitem__(self, index: Any, value: Any) -> None:
        slots = range(len(self))[index] if isinstance(index, slice) else [self._slot(index)]
        self._storage.write_slots(slots, self._dtype, self._dtype.encode([value]) * len(slots))

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist())

    def __repr__(self) -> str:
        dtype = f"dtype={self._dtype}, " if isinstance(self, TypedStorage) else ""
        kind = f"torch.storage.{type(self).__name__}({dtype}device={self.device})"
        items = "..." if self.device is META else " " + "\n ".join(map(str, self))
        return f"{items}\n[{kind} of size {len(self)}]"

    def __getattr__(self, name: str) -> Any:
        if name in _OTHER_METHODS:
            raise Refusal(f"torch.{type(self).__name__}.{name}")
        raise AttributeError(
            f"'torch.storage.{type(self).__name__}' object has no attribute '{name}'"
        )

    @property
    def device(self) -> Device:
        return self._storage.device

    def tolist(self) -> list[Any]:
        return self._storage.read(Layout.contiguous((len(self),)), self._dtype)

    def size(self) -> int:
        return len(self)

    def nbytes(self) -> int:
        return self._storage.nbytes()

    def element_size(self) -> int:
        return self._dtype.itemsize

    def data_ptr(self) -> int:
        return self._storage.data_ptr()

    def resizable(self) -> bool:
        return self._storage.resizable

    def untyped(self) -> UntypedStorage:
        return _untyped(self._storage)

    def fill_(self, value: Any) -> _PublicStorage:
        self[:] = value
        return self

    def resize_(self, size: int) -> _PublicStorage:
        grow(self._storage, (size,), size // 16, size * self._dtype.itemsize)
        return self

    def clone(self) -> _PublicStorage:
        copy = self._storage.copy()
        return _typed(copy, self._dtype) if isinstance(self, TypedStorage) else _untyped(copy)


_OTHER_METHODS = frozenset(
    {"bfloat16", "bool", "byte", "char", "double", "float", "half", "int", "long", "short", "type"}
    | {"_cdata", "byteswap", "copy_", "filename", "from_buffer", "from_file", "new", "to"}
    | {"cpu", "cuda", "get_device", "is_cuda", "is_pinned", "is_shared", "is_sparse"}
    | {"complex_double", "complex_float", "pin_memory", "share_memory_"}
)


class UntypedStorage(_PublicStorage):
    """A tensor's memory, as bytes."""

    __module__ = "torch.storage"
    _dtype = dtypes.uint8


class TypedStorage(_PublicStorage):
    """A tensor's memory, as numbers of its dtype."""

    __module__ = "torch.storage"

    @property
    def dtype(self) -> DType:
        return self._dtype


# One object for each storage, so that `is` tells whether two tensors share memory.
_in_use: WeakValueDictionary[int, UntypedStorage] = WeakValueDictionary()


def _untyped(storage: Storage) -> UntypedStorage:
    public = _in_use.get(id(storage))
    if public is None:
        public = _in_use[id(storage)] = object.__new__(UntypedStorage)
        public._storage = storage
    return public


def _typed(storage: Storage, dtype: DType) -> TypedStorage:
    public = object.__new__(TypedStorage)
    public._storage, public._dtype = storage, dtype
    return public


@operation(None, function=False)
def untyped_storage(input: Tensor) -> UntypedStorage:
    """The bytes under the tensor, including those that only its other views show."""
    return _untyped(input._storage)


@operation(None, function=False)
def storage(input: Tensor) -> TypedStorage:
    """The numbers under the tensor, in memory order. Deprecated for `untyped_storage`."""
    warnings.warn(
        "TypedStorage is deprecated. It will be removed in the future and UntypedStorage will be "
        "the only storage class. This should only matter to you if you are using storages "
        "directly.  To access UntypedStorage directly, use tensor.untyped_storage() instead of "
        "tensor.storage()",
        stacklevel=2,
    )
    return _typed(input._storage, input.dtype)


_STORAGE_TYPES = {
    dtype: type(f"{dtype.scalar_name}Storage", (TypedStorage,), {"__module__": "torch"})
    for dtype in dtypes.ALL
}


@operation(None, function=False)
def storage_type(input: Tensor) -> type:
    """The old class for a storage of this dtype, such as `torch.FloatStorage`."""
    return _STORAGE_TYPES[input.dtype]


@operation(None, method=False)
def is_storage(obj: Any) -> bool:
    """Whether something is a storage."""
    return isinstance(obj, _PublicStorage)
