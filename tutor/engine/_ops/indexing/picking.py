"""Make a tensor by picking numbered elements of another: the base of every op that moves values.

Elements are numbered in reading order. One list of numbers gives an operation its values, its
sources and its gradient, so the three cannot disagree.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from math import prod
from typing import Any, NamedTuple

from ..._core import (
    Ints,
    Layout,
    Number,
    Tensor,
    check_elements,
    contiguous_strides,
    derive,
    note_sources,
    once,
    take_elements,
    track,
)

FILL = -1
"""In place of an element's number: this cell is filled with a constant."""


Elements = Callable[[], Sequence[int]]
"""Gives the numbers when they are needed. For a result with no values, they never are."""


class Chooser(NamedTuple):
    """An index tensor or a mask, and which of its elements made each choice."""

    tensor: Tensor
    element: Callable[[int], int] = lambda choice: choice


def pick(
    input: Tensor,
    elements: Elements,
    shape: Sequence[int],
    grad_fn: str,
    *,
    strides: tuple[int, ...] | None = None,
    fill: Number | None = None,
    choosers: Sequence[Chooser] = (),
    reads: Sequence[Tensor] = (),
    work: int = 0,
) -> Tensor:
    """A new tensor that holds these elements of `input`, and `fill` wherever one is FILL.

    `elements` may read the choosers' tensors, and those in `reads`, and costs `work`.
    """
    elements = once(elements)
    indices = [chooser.tensor for chooser in choosers]
    reads = [*indices, *reads]

    def with_fill() -> Iterable[Any]:
        values = [*input._values(), fill]  # FILL is -1, so it finds the last value.
        return map(values.__getitem__, elements())

    if fill is None:
        result = take_elements(input, elements, tuple(shape), strides, reads, work)
    else:
        result = derive(with_fill, shape, input.dtype, strides, reads=(input, *reads), work=work)

    def sources(at: int) -> list[tuple[int, int]]:
        picked = [] if elements()[at] == FILL else [(0, elements()[at])]
        return picked + [(n, chooser.element(at)) for n, chooser in enumerate(choosers, 1)]

    if result._storage.ready:
        note_sources(result, (input, *indices), sources)
    input_shape = input.shape

    def gradient(grad: Tensor) -> Tensor:
        return pile(grad, elements, input_shape, grad_fn, reads=reads, work=work)

    return track(result, grad_fn, (input, gradient, *reads))


def pile(
    input: Tensor,
    elements: Elements,
    shape: Sequence[int],
    grad_fn: str,
    *,
    reads: Sequence[Tensor] = (),
    work: int = 0,
) -> Tensor:
    """The reverse of `pick`: add each value of `input` to its element of a tensor of zeros."""
    elements = once(elements)

    def arithmetic() -> list[Any]:
        totals: list[Any] = [0] * (prod(shape) + 1)  # The spare cell takes whatever goes to FILL.
        for element, value in zip(elements(), input._values(), strict=True):
            totals[element] += value
        return totals[:-1]

    result = derive(arithmetic, shape, input.dtype, reads=(input, *reads), work=work)
    if result._storage.ready:
        landed = arrivals(elements)
        note_sources(result, (input,), lambda at: [(0, source) for source in landed(at)])
    input_shape = input.shape

    def gradient(grad: Tensor) -> Tensor:
        return pick(grad, elements, input_shape, grad_fn, fill=0, reads=reads, work=work)

    return track(result, grad_fn, (input, gradient))


def arrivals(elements: Elements) -> Callable[[int], list[int]]:
    """A function that tells where in `elements` a number occurs. It does no work until asked."""
    places: dict[int, list[int]] = {}

    def find(element: int) -> list[int]:
        if not places:
            for place, target in enumerate(elements()):
                places.setdefault(target, []).append(place)
        return places.get(element, [])

    return find


def grid(shape: Sequence[int], positions: Sequence[Sequence[int]]) -> list[int]:
    """The elements at every combination of these positions, given for each dim of `shape`."""
    count = prod(map(len, positions))
    check_elements(count)
    if count == 0:
        return []
    elements = [0]
    for along, stride in zip(positions, contiguous_strides(tuple(shape)), strict=True):
        steps = [position * stride for position in along]
        if FILL in along or FILL in elements:
            elements = [
                FILL if start < 0 or step < 0 else start + step
                for start in elements
                for step in steps
            ]
        else:
            elements = [start + step for start in elements for step in steps]
    return elements


def along_dim(shape: Sequence[int], dim: int, positions: Sequence[int]) -> list[int]:
    """The elements of whole slices of `shape`, taken at these positions along one dim."""
    shape = shape or (1,)
    return grid(shape, [positions if d == dim else range(size) for d, size in enumerate(shape)])


def numbering(shape: Sequence[int]) -> Layout:
    """A layout whose slots are the numbers of the elements: view it to see where they go."""
    return Layout.contiguous(tuple(shape))


def as_ints(given: Ints) -> tuple[int, ...]:
    return (given,) if isinstance(given, int) else tuple(given)


def resized(shape: Sequence[int], dim: int, size: int) -> tuple[int, ...]:
    """`shape` with another size at `dim`."""
    return tuple(size if d == dim else old for d, old in enumerate(shape))
