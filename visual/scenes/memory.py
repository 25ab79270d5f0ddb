"""Where a recorded tensor's elements live, and what they hold."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from tensor_tutor.tutor.engine.geometry.layout import Layout
from tensor_tutor.tutor.engine.geometry.shapes import ravel
from tensor_tutor.tutor.engine.geometry.sizes import itemsize
from tensor_tutor.tutor.trace.model import StorageState, TensorState, Value
from tensor_tutor.tutor.trace.window import kept_elements

from .model import StorageSlot

Index = tuple[int, ...]


@lru_cache(maxsize=512)
def kept_slots(layout: Layout) -> Mapping[Index, int]:
    """The slot of each element that the trace keeps, in reading order."""
    return {index: layout.slot_at(index) for index in kept_elements(layout.shape)}


@lru_cache(maxsize=512)
def kept_by_count(shape: Index) -> Mapping[int, Index]:
    """The index of each element that the trace keeps, by its place in reading order."""
    return {ravel(index, shape): index for index in kept_elements(shape)}


def values_of(tensor: TensorState) -> dict[Index, Value]:
    return dict(zip(kept_by_count(tensor.shape).values(), tensor.values, strict=False))


def slot_widths(tensor: TensorState, storages: Sequence[StorageState]) -> tuple[int, int]:
    """The ratio of the size of the tensor's elements to that of its storage's slots as drawn."""
    drawn = next((each.dtype for each in storages if each.id == tensor.storage), tensor.dtype)
    return (1, 1) if drawn == tensor.dtype else (itemsize(tensor.dtype), itemsize(drawn))


def place_of(tensor: TensorState, index: Index, storages: Sequence[StorageState]) -> StorageSlot:
    """The slot of the drawn storage in which an element starts, whatever dtype each is read as."""
    own, drawn = slot_widths(tensor, storages)
    return (tensor.storage, tensor.slot(index) * own // drawn)


def places_of(tensor: TensorState) -> set[StorageSlot]:
    """The slots of the elements that the trace keeps."""
    return {(tensor.storage, slot) for slot in kept_slots(tensor.layout).values()}
