"""The Kullback-Leibler divergence: how badly one distribution stands in for another."""

from __future__ import annotations

from math import inf

from .._core import Refusal, Tensor
from .categorical import Categorical
from .independent import Independent
from .normal import Normal

__all__ = ["kl_divergence"]


def kl_divergence(p: object, q: object) -> Tensor:
    """The mean of `p.log_prob(x) - q.log_prob(x)` over samples x of p."""
    if isinstance(p, Normal) and isinstance(q, Normal):
        spread, shift = (p.scale / q.scale) ** 2, ((p.loc - q.loc) / q.scale) ** 2
        return (spread + shift - 1 - spread.log()) * 0.5
    if isinstance(p, Categorical) and isinstance(q, Categorical):
        terms = p.probs * (p.logits - q.logits)
        return terms.masked_fill(q.probs == 0, inf).masked_fill(p.probs == 0, 0).sum(-1)
    if isinstance(p, Independent) and isinstance(q, Independent):
        if p.reinterpreted_batch_ndims != q.reinterpreted_batch_ndims:
            raise NotImplementedError
        return p._for_each_event(kl_divergence(p.base_dist, q.base_dist))
    raise Refusal(f"kl_divergence of {type(p).__name__} and {type(q).__name__}")
