"""Sizes that may be given once for all dims, as in `kernel_size=3`."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import Any

__all__ = ["_pair", "_single", "_triple"]


def per_dim(count: int, given: Any) -> tuple[Any, ...]:
    return tuple(given) if isinstance(given, Iterable) else (given,) * count


_single, _pair, _triple = (partial(per_dim, count) for count in (1, 2, 3))
