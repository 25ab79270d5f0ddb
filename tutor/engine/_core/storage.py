"""A flat buffer of bytes, and the bulk moves between it and reading order."""

from __future__ import annotations

import ctypes
from array import array
from collections.abc import Iterable
from functools import cached_property
from typing import Any
from weakref import ref

from .._limits import ON_META, Absence, check_elements
from ..geometry.layout import Layout, remembered
from .devices import CPU, META, Device, gpu, resolve_device
from .dtypes import DType
from .promises import Contents, Promise

_WORD_CODES = {1: "B", 2: "H", 4: "I", 8: "Q"}
_unused_address = 2**60


class Storage(Contents):
    """Bytes with no dtype and no shape. Any number of tensors can look into one storage.

    One that is not `ready` has only a size. Asking for its `buffer` computes the bytes if they
    were put off, and stops the program if they are absent. So no value is ever made up.
    """

    device: Device = CPU
    pinned = False
    resizable = True
    bounds: tuple[DType, float, float] | None = None
    """For promised random numbers, the least and the most that any can be."""
    _size = 0
    _lent: ref[Promise] | None = None
    """A snapshot that shares the buffer, and gets a copy of its own before the next write."""
    _address: int | None = None

    def __init__(self, nbytes: int = 0) -> None:
        self.device = gpu.working_on or CPU
        self.buffer = memoryview(bytearray(nbytes))
        self.blank = memoryview(bytearray(b"\1") * nbytes)

    @classmethod
    def holding(cls, data: bytes | memoryview) -> Storage:
        """A new storage with a copy of these bytes."""
        storage = cls.__new__(cls)
        storage.device = gpu.working_on or CPU
        storage.buffer, storage.blank = memoryview(bytearray(data)), None
        return storage

    @classmethod
    def over(cls, buffer: Any) -> Storage:
        """A storage that shares someone else's memory, such as a NumPy array's."""
        storage = cls.__new__(cls)
        view = memoryview(buffer)
        storage.buffer = view.cast("B") if view.nbytes else memoryview(bytearray())
        storage.resizable, storage.blank = False, None
        return storage

    @classmethod
    def waiting(cls, nbytes: int, promise: Promise | None, reason: Absence) -> Storage:
        """A storage whose bytes are promised or, with no promise, absent for this reason."""
        storage = cls.__new__(cls)
        storage.device, storage._size = gpu.working_on or CPU, nbytes
        storage._wait_for(promise, reason)
        return storage

    @cached_property
    def buffer(self) -> memoryview:
        self._fill()
        return self.buffer

    @cached_property
    def blank(self) -> memoryview | None:
        """One byte for each of the buffer's, 1 until that one is written. None once all are."""
        self._fill()
        return self.blank

    def _fill(self) -> None:
        if self.device is META:
            raise NotImplementedError("Cannot copy out of meta tensor; no data!")
        promise = self._collect()
        self.buffer, self.blank = promise.value.buffer, promise.value.blank
        self._lent, self.bounds = ref(promise), None

    def snapshot(self) -> Promise:
        if not self.resizable:
            return Promise.kept(self.copy())  # NumPy can write to it unseen.
        promise = self.promise or (self._lent() if self._lent else None)
        if promise is None:
            sharer = Storage()
            sharer.device, sharer.buffer, sharer.blank = self.device, self.buffer, self.blank
            promise = Promise.kept(sharer)
            self._lent = ref(promise)
        return promise

    def before_write(self) -> None:
        """Whoever changes the buffer or its blanks calls this first."""
        if not self.ready:
            self._fill()
        if self._lent is not None:
            promise, self._lent = self._lent(), None
            if promise is not None:
                promise.value = promise.value.copy()

    def replace(self, other: Storage) -> None:
        """Take over the contents of a new storage. To the learner, it stays where it was."""
        old = vars(self).pop("buffer", None)
        vars(self).pop("blank", None)
        if self._address is not None and old is not None:
            vars(self).setdefault("_old_buffer", old)  # So that nothing else gets the address.
        self._size, self._lent, self.bounds = other.nbytes(), None, None
        if other.ready:
            self.ready, self.promise, self.absence = True, None, None
            self.buffer, self.blank = other.buffer, other.blank
        else:
            self._wait_for(other.promise, other._if_too_much)

    def share(self) -> memoryview:
        """The buffer, for someone who will keep it and may write anywhere in it unseen."""
        self.before_write()
        self.resizable, self.blank, self._address = False, None, None
        return self.buffer

    def copy(self) -> Storage:
        """The same contents on the same device, no sooner computed than these."""
        if self.is_at_hand():
            copy = Storage.holding(self.buffer)
            copy.blank = self.blank and memoryview(bytearray(self.blank))
        else:
            first = self.promise
            second = first and Promise(lambda: first.value.copy(), self._size // 400, [first])
            copy = Storage.waiting(self._size, second, self._if_too_much)
        copy.device = self.device
        return copy

    def __deepcopy__(self, memo: object) -> Storage:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        if not self.can_be_had():
            return _absent, (self._size, self._if_too_much.shape), str(self.device)
        return Storage.holding, (bytes(self.buffer),), str(self.device)

    def __setstate__(self, device: str) -> None:
        self.device = resolve_device(device)

    def is_at_hand(self) -> bool:
        """Whether the bytes can be read with no work."""
        return self.ready or (self.promise is not None and self.promise.value is not None)

    def nbytes(self) -> int:
        return len(self.buffer) if self.ready else self._size

    def data_ptr(self) -> int:
        """The real address, so that it can be compared with a NumPy array's.

        A storage with no bytes yet gets a stretch of addresses that no memory has.
        """
        global _unused_address
        if self.device is META or not self.nbytes():
            return 0
        if self._address is None and self.ready:
            self._address = ctypes.addressof(ctypes.c_char.from_buffer(self.buffer))
        elif self._address is None:
            self._address = _unused_address
            _unused_address += self._size - self._size % 64 + 128
        return self._address

    def resize(self, nbytes: int) -> None:
        """Move to a buffer of another size, keeping the bytes that fit."""
        if not self.resizable:
            raise RuntimeError("Trying to resize storage that is not resizable")
        self._address = None
        if not self.can_be_had():
            self._size = nbytes
            return
        blank = bytes(len(self.buffer)) if self.blank is None else bytes(self.blank)
        self.buffer = memoryview(bytearray(self.buffer[:nbytes]).ljust(nbytes, b"\0"))
        self.blank = memoryview(bytearray(blank[:nbytes]).ljust(nbytes, b"\1"))
        self._lent = None

    def read(self, layout: Layout, dtype: DType) -> list[Any]:
        """The numbers under a layout, in reading order."""
        if not self.ready and self.device is META and layout.numel == 1:
            raise RuntimeError("Tensor.item() cannot be called on meta tensors")
        return dtype.decode(gather(self.buffer, layout, dtype.itemsize))

    def unset(self, layout: Layout, dtype: DType) -> list[bool]:
        """For each element under a layout, whether it is still uninitialised."""
        if self.blank is None:
            return [False] * layout.numel
        return list(map(bool, gather(self.blank, layout, dtype.itemsize)[:: dtype.itemsize]))

    def read_slots(self, slots: Iterable[int], dtype: DType) -> list[Any]:
        """The numbers in these slots, with None for each that is uninitialised."""
        size = dtype.itemsize
        if self.blank is None and size in _WORD_CODES:
            words = _words(self.buffer, size)
            return dtype.decode(array(_WORD_CODES[size], map(words.__getitem__, slots)).tobytes())
        starts = [slot * size for slot in slots]
        values = dtype.decode(b"".join([self.buffer[start : start + size] for start in starts]))
        if self.blank is None:
            return values
        return [None if self.blank[at] else v for at, v in zip(starts, values, strict=True)]

    def write(self, layout: Layout, dtype: DType, data: bytes | memoryview) -> None:
        """Store elements that are given as bytes, in reading order."""
        self.before_write()
        scatter(self.buffer, layout, dtype.itemsize, data)
        if self.blank is None:
            return
        if len(data) == len(self.buffer) and layout.is_dense():
            self.blank = None
        else:
            scatter(self.blank, layout, dtype.itemsize, bytes(len(data)))

    def write_slots(self, slots: Iterable[int], dtype: DType, data: bytes) -> None:
        """Store one element in each slot, in turn."""
        self.before_write()
        size = dtype.itemsize
        for place, slot in enumerate(slots):
            self.buffer[slot * size : (slot + 1) * size] = data[place * size : (place + 1) * size]
            if self.blank is not None:
                self.blank[slot * size : (slot + 1) * size] = bytes(size)

    def mark_unset(self, layout: Layout, dtype: DType, unset: list[bool]) -> None:
        """Say which elements under a layout hold copies of uninitialised memory."""
        if any(unset):
            self.before_write()
            if self.blank is None:
                self.blank = memoryview(bytearray(len(self.buffer)))
            marks = (bytes(dtype.itemsize), b"\1" * dtype.itemsize)
            scatter(self.blank, layout, dtype.itemsize, b"".join([marks[flag] for flag in unset]))


def _absent(nbytes: int, shape: tuple[int, ...] | None) -> Storage:
    return Storage.waiting(nbytes, None, ON_META if shape is None else Absence(shape))


def gather(buffer: memoryview, layout: Layout, itemsize: int) -> memoryview:
    """The bytes of a layout's elements in reading order: the buffer's own, if it is contiguous."""
    run = _run_in(buffer, layout, itemsize)
    if run is not None:
        return buffer[run]
    check_elements(layout.numel)
    packed = memoryview(bytearray(layout.numel * itemsize))
    _move(buffer, layout, packed, Layout.contiguous(layout.shape), itemsize)
    return packed


def scatter(buffer: memoryview, layout: Layout, itemsize: int, data: bytes | memoryview) -> None:
    """The reverse of `gather`."""
    run = _run_in(buffer, layout, itemsize)
    if run is not None:
        buffer[run] = data
    else:
        _move(memoryview(bytes(data)), Layout.contiguous(layout.shape), buffer, layout, itemsize)


def _run_in(buffer: memoryview, layout: Layout, itemsize: int) -> slice | None:
    """Where a contiguous layout's bytes lie. Any layout must stay inside the buffer."""
    needed, run = _reach(layout, itemsize)
    if needed > len(buffer):
        raise RuntimeError(out_of_bounds(layout, itemsize, len(buffer)))
    return run


@remembered
def _reach(layout: Layout, itemsize: int) -> tuple[int, slice | None]:
    run = slice(layout.offset * itemsize, (layout.offset + layout.numel) * itemsize)
    return layout.extent * itemsize, run if layout.is_contiguous() else None


def out_of_bounds(layout: Layout, itemsize: int, nbytes: int) -> str:
    """The message for a layout that reaches past the end of its storage."""
    return (
        f"setStorage: sizes {list(layout.shape)}, strides {list(layout.strides)}, storage offset "
        f"{layout.offset}, and itemsize {itemsize} requiring a storage size of "
        f"{layout.extent * itemsize} are out of bounds for storage of size {nbytes}"
    )


def _move(source: memoryview, from_: Layout, target: memoryview, to: Layout, itemsize: int) -> None:
    """Copy between two layouts of one shape, a whole line of elements at a time."""
    if itemsize == 16:
        # No machine word is this wide, so each element moves as two halves.
        _move(source, _halves(from_), target, _halves(to), 8)
        return
    words_in, words_out = _words(source, itemsize), _words(target, itemsize)

    # The longest dim makes the fewest lines, which is what Python's speed depends on.
    dim = max(range(to.ndim), key=lambda dim: to.shape[dim] if to.strides[dim] else 0)
    length, step_in, step_out = to.shape[dim], from_.strides[dim], to.strides[dim]
    starts = zip(from_.select(dim, 0).slots(), to.select(dim, 0).slots(), strict=True)
    for start_in, start_out in starts:
        if step_out == 0:
            words_out[start_out] = words_in[start_in + (length - 1) * step_in]
            continue
        if step_in == 0:
            repeated = words_in[start_in : start_in + 1].tobytes() * length
            line = _words(memoryview(repeated), itemsize)
        else:
            line = words_in[start_in : start_in + length * step_in : step_in]
        words_out[start_out : start_out + length * step_out : step_out] = line


def _halves(layout: Layout) -> Layout:
    strides = tuple(2 * stride for stride in layout.strides)
    return Layout((*layout.shape, 2), (*strides, 1), 2 * layout.offset)


def _words(buffer: memoryview, itemsize: int) -> memoryview:
    whole = buffer[: len(buffer) - len(buffer) % itemsize]
    return whole.cast(_WORD_CODES[itemsize])  # type: ignore[call-overload,no-any-return]
