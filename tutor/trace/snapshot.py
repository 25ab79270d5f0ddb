"""Tensors and storages as plain data, from either back end."""

import math
import weakref
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import Any, Generic, TypeVar

from .unset import UnsetSlots
from .window import ABSENT, CELL_BUDGET, kept_indices

Tensor = Any
"""A tensor of the engine or of PyTorch."""

Data = dict[str, Any]
"""A record of `model.py`, as JSON."""

Value = bool | int | float | str | None

Item = TypeVar("Item")

_FIRST_SWEEP = 256


def plain(number: bool | int | float | complex | str | None) -> Value:
    """A Python number as JSON can hold it."""
    if isinstance(number, complex):
        return f"{number.real:.6g}{number.imag:+.6g}j"
    if isinstance(number, float) and not math.isfinite(number):
        return str(number)
    return number


def _all_plain(numbers: list[Any]) -> list[Value]:
    total = sum(numbers)
    is_plain = not isinstance(total, complex) and math.isfinite(total)
    return numbers if is_plain else list(map(plain, numbers))


def kept_slots(shape: Sequence[int], strides: Sequence[int], offset: int) -> list[int]:
    """The slot of each kept element, in reading order."""
    slots = _slots_from_zero(tuple(shape), tuple(strides))
    return [slot + offset for slot in slots] if offset else list(slots)


@lru_cache(512)
def _slots_from_zero(shape: tuple[int, ...], strides: tuple[int, ...]) -> list[int]:
    slots = [0]
    for indices, stride in zip(kept_indices(shape), strides, strict=True):
        slots = [slot + index * stride for slot in slots for index in indices]
    return slots


def kept_positions(shape: Sequence[int]) -> list[int]:
    """Each kept element's place in reading order."""
    return kept_slots(shape, [math.prod(shape[dim + 1 :]) for dim in range(len(shape))], 0)


def slots_of(tensor: Tensor) -> list[int]:
    return kept_slots(tuple(tensor.shape), tensor.stride(), tensor.storage_offset())


class WeakTable(Generic[Item]):
    """Maps objects by identity, and forgets each one when it dies."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[weakref.ref[Any], Item]] = {}
        self._sweep_at = _FIRST_SWEEP

    def get(self, thing: object) -> Item | None:
        entry = self._known.get(id(thing))
        # Python gives a dead object's address to a new one, so the address alone is not enough.
        return entry[1] if entry is not None and entry[0]() is thing else None

    def set(self, thing: object, item: Item) -> None:
        self._known[id(thing)] = (weakref.ref(thing), item)
        if len(self._known) > self._sweep_at:
            self._known = {key: e for key, e in self._known.items() if e[0]() is not None}
            self._sweep_at = _FIRST_SWEEP + 2 * len(self._known)


class Identity:
    """Stands for an object. It is numbered on demand, so that folded steps use up no numbers."""

    __slots__ = ("_counter", "_number", "label")

    def __init__(self, counter: Iterator[int]) -> None:
        self._counter = counter
        self._number: int | None = None
        self.label: str | None = None
        """The expression that made it."""

    @property
    def is_numbered(self) -> bool:
        return self._number is not None

    @property
    def number(self) -> int:
        if self._number is None:
            self._number = next(self._counter)
        return self._number


class _Numbering(WeakTable[Identity]):
    """Numbers objects in order of first appearance."""

    def __init__(self) -> None:
        super().__init__()
        self._counter = count()

    def __call__(self, thing: object) -> int:
        return self.identity(thing).number

    def identity(self, thing: object) -> Identity:
        entry = self._known.get(id(thing))
        if entry is not None and entry[0]() is thing:
            return entry[1]
        identity = Identity(self._counter)
        self.set(thing, identity)
        return identity

    def find(self, thing: object) -> int | None:
        identity = self.get(thing)
        return identity.number if identity and identity.is_numbered else None


class Snapshots:
    """Describes tensors. Equal ids from one `Snapshots` mean the same object or memory."""

    def __init__(self, torch: Any) -> None:
        self.torch = torch
        self.unset = UnsetSlots()
        self.reads_large_floats = True
        self._tensors = _Numbering()
        self._storages = _Numbering()
        self._nodes = _Numbering()
        self.tensor_identity = self._tensors.identity
        self.storage_identity = self._storages.identity

    def is_tensor(self, thing: object) -> bool:
        # `isinstance` would run a learner's own `__class__` property.
        return issubclass(type(thing), self.torch.Tensor)

    def has_strides(self, tensor: Tensor) -> bool:
        """False for PyTorch's sparse and nested tensors, which cannot be described."""
        if self.knows_unset(tensor):
            return True
        return tensor.layout == self.torch.strided and not tensor.is_nested

    def knows_unset(self, tensor: Tensor) -> bool:
        """Whether the back end itself tracks uninitialised slots; if not, see `self.unset`."""
        return _engine_storage(tensor) is not None

    def take_as_set(self, tensor: Tensor) -> None:
        """Something wrote to this tensor unrecorded, so no slot of its storage is surely unset."""
        if self.unset and not self.knows_unset(tensor) and self.has_strides(tensor):
            number = self._storages.find(tensor.untyped_storage())
            if number is not None:
                self.unset.forget(number)

    def node_identity(self, node: Any) -> Identity:
        """That of a `grad_fn`."""
        try:
            return self._nodes.identity(node)
        except TypeError:
            # PyTorch's nodes take no weak references, so a marker kept inside one stands for it.
            return self._nodes.identity(node.metadata.setdefault("tensor_tutor", set()))

    def tensor_id(self, tensor: Tensor) -> int:
        return self._tensors(tensor)

    def storage_id(self, tensor: Tensor) -> int:
        own = _engine_storage(tensor)
        return self._storages(tensor.untyped_storage() if own is None else own)

    def shares_storage(self, first: Tensor, second: Tensor) -> bool:
        """Unlike comparing ids, this uses up none."""
        if (own := _engine_storage(first)) is not None:
            return own is _engine_storage(second)
        return first.untyped_storage() is second.untyped_storage()

    def tensor(self, tensor: Tensor, label: str) -> Data:
        """A `TensorState`."""
        return {
            "id": self.tensor_id(tensor),
            "label": label,
            "storage": self.storage_id(tensor),
            "dtype": dtype_name(tensor),
            "shape": list(tensor.shape),
            "strides": list(tensor.stride()),
            "offset": tensor.storage_offset(),
            "contiguous": tensor.is_contiguous(),
            "values": self.values(tensor),
            "requires_grad": tensor.requires_grad,
            "grad_fn": _grad_fn_name(tensor),
        }

    def values(self, tensor: Tensor) -> list[Value]:
        """The value of each kept element."""
        values = self.read(tensor, slots_of(tensor))
        if tensor.is_complex() and tensor.is_conj() and ABSENT not in values:
            # A conjugate view flips signs as it reads; its storage holds the unflipped numbers.
            return [None if v is None else plain(complex(v).conjugate()) for v in values]
        return values

    def storages(self, tensors: Iterable[Tensor]) -> list[Data]:
        """A `StorageState` for each distinct storage."""
        sharing: dict[int, list[Tensor]] = {}
        for tensor in tensors:
            sharing.setdefault(self.storage_id(tensor), []).append(tensor)
        return [self._storage(group) for group in sharing.values()]

    def _storage(self, tensors: list[Tensor]) -> Data:
        first = tensors[0]
        nbytes = first.untyped_storage().nbytes()
        size = nbytes // first.element_size()
        slots = set(kept_slots((size,), (1,), 0))
        if size > CELL_BUDGET:
            for tensor in tensors:
                if tensor.element_size() == first.element_size():
                    slots.update(slots_of(tensor))
        return {
            "id": self.storage_id(first),
            "dtype": dtype_name(first),
            "size": size,
            "nbytes": nbytes,
            "device": str(first.device),
            "simulated": first.device.type == "cuda" and _engine_storage(first) is not None,
            "values": dict(zip(sorted(slots), self.read(first, sorted(slots)), strict=True)),
        }

    def _skips(self, tensor: Tensor) -> bool:
        if self.reads_large_floats:
            return False
        return bool(tensor.is_floating_point() and tensor.numel() > CELL_BUDGET)

    def read(self, tensor: Tensor, slots: list[int]) -> list[Value]:
        """What these slots of a tensor's storage hold."""
        if not has_values(tensor) or self._skips(tensor):
            return [ABSENT] * len(slots)
        if (own := _engine_storage(tensor)) is not None:
            numbers = own.read_slots(slots, tensor.dtype)
            return _all_plain(numbers) if own.blank is None else list(map(plain, numbers))
        if not slots:
            return []
        flat = tensor.detach().as_strided((max(slots) + 1,), (1,), 0)
        numbers = (flat.conj() if flat.is_conj() else flat)[slots].tolist()
        # Reading must not use up an id, or the two back ends would number storages differently.
        storage = self._storages.find(tensor.untyped_storage())
        if storage is None or storage not in self.unset:
            return _all_plain(numbers)
        unset = set(self.unset.among(storage, tensor.element_size(), slots))
        return [None if s in unset else plain(n) for s, n in zip(slots, numbers, strict=True)]


def has_values(tensor: Tensor) -> bool:
    """False on the meta device, and for what the engine has put off or left as shapes only."""
    own = _engine_storage(tensor)
    return bool(not tensor.is_meta if own is None else own.is_at_hand())


def _engine_storage(tensor: Tensor) -> Any:
    """The engine's own storage, which knows its uninitialised slots; None on PyTorch."""
    storage = getattr(tensor, "_storage", None)
    return storage if hasattr(storage, "read_slots") else None


def dtype_name(tensor: Tensor) -> str:
    return str(tensor.dtype).removeprefix("torch.")


def _grad_fn_name(tensor: Tensor) -> str | None:
    try:
        node = tensor.grad_fn
    except RuntimeError:
        # Some views refuse to give it once their base has been written to.
        return None
    return None if node is None else type(node).__name__
