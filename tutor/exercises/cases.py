"""The inputs that an answer is tried on: the file's examples, corners, edges and random ones."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import cycle, islice, product
from math import prod
from typing import Any, get_args

from tensor_tutor.tutor.engine.geometry.layout import Layout
from tensor_tutor.tutor.exercises.formula import FormulaError, Number, Plain, Range
from tensor_tutor.tutor.exercises.model import Domain, Exercise, KeyPath, LayoutKind, TensorInput
from tensor_tutor.tutor.exercises.values import EDGES, FLOAT_EDGES, Edge, Supply, as_dtype, fits
from tensor_tutor.tutor.exercises.worker.spelling import LARGEST_INPUT
from tensor_tutor.tutor.i18n import _

LEEWAY = 100
"""How many times the usual tolerance a float is given on awkward inputs and on hidden ones.

Awkward values magnify a right answer's rounding. And an answer that is nearly close enough is
judged on the plain visible inputs, which are the same for everyone, never on the luck of a seed.
"""

_RANDOM_CASES = 8
_MIXED_EDGES = 5
_SMALLEST_CORNERS = 8
_DRAWS = 50
_LAYOUTS: tuple[LayoutKind, ...] = get_args(LayoutKind)
_WIDER: tuple[Domain | None, ...] = ("any", "any", "non-negative", "positive", None)
_FREE_DIMS = [(), (1,), (2,), (3,), (2, 2), (2, 3), (3, 1), (1, 3), (2, 1, 3), (3, 2, 2)]
"""What `...` stands for in the corner cases."""
_USUAL_FREE_DIMS: tuple[int, ...] = (2, 3)


@dataclass(frozen=True)
class TensorCase:
    """One tensor to build: a whole storage, and a layout over it."""

    dtype: str
    memory: tuple[Number, ...]
    layout: Layout
    requires_grad: bool = False


@dataclass(frozen=True)
class Spelt:
    """A value that JSON lacks, such as a dtype or a slice."""

    code: str

    def __repr__(self) -> str:
        return self.code


@dataclass(frozen=True)
class LayerCase:
    """One of PyTorch's layers, as an input."""

    code: str
    state: dict[str, TensorCase]


def leaves(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """What an argument holds at any depth, each with the expression that reaches it."""
    if isinstance(value, tuple | list | dict):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(f"{name}[{key!r}]", part)
    else:
        yield name, value


@dataclass(frozen=True)
class Case:
    """The arguments of one call, by parameter."""

    arguments: dict[str, Any]
    """A `TensorCase` or numbers; in a Python exercise, also text, containers and the like."""
    seeded: bool = field(default=False, compare=False)
    leeway: int = field(default=1, compare=False)
    """A multiple of the usual tolerance. Above 1, the case is awkward or hidden."""
    weights: dict[str, TensorCase] = field(default_factory=dict)
    """For a module's parameters, by the solution's names."""
    random: tuple[str, ...] = field(default=(), compare=False)
    """Where the solution's outcome is random: `result`, or a module's `training`."""
    draws: int = field(default=0, compare=False)
    """How often those are repeated, to compare their distributions."""

    @cached_property
    def _leaves(self) -> dict[str, Any]:
        return dict(leaf for argument in self.arguments.items() for leaf in leaves(*argument))

    @cached_property
    def tensors(self) -> dict[str, TensorCase]:
        return {name: one for name, one in self._leaves.items() if isinstance(one, TensorCase)}

    @property
    def layers(self) -> dict[str, LayerCase]:
        return {name: one for name, one in self._leaves.items() if isinstance(one, LayerCase)}

    @property
    def size(self) -> tuple[int, ...]:
        """Orders cases for a reader: plain values, few elements, plain memory, small numbers."""
        tensors = self.tensors.values()
        numbers = [value for value in self.arguments.values() if isinstance(value, int)]
        return (
            self.leeway,
            sum(prod(tensor.layout.shape) for tensor in (*tensors, *self.weights.values()))
            + sum(len(one) if isinstance(one, str) else 1 for one in self._leaves.values()),
            sum(len(tensor.layout.shape) for tensor in tensors),
            sum(len(tensor.memory) for tensor in tensors),
            sum(abs(number) for number in numbers),
            self.seeded,
            sum(not tensor.layout.is_contiguous() for tensor in tensors),
        )


def make_cases(exercise: Exercise, seed: int) -> tuple[Case, ...]:
    """Every case, starting with the file's examples. A seed other than 0 adds hidden ones."""
    cases = [_example(exercise, number) for number in range(len(exercise.examples))]
    more = [*_corner_cases(exercise), *_random_cases(exercise, 0), *_edge_cases(exercise)]
    if seed:
        more += [replace(case, leeway=LEEWAY) for case in _random_cases(exercise, seed)]
    for case in more:
        if case not in cases:
            cases.append(case)
    return tuple(cases)


def try_formulas(exercise: Exercise) -> None:
    """Raise if a case cannot be made. This is quicker than making them all."""
    for number in range(len(exercise.examples)):
        _example(exercise, number)
    list(_corner_cases(exercise, every_layout=False))
    list(_random_cases(exercise, 0))


def first_example(exercise: Exercise) -> Case:
    return _example(exercise, 0)


def probes(exercise: Exercise, count: int, *, beyond: bool = False) -> list[Case]:
    """Many more cases of every kind, on which to test the exercise itself.

    With `beyond`, a tensor that has no domain is given values that an answer never meets.
    """
    chance = random.Random(f"{exercise.id}:probes:{beyond}")
    unsaid = [name for name in exercise.tensors if exercise.domain_of(name) is None]
    # Nobody is asked to rule out large values, which only an absurd answer treats differently.
    kinds = [None, *(edge for edge in EDGES if not (beyond and edge == "large"))]
    cases: dict[str, Case] = {}
    for turn in range(count if unsaid or not beyond else 0):
        if (numbers := _draw(exercise, chance, best_of=1 + turn % 2)) is not None:
            alike = chance.choice(kinds)
            edges = {n: alike if turn % 3 else chance.choice(kinds) for n in exercise.tensors}
            domains = {name: chance.choice(_WIDER) for name in unsaid if beyond}
            layout, dtype = chance.randrange(60), chance.randrange(60)
            free_dims = _free_dims(chance, least=0)
            case = _case(exercise, numbers, free_dims, layout, dtype, chance, edges, domains)
            # Only a difference that no rounding could explain is worth reporting.
            cases[repr(case.arguments)] = replace(case, leeway=10 * LEEWAY)
    return sorted(cases.values(), key=lambda case: case.size)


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
        if not (is_float or isinstance(nested, int)) or not fits(nested, dtype):
            return None
        return list(as_dtype([nested], dtype))
    if not isinstance(nested, list) or len(nested) != shape[0]:
        return None
    parts = [_flattened(part, shape[1:], dtype) for part in nested]
    return None if None in parts else [value for part in parts for value in part or ()]


def _corner_cases(exercise: Exercise, *, every_layout: bool = True) -> Iterator[Case]:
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
            for layout in range(layouts if every_layout else 1):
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


def _random_cases(exercise: Exercise, seed: int) -> Iterator[Case]:
    chance = random.Random(f"{exercise.id}:{seed}")
    for turn in range(_RANDOM_CASES):
        if (numbers := _draw(exercise, chance, largest=turn == 0)) is not None:
            yield _case(exercise, numbers, _free_dims(chance), turn, turn + turn // 4, chance)


def _edge_cases(exercise: Exercise) -> Iterator[Case]:
    """Each kind of awkward value in all tensors at once, then in mixtures, then all alone."""
    chance = random.Random(f"{exercise.id}:edges")
    names = list(exercise.tensors)
    plans = [(dict.fromkeys(names, edge), _draw(exercise, chance, best_of=3)) for edge in EDGES]
    for _turn in range(_MIXED_EDGES):
        plans.append(({name: chance.choice(EDGES) for name in names}, _draw(exercise, chance)))
    # Only in the smallest tensors is a sum sure to be small as well.
    smallest = _choose(exercise, (0,) * len(exercise.numbers))
    plans += [(dict.fromkeys(names, edge), smallest) for edge in FLOAT_EDGES if edge != "halves"]
    if exercise.thresholds or exercise.numbers.keys() - exercise.sizes.keys():
        # Many values around the lowest of the other numbers, which are likely thresholds too.
        choice = tuple(LARGEST_INPUT * (name in exercise.sizes) for name in exercise.numbers)
        plans.append((dict.fromkeys(names, "bounds"), _choose(exercise, choice)))
    for turn, (edges, numbers) in enumerate(plans):
        if numbers is not None:
            layout, free_dims = (0, _USUAL_FREE_DIMS) if turn < len(EDGES) else (turn, (2, 1, 2, 2))
            free_dims = () if numbers is smallest else free_dims
            dtype = _float_turn(exercise, turn) if set(edges.values()) & {*FLOAT_EDGES} else turn
            case = _case(exercise, numbers, free_dims, layout, dtype, chance, edges)
            yield replace(case, leeway=LEEWAY if names else 1)


def _float_turn(exercise: Exercise, turn: int) -> int:
    """The next turn on which the most tensors hold floats."""

    def floats(turn: int) -> int:
        dtypes = (one.dtype[turn % len(one.dtype)] for one in exercise.tensors.values())
        return sum(dtype.startswith("float") for dtype in dtypes)

    return max(range(turn, turn + 6), key=floats)


def _free_dims(chance: random.Random, least: int = 1) -> tuple[int, ...]:
    return tuple(chance.randint(1, 3) for _dim in range(chance.randint(least, 4)))


def _draw(
    exercise: Exercise, chance: random.Random, *, largest: bool = False, best_of: int = 1
) -> dict[str, int] | None:
    """A value for each number. Each size is the largest of `best_of` draws."""
    for _attempt in range(_DRAWS):
        numbers: dict[str, int] = {}
        for name in exercise.numbers:
            allowed = _allowed(exercise, name, numbers)
            if not allowed:
                break
            draws = chance.choices(allowed, k=best_of if name in exercise.sizes else 1)
            numbers[name] = allowed[-1] if largest else max(draws)
        else:
            return numbers
    return None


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
    edges: Mapping[str, Edge | None] | None = None,
    domains: Mapping[str, Domain | None] | None = None,
) -> Case:
    """`layouts` and `dtypes` say which of each tensor's own to take, counting round."""
    arguments: dict[str, TensorCase | Plain] = {}
    names = list(exercise.tensors)
    # Plain numbers come first, since a tensor's awkward values include them.
    for name in sorted(exercise.inputs, key=names.__contains__):
        given = exercise.inputs[name]
        try:
            if isinstance(given, TensorInput):
                place = names.index(name)
                # Random cases mix the layouts of their tensors; corner cases keep them alike.
                turn = layouts + (chance.randrange(len(_LAYOUTS)) if chance and place else 0)
                kind = given.layout[turn % len(given.layout)]
                dtype = given.dtype[dtypes % len(given.dtype)]
                shape = _shape(given, numbers, free_dims)
                layout, size = _lay_out(shape, kind, chance)
                usual = given.values.values(numbers) if given.values else None
                domain = (domains or {}).get(name) or exercise.domain_of(name)
                supply = Supply(size, dtype, usual, domain)
                if chance is None:
                    memory = supply.counting(10 * place)
                else:
                    marks = [one for one in arguments.values() if isinstance(one, int | float)]
                    marks += exercise.thresholds if edges else ()
                    memory = supply.drawn(chance, (edges or {}).get(name), marks)
                arguments[name] = TensorCase(dtype, memory, layout)
            else:
                arguments[name] = (
                    numbers[name] if isinstance(given, Range) else given.value(numbers)
                )
        except FormulaError as error:
            raise exercise.fault(("inputs", name), str(error)) from None
    return Case({name: arguments[name] for name in exercise.inputs}, seeded=chance is not None)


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
