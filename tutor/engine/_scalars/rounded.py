"""Float arithmetic that rounds after every step, in the order that PyTorch takes on x86-64.

A last bit can change how a whole tensor prints: shares that add up to exactly 1 show as `1.`,
and to a hair less as `1.0000`. So small tensors follow PyTorch step by step. `code` is the
`array` type code that rounds: "f" for float32, "d" for float64.
"""

import math
from array import array
from collections.abc import Iterable, Sequence
from operator import add
from struct import Struct

Floats = Sequence[float]

STEP_BY_STEP = 4096
"""The most elements that get this care. Larger tensors are summed in double, and rounded once."""

_VECTOR_BYTES = 32
_BLOCK = 16
STREAMS = 4


def vector_width(code: str) -> int:
    """How many numbers the processor adds at once."""
    return _VECTOR_BYTES // array(code).itemsize


def single(values: Iterable[float]) -> Floats:
    """The nearest float32 numbers."""
    return array("f", values)


def sum_in_turn(code: str, values: Iterable[float]) -> float:
    total = array(code, [0.0])
    for value in values:
        total[0] += value
    return total[0]


def sum_in_blocks(code: str, values: Floats) -> float:
    """Add blocks of 16, then blocks of those, so that a large total meets few small numbers."""
    leftovers = []
    while len(values) >= _BLOCK:
        whole = len(values) - len(values) % _BLOCK
        leftovers.append(sum_in_turn(code, values[whole:]))
        values = [sum_in_turn(code, values[at : at + _BLOCK]) for at in range(0, whole, _BLOCK)]
    return sum_in_turn(code, [*leftovers, sum_in_turn(code, values)])


def sum_in_streams(code: str, values: Floats) -> float:
    """Deal the numbers out to four totals, which a processor can work on side by side."""
    if len(values) < 2 * STREAMS:
        return sum_in_turn(code, [*values[:1], *values[STREAMS:], *values[1:STREAMS]])
    whole = len(values) - len(values) % STREAMS
    first, *others = (sum_in_blocks(code, values[at:whole:STREAMS]) for at in range(STREAMS))
    return sum_in_turn(code, [first, *values[whole:], *others])


def sum_in_vectors(code: str, values: Floats) -> float:
    """Keep a total for each place in a vector, and add those to what did not fill a vector."""
    width = vector_width(code)
    whole = len(values) - len(values) % width
    wide = STREAMS * width
    if whole < 2 * wide:
        places: Floats = [sum_in_streams(code, values[at:whole:width]) for at in range(width)]
    else:
        # The same sums, with all the streams of all the places taking each step together.
        filled = whole - whole % wide
        streams = _rows_in_blocks(code, _rows(values[:filled], wide))
        first, *others = _rows(streams, width)
        places = _rows_in_turn(code, [first, *_rows(values[filled:whole], width), *others])
    return sum_in_turn(code, [*values[whole:], *places])


def _rows(values: Floats, width: int) -> list[Floats]:
    return [values[at : at + width] for at in range(0, len(values), width)]


def _rows_in_turn(code: str, rows: list[Floats]) -> Floats:
    """`sum_in_turn` down each column."""
    totals, *others = rows
    rounding = Struct(f"{len(totals)}{code}")
    for row in others:
        try:
            totals = rounding.unpack(rounding.pack(*map(add, totals, row)))
        except OverflowError:
            totals = array(code, map(add, totals, row))
    return totals


def _rows_in_blocks(code: str, rows: list[Floats]) -> Floats:
    """`sum_in_blocks` down each column."""
    leftovers = []
    while rows:
        whole = len(rows) - len(rows) % _BLOCK
        if rows[whole:]:
            leftovers.append(_rows_in_turn(code, rows[whole:]))
        rows = [_rows_in_turn(code, rows[at : at + _BLOCK]) for at in range(0, whole, _BLOCK)]
    return _rows_in_turn(code, leftovers)


def sum_by_halves(values: Floats) -> float:
    """Softmax's float32 sum: a total for each place in a vector, then fold the vector in half."""
    width = vector_width("f")
    if len(values) < width:
        return sum_in_turn("f", values)
    totals: Floats = [sum_in_turn("f", values[at::width]) for at in range(width)]
    while width := width // 2:
        totals = single(totals[at] + totals[at + width] for at in range(width))
    return totals[0]


def sum_of_squares(values: Floats, adjacent: bool) -> float:
    """The 2-norm's float32 sum. Vectors are used only on numbers that are adjacent in memory."""
    squares = [value * value for value in values]
    if not adjacent:
        return sum_in_turn("f", single(squares))
    width = vector_width("f")
    whole = len(values) - len(values) % width
    places = [sum_in_turn("f", single(squares[at:whole:width])) for at in range(width)]
    # The last few are multiplied and added in one step, so their squares are not rounded.
    fused = len(values) - len(values) % STREAMS
    return sum_in_turn("f", [*places, *single(squares[whole:fused]), *squares[fused:]])


# The constants of the float32 exponential in SLEEF, the vector maths library that PyTorch uses.
_LOG2_E, _LN2_HIGH, _LN2_LOW = single([1 / math.log(2), 0.693145751953125, 1.42860677e-06])
_POLYNOMIAL = single([1.98527618e-4, 1.39304355e-3, 8.33336078e-3, 4.16664854e-2, 1 / 6, 0.5])
_UNDERFLOW = -104.0


def vector_exp(values: Floats) -> Floats:
    """The float32 exponentials of numbers up to 0, as 2 ** n times exp of a small rest."""
    values = [max(value, _UNDERFLOW) for value in values]
    powers = [round(value) for value in single(value * _LOG2_E for value in values)]
    rests = values
    for part in (_LN2_HIGH, _LN2_LOW):
        rests = list(single(rest - n * part for rest, n in zip(rests, powers, strict=True)))
    terms: Floats = [0.0] * len(values)
    for coefficient in _POLYNOMIAL:
        terms = single([term * r + coefficient for term, r in zip(terms, rests, strict=True)])
    squares = single(rest * rest for rest in rests)
    terms = single(s * term + r for s, term, r in zip(squares, terms, rests, strict=True))
    return single(map(math.ldexp, single(1 + term for term in terms), powers))
