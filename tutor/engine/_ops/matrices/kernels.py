"""Textbook factorisations of one matrix, held as a list of rows of Python numbers."""

from __future__ import annotations

from collections.abc import Callable
from math import inf, sqrt
from operator import sub
from typing import Any, NamedTuple

Matrix = list[list[Any]]
Rounding = Callable[[list[Any]], list[Any]]
"""Rounds a row to a dtype. `list` leaves it in double precision."""


class LU(NamedTuple):
    """The rows of a matrix, taken in `order`, equal L times U, which share one array."""

    factors: Matrix
    order: list[int]
    sign: int

    @property
    def pivots(self) -> list[Any]:
        return [row[n] for n, row in enumerate(self.factors)]


def transposed(matrix: Matrix) -> Matrix:
    return [list(column) for column in zip(*matrix, strict=True)]


def _minus(row: list[Any], factor: Any, other: list[Any], rounded: Rounding) -> list[Any]:
    return rounded(list(map(sub, row, rounded([factor * value for value in other]))))


def lu(matrix: Matrix, rounded: Rounding = list) -> LU:
    """Gaussian elimination with partial pivoting.

    Every step is rounded to the tensor's dtype, since that decides whether a pivot is exactly 0.
    """
    rows, order, sign = [list(row) for row in matrix], list(range(len(matrix))), 1
    for n in range(len(rows)):
        sizes = [abs(row[n].real) + abs(row[n].imag) for row in rows[n:]]
        best = n + max(range(len(sizes)), key=sizes.__getitem__)
        if best != n:
            rows[n], rows[best], sign = rows[best], rows[n], -sign
            order[n], order[best] = order[best], order[n]
        pivot_row = rows[n]
        if pivot_row[n] == 0:
            continue
        for row in rows[n + 1 :]:
            [row[n]] = rounded([row[n] / pivot_row[n]])
            row[n + 1 :] = _minus(row[n + 1 :], row[n], pivot_row[n + 1 :], rounded)
    return LU(rows, order, sign)


def substitute(
    triangle: Matrix, right: Matrix, *, upper: bool, unit: bool = False, rounded: Rounding = list
) -> Matrix:
    """Solve `triangle @ x = right` a row at a time. With `unit`, the diagonal counts as ones."""
    solved = [list(row) for row in right]
    size = len(triangle)
    for n in reversed(range(size)) if upper else range(size):
        row = solved[n]
        for known in range(size - 1, n, -1) if upper else range(n):
            row = _minus(row, triangle[n][known], solved[known], rounded)
        pivot = 1 if unit else triangle[n][n]
        [reciprocal] = rounded([1 / pivot if pivot else inf])
        solved[n] = rounded([value * reciprocal for value in row])
    return solved


def lu_solve(factored: LU, right: Matrix, rounded: Rounding) -> Matrix:
    reordered = [right[n] for n in factored.order]
    halfway = substitute(factored.factors, reordered, upper=False, unit=True, rounded=rounded)
    return substitute(factored.factors, halfway, upper=True, rounded=rounded)


def cholesky(matrix: Matrix) -> Matrix:
    """The lower triangle L with `L @ L.mH == matrix`; it stops at the first row that has none."""
    lower: Matrix = []
    for n, given in enumerate(matrix):
        row: list[Any] = []
        for k, above in enumerate(lower):
            known = sum(a * b.conjugate() for a, b in zip(row, above, strict=False))
            row.append((given[k] - known) / above[k])
        square = given[n].real - sum(abs(value) ** 2 for value in row)
        if not square > 0:
            break
        lower.append([*row, sqrt(square)] + [0] * (len(matrix) - n - 1))
    return lower
