"""What PyTorch runs in place of self-attention and of an encoder layer, when nothing is learning.

These fused kernels differ from the usual path in ways that show. Their results are contiguous, a
query that may see no key gives nan, and any number but 0 in a mask means "do not look".
"""

from __future__ import annotations

from math import inf, sqrt

from .._core import Refusal, Tensor, operation
from .activations import gelu
from .layers import linear
from .normalization import layer_norm
from .whole_layers import without_sources


def merged_mask(
    x: Tensor, heads: int, mask: Tensor | None, padding: Tensor | None
) -> Tensor | None:
    """One additive mask: (batch, heads, length, length), or for padding alone (batch, length)."""
    if mask is None:
        return padding
    batch, length, _features = x.shape
    if mask.ndim == 3:
        mask = mask.view(batch, -1, length, length)
    else:
        mask = mask.view(1, 1, length, length).expand(batch, heads, -1, -1)
    if padding is None:
        return mask
    return mask + padding.view(batch, 1, 1, length).expand(-1, heads, -1, -1)


@operation("other", function=False, method=False)
@without_sources
def native_multi_head_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    heads: int,
    in_weight: Tensor,
    in_bias: Tensor,
    out_weight: Tensor,
    out_bias: Tensor,
    mask: Tensor | None,
    need_weights: object = False,
    average: object = True,
) -> tuple[Tensor, Tensor | None]:
    """Self-attention on (batch, length, features): `query`, `key` and `value` are one tensor."""
    batch, length, features = query.shape
    if features != in_weight.shape[1]:
        raise RuntimeError(
            f"passed-in embed_dim {in_weight.shape[1]} didn't match last dim of query {features}"
        )
    width = features // heads
    projected = linear(query, in_weight, in_bias).reshape(batch, length, 3, heads, width)
    q, k, v = projected.permute(2, 0, 3, 1, 4)
    scores = (q / sqrt(width)) @ k.mT
    if mask is not None:
        if mask.shape not in (scores.shape, (batch, length)):
            raise Refusal("Fused attention with a mask that does not fit")
        hidden = mask != 0 if mask.ndim == 4 else (mask != 0)[:, None, None]
        scores = scores.masked_fill(hidden, -inf)
    weights = scores.softmax(-1)
    joined = (weights @ v).transpose(1, 2).reshape(batch, length, features)
    output = linear(joined, out_weight, out_bias).clone()
    if not need_weights:
        return output, None
    return output, weights.mean(1) if average else weights


@operation("other", function=False, method=False)
@without_sources
def transformer_encoder_layer(
    src: Tensor,
    heads: int,
    attention: tuple[Tensor, ...],
    norms: tuple[Tensor, ...],
    feed_forward: tuple[Tensor, ...],
    mask: Tensor | None,
    use_gelu: object,
    norm_first: object,
    eps: float,
) -> Tensor:
    """Self-attention and then a two-layer network, each added to its input and normalised."""

    def attend(x: Tensor) -> Tensor:
        in_weight, in_bias, out_weight, out_bias = attention
        weights = (in_weight, in_bias, out_weight, out_bias)
        return native_multi_head_attention(x, x, x, heads, *weights, mask)[0]

    def transform(x: Tensor) -> Tensor:
        wide = linear(x, *feed_forward[:2])
        return linear(gelu(wide) if use_gelu else wide.relu(), *feed_forward[2:])

    x = src
    for block, (weight, bias) in ((attend, norms[:2]), (transform, norms[2:])):
        if norm_first:
            x = block(layer_norm(x, weight.shape, weight, bias, eps)) + x
        else:
            x = layer_norm(block(x) + x, weight.shape, weight, bias, eps)
    return x.contiguous()
