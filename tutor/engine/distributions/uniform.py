"""Every number in a range, equally likely."""

from __future__ import annotations

from collections.abc import Iterable

from .._core import Tensor, no_grad
from .._missing import refuse_the_rest
from ._constraints import Constraint, interval
from .distribution import Distribution, broadcast_all

__all__ = ["Uniform"]


class Uniform(Distribution):
    """From `low` up to, but not including, `high`."""

    has_rsample = True

    def __init__(
        self, low: Tensor | float, high: Tensor | float, validate_args: bool | None = None
    ) -> None:
        self.low, self.high = least, most = broadcast_all(low, high)
        self._constraints = {
            "low": Constraint(lambda: f"LessThan(upper_bound={most})", most.gt),
            "high": Constraint(lambda: f"GreaterThan(lower_bound={least})", least.lt),
        }
        self._support = interval(least, most)
        super().__init__(least.shape, (), validate_args)

    @property
    def mean(self) -> Tensor:
        return (self.low + self.high) / 2

    @property
    def stddev(self) -> Tensor:
        return (self.high - self.low) / 12**0.5

    @property
    def variance(self) -> Tensor:
        return (self.high - self.low) ** 2 / 12

    def sample(self, sample_shape: Iterable[int] = ()) -> Tensor:
        with no_grad():
            return self.rsample(sample_shape)

    def rsample(self, sample_shape: Iterable[int] = ()) -> Tensor:
        share = self.low.new_empty(self._extended_shape(sample_shape)).uniform_()
        return self.low + share * (self.high - self.low)

    def log_prob(self, value: Tensor) -> Tensor:
        self._check_sample(value)
        inside = (self.low <= value) & (self.high > value)
        return inside.to(self.low.dtype).log() - self.entropy()

    def entropy(self) -> Tensor:
        return (self.high - self.low).log()


refuse_the_rest(Uniform, "torch.distributions.Uniform")
