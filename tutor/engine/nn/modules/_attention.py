"""The multi-head attention layer, which PyTorch keeps among its activations."""

from __future__ import annotations

from typing import Any

from ..._core import Tensor, quiet, tracking
from ..._functional.inference import merged_mask, native_multi_head_attention
from ..._functional.multihead import additive_masks, multi_head_attention_forward
from ..._missing import refuse_the_rest
from .. import init
from ._weights import blank
from .linear import NonDynamicallyQuantizableLinear
from .module import Module


class MultiheadAttention(Module):
    """Lets each query take a weighted mean of the values, in several ways at once.

    Its tensors are (length, batch, features) unless it is `batch_first`. In a mask, True means
    "do not look".
    """

    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        bias: bool = True,
        add_bias_kv: bool = False,
        add_zero_attn: bool = False,
        kdim: int | None = None,
        vdim: int | None = None,
        batch_first: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        if embed_dim <= 0 or num_heads <= 0:
            raise ValueError(
                f"embed_dim and num_heads must be greater than 0, got embed_dim={embed_dim} and "
                f"num_heads={num_heads} instead"
            )
        if embed_dim % num_heads:
            raise AssertionError("embed_dim must be divisible by num_heads")
        self.embed_dim, self.num_heads, self.head_dim = embed_dim, num_heads, embed_dim // num_heads
        self.kdim, self.vdim = (embed_dim if size is None else size for size in (kdim, vdim))
        self.dropout, self.add_zero_attn, self.batch_first = dropout, add_zero_attn, batch_first
        self._qkv_same_embed_dim = stacked = self.kdim == self.vdim == embed_dim

        for name, shape, wanted in (
            ("in_proj_weight", (3 * embed_dim, embed_dim), stacked),
            ("q_proj_weight", (embed_dim, embed_dim), not stacked),
            ("k_proj_weight", (embed_dim, self.kdim), not stacked),
            ("v_proj_weight", (embed_dim, self.vdim), not stacked),
            ("in_proj_bias", (3 * embed_dim,), bias),
            ("bias_k", (1, 1, embed_dim), add_bias_kv),
            ("bias_v", (1, 1, embed_dim), add_bias_kv),
        ):
            self.register_parameter(name, blank(shape, device, dtype, wanted=wanted))
        self.out_proj = NonDynamicallyQuantizableLinear(embed_dim, embed_dim, bias, device, dtype)
        self._reset_parameters()

    def _reset_parameters(self) -> None:
        for name, parameter in self.named_parameters():
            if name.endswith("proj_weight"):
                init.xavier_uniform_(parameter)
            elif name.startswith("bias_"):
                init.xavier_normal_(parameter)
            elif name.endswith("bias"):
                init.zeros_(parameter)

    def _weights(self) -> tuple[Any, Any, Any, Any]:
        return self.in_proj_weight, self.in_proj_bias, self.out_proj.weight, self.out_proj.bias

    def _suits_fused_kernel(self, x: Tensor) -> bool:
        """Whether PyTorch would attend over `x` in one kernel, which has no gradient."""
        in_weight, in_bias, *_ = weights = self._weights()
        if in_weight is None or in_bias is None or tracking(x, *weights):
            return False
        return x.dim() == 3 and self.batch_first and self.num_heads % 2 == 0

    def forward(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        key_padding_mask: Tensor | None = None,
        need_weights: bool = True,
        attn_mask: Tensor | None = None,
        average_attn_weights: bool = True,
        is_causal: bool = False,
    ) -> tuple[Tensor, Tensor | None]:
        batched = query.dim() == 3
        padding, mask = additive_masks(
            query.dtype, key_padding_mask=key_padding_mask, attn_mask=attn_mask
        )
        # A mask that was boolean has been replaced by a new one.
        has_numbers = any(
            new is old is not None for new, old in ((padding, key_padding_mask), (mask, attn_mask))
        )
        is_plain = self.bias_k is None and not (self.training or self.add_zero_attn or has_numbers)
        if (
            is_plain
            and query is key is value
            and self._suits_fused_kernel(query)
            and query.dtype is self.in_proj_weight.dtype
        ):
            with quiet():
                mask = merged_mask(query, self.num_heads, mask, padding)
            return native_multi_head_attention(
                query,
                key,
                value,
                self.num_heads,
                *self._weights(),
                mask,
                need_weights,
                average_attn_weights,
            )

        turned = self.batch_first and batched
        if turned:
            # Inputs that are one tensor stay one tensor.
            distinct = {id(x): x for x in (query, key, value)}
            distinct = {place: x.transpose(1, 0) for place, x in distinct.items()}
            query, key, value = (distinct[id(x)] for x in (query, key, value))
        output, weights = multi_head_attention_forward(
            query,
            key,
            value,
            self.embed_dim,
            self.num_heads,
            self.in_proj_weight,
            self.in_proj_bias,
            self.bias_k,
            self.bias_v,
            self.add_zero_attn,
            self.dropout,
            self.out_proj.weight,
            self.out_proj.bias,
            training=self.training,
            key_padding_mask=padding,
            need_weights=need_weights,
            attn_mask=mask,
            use_separate_proj_weight=not self._qkv_same_embed_dim,
            q_proj_weight=self.q_proj_weight,
            k_proj_weight=self.k_proj_weight,
            v_proj_weight=self.v_proj_weight,
            average_attn_weights=average_attn_weights,
            is_causal=is_causal,
        )
        return output.transpose(1, 0) if turned else output, weights


refuse_the_rest(MultiheadAttention, "torch.nn.MultiheadAttention")
MultiheadAttention.__module__ = "torch.nn.modules.activation"
