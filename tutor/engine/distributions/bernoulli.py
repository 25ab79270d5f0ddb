"""A coin that may be unfair."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from .._core import Tensor, enable_grad, no_grad
from .._functional.binary_losses import binary_cross_entropy_with_logits
from .._missing import refuse_the_rest
from ._constraints import BOOLEAN, REAL, interval
from .distribution import Distribution, broadcast_all, one_given, short_of_certain

__all__ = ["Bernoulli"]


class Bernoulli(Distribution):
    """Gives 1 with the probability `probs`, and otherwise 0."""

    _constraints = {"probs": interval(0.0, 1.0), "logits": REAL}  # noqa: RUF012
    _support = BOOLEAN

    def __init__(
        self, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        name, given = one_given(probs, logits)
        (vars(self)[name],) = broadcast_all(given)
        super().__init__(vars(self)[name].shape, (), validate_args)

    @cached_property
    def probs(self) -> Tensor:
        with enable_grad():
            return self.logits.sigmoid()

    @cached_property
    def logits(self) -> Tensor:
        with enable_grad():
            probs = short_of_certain(self.probs)
            return probs.log() - (-probs).log1p()

    @property
    def mean(self) -> Tensor:
        return self.probs

    @property
    def variance(self) -> Tensor:
        return self.probs * (1 - self.probs)

    def sample(self, sample_shape: Iterable[int] = ()) -> Tensor:
        with no_grad():
            return self.probs.expand(self._extended_shape(sample_shape)).bernoulli()

    def log_prob(self, value: Tensor) -> Tensor:
        self._check_sample(value)
        logits, value = broadcast_all(self.logits, value)
        return -binary_cross_entropy_with_logits(logits, value, reduction="none")

    def entropy(self) -> Tensor:
        return binary_cross_entropy_with_logits(self.logits, self.probs, reduction="none")


refuse_the_rest(Bernoulli, "torch.distributions.Bernoulli")
