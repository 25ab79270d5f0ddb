"""Integer arithmetic as C does it. Results are wrapped to their dtype when they are stored."""

_WIDEST = 64


def floor_divide(x: int, y: int) -> int:
    if y == 0:
        raise RuntimeError("ZeroDivisionError")
    return x // y


def trunc_divide(x: int, y: int) -> int:
    quotient = floor_divide(abs(x), abs(y))
    return quotient if (x < 0) == (y < 0) else -quotient


def remainder(x: int, y: int) -> int:
    return x - y * floor_divide(x, y)


def fmod(x: int, y: int) -> int:
    return x - y * trunc_divide(x, y)


def power(x: int, y: int) -> int:
    if y >= 0:
        return pow(x, y, 1 << _WIDEST)
    # A negative power is a fraction, which truncates to 0, unless the base is 1 or -1.
    return pow(x, -y, 1 << _WIDEST) if abs(x) == 1 else 0


def left_shift(x: int, y: int) -> int:
    return x << y if 0 <= y < _WIDEST else 0


def right_shift(x: int, y: int) -> int:
    return x >> (y if y >= 0 else _WIDEST)


DIVISIONS = (floor_divide, trunc_divide, remainder, fmod)
"""Those that raise when their second operand is 0."""
