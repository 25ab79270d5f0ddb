"""A flat buffer of bytes, and the bulk moves between it and reading order."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable
from typing import Any

from .._limits import check_elements
from ..geometry.layout import Layout
from .devices import CPU, Device, gpu, resolve_device
from .dtypes import DType

_WORD_CODES = {1: "B", 2: "H", 4: "I", 8: "Q"}


class Storage:
    """Bytes with no dtype and no shape. Any number of tensors can look into one storage."""

    device: Device = CPU
    pinned = False
    resizable = True
    blank: memoryview | None = None
    """One byte for each of the buffer's, 1 until that one is written. None once all have been."""

    def __init__(self, nbytes: int = 0) -> None:
        self.device = gpu.working_on or CPU
        self.buffer = memoryview(bytearray(nbytes))
        self.blank = memoryview(bytearray(b"\1") * nbytes)

    @classmethod
    def holding(cls, data: bytes | memoryview) -> Storage:
        """A new storage with a copy of these bytes."""
        storage = cls.__new__(cls)
        storage.device = gpu.working_on or CPU
        storage.buffer = memoryview(bytearray(data))
        return storage

    @classmethod
    def over(cls, buffer: Any) -> Storage:
        """A storage that shares someone else's memory, such as a NumPy array's."""
        storage = cls.__new__(cls)
        view = memoryview(buffer)
        storage.buffer = view.cast("B") if view.nbytes else memoryview(bytearray())
        storage.resizable = False
        return storage

    def __reduce__(self) -> tuple[Any, ...]:
        return Storage.holding, (bytes(self.buffer),), str(self.device)

    def __setstate__(self, device: str) -> None:
        self.device = resolve_device(device)

    def nbytes(self) -> int:
        return len(self.buffer)

    def data_ptr(self) -> int:
        """The real address, so that it can be compared with a NumPy array's."""
        return ctypes.addressof(ctypes.c_char.from_buffer(self.buffer)) if self.buffer else 0

    def resize(self, nbytes: int) -> None:
        """Move to a buffer of another size, keeping the bytes that fit."""
        if not self.resizable:
            raise RuntimeError("Trying to resize storage that is not resizable")
        blank = bytes(len(self.buffer)) if self.blank is None else bytes(self.blank)
        self.buffer = memoryview(bytearray(self.buffer[:nbytes]).ljust(nbytes, b"\0"))
        self.blank = memoryview(bytearray(blank[:nbytes]).ljust(nbytes, b"\1"))

    def read(self, layout: Layout, dtype: DType) -> list[Any]:
        """The numbers under a layout, in reading order."""
        return dtype.decode(gather(self.buffer, layout, dtype.itemsize))

    def unset(self, layout: Layout, dtype: DType) -> list[bool]:
        """For each element under a layout, whether it is still uninitialised."""
        if self.blank is None:
            return [False] * layout.numel
        return list(map(bool, gather(self.blank, layout, dtype.itemsize)[:: dtype.itemsize]))

    def read_slots(self, slots: Iterable[int], dtype: DType) -> list[Any]:
        """The numbers in these slots, with None for each that is uninitialised."""
        size = dtype.itemsize
        starts = [slot * size for slot in slots]
        values = dtype.decode(b"".join([self.buffer[start : start + size] for start in starts]))
        if self.blank is None:
            return values
        return [None if self.blank[at] else v for at, v in zip(starts, values, strict=True)]

    def write(self, layout: Layout, dtype: DType, data: bytes | memoryview) -> None:
        """Store elements that are given as bytes, in reading order."""
        scatter(self.buffer, layout, dtype.itemsize, data)
        if self.blank is None:
            return
        if len(data) == len(self.buffer) and layout.is_dense():
            self.blank = None
        else:
            scatter(self.blank, layout, dtype.itemsize, bytes(len(data)))

    def write_slots(self, slots: Iterable[int], dtype: DType, data: bytes) -> None:
        """Store one element in each slot, in turn."""
        size = dtype.itemsize
        for place, slot in enumerate(slots):
            self.buffer[slot * size : (slot + 1) * size] = data[place * size : (place + 1) * size]
            if self.blank is not None:
                self.blank[slot * size : (slot + 1) * size] = bytes(size)

    def mark_unset(self, layout: Layout, dtype: DType, unset: list[bool]) -> None:
        """Say which elements under a layout hold copies of uninitialised memory."""
        if any(unset):
            if self.blank is None:
                self.blank = memoryview(bytearray(len(self.buffer)))
            marks = (bytes(dtype.itemsize), b"\1" * dtype.itemsize)
            scatter(self.blank, layout, dtype.itemsize, b"".join([marks[flag] for flag in unset]))


def gather(buffer: memoryview, layout: Layout, itemsize: int) -> memoryview:
    """The bytes of a layout's elements in reading order: the buffer's own, if it is contiguous."""
    numel = layout.numel
    _check_inside(buffer, layout, itemsize)
    if layout.is_contiguous():
        return buffer[layout.offset * itemsize : (layout.offset + numel) * itemsize]
    check_elements(numel)
    packed = memoryview(bytearray(numel * itemsize))
    _move(buffer, layout, packed, Layout.contiguous(layout.shape), itemsize)
    return packed


def scatter(buffer: memoryview, layout: Layout, itemsize: int, data: bytes | memoryview) -> None:
    """The reverse of `gather`."""
    _check_inside(buffer, layout, itemsize)
    if layout.is_contiguous():
        buffer[layout.offset * itemsize : (layout.offset + layout.numel) * itemsize] = data
    else:
        _move(memoryview(bytes(data)), Layout.contiguous(layout.shape), buffer, layout, itemsize)


def _check_inside(buffer: memoryview, layout: Layout, itemsize: int) -> None:
    last = layout.offset
    for size, stride in zip(layout.shape, layout.strides, strict=True):
        last += (size - 1) * stride
    if (last + 1) * itemsize > len(buffer) and 0 not in layout.shape:
        raise RuntimeError(out_of_bounds(layout, itemsize, len(buffer)))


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
