"""Multi-head attention: project, cut the features into heads, attend in each, and join them."""

from __future__ import annotations

from itertools import groupby
from math import inf, sqrt
from typing import Any

from .._core import DType, Refusal, Tensor, dtypes, operation, quiet, type_name, warn
from .._ops.moving.joining import cat
from .attention import scaled_dot_product_attention
from .dropout import dropout
from .images import pad
from .layers import linear
from .whole_layers import without_sources


def additive_masks(dtype: DType, **masks: Tensor | None) -> list[Any]:
    """Masks as numbers to add to the scores: True, which means "do not look", becomes -inf."""
    with quiet():
        for name, mask in masks.items():
            if mask is not None and not isinstance(mask, Tensor):
                raise TypeError(
                    "is_floating_point(): argument 'input' (position 1) must be Tensor, not "
                    + type_name(mask)
                )
            if mask is not None and not (mask.dtype is dtypes.bool_ or mask.is_floating_point()):
                raise AssertionError(f"only bool and floating types of {name} are supported")
        if len({mask.dtype for mask in masks.values() if mask is not None}) > 1:
            warn(
                "Support for mismatched {} and {} is deprecated. ".format(*masks)
                + "Use same type for both instead."
            )
        return [
            mask.to(dtype).masked_fill_(mask, -inf)
            if mask is not None and mask.dtype is dtypes.bool_
            else mask
            for mask in masks.values()
        ]


def _check_ranks(
    query: Tensor, key: Tensor, value: Tensor, padding: Tensor | None, mask: Tensor | None
) -> None:
    rank = query.ndim
    if rank not in (2, 3):
        raise AssertionError(
            f"query should be unbatched 2D or batched 3D tensor but received {rank}-D query tensor"
        )
    start = f"For {'batched' if rank == 3 else 'unbatched'} ({rank}-D) `query`, expected"
    if not key.ndim == value.ndim == rank:
        raise AssertionError(
            f"{start} `key` and `value` to be {rank}-D but found {key.ndim}-D and {value.ndim}-D "
            "tensors respectively"
        )
    if padding is not None and padding.ndim != rank - 1:
        raise AssertionError(
            f"{start} `key_padding_mask` to be `None` or {rank - 1}-D but found {padding.ndim}-D "
            "tensor instead"
        )
    if mask is not None and mask.ndim not in (2, 3):
        raise AssertionError(
            f"{start} `attn_mask` to be `None`, 2-D or 3-D but found {mask.ndim}-D tensor instead"
        )


def _project_together(inputs: list[Tensor], weight: Tensor, bias: Tensor | None) -> list[Tensor]:
    """The three weights are stacked in one, so inputs that are the same tensor need one product."""
    _query, key, value = inputs
    if key.shape != value.shape:
        raise AssertionError(f"key shape {key.shape} does not match value shape {value.shape}")
    runs = [list(run) for _id, run in groupby(inputs, id)]
    rows = [len(run) * inputs[0].shape[-1] for run in runs]
    biases = [None] * len(runs) if bias is None else bias.split(rows)
    projected = map(linear, (run[0] for run in runs), weight.split(rows), biases)
    return [part for run, x in zip(runs, projected, strict=True) for part in x.chunk(len(run), -1)]


def _project_apart(inputs: list[Tensor], weights: list[Any], bias: Tensor | None) -> list[Tensor]:
    query, key, value = inputs
    if key.shape[:2] != value.shape[:2]:
        raise AssertionError(
            f"key's sequence and batch dims {key.shape[:2]} do not match value's {value.shape[:2]}"
        )
    for name, input, weight in zip(("query", "key", "value"), inputs, weights, strict=True):
        if weight is None:
            raise AssertionError(
                f"use_separate_proj_weight is True but {name[0]}_proj_weight is None"
            )
        if weight.shape != (wanted := (query.shape[-1], input.shape[-1])):
            raise AssertionError(
                f"expecting {name} weights shape of {wanted}, but got {weight.shape}"
            )
    return list(map(linear, inputs, weights, [None] * 3 if bias is None else bias.chunk(3)))


def _mask_for_heads(mask: Tensor, batch: int, heads: int, queries: int, keys: int) -> Tensor:
    wanted = (batch * heads, queries, keys)[-mask.ndim :]
    if mask.shape != wanted:
        raise RuntimeError(
            f"The shape of the {mask.ndim}D attn_mask is {mask.shape}, but should be {wanted}."
        )
    return mask.reshape(batch, heads, queries, keys) if mask.ndim == 3 else mask


def _padding_for_heads(padding: Tensor, batch: int, keys: int) -> Tensor:
    for dim, size in enumerate((batch, keys)):
        if padding.shape[dim] != size:
            raise AssertionError(
                f"Expected key_padded_mask.shape[{dim}] to be {size}, but got {padding.shape[dim]}"
            )
    return padding.reshape(batch, 1, 1, keys)


def _heads(x: Tensor, batch: int, heads: int, width: int) -> Tensor:
    """From (length, batch, features) to (batch, heads, length, width)."""
    return x.reshape(len(x), batch * heads, width).transpose(0, 1).unflatten(0, (batch, heads))


@operation("other", namespace="nn.functional")
@without_sources
def multi_head_attention_forward(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    embed_dim_to_check: int,
    num_heads: int,
    in_proj_weight: Tensor | None,
    in_proj_bias: Tensor | None,
    bias_k: Tensor | None,
    bias_v: Tensor | None,
    add_zero_attn: object,
    dropout_p: float,
    out_proj_weight: Tensor,
    out_proj_bias: Tensor | None,
    training: object = True,
    key_padding_mask: Tensor | None = None,
    need_weights: object = True,
    attn_mask: Tensor | None = None,
    use_separate_proj_weight: object = False,
    q_proj_weight: Tensor | None = None,
    k_proj_weight: Tensor | None = None,
    v_proj_weight: Tensor | None = None,
    static_k: Tensor | None = None,
    static_v: Tensor | None = None,
    average_attn_weights: object = True,
    is_causal: object = False,
) -> tuple[Tensor, Tensor | None]:
    """Attention with several heads, on (length, batch, features). It also gives the weights."""
    if static_k is not None or static_v is not None:
        raise Refusal("multi_head_attention_forward with static_k or static_v")
    _check_ranks(query, key, value, key_padding_mask, attn_mask)
    inputs, batched = [query, key, value], query.ndim == 3
    if not batched:
        wanted = (num_heads, len(query), len(key))
        if attn_mask is not None and attn_mask.ndim == 3 and attn_mask.shape != wanted:
            raise AssertionError(
                f"Expected `attn_mask` shape to be {wanted} but got {attn_mask.shape}"
            )
        inputs = [x.unsqueeze(1) for x in inputs]
        key_padding_mask = None if key_padding_mask is None else key_padding_mask.unsqueeze(0)
    padding, mask = additive_masks(
        query.dtype, key_padding_mask=key_padding_mask, attn_mask=attn_mask
    )
    if is_causal and mask is None:
        raise RuntimeError(
            "Need attn_mask if specifying the is_causal hint. You may use the Transformer module "
            "method `generate_square_subsequent_mask` to create this mask."
        )
    # The hint is believed where that saves work, and the mask is then not looked at.
    causal = bool(is_causal) and padding is None and not need_weights
    length, batch, features = inputs[0].shape
    if features != embed_dim_to_check:
        raise AssertionError(
            f"was expecting embedding dimension of {embed_dim_to_check}, but got {features}"
        )
    width, spare = divmod(features, num_heads)
    if spare:
        raise AssertionError(f"embed_dim {features} not divisible by num_heads {num_heads}")

    if use_separate_proj_weight:
        separate = [q_proj_weight, k_proj_weight, v_proj_weight]
        q, k, v = _project_apart(inputs, separate, in_proj_bias)
    elif in_proj_weight is None:
        raise AssertionError("use_separate_proj_weight is False but in_proj_weight is None")
    else:
        q, k, v = _project_together(inputs, in_proj_weight, in_proj_bias)

    masks = []
    if mask is not None and not causal:
        masks.append(_mask_for_heads(mask, batch, num_heads, length, len(key)))
    # A learned key and value, and a pair of zeros, may follow the real ones. No mask hides them.
    if bias_k is not None and bias_v is not None:
        k, v = (cat([x, last.expand(1, batch, -1)]) for x, last in ((k, bias_k), (v, bias_v)))
    elif bias_k is not None or bias_v is not None:
        raise Refusal("multi_head_attention_forward with only one of bias_k and bias_v")
    q, k, v = (_heads(x, batch, num_heads, width) for x in (q, k, v))
    if add_zero_attn:
        k, v = (pad(x, (0, 0, 0, 1)) for x in (k, v))
    if added := k.shape[2] - len(key):
        masks = [pad(each, (0, added)) for each in masks]
        padding = None if padding is None else pad(padding, (0, added))
    if padding is not None:
        masks.append(_padding_for_heads(padding, batch, k.shape[2]))
    hidden = sum(masks[1:], masks[0]) if masks else None

    chance, weights = dropout_p if training else 0.0, None
    if need_weights:
        scores = (q / sqrt(width)) @ k.mT
        if hidden is not None and hidden.dtype is not scores.dtype:
            raise RuntimeError(
                f"Input dtypes must be the same, got: input {hidden.dtype.c_name}, "
                f"batch1: {q.dtype.c_name}, batch2: {k.dtype.c_name}"
            )
        weights = dropout((scores if hidden is None else scores + hidden).softmax(-1), chance)
        mixed = weights @ v
        weights = weights.mean(1) if average_attn_weights else weights.view(weights.shape)
    else:
        mixed = scaled_dot_product_attention(q, k, v, hidden, chance, causal)
    joined = mixed.permute(2, 0, 1, 3).reshape(length * batch, features)
    output = linear(joined, out_proj_weight, out_proj_bias).view(
        length, batch, len(out_proj_weight)
    )
    if batched:
        return output, weights
    return output.squeeze(1), None if weights is None else weights.squeeze(0)
