"""The inputs that an answer is tried on: the file's examples, the corner cases, and seeded ones."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, islice, product
from math import prod
from typing import Any, get_args

from tensor_tutor.tutor.engine.geometry.layout import Layout
from tensor_tutor.tutor.exercises.formula import FormulaError, Number, Plain, Range
from tensor_tutor.tutor.exercises.model import Dtype, Exercise, KeyPath, LayoutKind, TensorInput
from tensor_tutor.tutor.i18n import _

LARGEST_INPUT = 2048
"""In elements."""

_RANDOM_CASES = 16
_SMALLEST_CORNERS = 8
_DRAWS = 50
_LAYOUTS: tuple[LayoutKind, ...] = get_args(LayoutKind)
_FREE_DIMS = [(), (1,), (2,), (3,), (2, 2), (2, 3), (3, 1), (1, 3), (2, 1, 3), (3, 2, 2)]
"""What `...` stands for in the corner cases."""
_USUAL_FREE_DIMS: tuple[int, ...] = (2, 3)


@dataclass(frozen=True)
class TensorCase:
    """One tensor to build: a whole storage, and a layout over it."""

    dtype: str
    memory: tuple[Number, ...]
    layout: Layout


@dataclass(frozen=True)
class Case:
    """The arguments of one call, by parameter."""

    arguments: dict[str, TensorCase | Plain]
    seeded: bool = False

    @cached_property
    def tensors(self) -> dict[str, TensorCase]:
        arguments = self.arguments.items()
        return {name: value for name, value in arguments if isinstance(value, TensorCase)}

    @property
    def size(self) -> tuple[int, ...]:
        """Orders cases for a reader: few elements, then plain memory, then plain numbers."""
        tensors = self.tensors.values()
        numbers = [value for value in self.arguments.values() if isinstance(value, int)]
        return (
            sum(prod(tensor.layout.shape) for tensor in tensors),
            sum(len(tensor.layout.shape) for tensor in tensors),
            sum(len(tensor.memory) for tensor in tensors),
            sum(abs(number) for number in numbers),
            self.seeded,
            sum(not tensor.layout.is_contiguous() for tensor in tensors),
        )


def make_cases(exercise: Exercise, seed: int) -> tuple[Case, ...]:
    """Every case, starting with the file's examples. Only the last ones depend on `seed`."""
    cases = [_example(exercise, number) for number in range(len(exercise.examples))]
    for case in (*_corner_cases(exercise), *_seeded_cases(exercise, seed)):
        if case not in cases:
            cases.append(case)
    return tuple(cases)


def _example(exercise: Exercise, number: int) -> Case:
    given = exercise.examples[number]
    place: KeyPath = ("examples", number)
    numbers: dict[str, int] = {}
    for name in exercise.numbers:
        value = given.get(name)
        allowed = _allowed(exercise, name, numbers)
        if value is None and len(allowed) == 1:
            value = allowed[0]
        if type(value) is not int or value not in allowed:
            cause = _("the example needs `{name}`, a whole number from {low} to {high}")
            cause = cause.format(name=name, low=allowed.start, high=allowed.stop - 1)
            raise exercise.fault((*place, name), cause)
        numbers[name] = value
    arguments = _case(exercise, numbers, _USUAL_FREE_DIMS, layouts=0, dtypes=0).arguments
    for name in given.keys() - numbers.keys():
        tensor = arguments.get(name)
        if not isinstance(tensor, TensorCase):
            cause = _("`{name}` is not a size, a range or a tensor of this exercise")
            raise exercise.fault((*place, name), cause.format(name=name))
        values = _flattened(given[name], tensor.layout.shape, tensor.dtype)
        if values is None:
            cause = _("`{name}` must be nested lists of {dtype} values with shape {shape}")
            cause = cause.format(name=name, dtype=tensor.dtype, shape=tensor.layout.shape)
            raise exercise.fault((*place, name), cause)
        memory = list(tensor.memory)
        for slot, element in zip(tensor.layout.slots(), values, strict=True):
            memory[slot] = element
        arguments[name] = TensorCase(tensor.dtype, tuple(memory), tensor.layout)
    return Case(arguments)


def _flattened(nested: Any, shape: tuple[int, ...], dtype: str) -> list[Number] | None:
    """The values of nested lists, or None unless they have this shape and fit this dtype."""
    if not shape:
        is_float = dtype.startswith("float") and isinstance(nested, float)
        if not (is_float or isinstance(nested, int)) or not _fits(nested, dtype):
            return None
        return [_as_dtype(nested, dtype)]
    if not isinstance(nested, list) or len(nested) != shape[0]:
        return None
    parts = [_flattened(part, shape[1:], dtype) for part in nested]
    return None if None in parts else [value for part in parts for value in part or ()]


def _corner_cases(exercise: Exercise) -> Iterator[Case]:
    """Size 1, square and non-square shapes, each in every layout, with values that count up."""
    tensors = exercise.tensors.values()
    layouts = max((len(tensor.layout) for tensor in tensors), default=1)
    dtypes = max((len(tensor.dtype) for tensor in tensors), default=1)
    count = len(exercise.numbers)
    # A choice says, for each number, how far above its lowest value it is.
    smallest = sorted(islice(product((0, 1), repeat=count), 256), key=sum)[:_SMALLEST_CORNERS]
    square = (1,) * count
    rising = tuple(islice(cycle((1, 2, 3)), count))
    falling = tuple(islice(cycle((2, 1)), count))
    corners = [(choice, _USUAL_FREE_DIMS) for choice in (square, rising, falling, (2,) * count)]
    if any(None in tensor.shape for tensor in tensors):
        corners += [(choice, dims) for dims in _FREE_DIMS for choice in ((0,) * count, square)]
    else:
        corners += [(choice, ()) for choice in smallest]
    for choice, free_dims in corners:
        numbers = _choose(exercise, choice)
        if numbers is not None:
            for layout in range(layouts):
                yield _case(exercise, numbers, free_dims, layouts=layout, dtypes=0)
    if (numbers := _choose(exercise, rising)) is not None:
        for dtype in range(dtypes):
            yield _case(exercise, numbers, _USUAL_FREE_DIMS, layouts=0, dtypes=dtype)


def _choose(exercise: Exercise, choice: tuple[int, ...]) -> dict[str, int] | None:
    """None when the earlier numbers leave a later range empty."""
    numbers: dict[str, int] = {}
    for name, step in zip(exercise.numbers, choice, strict=True):
        allowed = _allowed(exercise, name, numbers)
        if not allowed:
            return None
        numbers[name] = allowed[min(step, len(allowed) - 1)]
    return numbers


def _seeded_cases(exercise: Exercise, seed: int) -> Iterator[Case]:
    chance = random.Random(f"{exercise.id}:{seed}")
    for turn in range(_RANDOM_CASES):
        for _attempt in range(_DRAWS):
            numbers = _draw(exercise, chance, largest=turn == 0)
            if numbers is not None:
                free_dims = tuple(chance.randint(1, 3) for _dim in range(chance.randint(1, 4)))
                yield _case(exercise, numbers, free_dims, turn, turn // 4, chance)
                break


def _draw(exercise: Exercise, chance: random.Random, *, largest: bool) -> dict[str, int] | None:
    numbers: dict[str, int] = {}
    for name in exercise.numbers:
        allowed = _allowed(exercise, name, numbers)
        if not allowed:
            return None
        numbers[name] = allowed[-1] if largest else chance.choice(allowed)
    return numbers


def _allowed(exercise: Exercise, name: str, numbers: dict[str, int]) -> range:
    place = ("sizes" if name in exercise.sizes else "inputs", name)
    try:
        allowed = exercise.numbers[name].values(numbers)
    except FormulaError as error:
        raise exercise.fault(place, str(error)) from None
    if max(abs(allowed.start), abs(allowed.stop)) > LARGEST_INPUT:
        cause = _("a range must stay between -{limit} and {limit}")
        raise exercise.fault(place, cause.format(limit=LARGEST_INPUT - 1))
    return allowed


def _case(
    exercise: Exercise,
    numbers: dict[str, int],
    free_dims: tuple[int, ...],
    layouts: int,
    dtypes: int,
    chance: random.Random | None = None,
) -> Case:
    """`layouts` and `dtypes` say which of each tensor's own to take, counting round."""
    arguments: dict[str, TensorCase | Plain] = {}
    for name, given in exercise.inputs.items():
        try:
            if isinstance(given, TensorInput):
                place = list(exercise.tensors).index(name)
                # Seeded cases mix the layouts of their tensors; corner cases keep them alike.
                turn = layouts + (chance.randrange(len(_LAYOUTS)) if chance and place else 0)
                kind = given.layout[turn % len(given.layout)]
                dtype = given.dtype[dtypes % len(given.dtype)]
                shape = _shape(given, numbers, free_dims)
                layout, size = _lay_out(shape, kind, chance)
                memory = _memory(size, dtype, given.values, numbers, place, chance)
                arguments[name] = TensorCase(dtype, memory, layout)
            else:
                arguments[name] = (
                    numbers[name] if isinstance(given, Range) else given.value(numbers)
                )
        except FormulaError as error:
            raise exercise.fault(("inputs", name), str(error)) from None
    return Case(arguments, seeded=chance is not None)


def _shape(
    given: TensorInput, numbers: dict[str, int], free_dims: tuple[int, ...]
) -> tuple[int, ...]:
    shape: list[int] = []
    for dim in given.shape:
        shape += free_dims if dim is None else [dim.whole(numbers)]
    if any(size < 0 for size in shape) or prod(max(size, 1) for size in shape) > LARGEST_INPUT:
        cause = _("the shape can be {shape}; it needs from 0 to {limit} elements")
        raise FormulaError(cause.format(shape=tuple(shape), limit=LARGEST_INPUT))
    return tuple(shape)


def _lay_out(
    shape: tuple[int, ...], kind: LayoutKind, chance: random.Random | None
) -> tuple[Layout, int]:
    """The layout, and the number of slots in storage."""
    innermost_first = list(reversed(range(len(shape))))
    spaced = None
    offset = 0
    if kind == "permuted":
        innermost_first.reverse()
        if chance and len(shape) > 2:
            chance.shuffle(innermost_first)
    elif kind == "offset":
        offset = chance.randint(1, 4) if chance else 2
    elif kind == "stepped" and shape:
        spaced = chance.randrange(len(shape)) if chance else len(shape) - 1
        offset = chance.randint(0, 2) if chance else 0
    repeated = None
    if kind == "expanded" and shape:
        repeated = chance.randrange(len(shape)) if chance else 0

    strides = [0] * len(shape)
    filled = 1
    for dim in innermost_first:
        if dim != repeated:
            strides[dim] = filled * (2 if dim == spaced else 1)
            filled = strides[dim] * max(shape[dim], 1)
    return Layout(shape, tuple(strides), offset), offset + filled


def _memory(
    size: int,
    dtype: Dtype,
    values: Range | None,
    numbers: dict[str, int],
    place: int,
    chance: random.Random | None,
) -> tuple[Number, ...]:
    """Values that differ from each other wherever their range allows."""
    # Quarters are exact in every float dtype, and show up an answer that rounds.
    parts = 4 if dtype.startswith("float") else 1
    reach = size // parts + 5
    whole = range(10 * place, 10 * place + size) if chance is None else range(-reach, reach + 1)
    if values is not None:
        whole = values.values(numbers)
        if not whole or not (_fits(whole[0], dtype) and _fits(whole[-1], dtype)):
            cause = _("the range of `values` is empty, or too wide for {dtype}")
            raise FormulaError(cause.format(dtype=dtype))
    elif dtype == "uint8":
        whole = range(256)
    if dtype == "bool":
        return tuple(chance.random() < 0.6 if chance else slot % 3 != 1 for slot in range(size))
    if chance is None:
        return tuple(_as_dtype(value, dtype) for value in islice(cycle(whole), size))
    pool = range(whole[0] * parts, whole[-1] * parts + 1)
    drawn = chance.sample(pool, size) if size <= len(pool) else chance.choices(pool, k=size)
    return tuple(_as_dtype(value / parts, dtype) for value in drawn)


def _fits(value: float, dtype: str) -> bool:
    return 0 <= value < 256 if dtype == "uint8" else abs(value) < 2**31


def _as_dtype(value: float, dtype: str) -> Number:
    if dtype == "bool":
        return bool(value)
    return float(value) if dtype.startswith("float") else int(value)
