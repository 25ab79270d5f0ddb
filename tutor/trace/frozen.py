"""A tensor as it was, noted in microseconds, in case a folded step has to be shown after all."""

import ctypes
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from math import prod
from operator import itemgetter
from typing import Any, NamedTuple

from ..engine.geometry.layout import Layout
from .snapshot import Data, Identity, Snapshots, Tensor, kept_slots, plain
from .window import kept_indices

_CODES = {"float32": "f", "float64": "d", "bool": "?", "uint8": "B"}
_CODES |= {"int64": "q", "int32": "i", "int16": "h", "int8": "b"}


class Form(NamedTuple):
    """What a tensor in a loop usually has in common with the one of the turn before."""

    shape: tuple[int, ...]
    strides: tuple[int, ...]
    dtype: str
    requires_grad: bool
    device: str


class Frozen(NamedTuple):
    form: Form
    offset: int
    identity: Identity
    storage: Identity
    size: int
    nbytes: int
    """Both of the storage."""
    grad_fn: type
    read: Sequence[Any]
    """The values of the kept elements, and then of the storage's other kept slots."""

    @property
    def values(self) -> Sequence[Any]:
        return self.read[: _count(self.form.shape)]

    @property
    def by_slot(self) -> dict[int, Any]:
        slots, _pick = _reading(self.form.shape, self.form.strides, self.offset, self.size)
        return dict(zip(slots, map(plain, self.read), strict=True))

    def state(self, label: str) -> Data:
        """A `TensorState`."""
        shape, strides, dtype, requires_grad, _device = self.form
        return {
            "id": self.identity.number,
            "label": label,
            "storage": self.storage.number,
            "dtype": dtype,
            "shape": list(shape),
            "strides": list(strides),
            "offset": self.offset,
            "contiguous": Layout(shape, strides).is_contiguous(),
            "values": list(map(plain, self.values)),
            "requires_grad": requires_grad,
            "grad_fn": None if self.grad_fn is type(None) else self.grad_fn.__name__,
        }


class Freezer:
    """Reads memory directly wherever it can, since a tensor call costs several times as much."""

    def __init__(self, snapshots: Snapshots) -> None:
        self._snapshots = snapshots
        self.tensor_type: type = snapshots.torch.Tensor
        self.on_engine = "_make" in vars(snapshots.torch.Tensor)
        self.freeze: Callable[[Tensor], Frozen] = self._engine if self.on_engine else self._pytorch

    def _engine(self, tensor: Tensor) -> Frozen:
        snapshots, storage, layout = self._snapshots, tensor._storage, tensor._layout
        # Asking for the buffer of a storage that is not ready would make the engine compute it.
        buffer = storage.buffer if storage.ready else None
        nbytes = storage.nbytes() if buffer is None else len(buffer)
        device = storage.device
        form, size, slots, code, pick = _plan(
            layout, tensor._dtype, nbytes, tensor.requires_grad, device.type, device.index
        )
        if code and buffer and storage.blank is None:
            read = pick(buffer.cast(code))
        else:
            read = snapshots.read(tensor, slots)
        own, shared = snapshots.tensor_identity(tensor), snapshots.storage_identity(storage)
        return _frozen((form, layout[2], own, shared, size, nbytes, type(tensor._grad_fn), read))

    def _pytorch(self, tensor: Tensor) -> Frozen:
        snapshots, storage, device = self._snapshots, tensor.untyped_storage(), tensor.device
        layout = tuple(tensor.shape), tensor.stride(), tensor.storage_offset()
        nbytes, shared = storage.nbytes(), snapshots.storage_identity(storage)
        form, size, slots, code, pick = _plan(
            layout, tensor.dtype, nbytes, tensor.requires_grad, device.type, device.index
        )
        has_unset = shared.is_numbered and shared.number in snapshots.unset
        if code and form.device == "cpu" and not has_unset and storage.data_ptr():
            memory = _ALL_MEMORY.from_address(storage.data_ptr())
            own_bytes: Any = memoryview(memory).cast("B")[:nbytes]
            read = pick(own_bytes.cast(code))
        else:
            read = snapshots.read(tensor, slots)
        try:
            grad_fn = type(tensor.grad_fn)
        except RuntimeError:
            grad_fn = type(None)
        own = snapshots.tensor_identity(tensor)
        return _frozen((form, layout[2], own, shared, size, nbytes, grad_fn, read))

    def storages(self, tensors: Iterable[Frozen]) -> list[Data]:
        """A `StorageState` for each distinct storage. Later tensors have the later values."""
        found: dict[Identity, Data] = {}
        for tensor in tensors:
            device = tensor.form.device
            state = found.setdefault(
                tensor.storage,
                {
                    "id": tensor.storage.number,
                    "dtype": tensor.form.dtype,
                    "size": tensor.size,
                    "nbytes": tensor.nbytes,
                    "device": device,
                    "simulated": self.on_engine and device.startswith("cuda"),
                    "values": {},
                },
            )
            if tensor.form.dtype == state["dtype"]:
                state["values"] = dict(sorted((state["values"] | tensor.by_slot).items()))
        return list(found.values())


_ALL_MEMORY: Any = ctypes.c_char * (2 ** (8 * ctypes.sizeof(ctypes.c_void_p) - 2))
"""One type for every storage, which is cut to the storage's size before anything is read."""


_frozen: Callable[[tuple[Any, ...]], Frozen] = partial(tuple.__new__, Frozen)
"""A third of the time of calling the class."""


class _Plan(NamedTuple):
    form: Form
    size: int
    slots: list[int]
    code: str | None
    """How `memoryview` reads the storage, if it can."""
    pick: Callable[[Any], Sequence[Any]]


@lru_cache(512)
def _plan(
    layout: tuple[tuple[int, ...], tuple[int, ...], int],
    dtype: Any,
    nbytes: int,
    requires_grad: bool,
    device: str,
    index: int | None,
) -> _Plan:
    """All that is the same for such a tensor in every turn."""
    name = str(dtype).removeprefix("torch.")
    size, rest = divmod(nbytes, dtype.itemsize)
    slots, pick = _reading(*layout, size)
    form = Form(*layout[:2], name, requires_grad, device if index is None else f"{device}:{index}")
    return _Plan(form, size, slots, None if rest else _CODES.get(name), pick)


@lru_cache(1024)
def _count(shape: tuple[int, ...]) -> int:
    return prod(map(len, kept_indices(shape)))


@lru_cache(512)
def _reading(
    shape: tuple[int, ...], strides: tuple[int, ...], offset: int, size: int
) -> tuple[list[int], Callable[[Any], Sequence[Any]]]:
    """The slots to read, and what reads them all at once."""
    slots = kept_slots(shape, strides, offset)
    slots += sorted(set(kept_slots((size,), (1,), 0)).difference(slots))
    if len(slots) == size and slots == list(range(size)):
        return slots, memoryview.tolist
    return slots, itemgetter(*slots) if len(slots) > 1 else lambda memory: [memory[slots[0]]]
