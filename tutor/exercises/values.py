"""The numbers that fill an input: ones that count up, ordinary random ones, and awkward ones."""

import math
import random
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Literal, get_args

from tensor_tutor.tutor.exercises.formula import FormulaError, Number
from tensor_tutor.tutor.exercises.model import Domain
from tensor_tutor.tutor.i18n import _

Edge = Literal[
    "signs", "zeros", "ties", "negative", "bounds", "large", "fractions", "halves", "tiny", "least"
]
"""A kind of awkward values."""
EDGES: tuple[Edge, ...] = get_args(Edge)
FLOAT_EDGES: tuple[Edge, ...] = ("fractions", "halves", "tiny")

_TINY = 2**-10
"""Shows up a guard such as `clamp(min=0.001)` in a denominator, but not the usual `+ 1e-8`."""
_LARGE = range(100, 1000)
"""A sum of a few products of these is still exact in float32."""
_NEAR_HALVES = (0.5, 0.5, 0.5, 0.499, 0.501, 0.001, 0.999)
_SHARE_OF_TRUE: dict[Edge | None, float] = {"least": 0, "ties": 1, "zeros": 0.3}


@dataclass(frozen=True)
class Supply:
    """The values that one storage may be filled with."""

    size: int
    dtype: str
    usual: range | None
    """The file's `values`."""
    domain: Domain | None
    """Without one, values stay in the usual range, and differ wherever it has room."""

    def __post_init__(self) -> None:
        usual = self.usual
        if usual is not None and not (usual and all(fits(usual[n], self.dtype) for n in (0, -1))):
            cause = _("the range of `values` is empty, or too wide for {dtype}")
            raise FormulaError(cause.format(dtype=self.dtype))

    def counting(self, start: int) -> tuple[Number, ...]:
        """Values that a reader can follow by eye."""
        if self.dtype == "bool":
            return tuple(slot % 3 != 1 for slot in range(self.size))
        whole = self._range(range(start, start + self.size))
        return as_dtype(islice(cycle(whole), self.size), self.dtype)

    def drawn(
        self, chance: random.Random, edge: Edge | None = None, marks: Sequence[Number] = ()
    ) -> tuple[Number, ...]:
        """Random values. `marks` are numbers that the values may be compared with."""
        if self.dtype == "bool":
            share = _SHARE_OF_TRUE.get(edge, 0.6)
            return tuple(chance.random() < share for _slot in range(self.size))
        values = self._ordinary(chance)
        if edge is None:
            return as_dtype(values, self.dtype)
        low, high = self._limits()
        pool = [one for one in self._pool(edge, values, marks, chance) if low <= one <= high]
        if pool and self.domain is None:
            special = list(dict.fromkeys(pool))
            chance.shuffle(special)
            values = [*special, *(one for one in values if one not in special)][: self.size]
            values += chance.choices(special, k=self.size - len(values))
            chance.shuffle(values)
        elif pool:
            values = chance.choices(pool, k=self.size)
        return as_dtype(values, self.dtype)

    @property
    def _parts(self) -> int:
        # Quarters are exact in every float dtype, and show up an answer that rounds.
        return 4 if self.dtype.startswith("float") else 1

    def _range(self, otherwise: range) -> range:
        if self.usual is not None:
            return self.usual
        least = {"positive": 1, "non-negative": 0}.get(self.domain or "")
        if self.dtype == "uint8":
            return range(least or 0, 256)
        start = otherwise.start if least is None else max(least, otherwise.start)
        return range(start, start + len(otherwise))

    def _small(self) -> range:
        reach = self.size // self._parts + 5
        return self._range(range(-reach, reach + 1))

    def _ordinary(self, chance: random.Random) -> list[float]:
        whole, parts, size = self._small(), self._parts, self.size
        pool = range(whole[0] * parts, whole[-1] * parts + 1)
        drawn = chance.sample(pool, size) if size <= len(pool) else chance.choices(pool, k=size)
        return [value / parts for value in drawn]

    def _limits(self) -> tuple[float, float]:
        low, high = (0, 255) if self.dtype == "uint8" else (-math.inf, math.inf)
        if self.domain in (None, "values"):
            return self._small()[0], self._small()[-1]
        if self.domain == "positive":
            return (_TINY if self._parts > 1 else 1), high
        return (0 if self.domain == "non-negative" else low), high

    def _pool(
        self,
        edge: Edge,
        ordinary: list[float],
        marks: Sequence[Number],
        chance: random.Random,
    ) -> list[float]:
        """Values of one kind, some of which may lie beyond the limits."""
        low, high = self._limits()
        least = min(max(low, 0), high)
        zero, parts, draws = int(least), self._parts, range(2 * self.size + 8)
        if edge in FLOAT_EDGES and parts == 1:
            edge = "signs"
        match edge:
            case "signs":
                return [zero + step / parts for step in range(-3 * parts, 3 * parts + 1)]
            case "zeros":
                return [least] * len(ordinary) + ordinary
            case "least":
                return [least]
            case "ties":
                return ordinary[:2]
            case "negative":
                return [-abs(value) for value in ordinary if value]
            case "bounds":
                ends = [self._small()[0], self._small()[-1], 0, *marks, *marks]
                ends += [128, 255] if self.dtype == "uint8" else [-mark for mark in marks]
                near = [end + step / parts for end in ends for step in (-1, 0, 0, 1)]
                return [value for value in near if parts > 1 or value % 1 == 0]
            case "large":
                sizes = (chance.choice(_LARGE) + chance.randrange(parts) / parts for _n in draws)
                return [chance.choice((-1, 1)) * size for size in sizes]
            case "fractions":
                return [round(zero + chance.uniform(-1, 1), 3) for _n in draws]
            case "halves":
                return [round(zero + n + part, 3) for n in range(-5, 5) for part in _NEAR_HALVES]
            case "tiny":
                return [zero + step * _TINY for step in (-3, -1, 1, 3)]


def fits(value: float, dtype: str) -> bool:
    return 0 <= value < 256 if dtype == "uint8" else abs(value) < 2**31


def as_dtype(values: Iterable[float], dtype: str) -> tuple[Number, ...]:
    """The values as a tensor of this dtype holds them."""
    if dtype.startswith("float"):
        return tuple(array("f" if dtype == "float32" else "d", values))
    return tuple(map(bool if dtype == "bool" else int, values))
