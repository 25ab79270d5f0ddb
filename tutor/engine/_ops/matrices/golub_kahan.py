"""The singular value decomposition of one matrix, by the method of Golub and Kahan.

Reflections leave only the diagonal and the line above it. Rotations then shrink that line to
nothing. A pair of singular vectors may be negated freely, so at each free choice this takes the
side that LAPACK does, which usually gives PyTorch's signs.
"""

from __future__ import annotations

from math import atan2, copysign, cos, hypot, sin
from operator import mul
from typing import Any, NamedTuple

Vector = list[Any]


class Factors(NamedTuple):
    """`matrix @ right[i] == values[i] * left[i]`. Each side's vectors are orthonormal."""

    left: list[Vector]
    values: list[float]
    right: list[Vector]


def decompose(rows: list[Vector], width: int, full: bool, tolerance: float) -> Factors:
    """The largest value comes first. With `full`, the longer vectors are a whole basis.

    An element beside the diagonal counts as zero once it is `tolerance` times its neighbours.
    """
    wide = len(rows) < width
    columns = _conjugated(rows) if wide else [[row[j] for row in rows] for j in range(width)]
    short, long = sorted((len(rows), width))
    count = long if full else short
    if short and _is_long(rows, width):
        # It is cheaper to work on the square R of `matrix = Q @ R`.
        mirrors = [_clear_below(columns, k) for k in range(short)]
        square = [column[:short] for column in columns]
        band = _Band(_conjugated(_transposed(square)) if wide else square, short, short)
        left, values, right = band.diagonalized(tolerance)
        inner = [[*vector, *[0.0] * (long - short)] for vector in (right if wide else left)]
        outer = _reflected(inner + _basis(long, count)[short:], mirrors)
        return Factors(left, values, outer) if wide else Factors(outer, values, right)
    band = _Band(columns, long, count)
    if wide:
        band.transpose()
    return band.diagonalized(tolerance)


def _is_long(rows: list[Vector], width: int) -> bool:
    """Whether PyTorch on x86-64 first reduces the matrix to a square, which shows in the signs."""
    if isinstance(rows[0][0], complex):
        short, long = sorted((len(rows), width))
        return long > short and long >= 17 * short // 9
    return len(rows) > width and len(rows) >= 3 * width // 2


def _conjugated(vectors: list[Vector]) -> list[Vector]:
    return [[value.conjugate() for value in vector] for vector in vectors]


def _transposed(vectors: list[Vector]) -> list[Vector]:
    return [list(line) for line in zip(*vectors, strict=True)]


def _basis(size: int, count: int) -> list[Vector]:
    return [[float(i == j) for i in range(size)] for j in range(count)]


class _Mirror:
    """The reflection that turns a vector's tail, from `start` on, into `(length, 0, 0, ...)`."""

    def __init__(self, vector: Vector, start: int) -> None:
        first, *rest = vector[start:]
        self.start, self.length, self.strength, self.normal = start, first.real, 0.0, [1.0, *rest]
        if any(rest) or first.imag:
            self.length = -copysign(hypot(*map(abs, vector[start:])), first.real)
            self.strength = (self.length - first) / self.length
            self.normal = [1.0, *(value / (first - self.length) for value in rest)]
        self._conjugate = _conjugated([self.normal])[0]

    def apply(self, vector: Vector, *, back: bool = False) -> None:
        tail = vector[self.start :]
        strength = self.strength if back else self.strength.conjugate()
        amount = strength * sum(map(mul, self._conjugate, tail))
        vector[self.start :] = [a - amount * b for a, b in zip(tail, self.normal, strict=True)]


def _clear_below(columns: list[Vector], k: int) -> _Mirror:
    """Reflects the columns so that column `k` has zeros under its diagonal."""
    mirror = _Mirror(columns[k], k)
    for column in columns[k + 1 :]:
        mirror.apply(column)
    columns[k][k:] = [mirror.length] + [0.0] * (len(columns[k]) - k - 1)
    return mirror


def _reflected(vectors: list[Vector], mirrors: list[_Mirror]) -> list[Vector]:
    for vector in vectors:
        for mirror in reversed(mirrors):
            mirror.apply(vector, back=True)
    return vectors


def _rotation(f: float, g: float) -> tuple[float, float, float]:
    """The cosine and the sine that turn `(f, g)` into `(r, 0)`, and `r`."""
    if g == 0:
        return 1.0, 0.0, f
    r = copysign(hypot(f, g), f or g)
    return f / r, g / r, r


def _rotate(vectors: list[Vector], i: int, c: float, s: float) -> None:
    pairs = list(zip(vectors[i], vectors[i + 1], strict=True))
    vectors[i : i + 2] = [c * a + s * b for a, b in pairs], [c * b - s * a for a, b in pairs]


class _Band:
    """A matrix as `left @ B @ right.mH`, where B has the diagonal `d`, and `e` just above it."""

    def __init__(self, columns: list[Vector], height: int, count: int) -> None:
        self.d: list[float] = []
        self.e: list[float] = []
        down, across = [], []
        for k in range(len(columns)):
            down.append(_clear_below(columns, k))
            self.d.append(down[-1].length)
            if k + 1 < len(columns):
                rows = _conjugated(_transposed(columns))
                across.append(_Mirror(rows[k], k + 1))
                self.e.append(across[-1].length)
                for row in rows[k + 1 :]:
                    across[-1].apply(row)
                columns = _conjugated(_transposed(rows))
        self.left = _reflected(_basis(height, count), down)
        self.right = _reflected(_basis(len(columns), len(columns)), across)

    def transpose(self) -> None:
        """That puts `e` below the diagonal, and rotations bring it back above."""
        self.left, self.right = self.right, self.left
        d, e = self.d, self.e
        for i in range(len(e)):
            c, s, d[i] = _rotation(d[i], e[i])
            e[i], d[i + 1] = s * d[i + 1], c * d[i + 1]
            _rotate(self.left, i, c, s)

    def diagonalized(self, tolerance: float) -> Factors:
        d, e = self.d, self.e
        noise = 1e-30 * max(map(abs, d + e), default=0)
        last, began, upwards = len(d) - 1, len(d), False
        while last > 0:
            first = last
            while first and abs(e[first - 1]) > max(
                noise, tolerance * min(abs(d[first - 1]), abs(d[first]))
            ):
                first -= 1
            if last - first < 2:
                if first < last:
                    self._finish_pair(first)
                last = first - 1
                continue
            if last < began:
                # Sweeps run from the larger end of a block to the smaller.
                upwards = abs(d[first]) < abs(d[last])
            began = first
            if upwards:
                self._turn_over(first, last)
            self._sweep(first, last)
            if upwards:
                self._turn_over(first, last)
        return self._sorted()

    def _turn_over(self, first: int, last: int) -> None:
        """A block, transposed and read from its end, has the same form."""
        block = slice(first, last + 1)
        self.d[block], self.e[first:last] = self.d[block][::-1], self.e[first:last][::-1]
        self.left[block], self.right[block] = self.right[block][::-1], self.left[block][::-1]

    def _sweep(self, first: int, last: int) -> None:
        """One rotation makes a bulge beside the band, and the others chase it off the end."""
        d, e = self.d, self.e
        sizes = [abs(value) for value in d[first : last + 1]]
        if min(sizes) <= 1e-8 * max(*sizes, *map(abs, e[first:last])):
            self._sweep_unshifted(first, last)
            return
        shift = _pair_values(d[last - 1], e[last - 1], d[last])[1]
        f, g = (abs(d[first]) - shift) * (copysign(1, d[first]) + shift / d[first]), e[first]
        for i in range(first, last):
            c, s, r = _rotation(f, g)
            if i > first:
                e[i - 1] = r
            f, e[i] = c * d[i] + s * e[i], c * e[i] - s * d[i]
            g, d[i + 1] = s * d[i + 1], c * d[i + 1]
            _rotate(self.right, i, c, s)
            c, s, d[i] = _rotation(f, g)
            f, d[i + 1] = c * e[i] + s * d[i + 1], c * d[i + 1] - s * e[i]
            if i + 1 < last:
                g, e[i + 1] = s * e[i + 1], c * e[i + 1]
            _rotate(self.left, i, c, s)
        e[last - 1] = f

    def _sweep_unshifted(self, first: int, last: int) -> None:
        """The same with no subtraction, so that tiny values and zeros stay exact."""
        d, e = self.d, self.e
        c, left_c, left_s = 1.0, 1.0, 0.0
        for i in range(first, last):
            c, s, r = _rotation(d[i] * c, e[i])
            if i > first:
                e[i - 1] = left_s * r
            left_c, left_s, d[i] = _rotation(left_c * r, d[i + 1] * s)
            _rotate(self.right, i, c, s)
            _rotate(self.left, i, left_c, left_s)
        e[last - 1], d[last] = d[last] * c * left_s, d[last] * c * left_c

    def _finish_pair(self, i: int) -> None:
        """A 2×2 block is solved directly."""
        f, g, h = self.d[i], self.e[i], self.d[i + 1]
        size = max(abs(f), abs(g), abs(h))
        x, y, z = f / size, g / size, h / size
        angle = atan2(2 * x * y, (x - z) * (x + z) - y * y) / 2
        right = cos(angle), sin(angle)
        image = f * right[0] + g * right[1], h * right[1]
        # Both vectors of the larger value are positive where the larger diagonal element was.
        place = int(abs(h) > abs(f))
        flip = copysign(1, right[place])
        larger = copysign(hypot(*image), image[place])
        _rotate(self.right, i, flip * right[0], flip * right[1])
        _rotate(self.left, i, image[0] / larger, image[1] / larger)
        self.d[i : i + 2], self.e[i] = (flip * larger, f / (flip * larger) * h), 0.0

    def _sorted(self) -> Factors:
        d, count = self.d, len(self.d)
        if count == 1 and d[0] < 0:
            d[0], self.left[0] = -d[0], [-value for value in self.left[0]]
        order = sorted(range(count), key=lambda i: -abs(d[i]))
        right = [[-v for v in self.right[i]] if d[i] < 0 else self.right[i] for i in order]
        left = [self.left[i] for i in order] + self.left[count:]
        return Factors(left, [abs(d[i]) for i in order], right + self.right[count:])


def _pair_values(f: float, g: float, h: float) -> tuple[float, float]:
    """The singular values of `[[f, g], [0, h]]`."""
    larger = (hypot(abs(f) + abs(h), g) + hypot(abs(f) - abs(h), g)) / 2
    return larger, abs(f / larger * h)
