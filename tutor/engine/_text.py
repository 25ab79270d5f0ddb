"""Lays numbers out as PyTorch prints them: one notation and one width for the whole tensor."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

Index = tuple[int, ...]


class PrintOptions(NamedTuple):
    """What `set_printoptions` sets."""

    precision: int = 4
    threshold: float = 1000
    edgeitems: int = 3
    linewidth: int = 80
    sci_mode: bool | None = None


class RealNotation:
    """How to write floats so that all of those shown line up."""

    def __init__(self, shown: Sequence[float], options: PrintOptions) -> None:
        # Zeros, infinities and nans have no say in the notation or the width.
        voters = [value for value in shown if value != 0 and math.isfinite(value)]
        if voters and _wants_exponent(voters, options):
            self._pattern = f".{options.precision}e"
        elif all(value.is_integer() for value in voters):
            self._pattern = "#.0f"
        else:
            self._pattern = f".{options.precision}f"
        self.width = max((len(format(value, self._pattern)) for value in voters), default=1)

    def write(self, value: float) -> str:
        return format(value, self._pattern).rjust(self.width)


def _wants_exponent(values: Sequence[float], options: PrintOptions) -> bool:
    if options.sci_mode is not None:
        return options.sci_mode
    smallest = min(map(abs, values))
    largest = max(map(abs, values))
    return largest / smallest > 1000 or largest > 1e8 or smallest < 1e-4


class ComplexNotation:
    """The real and the imaginary parts each choose their own notation."""

    def __init__(self, shown: Sequence[complex], options: PrintOptions) -> None:
        self._real = RealNotation([value.real for value in shown], options)
        self._imag = RealNotation([value.imag for value in shown], options)
        self.width = self._real.width + self._imag.width + 1

    def write(self, value: complex) -> str:
        imag = self._imag.write(value.imag).strip()
        sign = "" if imag.startswith("-") else "+"
        return f"{self._real.write(value.real)}{sign}{imag}j"


class ExactNotation:
    """Integers and booleans are written in full."""

    def __init__(self, shown: Sequence[int]) -> None:
        self.width = max((len(str(value)) for value in shown), default=1)

    def write(self, value: int) -> str:
        return str(value).rjust(self.width)


class Grid:
    """The bracketed rows of a tensor that has elements. It reads only those that it shows."""

    def __init__(self, shape: Index, read: Callable[[Index], Any], options: PrintOptions) -> None:
        self._options = options
        edge = options.edgeitems if math.prod(shape) > options.threshold else None
        self._axes = [_kept_positions(size, edge) for size in shape]
        self._values = {index: read(index) for index in self._kept_indices(())}
        self._notation: Any = _choose_notation(list(self._values.values()), options)

    def text(self, column: int, index: Index = ()) -> str:
        """The block under `index`, whose opening bracket stands at `column`."""
        dims_left = len(self._axes) - len(index)
        if dims_left == 0:
            return str(self._notation.write(self._values[index]))
        gap = " ..." if dims_left == 1 and self._options.edgeitems else "..."
        parts = [
            gap if position is None else self.text(column + 1, (*index, position))
            for position in self._axes[len(index)]
        ]
        if dims_left == 1:
            parts = self._wrapped(parts, column)
        line_break = "," + "\n" * max(dims_left - 1, 1) + " " * (column + 1)
        return f"[{line_break.join(parts)}]"

    def _wrapped(self, cells: list[str], column: int) -> list[str]:
        room = self._options.linewidth - column
        per_line = max(1, int(room // (self._notation.width + len(", "))))
        return [", ".join(cells[at : at + per_line]) for at in range(0, len(cells), per_line)]

    def _kept_indices(self, index: Index) -> Iterator[Index]:
        if len(index) == len(self._axes):
            yield index
            return
        for position in self._axes[len(index)]:
            if position is not None:
                yield from self._kept_indices((*index, position))


def _kept_positions(size: int, edge: int | None) -> list[int | None]:
    """The positions shown along one dim; None stands for the elided middle."""
    if edge is None or size <= 2 * edge:
        return list(range(size))
    return [*range(edge), None, *range(size - edge, size)]


def _choose_notation(
    shown: list[Any], options: PrintOptions
) -> RealNotation | ComplexNotation | ExactNotation:
    if shown and isinstance(shown[0], complex):
        return ComplexNotation(shown, options)
    if shown and isinstance(shown[0], float):
        return RealNotation(shown, options)
    return ExactNotation(shown)


def with_suffixes(text: str, suffixes: Sequence[str], column: int, linewidth: int) -> str:
    """Appends `dtype=...` and the like, each on a new line if it does not fit."""
    # PyTorch counts the last line of the values as two characters longer than it is.
    used = len(text.rpartition("\n")[2]) + 2
    for suffix in suffixes:
        used += len(", ") + len(suffix)
        if used > linewidth:
            text += ",\n" + " " * column + suffix
            used = column + len(suffix)
        else:
            text += ", " + suffix
    return text + ")"
