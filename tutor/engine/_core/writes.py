"""Writing into an existing tensor, and the rules about when that is allowed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from .._limits import check_elements
from ..geometry.layout import Layout
from .graph import adopt_history, tracking
from .modes import mode
from .nodes import edge_to
from .observer import note_broadcast_sources, note_write
from .results import bytes_of
from .tensor import Tensor


def check_writable(target: Tensor, *operands: object) -> None:
    """Autograd cannot follow a write that destroys the values of a leaf."""
    if target._inference and not mode.inference:
        raise RuntimeError(
            "Inplace update to inference tensor outside InferenceMode is not allowed.You can make "
            "a clone to get a normal tensor before doing inplace update.See "
            "https://github.com/pytorch/rfcs/pull/17 for more details."
        )
    if not tracking(target, *operands):
        return
    if target._view is not None and target._base is not None:
        target._view.check_rebase(target, directly=True)
        if target.requires_grad and target._base.is_leaf:
            raise RuntimeError(
                "a view of a leaf Variable that requires grad is being used in an in-place "
                "operation."
            )
    if target.requires_grad and target.is_leaf:
        raise RuntimeError(
            "a leaf Variable that requires grad is being used in an in-place operation."
        )


def check_no_internal_overlap(target: Tensor) -> None:
    """PyTorch notices shared slots only when a stride is 0."""
    if 0 in target._layout.strides and target._layout.repeats_slots():
        raise RuntimeError(
            "unsupported operation: more than one element of the written-to tensor refers to a "
            "single memory location. Please clone() the tensor before performing the operation."
        )


def _overlap(first: Tensor, second: object) -> str:
    """How two tensors share memory. PyTorch works this out only when both are dense."""
    if first is second:
        return "full"
    if not isinstance(second, Tensor) or first._storage is not second._storage:
        return "none"
    if not all(t.numel() and t._layout.is_dense() for t in (first, second)):
        return "none"
    (start1, end1), (start2, end2) = (
        (t._layout.offset * t.dtype.itemsize, t._layout.extent * t.dtype.itemsize)
        for t in (first, second)
    )
    if (start1, end1) == (start2, end2):
        return "full" if first._layout.strides == second._layout.strides else "partial"
    return "partial" if start1 < end2 and start2 < end1 else "none"


_OVERLAP = (
    "unsupported operation: some elements of the input tensor and the written-to tensor refer to "
    "a single memory location. Please clone() the tensor before performing the operation."
)


def check_no_partial_overlap(target: Tensor, other: object) -> None:
    if _overlap(target, other) == "partial":
        raise RuntimeError(_OVERLAP)


def check_no_overlap(target: Tensor, other: object) -> None:
    if _overlap(target, other) != "none":
        raise RuntimeError(_OVERLAP)


def _encode(target: Tensor, values: Iterable[Any]) -> bytes:
    return target.dtype.encode(target._signed(list(values)))


def write_values(target: Tensor, values: Iterable[Any]) -> None:
    """Replace every element, in reading order."""
    check_elements(target.numel())
    target._storage.write(target._layout, target.dtype, _encode(target, values))
    note_write(target, target._layout)


def write_elements(target: Tensor, elements: Sequence[int], values: Iterable[Any]) -> None:
    """Replace the elements at these places in reading order, one after another."""
    layout = target._layout
    if layout.is_contiguous():
        slots = [layout.offset + element for element in elements]
    else:
        slots = list(map(layout.slot, elements))
    target._storage.write_slots(slots, target.dtype, _encode(target, values))
    note_write(target, slots)


def write_tensor(target: Tensor, source: Tensor, layout: Layout) -> None:
    """Replace every element by the source's under a layout of the target's shape."""
    unset = [] if source._storage.blank is None else source._storage.unset(layout, source.dtype)
    if target._conjugated:
        write_values(target, source._values(layout))
    else:
        target._storage.write(target._layout, target.dtype, bytes_of(source, layout, target.dtype))
        note_write(target, target._layout)
    target._storage.mark_unset(target._layout, target.dtype, unset)


def overwrite(target: Tensor, result: Tensor) -> Tensor:
    """Store an out-of-place result in the target, along with its sources and its history."""
    tracked = tracking(target, result)
    old = edge_to(target) if tracked else None
    write_tensor(target, result, result._layout)
    note_broadcast_sources(target, (result,))
    if old is not None:
        adopt_history(target, old, result)
    return target
