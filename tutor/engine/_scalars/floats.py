"""Elementary functions of floats that answer as IEEE 754 does where Python would raise."""

import math
import struct
from collections.abc import Callable
from math import copysign, inf, isinf, isnan, nan

Function = Callable[[float], float]


def ieee(function: Function, edge: Function = lambda x: nan) -> Function:
    """Extend one of `math`'s functions: `edge` answers at its poles and outside its domain."""

    def extended(x: float) -> float:
        try:
            return function(x)
        except (ValueError, OverflowError):
            return edge(x)

    return extended


def _whole(rounding: Callable[[float], int]) -> Function:
    """Round to a float, which keeps infinities and the sign of zero: ceil(-0.5) is -0.0."""
    return lambda x: copysign(rounding(x), x) if math.isfinite(x) else x


def _log_edge(x: float) -> float:
    return -inf if x == 0 else nan


floor = _whole(math.floor)
ceil = _whole(math.ceil)
trunc = _whole(math.trunc)
nearest = _whole(round)

sqrt = ieee(math.sqrt)
exp = ieee(math.exp, lambda x: inf)
exp2 = ieee(math.exp2, lambda x: inf)
expm1 = ieee(math.expm1, lambda x: inf)
log = ieee(math.log, _log_edge)
log2 = ieee(math.log2, _log_edge)
log10 = ieee(math.log10, _log_edge)
log1p = ieee(math.log1p, lambda x: _log_edge(1 + x))

sin = ieee(math.sin)
cos = ieee(math.cos)
tan = ieee(math.tan)
asin = ieee(math.asin)
acos = ieee(math.acos)
sinh = ieee(math.sinh, lambda x: copysign(inf, x))
cosh = ieee(math.cosh, lambda x: inf)
acosh = ieee(math.acosh)
atanh = ieee(math.atanh, lambda x: x * inf if abs(x) == 1 else nan)


def frac(x: float) -> float:
    return x - trunc(x)


def sign(x: float) -> int:
    return (x > 0) - (x < 0)


def signbit(x: float) -> bool:
    return copysign(1, x) < 0


def angle(x: float) -> float:
    return x if isnan(x) else math.pi * (x < 0)


def reciprocal(x: float) -> float:
    return divide(1.0, x)


def rsqrt(x: float) -> float:
    return divide(1.0, sqrt(x))


def sigmoid(x: float) -> float:
    return 1 / (1 + exp(-x))


def logit(x: float) -> float:
    return log(divide(x, 1 - x))


def sinc(x: float) -> float:
    return sin(math.pi * x) / (math.pi * x) if x else 1.0


def divide(x: float, y: float) -> float:
    try:
        return x / y
    except ZeroDivisionError:
        return x * copysign(inf, y)


def floor_divide(x: float, y: float) -> float:
    return x // y if y else divide(x, y)


def fmod(x: float, y: float) -> float:
    """The remainder with the sign of `x`."""
    return math.fmod(x, y) if y and not isinf(x) else nan


def remainder(x: float, y: float) -> float:
    """The remainder with the sign of `y`."""
    rest = fmod(x, y)
    return rest + y if rest and (rest < 0) != (y < 0) else rest


def power(x: float, y: float) -> float:
    try:
        return math.pow(x, y)
    except (ValueError, OverflowError):
        if x < 0 and y % 1:
            return nan
        return copysign(inf, x) if y % 2 == 1 else inf


def maximum(x: float, y: float) -> float:
    """The larger number, or NaN if either is."""
    return y if y > x or y != y else x


def minimum(x: float, y: float) -> float:
    """The smaller number, or NaN if either is."""
    return y if y < x or y != y else x


def fmax(x: float, y: float) -> float:
    """The larger number, passing over a NaN."""
    return y if y > x or x != x else x


def fmin(x: float, y: float) -> float:
    """The smaller number, passing over a NaN."""
    return y if y < x or x != x else x


def heaviside(x: float, at_zero: float) -> float:
    return at_zero if x == 0 else x > 0


def xlogy(x: float, y: float) -> float:
    return 0.0 if x == 0 and not isnan(y) else x * log(y)


def logaddexp(x: float, y: float) -> float:
    if isinf(x) and x == y:
        return x
    return maximum(x, y) + log1p(exp(-abs(x - y)))


def logaddexp2(x: float, y: float) -> float:
    if isinf(x) and x == y:
        return x
    return maximum(x, y) + log1p(exp2(-abs(x - y))) / math.log(2)


# How to store a float and read the same bytes as an integer, and what one step adds to it.
# A bfloat16 is the upper half of a float32.
_BIT_PATTERNS = {
    "float16": ("e", "H", 1),
    "bfloat16": ("f", "I", 1 << 16),
    "float32": ("f", "I", 1),
    "float64": ("d", "Q", 1),
}


def next_after(format_name: str, x: float, toward: float) -> float:
    """The neighbour of `x`. Neighbouring floats of one sign have neighbouring bit patterns."""
    if isnan(x) or isnan(toward):
        return nan
    if x == toward:
        return toward
    as_float, as_integer, step = _BIT_PATTERNS[format_name]
    start = x or copysign(0.0, toward)
    outward = (toward > x) != signbit(start)
    bits = struct.unpack(as_integer, struct.pack(as_float, start))[0]
    bits += step if outward else -step
    return float(struct.unpack(as_float, struct.pack(as_integer, bits))[0])
