"""Writing into an existing tensor, and the rules about when that is allowed."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from .._limits import check_elements
from ..geometry.layout import Layout
from .devices import META
from .graph import adopt_history, tracking
from .modes import mode
from .nodes import edge_to
from .observer import note_broadcast_sources, note_write
from .postponing import Reads, is_quick, later
from .results import BYTE_MOVES_A_STEP, bytes_of
from .storage import Storage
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


def covers_storage(target: Tensor) -> bool:
    layout = target._layout
    return layout.numel * target.dtype.itemsize == target._storage.nbytes() and layout.is_dense()


def can_write_now(target: Tensor, reads: Reads, work: int, everywhere: bool = True) -> bool:
    """Whether `change` would write at once. NumPy reads its arrays unseen, so those never wait."""
    storage = target._storage
    if storage.ready:
        return is_quick(reads, work) or not storage.resizable
    keeps_nothing = everywhere and covers_storage(target)
    return storage.device is not META and is_quick(
        reads if keeps_nothing else (*reads, target), work
    )


def change(
    target: Tensor,
    write: Callable[[Tensor], None],
    reads: Reads,
    work: int,
    everywhere: bool = True,
) -> None:
    """Like `derive`, for arithmetic that writes to the tensor that it is given.

    If it is too large, or reads absent values, the target's whole storage is left with none.
    """
    storage = target._storage
    now = can_write_now(target, reads, work, everywhere)
    if now and storage.ready:
        write(target)
        return
    if storage.device is META:
        return
    # A stand-in is written to, so that what the write reads of this storage stays as it was.
    nbytes, into = storage.nbytes(), target._alias()
    rest = None if everywhere and covers_storage(target) else target._alias()

    def make() -> Storage:
        into._storage = Storage(nbytes) if rest is None else rest._storage.copy()
        write(into)
        return into._storage

    if now and rest is not None:
        write(target)
    elif now:
        storage.replace(make())
    else:
        work += nbytes // (target.dtype.itemsize * BYTE_MOVES_A_STEP)
        storage.replace(later(make, target._layout, target.dtype, (*reads, rest), work, nbytes))


def write_values(
    target: Tensor, arithmetic: Callable[[], Iterable[Any]], reads: Reads = (), work: int = 0
) -> None:
    """Replace every element, in reading order. The arguments are those of `derive`."""

    def write(into: Tensor) -> None:
        check_elements(into.numel())
        into._storage.write(into._layout, into.dtype, _encode(into, arithmetic()))

    change(target, write, reads, max(work, target.numel()))
    note_write(target, target._layout)


def write_elements(
    target: Tensor, changes: Callable[[], dict[int, Any]], reads: Reads, work: int
) -> None:
    """Replace some elements: `changes` gives the new value for each place in reading order."""
    slots: list[int] = []

    def write(into: Tensor) -> None:
        layout, values = into._layout, changes()
        if layout.is_contiguous():
            slots.extend([layout.offset + element for element in values])
        else:
            slots.extend(map(layout.slot, values))
        into._storage.write_slots(slots, into.dtype, _encode(into, values.values()))

    change(target, write, reads, work, everywhere=False)
    note_write(target, slots if target._storage.ready else target._layout)


def write_tensor(target: Tensor, source: Tensor, layout: Layout) -> None:
    """Replace every element by the source's under a layout of the target's shape."""

    def write(into: Tensor) -> None:
        storage, dtype = into._storage, into.dtype
        unset = [] if source._storage.blank is None else source._storage.unset(layout, source.dtype)
        if into._conjugated:
            storage.write(into._layout, dtype, _encode(into, source._values(layout)))
        else:
            storage.write(into._layout, dtype, bytes_of(source, layout, dtype))
        storage.mark_unset(into._layout, dtype, unset)

    change(target, write, (source,), layout.numel)
    note_write(target, target._layout)


def overwrite(target: Tensor, result: Tensor) -> Tensor:
    """Store an out-of-place result in the target, along with its sources and its history."""
    tracked = tracking(target, result)
    old = edge_to(target) if tracked else None
    write_tensor(target, result, result._layout)
    note_broadcast_sources(target, (result,))
    if old is not None:
        adopt_history(target, old, result)
    return target
