"""The `any_…` functions, with which a claim draws its inputs."""

import math
from random import Random
from typing import Any, TypeVar

Rank = int | tuple[int, int]
_Value = TypeVar("_Value")

_RANKS = (0, 4)
_DTYPES = ("bool", "uint8", "int32", "int64", "float16", "float32", "float64")
_USUAL_DTYPES = ("float32", "float64", "int64")
_MOST_VALUES_SHOWN = 12


class Inputs:
    """The draws of one trial. Early trials are small, so the first to fail is easy to read."""

    def __init__(self, torch: Any, trial: int) -> None:
        self._torch = torch
        self._dice = Random(trial)
        self._largest = min(2 + trial // 10, 4)
        self.drawn: list[str] = []
        """Each draw so far, as the author is told of it."""

    def any_of(self, *choices: Any) -> Any:
        choice = self._dice.choice(choices)
        self.drawn.append(getattr(choice, "__name__", None) or " ".join(repr(choice).split()))
        return choice

    def any_int(self, low: int, high: int) -> int:
        return self._noted(self._dice.randint(low, high))

    def any_dim(self, tensor: Any) -> int:
        return self._noted(self._dice.randrange(max(tensor.ndim, 1)))

    def any_order(self, tensor: Any) -> list[int]:
        return self._noted(self._dice.sample(range(tensor.ndim), tensor.ndim))

    def any_dtype(self) -> Any:
        return self._noted(getattr(self._torch, self._dice.choice(_DTYPES)))

    def any_shape(self, rank: Rank = _RANKS, *, smallest: int = 1) -> tuple[int, ...]:
        return self._noted(self._shape(rank, smallest))

    def any_tensor(
        self,
        rank: Rank = _RANKS,
        *,
        shape: tuple[int, ...] | None = None,
        dtype: Any = None,
        overlap: bool = True,
    ) -> Any:
        shape = self._shape(rank, 1) if shape is None else tuple(shape)
        dtype = dtype or getattr(self._torch, self._dice.choice(_USUAL_DTYPES))
        strides, offset = self._layout(shape, overlap)
        reach = sum(max(size - 1, 0) * step for size, step in zip(shape, strides, strict=True))
        storage = self._torch.tensor(self._values(offset + reach + 1, dtype), dtype=dtype)
        # Detached, so that autograd takes it for a tensor of its own and not for a view.
        tensor = storage.as_strided(shape, strides, offset).detach()
        values = f"{tensor.tolist()}, " * (math.prod(shape) <= _MOST_VALUES_SHOWN)
        layout = f"shape={shape}, strides={strides}, offset={offset}"
        self.drawn.append(f"tensor({values}{layout}, {dtype})")
        return tensor

    def _noted(self, value: _Value) -> _Value:
        self.drawn.append(repr(value))
        return value

    def _shape(self, rank: Rank, smallest: int) -> tuple[int, ...]:
        count = rank if isinstance(rank, int) else self._dice.randint(*rank)
        largest = smallest - 1 + (min(self._largest, 3) if count > 3 else self._largest)
        return tuple(self._dice.randint(smallest, largest) for _ in range(count))

    def _layout(self, shape: tuple[int, ...], overlap: bool) -> tuple[tuple[int, ...], int]:
        """Row-major, or what some mix of permuting, slicing and expanding would give."""
        dice = self._dice
        permuted, sliced, expanded = (dice.random() < chance for chance in (0.4, 0.35, 0.15))
        dims = range(len(shape))
        strides, step = [0] * len(shape), 1
        for dim in dice.sample(dims, len(dims)) if permuted else reversed(dims):
            skip, spare = (dice.choice((1, 1, 2)), dice.choice((0, 1))) if sliced else (1, 0)
            strides[dim] = step * skip
            step *= max(shape[dim], 1) * skip + spare
        if expanded and overlap and shape:
            strides[dice.choice(dims)] = 0
        return tuple(strides), dice.randrange(3) * sliced

    def _values(self, count: int, dtype: Any) -> list[float]:
        """Of both signs, with zeros and ties. Floats are quarters, so that sums are exact."""
        if dtype == self._torch.bool:
            return list(self._dice.choices((False, True), k=count))
        numbers = self._dice.choices(range(0 if dtype == self._torch.uint8 else -20, 21), k=count)
        return [number / 4 if dtype.is_floating_point else number for number in numbers]
