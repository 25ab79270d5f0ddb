"""The stream of random numbers that PyTorch's CPU generator gives for a seed."""

from __future__ import annotations

import math
import random
import struct
import sys
from array import array
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ._core.promises import Contents, Promise, give_up
from ._jumping import WORDS, skip
from ._limits import Absence

WIDE_RANGE = 2**28
"""An integer from a range this wide takes two words."""

_BLOCK = 16
"""From this many elements up, normal numbers are made a block at a time."""

# PyTorch's saved state: seed, words left, seeded, next word, the words, a spare normal number
# between two unused ones, whether it is valid, and an unused float32 spare.
_STATE = struct.Struct(f"<QiiQ{WORDS}Q8xd8xi4x8x")
STATE_BYTES = _STATE.size


_WORDS_A_STEP = 3
"""How many words are passed over in the time of one multiply-add."""

_JUMP_WORK = 600_000
"""What passing over any number of words is counted as, at most."""

Place = tuple[Any, float | None]
"""The Twister's state, and the spare normal number."""


class _Stretch:
    """Draws in a row that were put off, whose places are all counted in words from one start."""

    def __init__(self, start: Promise) -> None:
        self._start = start
        self._length = 0
        self._latest: tuple[int, Place] | None = None
        self.end = start

    def lengthen(self, words: int) -> None:
        length = self._length = self._length + words
        work = min(length // _WORDS_A_STEP, _JUMP_WORK)
        self.end = Promise(lambda: self._place_at(length), work, [self._start])

    def _place_at(self, words: int) -> Place:
        latest = self._latest
        done, (state, spare) = latest if latest and latest[0] <= words else (0, self._start.value)
        twister = random.Random(0)
        twister.setstate(state)
        skip(twister, words - done)
        self._latest = words, (twister.getstate(), spare)
        return self._latest[1]


class Use(NamedTuple):
    """How much of the stream a draw takes: so many words, or else so many calls of `normal`."""

    words: int = 0
    single_normals: int = 0


def normals_use(count: int, itemsize: int, contiguous: bool) -> Use:
    """What `Stream.normals` takes."""
    if count < _BLOCK or not contiguous:
        return Use(single_normals=count)
    ragged = count % _BLOCK
    draws = count + (_BLOCK - (0 if itemsize > 2 else ragged) if ragged else 0)
    return Use(draws * (2 if itemsize == 8 else 1))


class Stream(Contents):
    """A Mersenne Twister, which Python has too; only the seeding and the shaping differ.

    When a large draw is put off, so is finding the place in the stream that comes after it.
    """

    def __init__(self, seed: int) -> None:
        self._twister = random.Random(0)
        self._stretch: _Stretch | None = None
        self.restart(seed)

    def restart(self, seed: int) -> None:
        self.ready, self.promise, self.absence = True, None, None
        self.seed = seed % 2**64
        self._twister.setstate((3, (*_first_words(self.seed % 2**32), WORDS), None))
        self._spare_normal: float | None = None

    def snapshot(self) -> Promise:
        return self.promise or Promise.kept(self._place())

    def _settle(self) -> None:
        if not self.ready:
            state, self._spare_normal = self._collect().value
            self._twister.setstate(state)

    def fork(self, shape: tuple[int, ...]) -> Stream:
        """Another stream at this place, to make a draw from some time or never."""
        other = Stream(0)
        if self.absence is None:
            other._wait_for(self.snapshot(), Absence(shape))
        else:
            other._wait_for(None, self.absence)
        return other

    def pass_over(self, use: Use, shape: tuple[int, ...]) -> None:
        """Go on from after a draw that a fork is left to make."""
        if self.absence is not None:
            return
        if use.single_normals:
            fork = self.fork(shape)
            end = Promise(lambda: fork._after_normals(use.single_normals), 1, [fork.snapshot()])
        else:
            if self._stretch is None or self._stretch.end is not self.promise:
                self._stretch = _Stretch(self.snapshot())
            self._stretch.lengthen(use.words)
            end = self._stretch.end
        if end.is_affordable():
            self._wait_for(end, Absence(shape))
        else:
            self._wait_for(None, give_up(Absence(shape)))

    def follow(self, fork: Stream, drawn: Contents) -> None:
        """The same for a draw whose length is known only once it is made.

        If it never is, no later draw has values until the stream is seeded again.
        """
        if drawn.absence is not None:
            self._wait_for(None, drawn.absence)
        else:
            needs = [drawn.promise] if drawn.promise else []
            self._wait_for(Promise(fork._place, 0, needs), fork._if_too_much)

    def _place(self) -> Place:
        self._settle()
        return self._twister.getstate(), self._spare_normal

    def _after_normals(self, count: int) -> Place:
        self._settle()
        if self._spare_normal is not None:
            count, self._spare_normal = count - 1, None
        skip(self._twister, 4 * (count // 2))
        if count % 2:
            self.normal()
        return self._place()

    def save(self) -> bytes:
        self._settle()
        *words, used = self._twister.getstate()[1]
        spare = self._spare_normal
        left = WORDS + 1 - used
        return _STATE.pack(self.seed, left, 1, used % WORDS, *words, spare or 0, spare is not None)

    def load(self, state: bytes) -> None:
        seed, left, seeded, _, *words, spare, has_spare = _STATE.unpack(state)
        if not seeded or not 0 < left <= WORDS:
            raise RuntimeError("Invalid mt19937 state")
        self.ready, self.promise, self.absence = True, None, None
        self.seed = seed
        self._twister.setstate((3, (*words, WORDS + 1 - left), None))
        self._spare_normal = spare if has_spare else None

    def words(self, count: int) -> Sequence[int]:
        """32 random bits each."""
        self._settle()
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
        words = self.double_words(count) if span >= WIDE_RANGE else self.words(count)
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
        self._settle()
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
    for place in range(1, WORDS):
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
