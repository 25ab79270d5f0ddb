"""Put values into numbered elements of a tensor: the base of scatter and indexed assignment."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable, Sequence
from functools import wraps
from math import prod
from typing import Any, NamedTuple, ParamSpec

from ..._core import (
    Number,
    Refusal,
    Tensor,
    also_save,
    check_no_internal_overlap,
    check_no_overlap,
    check_writable,
    derive,
    frozen_copy,
    is_grad_enabled,
    note_sources,
    once,
    operation,
    overload_of,
    preserved_strides,
    shape_of,
    take_elements,
    track,
    track_write,
    tracking,
    without_values,
    write_elements,
    write_values,
)
from .picking import FILL, Chooser, Elements, arrivals, pick, pile

P = ParamSpec("P")

NO_DERIVATIVE = "NotImplemented"
"""The grad_fn of `scatter` with `reduce`, which PyTorch cannot go back through."""

# What PyTorch saves for the backward pass, where that is not just the indices.
_ONLY_ADD = ("IndexAddBackward0", "ScatterAddBackward0")
_SAVE_SOURCE = ("IndexAddBackward0", "IndexCopyBackward0", "PutBackward0")
_SAVE_EVERYTHING = ("IndexReduceBackward0", "ScatterReduceBackward0")

_COMBINE: dict[str, Callable[[Any, Any], Any]] = {
    "sum": operator.add,
    "mean": operator.add,
    "prod": operator.mul,
    # Only nan differs from itself, and nan wins.
    "amax": lambda old, new: new if new > old or new != new else old,
    "amin": lambda old, new: new if new < old or new != new else old,
}


class Placement(NamedTuple):
    """A plan for a series of writes: write number n goes to `elements()[n]` of `target`."""

    target: Tensor
    writes: int | None
    """How many there are. None if a mask with no values decides that."""
    elements: Elements
    source: Tensor | Number
    taken: Elements
    """The element of `source` that each write takes. Unused when the source is a number."""
    grad_fn: str
    choosers: Sequence[Chooser] = ()
    reduce: str | None = None
    """How a value combines with the one already there. With None it replaces it."""
    include_self: bool = True
    alpha: Number = 1
    keeps_layout: bool = False
    """Whether the out-of-place result is laid out like the target, or row by row."""
    used_shape: Sequence[int] | None = None
    """For a scatter, the corner of `source` that is read. PyTorch's gradient has that shape."""

    def copy(self, result: Tensor | None = None) -> Tensor:
        """Carry out the plan on a copy of the target, made in `result` if that is given."""
        plan, target = self._checked(), self.target
        edges = plan._edges()

        def arithmetic() -> list[Any]:
            values = target._values()
            for element, value in plan._changes().items():
                values[element] = value
            return values

        reads, work = (target, self.source, *self._indices()), self.writes or 0
        if result is None:
            strides = preserved_strides(target._layout) if self.keeps_layout else None
            result = derive(arithmetic, target.shape, target.dtype, strides, reads=reads, work=work)
        else:
            write_values(result, arithmetic, reads, work)
        plan._note_sources(result)
        track(result, self.grad_fn, *edges)
        return also_save(result, target, result) if self.grad_fn in _SAVE_EVERYTHING else result

    def write(self) -> Tensor:
        """Carry out the plan on the target itself."""
        plan, target = self._checked(), self.target
        edges = plan._edges()
        reads = (target, self.source, *self._indices())
        most = target.numel() if self.writes is None else self.writes
        write_elements(target, plan._changes, reads, most)
        plan._note_sources(target)
        track_write(target, self.grad_fn, *edges)
        if edges and self.grad_fn in _SAVE_EVERYTHING and target._base is None:
            also_save(target, target)
        return target

    def _indices(self) -> list[Tensor]:
        return [chooser.tensor for chooser in self.choosers]

    def _checked(self) -> Placement:
        """The plan with its numbers in the target's dtype, and its lists made once at most."""
        source, alpha, dtype = self.source, self.alpha, self.target.dtype
        if not isinstance(source, Tensor):
            source = dtype.checked(source)
        elif alpha != 1:
            dtype.checked(alpha)
        return self._replace(source=source, elements=once(self.elements), taken=once(self.taken))

    def _incoming(self) -> list[Any]:
        if not isinstance(self.source, Tensor):
            return [self.source] * len(self.elements())
        values = self.source._values()
        if self.alpha != 1:
            alpha = self.target.dtype.checked(self.alpha)
            values = [value * alpha for value in values]
        return [values[element] for element in self.taken()]

    def _changes(self) -> dict[int, Any]:
        """The final value of each element that is written to."""
        writes = zip(self.elements(), self._incoming(), strict=True)
        if self.reduce is None:
            return dict(writes)
        combine, dtype = _COMBINE[self.reduce], self.target.dtype
        changes = self._starting_values()
        for element, value in writes:
            if element in changes:
                value = dtype.cast(combine(changes[element], value))
            changes[element] = value
        if self.reduce == "mean":
            divide = operator.floordiv if dtype.is_integer else operator.truediv
            for element, count in Counter(self.elements()).items():
                changes[element] = divide(changes[element], count + self.include_self)
        return changes

    def _starting_values(self) -> dict[int, Any]:
        if not self.include_self:
            return {}
        elements = self.elements()
        found = take_elements(self.target, self.elements, (len(elements),))
        return dict(zip(elements, found._values(), strict=True))

    def _note_sources(self, result: Tensor) -> None:
        if not result._storage.ready:
            return
        landed = arrivals(self.elements)
        has_source = isinstance(self.source, Tensor)

        def sources(element: int) -> list[tuple[int, int]]:
            writes = landed(element)
            keeps_old = not writes or (self.reduce is not None and self.include_self)
            found = [(0, element)] if keeps_old else []
            for write in writes if self.reduce else writes[-1:]:
                if has_source:
                    found.append((1, self.taken()[write]))
                found += [(n, by.element(write)) for n, by in enumerate(self.choosers, 2)]
            return found

        note_sources(result, (self.target, self.source, *self._indices()), sources)

    def _edges(self) -> list[Any]:
        target, source, name = self.target, self.source, self.grad_fn
        if not tracking(target, source):
            return []
        shape, indices, before = target.shape, self._indices(), self
        reads: list[object] = [*indices]
        if self.reduce not in (None, "sum"):
            # These gradients depend on the values, which the plan is about to overwrite.
            old_source = frozen_copy(source) if isinstance(source, Tensor) else source
            before = self._replace(target=frozen_copy(target), source=old_source)
            reads += (before.target, old_source)
        shares = once(before._shares)

        def scaled(grad: Tensor, factors: Callable[[], Sequence[Any]]) -> Tensor:
            if name == NO_DERIVATIVE:
                raise RuntimeError("derivative for aten::scatter is not implemented")
            if self.reduce == "prod" and is_grad_enabled():
                raise Refusal("A second derivative of a scattered product")
            return grad * derive(factors, grad.shape, grad.dtype, reads=reads).conj()

        def kept() -> list[int]:
            written = set(self.elements())
            return [FILL if element in written else element for element in range(prod(shape))]

        def to_target(grad: Tensor) -> Tensor:
            if self.reduce is None:
                return pick(grad, kept, shape, name, fill=0, reads=indices)
            return scaled(grad, lambda: [shares()[0].get(e, 1) for e in range(prod(shape))])

        def to_source(grad: Tensor) -> Tensor:
            if self.writes is None:
                return grad.sum() * without_values(shape_of(source), grad.dtype, reads=indices)
            arrived = pick(grad, self.elements, (self.writes,), name, reads=indices)
            arrived = scaled(arrived, lambda: shares()[1])
            if self.used_shape is not None:
                return arrived.reshape(self.used_shape)
            return pile(arrived, self.taken, shape_of(source), name, reads=indices)

        if not isinstance(source, Tensor):
            return [(target, to_target, *indices)]
        with_source = [*indices, source]
        if name in _SAVE_EVERYTHING:
            return [(target, to_target, *with_source), (source, to_source, *with_source)]
        return [
            (target, lambda grad: grad) if name in _ONLY_ADD else (target, to_target, *indices),
            (source, to_source, *(with_source if name in _SAVE_SOURCE else indices)),
        ]

    def _shares(self) -> tuple[dict[int, Any], list[Any]]:
        """How much the result depends on each overwritten value, and on each written one."""
        new: list[Any] = [self.alpha] * len(self.elements())
        if self.reduce is None:
            return {}, new
        old: dict[int, Any] = dict.fromkeys(self.elements(), int(self.include_self))
        if self.reduce == "sum":
            return old, new
        start, incoming, landed = self.target._values(), self._incoming(), arrivals(self.elements)
        # PyTorch counts an old value among the ties even if it took no part. That share is lost.
        counts_old = self.include_self or self.reduce in ("amax", "amin")
        for element, result in self._changes().items():
            terms = [incoming[write] for write in landed(element)]
            if counts_old:
                terms.append(start[element])
            shares = _derivatives(self.reduce, terms, result)
            if counts_old:
                share = shares.pop()
                old[element] = share if self.include_self else 0
            for write, share in zip(landed(element), shares, strict=True):
                new[write] = share
        return old, new


def _derivatives(reduce: str, terms: list[Any], result: Any) -> list[Any]:
    """The derivative of a reduction with respect to each of its terms."""
    if reduce == "mean":
        return [1 / len(terms)] * len(terms)
    if reduce == "prod":
        return [prod(terms[:n] + terms[n + 1 :]) for n in range(len(terms))]
    ties = terms.count(result) or 1
    return [(term == result) / ties for term in terms]


def _on_a_copy(planner: Callable[P, Placement]) -> Callable[P, Tensor]:
    @wraps(planner)
    def run(*args: P.args, **kwargs: P.kwargs) -> Tensor:
        return planner(*args, **kwargs).copy()

    return run


def _in_place(planner: Callable[P, Placement]) -> Callable[P, Tensor]:
    @wraps(planner)
    def run(*args: P.args, **kwargs: P.kwargs) -> Tensor:
        plan = planner(*args, **kwargs)
        _check_can_write(plan)
        return plan.write()

    return run


def placing(
    *, out: bool = True, overload: Callable[..., Placement] | None = None
) -> Callable[[Callable[P, Placement]], Callable[P, Tensor]]:
    """Define the operations `NAME` and `NAME_` from a function that plans their writes."""

    def define(planner: Callable[P, Placement]) -> Callable[P, Tensor]:
        name = planner.__name__ + "_"
        writing = operation("scatter", name=name, function=False)(_in_place(planner))
        copying = operation("scatter", out=out)(_on_a_copy(planner))
        if overload is not None:
            overload_of(writing)(_in_place(overload))
            overload_of(copying)(_on_a_copy(overload))
        return copying

    return define


def _check_can_write(plan: Placement) -> None:
    check_writable(plan.target, plan.source)
    check_no_internal_overlap(plan.target)
    for operand in (plan.source, *(chooser.tensor for chooser in plan.choosers)):
        check_no_overlap(plan.target, operand)
