"""How often each face comes up in many throws of a die."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf
from typing import Any

from .._core import Tensor
from .._missing import refuse_the_rest
from ._constraints import Constraint
from .categorical import Categorical
from .distribution import Distribution, broadcast_all

__all__ = ["Multinomial"]


class Multinomial(Distribution):
    """Gives a count for each category. The counts add up to `total_count`."""

    def __init__(
        self,
        total_count: int = 1,
        probs: Any = None,
        logits: Any = None,
        validate_args: bool | None = None,
    ) -> None:
        if not isinstance(total_count, int):
            raise NotImplementedError("inhomogeneous total_count is not supported")
        self.total_count, self._die = total_count, Categorical(probs, logits)
        self._support = Constraint(
            lambda: "Multinomial()", lambda x: (x >= 0).all(-1) & (x.sum(-1) <= total_count)
        )
        super().__init__(self._die.batch_shape, self._die.param_shape[-1:], validate_args)

    @property
    def probs(self) -> Tensor:
        return self._die.probs

    @property
    def logits(self) -> Tensor:
        return self._die.logits

    @property
    def mean(self) -> Tensor:
        return self.probs * self.total_count

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.probs)

    def sample(self, sample_shape: Iterable[int] = ()) -> Tensor:
        throws = self._die.sample((self.total_count, *sample_shape)).movedim(0, -1)
        counts = throws.new_zeros(self._extended_shape(sample_shape))
        return counts.scatter_add_(-1, throws, throws.new_ones(throws.shape)).to(self.probs.dtype)

    def log_prob(self, value: Tensor) -> Tensor:
        self._check_sample(value)
        logits, counts = broadcast_all(self.logits, value)
        orders = (counts.sum(-1) + 1).lgamma() - (counts + 1).lgamma().sum(-1)
        logits = logits.masked_fill((counts == 0) & (logits == -inf), 0)
        return orders + (logits * counts).sum(-1)


refuse_the_rest(Multinomial, "torch.distributions.Multinomial")
