"""Deciding when an operation's arithmetic runs: at once, when the result is read, or never."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from .. import _limits as limits
from .._limits import ON_META, Absence
from ..geometry.layout import Layout
from .devices import CPU, META, gpu
from .dtypes import DType
from .modes import mode
from .observer import watch
from .promises import Contents, Promise, first_absence, give_up
from .state import on_reset
from .storage import Storage
from .tensor import Tensor

Reads = Sequence[object]
"""Every tensor, and any random stream, that some arithmetic reads. Other things are ignored."""


_MOST_COPIED = 2**25
"""Memory that NumPy shares must be copied to be read later, which is done up to this many bytes."""


_WORK_FOR_PICTURES = 10_000_000
"""How much of what was put off is done in one run, only so that a picture can show it."""


class _Progress:
    keeping = False
    """Whether a promise is being kept. Nothing that it calls is put off again."""
    gave_up = 0
    """How many results have been too large."""
    spare_work = _WORK_FOR_PICTURES


progress = _Progress()


def is_quick(reads: Reads, work: int) -> bool:
    """Whether arithmetic can run at once, counting what was put off of the values that it reads."""
    for source in reads:
        contents = source._storage if isinstance(source, Tensor) else source
        if isinstance(contents, Contents) and not contents.ready:
            if contents.promise is None:
                return False
            work += contents.promise.cost
    most = limits.QUICK_WORK if limits.policy.puts_off else limits.MAX_WORK
    return (work <= most or progress.keeping) and gpu.working_on is not META


def later(
    make: Callable[[], Storage],
    layout: Layout,
    dtype: DType,
    reads: Reads,
    work: int,
    nbytes: int | None = None,
) -> Storage:
    """A storage for what `make` would give now: promised if that can be afforded, else absent."""
    nbytes = layout.extent * dtype.itemsize if nbytes is None else nbytes
    if nbytes >= 2**63:
        raise RuntimeError(f"Storage size calculation overflowed with sizes={list(layout.shape)}")
    tensors = list({id(t): t for t in reads if isinstance(t, Tensor)}.values())
    streams = [source for source in reads if isinstance(source, Contents)]
    absence = ON_META if gpu.working_on is META else None
    absence = absence or first_absence([*(tensor._storage for tensor in tensors), *streams])
    if absence is not None:
        return Storage.waiting(nbytes, None, absence)
    largest = max([nbytes // dtype.itemsize, layout.numel, *(t.numel() for t in tensors)])
    if largest <= limits.MAX_ELEMENTS and work <= limits.MAX_WORK:
        if any(not t._storage.resizable and t._storage.nbytes() > _MOST_COPIED for t in tensors):
            return make()
        frozen = list(map(_Frozen, tensors))
        needs = [*(each.contents for each in frozen), *(stream.snapshot() for stream in streams)]
        promise = Promise(lambda: _as_it_was(frozen, make), work, needs)
        if promise.is_affordable():
            return Storage.waiting(nbytes, promise, Absence(layout.shape))
    return Storage.waiting(nbytes, None, too_large(layout.shape))


def too_large(shape: Sequence[int]) -> Absence:
    absence = give_up(Absence(tuple(shape)))
    progress.gave_up += 1
    return absence


def blame_outputs(inputs: Sequence[Tensor], outputs: Sequence[Tensor]) -> None:
    """After a call that was too large: name its results, and not one that only it has seen."""
    if first_absence(tensor._storage for tensor in inputs) is None:
        for output in outputs:
            if output._layout.shape and output._storage.absence not in (None, ON_META):
                output._storage._wait_for(None, Absence(output._layout.shape))


class _Frozen:
    """What a tensor showed when work that reads it was put off."""

    def __init__(self, tensor: Tensor) -> None:
        self.tensor = tensor
        self.contents = tensor._storage.snapshot()
        self.reading = tensor._layout, tensor._dtype, tensor._conjugated


def _as_it_was(frozen: list[_Frozen], make: Callable[[], Storage]) -> Storage:
    """Run arithmetic unobserved, with its tensors turned back to what they showed at the time."""
    tensors = [each.tensor for each in frozen]
    present = [(t._storage, t._layout, t._dtype, t._conjugated) for t in tensors]
    outer = progress.keeping, watch.call, watch.depth, mode.grad, gpu.working_on
    try:
        progress.keeping, watch.call, mode.grad = True, None, False
        watch.depth, gpu.working_on = watch.depth + 1, CPU
        _show(tensors, ((each.contents.value, *each.reading) for each in frozen))
        return make()
    finally:
        _show(tensors, present)
        progress.keeping, watch.call, watch.depth, mode.grad, gpu.working_on = outer


def _show(tensors: list[Tensor], states: Iterable[tuple[Storage, Layout, DType, bool]]) -> None:
    for tensor, state in zip(tensors, states, strict=True):
        tensor._storage, tensor._layout, tensor._dtype, tensor._conjugated = state


def compute_if_cheap(tensor: Tensor) -> None:
    """For a result that will be drawn. A program that is past the limits is not slowed for that."""
    storage = tensor._storage
    if storage.promise is None or progress.gave_up or storage.promise.cost > progress.spare_work:
        return
    # Memory is a cost too.
    work = max(storage.promise.remaining_work(), storage.nbytes())
    if work <= progress.spare_work:
        progress.spare_work -= work
        storage.promise.keep()


def frozen_copy(tensor: Tensor) -> Tensor:
    """The tensor as it is now, outside the graph, for a gradient that reads it after a write."""
    storage = tensor._storage.copy()
    copy = Tensor._make(storage, tensor._layout, tensor._dtype)
    copy._conjugated = tensor._conjugated
    return copy


def has_values(*tensors: object) -> bool:
    """Whether the values of these tensors can be read, now or after some work."""
    return all(
        (t._storage.ready or t._storage.can_be_had()) and t.numel() <= limits.MAX_ELEMENTS
        for t in tensors
        if isinstance(t, Tensor)
    )


def known_values(tensor: Tensor) -> list[Any]:
    """For checking values: those that are absent break no rule, as on PyTorch's meta device."""
    return tensor._values() if has_values(tensor) else []


def surely_between(tensor: Tensor, least: float, most: float) -> bool:
    """Whether random numbers that are yet to be drawn will all lie in a range, ends included."""
    dtype, lowest, highest = tensor._storage.bounds or (None, 0, 0)
    return dtype is tensor.dtype and least <= lowest and highest <= most


def first_outside(index: Tensor, low: int, high: int, but: int | None = None) -> int | None:
    """The first known element that is neither in `range(low, high)` nor `but`, if there is one."""
    if surely_between(index, low, high - 1):
        return None
    return next((p for p in known_values(index) if not low <= p < high and p != but), None)


@on_reset
def _restore() -> None:
    vars(progress).clear()
