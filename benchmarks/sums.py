"""The engine's sums and matrix product, beside the best of several plain-Python loops."""

from array import array
from collections.abc import Callable, Iterator
from functools import partial
from math import isclose
from operator import mul
from typing import Any

from benchmarks.measuring import Result, require, side_by_side, within
from tensor_tutor.tutor import engine

torch: Any = engine
ROWS, COLUMNS, SIDE = 250, 400, 64
TARGET = 3

Rows = list[list[float]]


def measure() -> Iterator[Result]:
    x = torch.rand(ROWS, COLUMNS)
    rows, values = x.tolist(), x.flatten().tolist()
    # Lists hold ready-made Python floats, so they are the harder rival; an array holds float32.
    flats = (values, array("f", values))
    down = [partial(_column_sums, flat) for flat in flats]
    down.append(partial(_zipped_sums, rows))
    yield _race("sum of 250×400 along dim 0", lambda: x.sum(0), *down)
    across = [partial(_row_sums, flat) for flat in flats]
    yield _race("the same along dim 1", lambda: x.sum(1), lambda: list(map(sum, rows)), *across)
    a, b = torch.rand(SIDE, SIDE), torch.rand(SIDE, SIDE)
    yield _race("64×64 matmul", lambda: a @ b, partial(_product, a.tolist(), b.tolist()))


def _race(what: str, ours: Callable[[], Any], *loops: Callable[[], list[float]]) -> Result:
    for loop in loops:
        pairs = zip(ours().flatten().tolist(), loop(), strict=True)
        require(all(isclose(one, other, rel_tol=1e-5) for one, other in pairs), "results differ")
    seconds, *theirs = side_by_side(ours, *loops, rounds=31)
    return within(what, seconds, min(theirs), TARGET)


def _column_sums(flat: "list[float] | array[float]") -> list[float]:
    return [sum(flat[column::COLUMNS]) for column in range(COLUMNS)]


def _zipped_sums(rows: Rows) -> list[float]:
    return list(map(sum, zip(*rows, strict=True)))


def _row_sums(flat: "list[float] | array[float]") -> list[float]:
    return [sum(flat[start : start + COLUMNS]) for start in range(0, len(flat), COLUMNS)]


def _product(a: Rows, b: Rows) -> list[float]:
    columns = list(zip(*b, strict=True))
    return [sum(map(mul, row, column)) for row in a for column in columns]
