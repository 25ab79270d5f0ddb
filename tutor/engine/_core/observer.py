"""What a watcher is told about each call: its arguments, its writes and its elements' sources."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, wraps
from itertools import islice
from typing import Any, NamedTuple, Protocol, TypeVar, cast

from ..geometry.layout import Layout
from .dtypes import DType
from .state import on_reset
from .storage import Storage
from .tensor import Tensor, tensors_in

Source = tuple[int, int]
"""Which operand, and which of its elements in reading order."""

Origin = Callable[[int], Iterable[Source]]
"""Gives the sources of one of a tensor's elements."""
_MOST_SOURCES = 4096

Function = TypeVar("Function", bound=Callable[..., Any])


class Written:
    """The slots of one storage that a call wrote to."""

    def __init__(self, storage: Storage, dtype: DType, where: Layout | Iterable[int]) -> None:
        self.storage = storage
        self.dtype = dtype
        self._where = where if isinstance(where, Layout) else dict.fromkeys(where)

    def slots(self) -> list[int]:
        where = self._where
        return list(dict.fromkeys(where.slots()) if isinstance(where, Layout) else where)

    def __contains__(self, slot: int) -> bool:
        where = self._where
        return where.element_at(slot) is not None if isinstance(where, Layout) else slot in where


class Visit(NamedTuple):
    """A node that a backward pass went through, and the gradient that reached it."""

    name: str
    tensor: Tensor | None
    shape: tuple[int, ...]
    next: tuple[int, ...]
    gradient: Tensor | None
    node: object
    """The `grad_fn` itself."""


class _Unknown(Exception):
    """An element passed through an operation that did not say where it came from."""


_Noted = tuple[Origin, int, Tensor]
"""With the count of writes at the time. The tensor is held so that its id is not reused."""


class Call:
    """One call that the learner wrote."""

    result: Any = None
    outputs: Sequence[Tensor] = ()
    error: BaseException | None = None
    dims: tuple[int, ...] = ()
    _just_written: Tensor | None = None

    def __init__(self, name: str, family: str, arguments: dict[str, Any]) -> None:
        self.name = name
        self.family = family
        self.arguments = arguments
        self.inputs: list[Tensor] = []
        for value in arguments.values():
            self.inputs += tensors_in(value)
        self.writes: list[Written] = []
        self.graph: list[Visit] = []
        self._noted: dict[int, _Noted] = {}
        for place, tensor in enumerate(self.inputs):
            if id(tensor) not in self._noted:
                self._noted[id(tensor)] = _input_origin(place), tensor._writes.count, tensor

    def sources(self, output: int, element: int) -> list[Source] | None:
        """The input elements that an output element came from; None if unknown or too many."""
        origin = self._origin(self.outputs[output])
        try:
            found = list(islice(origin(element), _MOST_SOURCES + 1))
        except (_Unknown, RecursionError):
            return None
        return found if len(found) <= _MOST_SOURCES else None

    def _note(self, tensor: Tensor, origin: Origin) -> None:
        self._noted[id(tensor)] = origin, tensor._writes.count, tensor

    def _origin(self, tensor: Tensor, writes_since: int = 0) -> Origin:
        """What was noted about a tensor holds only until something is written to it."""
        origin, writes, _tensor = self._noted.get(id(tensor)) or (_unknown_origin, 0, tensor)
        return origin if tensor._writes.count - writes <= writes_since else _unknown_origin

    def _compose(self, result: Tensor, operands: Sequence[object], step: Origin) -> None:
        """Follow one more operation, so that every origin leads back to the call's inputs."""
        origins: list[Origin] = []
        for operand in operands:
            if isinstance(operand, Tensor):
                origins.append(self._origin(operand, operand._writes is result._writes))
            else:
                origins.append(no_origin)
        if len(set(origins)) < len(origins):
            self._tell_repeats_apart(operands, origins)

        def composed(element: int) -> Iterator[Source]:
            for operand, source in step(element):
                yield from origins[operand](source)

        if self._just_written is result:
            self._just_written = None
            self._show_through(result, composed)
        self._note(result, composed)

    def _tell_repeats_apart(self, operands: Sequence[object], origins: list[Origin]) -> None:
        """In `cat([x, x])`, the second use of x is the call's second input."""
        places: dict[int, list[int]] = {}
        for place, tensor in enumerate(self.inputs):
            places.setdefault(id(tensor), []).append(place)
        uses: dict[int, int] = {}
        for n, operand in enumerate(operands):
            own = places.get(id(operand))
            if own and origins[n] is _input_origin(own[0]):
                use = uses[id(operand)] = uses.get(id(operand), -1) + 1
                origins[n] = _input_origin(own[min(use, len(own) - 1)])

    def _show_through(self, view: Tensor, origin: Origin) -> None:
        """A write to a view also changes the tensor that it was taken from."""
        for whole in {id(t): t for t in (view._base, *self.inputs[:1]) if t is not None}.values():
            if whole is not view and whole._writes is view._writes and whole.dtype is view.dtype:
                below = self._origin(whole, writes_since=1)
                self._note(whole, _overlay(whole._layout, below, view._layout, origin))


@cache
def _input_origin(place: int) -> Origin:
    return lambda element: [(place, element)]


def no_origin(element: int) -> list[Source]:
    """The origin of a constant."""
    return []


def _unknown_origin(element: int) -> list[Source]:
    raise _Unknown


def _overlay(whole: Layout, below: Origin, part: Layout, above: Origin) -> Origin:
    def origin(element: int) -> Iterable[Source]:
        inside = part.element_at(whole.slot(element))
        return below(element) if inside is None else above(inside)

    return origin


class Observer(Protocol):
    """Is told of each outermost call. Engine calls that it makes itself are not reported."""

    def before(self, call: Call) -> None: ...
    def after(self, call: Call) -> None: ...


class _Watch:
    observer: Observer | None = None
    library: Any = None
    """Makes the calls that `announced` marks, if someone wants to know of them."""
    call: Call | None = None
    """The call being recorded, if there is one."""
    guard: Callable[[Any, dict[str, Any]], None] | None = None
    """Sees each call's form and arguments first, once there are tensors that few calls may use."""
    depth = 0
    """How many engine calls are running, one inside another."""


watch = _Watch()


def set_observer(observer: Observer | None, library: object = None) -> None:
    watch.observer, watch.library = observer, library


def announced(kind: str) -> Callable[[Function], Function]:
    """Marks a call of a "module", "optimizer", "loader" or "state", which a trace takes whole."""

    def mark(function: Function) -> Function:
        @wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            if watch.library is None or watch.depth:
                return function(*args, **kwargs)
            return getattr(watch.library, kind)(function, *args, **kwargs)

        return cast(Function, call)

    return mark


class quiet:
    """A block whose engine calls are not steps."""

    def __enter__(self) -> None:
        watch.depth += 1

    def __exit__(self, *exception: object) -> None:
        watch.depth -= 1


def note_sources(result: Tensor, operands: Sequence[object], origin: Origin) -> None:
    """Say which operand elements each element of a result came from. It is asked only on demand."""
    if watch.call is not None:
        watch.call._compose(result, operands, origin)


def note_same_order(result: Tensor, operand: Tensor) -> None:
    """Say that each element came from the one at the same place in the operand's reading order."""
    note_sources(result, (operand,), _input_origin(0))


def note_broadcast_sources(result: Tensor, operands: Sequence[object]) -> None:
    """Say that each element came from the matching element of every operand."""
    if watch.call is None:
        return
    shape = result._layout.shape
    shapes = {n: t._layout.shape for n, t in enumerate(operands) if isinstance(t, Tensor)}

    def origin(element: int) -> list[Source]:
        return [(n, Layout.contiguous(s).expand(shape).slot(element)) for n, s in shapes.items()]

    watch.call._compose(result, operands, origin)


def note_dims(dims: Iterable[int]) -> None:
    """Say which dims the learner's own call works along."""
    if watch.call is not None and watch.depth == 1:
        watch.call.dims = tuple(dims)


def note_family(family: str) -> None:
    """Choose the picture of the learner's own call, where that depends on its arguments."""
    if watch.call is not None and watch.depth == 1:
        watch.call.family = family


def note_write(target: Tensor, where: Layout | Iterable[int]) -> None:
    """Count a write to a tensor, and report its slots."""
    target._writes.count += 1
    call = watch.call
    if call is not None:
        call._just_written = target
        if any(target._storage is tensor._storage for tensor in call.inputs):
            call.writes.append(Written(target._storage, target.dtype, where))


@on_reset
def _restore() -> None:
    watch.observer, watch.library, watch.call, watch.depth = None, None, None, 0
    watch.guard = None
