"""Moves a Mersenne Twister on by any number of words, without drawing them.

The Twister is linear in the bits of its state. So the state n words on is the XOR of some of the
next 19,937 states, and the polynomial t**n, modulo the Twister's own, says which. A polynomial is
an int here: bit i is its coefficient of t**i.
"""

import random
import struct
from functools import cache

WORDS = 624
"""The size of the Twister's state."""

_MIDDLE, _LOW_BITS, _TWIST = 397, 31, 0x9908B0DF
_DEGREE = 32 * WORDS - _LOW_BITS
_WORTH_A_JUMP = 5_000_000
_STATE = struct.Struct(f"<{WORDS}I")


def skip(twister: random.Random, words: int) -> None:
    """Leave the twister as drawing this many words would."""
    if words >= _WORTH_A_JUMP:
        # A jump leaves some bits of the first word open, so the last blocks are really drawn.
        jumped = (words // WORDS - 2) * WORDS
        _jump(twister, jumped)
        words -= jumped
    for done in range(0, words, 2**16):
        twister.getrandbits(32 * min(2**16, words - done))


def _jump(twister: random.Random, words: int) -> None:
    *first, place = twister.getstate()[1]
    twister.setstate((3, (*first, WORDS), None))
    sequence = _STATE.pack(*first)
    while len(sequence) < 4 * (_DEGREE + WORDS):
        twister.getrandbits(32 * WORDS)
        sequence += _STATE.pack(*twister.getstate()[1][:WORDS])
    state = 0
    for start in _terms(_power_of_t(words)):
        state ^= int.from_bytes(sequence[4 * start : 4 * (start + WORDS)], "little")
    twister.setstate((3, (*_STATE.unpack(state.to_bytes(_STATE.size, "little")), place), None))


def _terms(polynomial: int) -> list[int]:
    return [power for power, bit in enumerate(reversed(f"{polynomial:b}")) if bit == "1"]


@cache
def _lower_terms() -> list[int]:
    """Those of the Twister's characteristic polynomial, but for t**19937. It has only 135."""
    polynomial = 1
    for bit in range(32):
        late = bit < _LOW_BITS
        polynomial = polynomial << (WORDS - late) ^ polynomial << (_MIDDLE - late)
        polynomial ^= _TWIST >> bit & 1
    return _terms(polynomial)[:-1]


def _power_of_t(exponent: int) -> int:
    """By squaring, which only spreads a polynomial's bits apart, since 1 + 1 is 0."""
    power = 1
    for bit in f"{exponent:b}":
        power = int(f"{power:b}", 4) << int(bit)
        while excess := power >> _DEGREE:
            power ^= excess << _DEGREE
            for term in _lower_terms():
                power ^= excess << term
    return power
