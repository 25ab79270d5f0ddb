"""The engine adds 100,000 float32, beside the barest loop that Python has."""

from array import array
from collections.abc import Iterator
from functools import partial
from operator import add
from typing import Any

from benchmarks.measuring import Result, require, side_by_side, within
from tensor_tutor.tutor import engine

torch: Any = engine
ROWS, COLUMNS = 250, 400


def measure() -> Iterator[Result]:
    x, y = torch.rand(ROWS, COLUMNS), torch.rand(ROWS, COLUMNS)
    operands = {
        "contiguous": (y, 2),
        "transposed": (torch.rand(COLUMNS, ROWS).t(), 4),
        "a broadcast row": (torch.rand(COLUMNS), 4),
        "a broadcast column": (torch.rand(ROWS, 1), 4),
    }
    for name, (other, most) in operands.items():
        a, b = (array("f", each.expand_as(x).flatten().tolist()) for each in (x, other))
        require((x + other).flatten().tolist() == _bare(a, b).tolist(), "the sums differ")
        ours, theirs = side_by_side(partial(add, x, other), partial(_bare, a, b), rounds=31)
        yield within(f"add, {name}", ours, theirs, most)


def _bare(a: "array[float]", b: "array[float]") -> "array[float]":
    return array("f", map(add, a, b))
