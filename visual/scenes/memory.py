"""Where a recorded tensor's elements live, and what they hold."""

from collections.abc import Sequence

from tensor_tutor.tutor.engine.geometry.sizes import itemsize
from tensor_tutor.tutor.trace.model import StorageState, TensorState, Value
from tensor_tutor.tutor.trace.window import kept_elements

from .model import StorageSlot

Index = tuple[int, ...]


def values_of(tensor: TensorState) -> dict[Index, Value]:
    return dict(zip(kept_elements(tensor.shape), tensor.values, strict=False))


def place_of(tensor: TensorState, index: Index, storages: Sequence[StorageState]) -> StorageSlot:
    """The slot of the drawn storage in which an element starts, whatever dtype each is read as."""
    slot = tensor.slot(index)
    for storage in storages:
        if storage.id == tensor.storage and storage.dtype != tensor.dtype:
            slot = slot * itemsize(tensor.dtype) // itemsize(storage.dtype)
    return (tensor.storage, slot)


def places_of(tensor: TensorState) -> set[StorageSlot]:
    """The slots of the elements that the trace keeps."""
    return {(tensor.storage, tensor.slot(index)) for index in kept_elements(tensor.shape)}
