"""The stream of random numbers that PyTorch's CPU generator gives for a seed."""

import math
import random
import struct
import sys
from array import array
from collections.abc import Sequence
from functools import lru_cache

_WORDS = 624
"""The size of the Mersenne Twister's state."""

_BLOCK = 16
"""From this many elements up, normal numbers are made a block at a time."""

# PyTorch's saved state: seed, words left, seeded, next word, the words, a spare normal number
# between two unused ones, whether it is valid, and an unused float32 spare.
_STATE = struct.Struct(f"<QiiQ{_WORDS}Q8xd8xi4x8x")
STATE_BYTES = _STATE.size


class Stream:
    """A Mersenne Twister, which Python has too; only the seeding and the shaping differ."""

    def __init__(self, seed: int) -> None:
        self._twister = random.Random(0)
        self.restart(seed)

    def restart(self, seed: int) -> None:
        self.seed = seed % 2**64
        self._twister.setstate((3, (*_first_words(self.seed % 2**32), _WORDS), None))
        self._spare_normal: float | None = None

    def save(self) -> bytes:
        *words, used = self._twister.getstate()[1]
        spare = self._spare_normal
        left = _WORDS + 1 - used
        return _STATE.pack(self.seed, left, 1, used % _WORDS, *words, spare or 0, spare is not None)

    def load(self, state: bytes) -> None:
        seed, left, seeded, _, *words, spare, has_spare = _STATE.unpack(state)
        if not seeded or not 0 < left <= _WORDS:
            raise RuntimeError("Invalid mt19937 state")
        self.seed = seed
        self._twister.setstate((3, (*words, _WORDS + 1 - left), None))
        self._spare_normal = spare if has_spare else None

    def words(self, count: int) -> Sequence[int]:
        """32 random bits each."""
        words = array("I", self._twister.randbytes(4 * count))
        if sys.byteorder == "big":
            words.byteswap()
        return words

    def double_words(self, count: int) -> list[int]:
        """64 random bits each; the first word drawn is the high one."""
        words = self.words(2 * count)
        return [high << 32 | low for high, low in zip(words[::2], words[1::2], strict=True)]

    def uniform(self, count: int, *, double: bool) -> list[float]:
        """In [0, 1), from as many low bits as a float32 or a float64 can hold."""
        words, bits = (self.double_words(count), 53) if double else (self.words(count), 24)
        mask, unit = 2**bits - 1, 2.0**-bits
        return [(word & mask) * unit for word in words]

    def integers(self, count: int, low: int, high: int) -> list[int]:
        """In [low, high)."""
        span = high - low
        words = self.double_words(count) if span >= 2**28 else self.words(count)
        return [low + word % span for word in words]

    def permutation(self, count: int) -> list[int]:
        """A Fisher-Yates shuffle, front to back."""
        order = list(range(count))
        for place, word in enumerate(self.words(max(count - 1, 0))):
            other = place + word % (count - place)
            order[place], order[other] = order[other], order[place]
        return order

    def normal(self) -> float:
        """One standard normal number. Box-Muller makes two, so every other call draws nothing."""
        if self._spare_normal is not None:
            spare, self._spare_normal = self._spare_normal, None
            return spare
        turn, reach = self.uniform(2, double=True)
        radius = math.sqrt(-2 * math.log1p(-reach))
        angle = 2 * math.pi * turn
        self._spare_normal = radius * math.sin(angle)
        return radius * math.cos(angle)

    def normals(self, count: int, itemsize: int, contiguous: bool) -> list[float]:
        """Standard normal numbers for a whole tensor of floats that are `itemsize` bytes wide."""
        if count < _BLOCK or not contiguous:
            return [self.normal() for _ in range(count)]
        double, ragged = itemsize == 8, count % _BLOCK
        values = _box_muller(self.uniform(count - ragged, double=double), double)
        if ragged:
            # A last block overlaps the one before. The wider types first waste a draw a place.
            self.uniform(ragged if itemsize > 2 else 0, double=double)
            values[count - _BLOCK :] = _box_muller(self.uniform(_BLOCK, double=double), double)
        return values

    def poisson(self, rate: float) -> int:
        """A count of events. Knuth's method multiplies fractions until they fall to exp(-rate)."""
        if rate >= 10:
            return self._large_poisson(rate)
        count, product = 0, 1.0
        while rate and (product := product * self.uniform(1, double=True)[0]) > math.exp(-rate):
            count += 1
        return count

    def _large_poisson(self, rate: float) -> int:
        """Hörmann's transformed rejection (1993), with the letters and constants of his paper."""
        b = 0.931 + 2.53 * math.sqrt(rate)
        a = -0.059 + 0.02483 * b
        while True:
            u, v = self.uniform(2, double=True)
            margin = 0.5 - abs(u - 0.5)
            k = math.floor((2 * a / margin + b) * (u - 0.5) + rate + 0.43)
            if margin >= 0.07 and v <= 0.9277 - 3.6224 / (b - 2):
                return k
            if k < 0 or (margin < 0.013 and v > margin):
                continue
            height = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / margin**2 + b)
            if math.log(height) <= k * math.log(rate) - rate - math.lgamma(k + 1):
                return k


@lru_cache(maxsize=4)
def _first_words(seed: int) -> tuple[int, ...]:
    """The Twister's original seeding, which Python's `seed` does not use."""
    words = [seed]
    for place in range(1, _WORDS):
        last = words[-1]
        words.append((1812433253 * (last ^ (last >> 30)) + place) % 2**32)
    return tuple(words)


def _box_muller(uniform: list[float], double: bool) -> list[float]:
    """In each block of 16, the uniform numbers at j and j + 8 become two normal numbers."""
    half = _BLOCK // 2
    full_turn = 2 * math.pi if double else array("f", [2 * math.pi])[0]
    values = [0.0] * len(uniform)
    for first in range(half):
        cosines, sines = slice(first, None, _BLOCK), slice(first + half, None, _BLOCK)
        radii = [math.sqrt(-2 * math.log(1 - reach)) for reach in uniform[cosines]]
        angles = array("d" if double else "f", [full_turn * turn for turn in uniform[sines]])
        values[cosines] = [r * math.cos(angle) for r, angle in zip(radii, angles, strict=True)]
        values[sines] = [r * math.sin(angle) for r, angle in zip(radii, angles, strict=True)]
    return values
