"""The special functions that `math` lacks, by series, recurrences and Newton's method."""

import math
from itertools import count
from math import copysign, inf, isinf, isnan, nan, pi

from . import floats

_PRECISION = 1e-17

# The Bernoulli numbers B2, B4, ..., which the series for large arguments are made of.
_BERNOULLI = (1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6, -3617 / 510)
_LARGE = 20

lgamma = floats.ieee(math.lgamma, lambda x: inf)


def digamma(x: float) -> float:
    """The derivative of `lgamma`."""
    if x == 0:
        return copysign(inf, -x)
    if x < 0:
        fraction = floats.frac(x)
        return digamma(1 - x) - pi / floats.tan(pi * fraction) if fraction else nan
    total = 0.0
    while x < _LARGE:
        total -= 1 / x
        x += 1
    tail = sum(number / (2 * k) * x ** (-2 * k) for k, number in enumerate(_BERNOULLI, 1))
    return total + math.log(x) - 1 / (2 * x) - tail


def polygamma(order: int, x: float, cast: floats.Function = float) -> float:
    """The derivative of `digamma`, taken `order` times. Near its poles the dtype's `cast` shows."""
    if order == 0:
        return digamma(x)
    if order == 1 and x < 0.5:
        ratio = floats.divide(pi, floats.sin(cast(cast(pi) * x)))
        return ratio * ratio - polygamma(1, 1 - x)
    if order == 1 and x == inf:
        return 0.0
    factorial = floats.exp(lgamma(order + 1))
    return (factorial if order % 2 else -factorial) * _hurwitz_zeta(order + 1, x)


def _hurwitz_zeta(power: int, x: float) -> float:
    """The sum of (x + k) ** -power over k = 0, 1, 2, ..."""
    if x <= 0 and x == floats.floor(x):
        return inf
    if not math.isfinite(x):
        return nan
    total = 0.0
    if x < -1000:
        # The terms on the far side of zero are a difference of two such sums.
        near = x % 1 - _LARGE
        far = _hurwitz_zeta(power, 1 - near) - _hurwitz_zeta(power, 1 - x)
        total, x = -far if power % 2 else far, near
    while x < _LARGE + power:
        total += floats.power(x, -power)
        x += 1
    term = x ** (1 - power) / (power - 1)
    total += term + x**-power / 2
    for k, number in enumerate(_BERNOULLI, 1):
        term *= (power + 2 * k - 3) * (power + 2 * k - 2) / (2 * k * (2 * k - 1) * x * x)
        total += number * term
    return total


def erfinv(y: float) -> float:
    """The x whose `erf` is y."""
    size = abs(y)
    if not size < 1:
        return y * inf if size == 1 else nan
    x = math.sqrt(-math.log1p(-size * size))
    for _ in range(50):
        # Near 1, erfc keeps the digits that erf loses.
        miss = math.erf(x) - size if size < 0.5 else (1 - size) - math.erfc(x)
        newton = miss * math.sqrt(pi) / 2 * math.exp(x * x)
        step = newton / (1 + x * newton)
        x -= step
        if abs(step) <= 1e-15 * x:
            break
    return copysign(x, y)


def bessel_i(order: int, x: float) -> float:
    """The modified Bessel function of the first kind, of order 0 or 1."""
    if not math.isfinite(x):
        return nan
    total = term = x / 2 if order else 1.0
    k = 0
    while abs(term) > _PRECISION * abs(total):
        k += 1
        term *= x * x / (4 * k * (k + order))
        total += term
    return total


def lower_gamma(a: float, x: float) -> float:
    """The share of the gamma function's integral that lies below x."""
    return _gamma_shares(a, x)[0]


def upper_gamma(a: float, x: float) -> float:
    """The share of the gamma function's integral that lies above x."""
    return _gamma_shares(a, x)[1]


def _gamma_shares(a: float, x: float) -> tuple[float, float]:
    if a < 0 or x < 0 or (a == x and (a == 0 or isinf(a))):
        return nan, nan
    if a == 0:
        return (1.0, 0.0) if x > 0 else (nan, nan)
    if x == 0 or isinf(a):
        return 0.0, 1.0
    if isinf(x):
        return 1.0, 0.0
    if isnan(a) or isnan(x):
        return nan, nan
    if a > 1e7:
        # The series need about sqrt(a) terms, and by now the cube root of x is nearly normal.
        score = (math.cbrt(x / a) - 1 + 1 / (9 * a)) * math.sqrt(4.5 * a)
        return math.erfc(-score) / 2, math.erfc(score) / 2
    scale = math.exp(a * math.log(x) - x - math.lgamma(a))
    if x < a + 1:
        lower = scale * _lower_gamma_series(a, x)
        return lower, 1 - lower
    upper = scale * _upper_gamma_fraction(a, x)
    return 1 - upper, upper


def _lower_gamma_series(a: float, x: float) -> float:
    total = term = 1 / a
    while term > _PRECISION * total:
        a += 1
        term *= x / a
        total += term
    return total


def _upper_gamma_fraction(a: float, x: float) -> float:
    """Legendre's continued fraction, as a running product of ratios of its convergents."""
    denominator = x + 1 - a
    above, below = inf, 1 / denominator
    total = below
    for k in count(1):
        numerator = k * (a - k)
        denominator += 2
        below = 1 / (denominator + numerator * below)
        above = denominator + numerator / above
        total *= above * below
        if abs(above * below - 1) < 1e-15:
            break
    return total
