"""A die that may be unfair."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from math import nan
from typing import Any

from .._core import Size, Tensor, enable_grad
from .._missing import refuse_the_rest
from .._type_info import finfo
from ._constraints import REAL_VECTOR, SIMPLEX, one_of
from .distribution import Distribution, broadcast_all, one_given, short_of_certain

__all__ = ["Categorical"]


class Categorical(Distribution):
    """Gives an index into the last dim of `probs`. The dims before it are the batch."""

    _constraints = {"probs": SIMPLEX, "logits": REAL_VECTOR}  # noqa: RUF012

    def __init__(
        self, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        name, given = one_given(probs, logits)
        if given.dim() < 1:
            raise ValueError(f"`{name}` parameter must be at least one-dimensional.")
        if name == "probs":
            self.probs = given / given.sum(-1, keepdim=True)
        else:
            self.logits = given - given.logsumexp(-1, keepdim=True)
        self.param_shape = given.shape
        self._support = one_of(given.shape[-1])
        super().__init__(given.shape[:-1], (), validate_args)

    @cached_property
    def probs(self) -> Tensor:
        with enable_grad():
            return self.logits.softmax(-1)

    @cached_property
    def logits(self) -> Tensor:
        with enable_grad():
            return short_of_certain(self.probs).log()

    @property
    def mean(self) -> Tensor:
        """Categories have no order, and so no mean or variance."""
        return self.probs.new_full(self.batch_shape, nan)

    variance = mean

    @property
    def mode(self) -> Tensor:
        return self.probs.argmax(-1)

    def sample(self, sample_shape: Iterable[int] = ()) -> Tensor:
        rows = self.probs.reshape(-1, self.param_shape[-1])
        drawn = rows.multinomial(Size(sample_shape).numel(), True)
        return drawn.t().reshape(self._extended_shape(sample_shape))

    def log_prob(self, value: Tensor) -> Tensor:
        self._check_sample(value)
        chosen, logits = broadcast_all(value.long().unsqueeze(-1), self.logits)
        return logits.gather(-1, chosen[..., :1]).squeeze(-1)

    def entropy(self) -> Tensor:
        # An impossible category adds nothing, where `0 * -inf` would be NaN.
        return -(self.logits.clamp(min=finfo(self.logits.dtype).min) * self.probs).sum(-1)


refuse_the_rest(Categorical, "torch.distributions.Categorical")
