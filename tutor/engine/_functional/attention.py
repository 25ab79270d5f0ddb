"""Scaled dot-product attention."""

from __future__ import annotations

from math import copysign, inf, sqrt

from .._core import (
    Tensor,
    also_save,
    dtypes,
    filled,
    operation,
    preserved_strides,
)
from .._ops.autograd.fusing import fused
from .dropout import dropout


def _check_attention(query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None) -> None:
    if not query.dtype is key.dtype is value.dtype:
        raise RuntimeError(
            "Expected query, key, and value to have the same dtype, but got query.dtype: "
            f"{query.dtype.c_name} key.dtype: {key.dtype.c_name} and value.dtype: "
            f"{value.dtype.c_name} instead."
        )
    if min(query.ndim, key.ndim, value.ndim) < 2:
        raise RuntimeError(
            "Expected query, key, and value to all be  at least 2 dimensional, but got query.dim: "
            f"{query.ndim} key.dim: {key.ndim} and value.dim: {value.ndim} instead."
        )
    if mask is not None and mask.dtype not in (dtypes.bool_, dtypes.float32, query.dtype):
        raise RuntimeError(
            "Expected attn_mask dtype to be bool or float or to match query dtype, but got "
            f"attn_mask.dtype: {mask.dtype.c_name} and  query.dtype: {query.dtype.c_name} instead."
        )


def _shared_heads(query: Tensor, tensor: Tensor) -> Tensor:
    """In grouped-query attention, neighbouring query heads share one key and one value head."""
    group, spare = divmod(query.size(-3), tensor.size(-3))
    if spare:
        raise RuntimeError("Number of heads in key and value must divide the number of heads in ")
    return tensor.repeat_interleave(group, -3)


def _is_one_kernel(query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None) -> bool:
    """Whether PyTorch takes its fused kernel, whose result is laid out like the query."""
    alike = all(
        t.ndim == 4 and t.numel() and t.stride(-1) == 1 and t.shape[::3] == query.shape[::3]
        for t in (query, key, value)
    )
    return alike and (mask is None or (mask.ndim in (2, 4) and not mask.requires_grad))


@operation("other", namespace="nn.functional")
def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    """`softmax(query @ key.mT / sqrt(d)) @ value`: a weighted mean of the values for each query."""
    _check_attention(query, key, value, attn_mask)
    one_kernel = dropout_p == 0 and _is_one_kernel(query, key, value, attn_mask)
    one_kernel = (
        one_kernel
        and key.shape[1] == value.shape[1]
        and (enable_gqa or key.shape[1] == query.shape[1])
    )
    if is_causal and attn_mask is not None and not one_kernel:
        raise RuntimeError(
            "_scaled_dot_product_attention: "
            "Explicit attn_mask should not be set when is_causal=True"
        )
    factor = 1 / sqrt(query.shape[-1] or 1) if scale is None else scale
    root = sqrt(abs(factor))

    def attend(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        if enable_gqa:
            key, value = _shared_heads(query, key), _shared_heads(query, value)
        scores = (query * copysign(root, factor)) @ (key.mT * root)
        if is_causal:
            scores = scores.masked_fill(filled(True, scores.shape[-2:], dtypes.bool_).triu(1), -inf)
        if attn_mask is not None and attn_mask.dtype is dtypes.bool_:
            scores = scores.add_(scores.new_zeros(attn_mask.shape).masked_fill(~attn_mask, -inf))
        elif attn_mask is not None:
            scores = scores.add_(attn_mask)
        # A query that may see no key gives zeros, where a plain softmax would give nan.
        blind = (scores == -inf).all(-1, keepdim=True)
        weights = scores.masked_fill(blind, 0).softmax(-1).masked_fill(blind, 0)
        return dropout(weights, dropout_p) @ value

    if not one_kernel:
        if query.dtype in (dtypes.float16, dtypes.bfloat16):
            return attend(query.float(), key.float(), value.float()).to(query.dtype)
        return attend(query, key, value)

    name = "ScaledDotProductFlashAttentionForCpuBackward0"
    strides = preserved_strides(query._layout)
    # A boolean mask is first turned into numbers, so it is not the one that is saved.
    mask = attn_mask if attn_mask is not None and attn_mask.dtype is not dtypes.bool_ else None
    result = fused(name, attend, query, key, value, layout=strides, saves=(mask, key, query, value))
    return also_save(result, result)
