"""What a distribution's parameters and samples must be like, named as in PyTorch's errors."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from .._core import Tensor, has_values, no_grad, quiet


class Constraint(NamedTuple):
    describe: Callable[[], str]
    """It is asked only for an error, since bounds may be tensors that have no values."""
    check: Callable[[Tensor], Tensor]

    def __repr__(self) -> str:
        return self.describe()

    def is_broken_by(self, value: Tensor) -> bool:
        """Values that were not computed are taken to be fine."""
        with quiet(), no_grad():
            fine = self.check(value).all()
            return has_values(fine) and not fine


REAL = Constraint(lambda: "Real()", lambda x: x == x)
REAL_VECTOR = Constraint(lambda: "IndependentConstraint(Real(), 1)", REAL.check)
POSITIVE = Constraint(lambda: "GreaterThan(lower_bound=0.0)", lambda x: x > 0)
BOOLEAN = Constraint(lambda: "Boolean()", lambda x: (x == 0) | (x == 1))
SIMPLEX = Constraint(
    lambda: "Simplex()", lambda x: (x >= 0).all(-1) & ((x.sum(-1) - 1).abs() < 1e-6)
)


def interval(low: Tensor | float, high: Tensor | float) -> Constraint:
    return Constraint(
        lambda: f"Interval(lower_bound={low}, upper_bound={high})",
        lambda x: (x >= low) & (x <= high),
    )


def one_of(count: int) -> Constraint:
    return Constraint(
        lambda: f"IntegerInterval(lower_bound=0, upper_bound={count - 1})",
        lambda x: (x % 1 == 0) & (x >= 0) & (x < count),
    )
