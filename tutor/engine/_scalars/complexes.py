"""Elementary functions of complex numbers that give infinity or NaN where Python would raise."""

import cmath
import math
from collections.abc import Callable
from math import inf, nan

from . import floats

Function = Callable[[complex], complex]

_UNDEFINED = complex(nan, nan)


def ieee(function: Function, edge: Function = lambda z: _UNDEFINED) -> Function:
    """Extend one of `cmath`'s functions: `edge` answers at its poles and when it overflows."""

    def extended(z: complex) -> complex:
        try:
            return function(z)
        except (ValueError, OverflowError):
            return edge(z)

    return extended


def polar(length: float, turn: float) -> complex:
    return complex(length * floats.cos(turn), length * floats.sin(turn))


def _scaled(z: complex, factor: float) -> complex:
    """Each part times a real factor. Python's `*` would let an infinite part spoil the other."""
    return complex(z.real * factor, z.imag * factor)


def _product(x: float, y: float) -> float:
    """A product in which zero beats an infinity that only stands for a very large number."""
    return x * y if x and y else 0.0


def _huge_exp(z: complex) -> complex:
    length = floats.exp(z.real)
    return complex(length * floats.cos(z.imag), _product(length, floats.sin(z.imag)))


def _huge_sinh(z: complex) -> complex:
    real = _product(floats.sinh(z.real), floats.cos(z.imag))
    return complex(real, _product(floats.cosh(z.real), floats.sin(z.imag)))


def _huge_cosh(z: complex) -> complex:
    real = _product(floats.cosh(z.real), floats.cos(z.imag))
    return complex(real, _product(floats.sinh(z.real), floats.sin(z.imag)))


def _huge_sin(z: complex) -> complex:
    turned = _huge_sinh(complex(-z.imag, z.real))
    return complex(turned.imag, -turned.real)


exp = ieee(cmath.exp, _huge_exp)
log = ieee(cmath.log, lambda z: complex(-inf, angle(z)))
sin = ieee(cmath.sin, _huge_sin)
cos = ieee(cmath.cos, lambda z: _huge_cosh(complex(-z.imag, z.real)))
tan = ieee(cmath.tan)
sinh = ieee(cmath.sinh, _huge_sinh)
cosh = ieee(cmath.cosh, _huge_cosh)
tanh = ieee(cmath.tanh)
atan = ieee(cmath.atan, lambda z: complex(z.real, z.imag * inf))
atanh = ieee(cmath.atanh, lambda z: complex(z.real * inf, z.imag))


def magnitude(z: complex) -> float:
    return math.hypot(z.real, z.imag)


def angle(z: complex) -> float:
    return math.atan2(z.imag, z.real)


def sgn(z: complex) -> complex:
    return _scaled(z, 1 / magnitude(z)) if z else 0j


def exp2(z: complex) -> complex:
    return exp(_scaled(z, math.log(2)))


def expm1(z: complex) -> complex:
    # Written so that nothing close to 1 has 1 taken from it.
    real = floats.expm1(z.real) * floats.cos(z.imag) - 2 * floats.sin(z.imag / 2) ** 2
    return complex(real, floats.exp(z.real) * floats.sin(z.imag))


def log2(z: complex) -> complex:
    return _scaled(log(z), 1 / math.log(2))


def log10(z: complex) -> complex:
    return _scaled(log(z), 1 / math.log(10))


def log1p(z: complex) -> complex:
    if magnitude(z) > 0.5:
        return log(complex(1 + z.real, z.imag))
    return complex(math.log1p(z.real * (2 + z.real) + z.imag * z.imag) / 2, angle(1 + z))


def divide(z: complex, w: complex) -> complex:
    return z / w if w else _scaled(z, inf)


def reciprocal(z: complex) -> complex:
    return divide(1 + 0j, z)


def rsqrt(z: complex) -> complex:
    return reciprocal(cmath.sqrt(z))


def sigmoid(z: complex) -> complex:
    return reciprocal(1 + exp(-z))


def sinc(z: complex) -> complex:
    return sin(math.pi * z) / (math.pi * z) if z else 1 + 0j


def power(z: complex, w: complex) -> complex:
    return exp(w * log(z))


def logaddexp(z: complex, w: complex) -> complex:
    small, large = (z, w) if z.real < w.real else (w, z)
    if small.real == -inf:
        return large
    return large + log1p(exp(small - large))
