"""Views of 10 million elements, beside the same views of 10."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.measuring import Result, side_by_side, within
from tensor_tutor.tutor import engine

torch: Any = engine

# Two timings of the same work differ by a few parts in a hundred.
NO_SLOWER = 1.1


def measure() -> Iterator[Result]:
    large, small = (partial(_views, torch.zeros(size)) for size in (10_000_000, 10))
    ours, theirs = side_by_side(large, small, rounds=2001)
    yield within("view, t, slice and expand", ours, theirs, NO_SLOWER)


def _views(x: Any) -> Any:
    return x.view(2, -1).t()[1:].expand(3, -1, -1)
