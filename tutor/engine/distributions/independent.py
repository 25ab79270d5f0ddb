"""Moves the last dims of a batch into the event."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .._core import Tensor
from .._missing import refuse_the_rest
from .distribution import Distribution

__all__ = ["Independent"]


class Independent(Distribution):
    """Draws the same samples, and sums `log_prob` over the last `reinterpreted_batch_ndims`."""

    def __init__(
        self,
        base_distribution: Any,
        reinterpreted_batch_ndims: int,
        validate_args: bool | None = None,
    ) -> None:
        batch = base_distribution.batch_shape
        kept = len(batch) - reinterpreted_batch_ndims
        if kept < 0:
            raise ValueError(
                "Expected reinterpreted_batch_ndims <= len(base_distribution.batch_shape), actual "
                f"{reinterpreted_batch_ndims} vs {len(batch)}"
            )
        self.base_dist, self.has_rsample = base_distribution, base_distribution.has_rsample
        self.reinterpreted_batch_ndims = reinterpreted_batch_ndims
        super().__init__(batch[:kept], batch[kept:] + base_distribution.event_shape, validate_args)

    @property
    def mean(self) -> Any:
        return self.base_dist.mean

    @property
    def variance(self) -> Any:
        return self.base_dist.variance

    def sample(self, sample_shape: Iterable[int] = ()) -> Any:
        return self.base_dist.sample(sample_shape)

    def rsample(self, sample_shape: Iterable[int] = ()) -> Any:
        return self.base_dist.rsample(sample_shape)

    def log_prob(self, value: Tensor) -> Tensor:
        return self._for_each_event(self.base_dist.log_prob(value))

    def entropy(self) -> Tensor:
        return self._for_each_event(self.base_dist.entropy())

    def _for_each_event(self, terms: Tensor) -> Tensor:
        count = self.reinterpreted_batch_ndims
        return terms.flatten(-count).sum(-1) if count else terms

    def __repr__(self) -> str:
        return f"Independent({self.base_dist}, {self.reinterpreted_batch_ndims})"


refuse_the_rest(Independent, "torch.distributions.Independent")
