"""The bell curve."""

from __future__ import annotations

from collections.abc import Iterable
from math import log, pi, sqrt

from .._core import FUNCTIONS, Tensor, no_grad
from .._missing import refuse_the_rest
from ._constraints import POSITIVE, REAL
from .distribution import Distribution, broadcast_all

__all__ = ["Normal"]


class Normal(Distribution):
    """Has the mean `loc` and the standard deviation `scale`."""

    has_rsample = True
    _constraints = {"loc": REAL, "scale": POSITIVE}  # noqa: RUF012
    _support = REAL

    def __init__(
        self, loc: Tensor | float, scale: Tensor | float, validate_args: bool | None = None
    ) -> None:
        self.loc, self.scale = broadcast_all(loc, scale)
        super().__init__(self.loc.shape, (), validate_args)

    @property
    def mean(self) -> Tensor:
        return self.loc

    mode = mean

    @property
    def stddev(self) -> Tensor:
        return self.scale

    @property
    def variance(self) -> Tensor:
        return self.scale**2

    def sample(self, sample_shape: Iterable[int] = ()) -> Tensor:
        shape = self._extended_shape(sample_shape)
        with no_grad():
            drawn: Tensor = FUNCTIONS["normal"](self.loc.expand(shape), self.scale.expand(shape))
        return drawn

    def rsample(self, sample_shape: Iterable[int] = ()) -> Tensor:
        noise = self.loc.new_empty(self._extended_shape(sample_shape)).normal_()
        return self.loc + noise * self.scale

    def log_prob(self, value: Tensor) -> Tensor:
        self._check_sample(value)
        falloff = (value - self.loc) ** 2 / (2 * self.variance)
        return -falloff - self.scale.log() - log(sqrt(2 * pi))

    def cdf(self, value: Tensor) -> Tensor:
        self._check_sample(value)
        return 0.5 * (1 + ((value - self.loc) / self.scale / sqrt(2)).erf())

    def entropy(self) -> Tensor:
        return self.scale.log() + (1 + log(2 * pi)) / 2


refuse_the_rest(Normal, "torch.distributions.Normal")
