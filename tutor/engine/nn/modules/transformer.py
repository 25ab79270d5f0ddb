"""The Transformer's layers, stacks of them, and the whole encoder and decoder."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext
from copy import deepcopy
from math import inf
from typing import Any

from ..._core import FUNCTIONS, Refusal, Tensor, dtypes, has_values, quiet, tracking, warn
from ..._functional.activations import gelu, relu
from ..._functional.inference import merged_mask, transformer_encoder_layer
from ..._functional.multihead import additive_masks
from .. import init
from ._layer import owning
from .activation import GELU, MultiheadAttention, ReLU
from .container import ModuleList
from .dropout import Dropout
from .linear import Linear
from .module import Module
from .normalization import LayerNorm

__all__ = [
    "Transformer",
    "TransformerDecoder",
    "TransformerDecoderLayer",
    "TransformerEncoder",
    "TransformerEncoderLayer",
]

Mask = Tensor | None
Block = Callable[[Tensor], Tensor]


class _Blocks(Module):
    """Attention blocks and then a two-layer network, each added to its own input."""

    _attentions: tuple[str, ...]

    def __init__(
        self,
        d_model: int,
        nhead: int,
        dim_feedforward: int = 2048,
        dropout: float = 0.1,
        activation: Any = relu,
        layer_norm_eps: float = 1e-5,
        batch_first: bool = False,
        norm_first: bool = False,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        shared: dict[str, Any] = {"bias": bias, "device": device, "dtype": dtype}
        for name in self._attentions:
            attention = MultiheadAttention(
                d_model, nhead, dropout, batch_first=batch_first, **shared
            )
            self.add_module(name, attention)
        self.linear1 = Linear(d_model, dim_feedforward, **shared)
        self.dropout = Dropout(dropout)
        self.linear2 = Linear(dim_feedforward, d_model, **shared)
        numbers = range(1, len(self._attentions) + 2)
        for number in numbers:
            self.add_module(f"norm{number}", LayerNorm(d_model, layer_norm_eps, **shared))
        for number in numbers:
            self.add_module(f"dropout{number}", Dropout(dropout))
        if isinstance(activation, str):
            if activation not in ("relu", "gelu"):
                raise RuntimeError(f"activation should be relu/gelu, not {activation}")
            activation = relu if activation == "relu" else gelu
        self.norm_first, self.activation = norm_first, activation

    def _with_residuals(self, x: Tensor, *blocks: Block) -> Tensor:
        for number, block in enumerate(blocks, 1):
            norm = getattr(self, f"norm{number}")
            x = x + block(norm(x)) if self.norm_first else norm(x + block(x))
        return x

    # Subclasses override these three by PyTorch's names for them.

    def _sa_block(
        self, x: Tensor, attn_mask: Mask, key_padding_mask: Mask, is_causal: bool = False
    ) -> Any:
        return self.dropout1(_attend(self.self_attn, x, x, attn_mask, key_padding_mask, is_causal))

    def _mha_block(
        self,
        x: Tensor,
        mem: Tensor,
        attn_mask: Mask,
        key_padding_mask: Mask,
        is_causal: bool = False,
    ) -> Any:
        mixed = _attend(self.multihead_attn, x, mem, attn_mask, key_padding_mask, is_causal)
        return self.dropout2(mixed)

    def _ff_block(self, x: Tensor) -> Any:
        last_dropout = getattr(self, f"dropout{len(self._attentions) + 1}")
        return last_dropout(self.linear2(self.dropout(self.activation(self.linear1(x)))))


def _attend(layer: Module, x: Tensor, over: Tensor, mask: Mask, padding: Mask, causal: bool) -> Any:
    options = {"attn_mask": mask, "key_padding_mask": padding, "is_causal": causal}
    return layer(x, over, over, need_weights=False, **options)[0]


@owning("__init__")
class TransformerEncoderLayer(_Blocks):
    """Each position attends to the others, and then passes through a small network."""

    _attentions = ("self_attn",)

    @property
    def activation_relu_or_gelu(self) -> int:
        """1 for relu, 2 for gelu, and 0 for any other."""
        for number, (function, layer) in enumerate(((relu, ReLU), (gelu, GELU)), 1):
            if self.activation is function or isinstance(self.activation, layer):
                return number
        return 0

    def _suits_fused_kernel(self, src: Tensor) -> bool:
        if self.training or tracking(*self.parameters()) or self.norm1.eps != self.norm2.eps:
            return False
        is_watched = any(m._forward_hooks or m._forward_pre_hooks for m in self.modules())
        is_usual = isinstance(self.self_attn, MultiheadAttention) and self.activation_relu_or_gelu
        return bool(is_usual and not is_watched and self.self_attn._suits_fused_kernel(src))

    def forward(
        self,
        src: Tensor,
        src_mask: Mask = None,
        src_key_padding_mask: Mask = None,
        is_causal: bool = False,
    ) -> Tensor:
        padding, mask = additive_masks(
            src.dtype, src_key_padding_mask=src_key_padding_mask, src_mask=src_mask
        )
        if not self._suits_fused_kernel(src):
            return self._with_residuals(
                src, lambda x: self._sa_block(x, mask, padding, is_causal=is_causal), self._ff_block
            )
        heads = self.self_attn.num_heads
        with quiet():
            mask = merged_mask(src, heads, mask, padding)
        return transformer_encoder_layer(
            src,
            heads,
            self.self_attn._weights(),
            (self.norm1.weight, self.norm1.bias, self.norm2.weight, self.norm2.bias),
            (self.linear1.weight, self.linear1.bias, self.linear2.weight, self.linear2.bias),
            mask,
            self.activation_relu_or_gelu == 2,
            self.norm_first,
            self.norm1.eps,
        )


@owning("__init__")
class TransformerDecoderLayer(_Blocks):
    """Like an encoder layer, with a second attention that reads the encoder's `memory`."""

    _attentions = ("self_attn", "multihead_attn")

    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Mask = None,
        memory_mask: Mask = None,
        tgt_key_padding_mask: Mask = None,
        memory_key_padding_mask: Mask = None,
        tgt_is_causal: bool = False,
        memory_is_causal: bool = False,
    ) -> Tensor:
        return self._with_residuals(
            tgt,
            lambda x: self._sa_block(x, tgt_mask, tgt_key_padding_mask, tgt_is_causal),
            lambda x: self._mha_block(
                x, memory, memory_mask, memory_key_padding_mask, memory_is_causal
            ),
            self._ff_block,
        )


def _causal_hint(given: bool | None, mask: Mask, layer: Module) -> bool:
    """Whether a mask hides just the future. It matters to our layers only in an unusual dtype."""
    if given is not None or mask is None:
        return given is True
    if isinstance(layer, _Blocks) and mask.dtype in (dtypes.bool_, dtypes.float32):
        return False
    with quiet():
        future = Transformer.generate_square_subsequent_mask(mask.size(-1), mask.device, mask.dtype)
        return has_values(mask) and bool(mask.equal(future))


def _why_not_nested(layer: Any) -> str | None:
    """What stops PyTorch from skipping the padded positions when it evaluates this layer."""
    if not isinstance(layer, TransformerEncoderLayer):
        return " was not TransformerEncoderLayer"
    attention, advice = layer.self_attn, "use batch_first for better inference performance"
    reasons = {
        ".norm_first was True": layer.norm_first,
        f".self_attn.batch_first was not True({advice})": not attention.batch_first,
        ".self_attn._qkv_same_embed_dim was not True": not attention._qkv_same_embed_dim,
        ".self_attn was passed bias=False": attention.in_proj_bias is None,
        ".activation_relu_or_gelu was not True": not layer.activation_relu_or_gelu,
        ".norm1.eps was not equal to encoder_layer.norm2.eps": layer.norm1.eps != layer.norm2.eps,
        ".self_attn.num_heads is odd": attention.num_heads % 2,
    }
    return next((reason for reason, applies in reasons.items() if applies), None)


class TransformerEncoder(Module):
    """Copies of one encoder layer, in a row. They all begin with the same weights."""

    def __init__(
        self,
        encoder_layer: Module,
        num_layers: int,
        norm: Module | None = None,
        enable_nested_tensor: bool = True,
        mask_check: bool = True,
    ) -> None:
        super().__init__()
        self.layers = ModuleList(deepcopy(encoder_layer) for _ in range(num_layers))
        self.num_layers, self.norm = num_layers, norm
        self.enable_nested_tensor, self.mask_check = enable_nested_tensor, mask_check
        reason = enable_nested_tensor and _why_not_nested(encoder_layer)
        self.use_nested_tensor = enable_nested_tensor and not reason
        if reason:
            warn(
                "enable_nested_tensor is True, but self.use_nested_tensor is False because "
                f"encoder_layer{reason}"
            )

    def _skipped(self, src: Tensor, mask: Mask, padding: Mask) -> Mask:
        """The positions that PyTorch does not compute, and leaves as zeros, if there are any."""
        first = self.layers[0]
        if not self.use_nested_tensor or first.training or padding is None or mask is not None:
            return None
        if src.dim() != 3 or tracking(src, *first.parameters()):
            return None
        if padding.shape != src.shape[:2]:
            raise RuntimeError(
                "Mask size should match input size"
                if padding.ndim == 2
                else "Padding mask should be 2D"
            )
        padded = padding != 0
        # The padding has to come last in every sequence.
        if has_values(padded) and (padded[:, :-1] & ~padded[:, 1:]).any():
            if not self.mask_check:
                raise Refusal(
                    "TransformerEncoder with mask_check=False and padding that is not last"
                )
            return None
        return padded

    def forward(
        self,
        src: Tensor,
        mask: Mask = None,
        src_key_padding_mask: Mask = None,
        is_causal: bool | None = None,
    ) -> Tensor:
        padding, mask = additive_masks(
            src.dtype, src_key_padding_mask=src_key_padding_mask, mask=mask
        )
        with quiet():
            skipped = self._skipped(src, mask, padding)
        causal, x = _causal_hint(is_causal, mask, self.layers[0]), src
        with nullcontext() if skipped is None else quiet():
            for layer in self.layers:
                x = layer(x, src_mask=mask, is_causal=causal, src_key_padding_mask=padding)
            if skipped is not None:
                x = x.masked_fill(skipped.unsqueeze(-1), 0)
        return x if self.norm is None else self.norm(x)


class TransformerDecoder(Module):
    """Copies of one decoder layer, in a row. Each reads the same `memory`."""

    def __init__(self, decoder_layer: Module, num_layers: int, norm: Module | None = None) -> None:
        super().__init__()
        self.layers = ModuleList(deepcopy(decoder_layer) for _ in range(num_layers))
        self.num_layers, self.norm = num_layers, norm

    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Mask = None,
        memory_mask: Mask = None,
        tgt_key_padding_mask: Mask = None,
        memory_key_padding_mask: Mask = None,
        tgt_is_causal: bool | None = None,
        memory_is_causal: bool = False,
    ) -> Tensor:
        causal, x = _causal_hint(tgt_is_causal, tgt_mask, self.layers[0]), tgt
        for layer in self.layers:
            x = layer(
                x,
                memory,
                tgt_mask=tgt_mask,
                memory_mask=memory_mask,
                tgt_key_padding_mask=tgt_key_padding_mask,
                memory_key_padding_mask=memory_key_padding_mask,
                tgt_is_causal=causal,
                memory_is_causal=memory_is_causal,
            )
        return x if self.norm is None else self.norm(x)


class Transformer(Module):
    """An encoder that reads `src`, and a decoder that reads `tgt` and what the encoder made."""

    def __init__(
        self,
        d_model: int = 512,
        nhead: int = 8,
        num_encoder_layers: int = 6,
        num_decoder_layers: int = 6,
        dim_feedforward: int = 2048,
        dropout: float = 0.1,
        activation: Any = relu,
        custom_encoder: Any = None,
        custom_decoder: Any = None,
        layer_norm_eps: float = 1e-5,
        batch_first: bool = False,
        norm_first: bool = False,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.d_model, self.nhead, self.batch_first = d_model, nhead, batch_first
        sizes = (d_model, nhead, dim_feedforward, dropout, activation, layer_norm_eps)

        def stack(custom: Any, kind: Any, layer: Any, depth: int) -> Any:
            if custom is not None:
                return custom
            first = layer(*sizes, batch_first, norm_first, bias, device, dtype)
            return kind(first, depth, LayerNorm(d_model, layer_norm_eps, True, bias, device, dtype))

        self.encoder = stack(
            custom_encoder, TransformerEncoder, TransformerEncoderLayer, num_encoder_layers
        )
        self.decoder = stack(
            custom_decoder, TransformerDecoder, TransformerDecoderLayer, num_decoder_layers
        )
        self._reset_parameters()

    def _reset_parameters(self) -> None:
        for parameter in self.parameters():
            if parameter.ndim > 1:
                init.xavier_uniform_(parameter)

    def forward(
        self,
        src: Tensor,
        tgt: Tensor,
        src_mask: Mask = None,
        tgt_mask: Mask = None,
        memory_mask: Mask = None,
        src_key_padding_mask: Mask = None,
        tgt_key_padding_mask: Mask = None,
        memory_key_padding_mask: Mask = None,
        src_is_causal: bool | None = None,
        tgt_is_causal: bool | None = None,
        memory_is_causal: bool = False,
    ) -> Any:
        dim = 0 if self.batch_first else 1
        if src.size(dim) != tgt.size(dim) and src.ndim == 3:
            raise RuntimeError("the batch number of src and tgt must be equal")
        if not src.size(-1) == tgt.size(-1) == self.d_model:
            raise RuntimeError("the feature number of src and tgt must be equal to d_model")
        memory = self.encoder(
            src, mask=src_mask, src_key_padding_mask=src_key_padding_mask, is_causal=src_is_causal
        )
        return self.decoder(
            tgt,
            memory,
            tgt_mask=tgt_mask,
            memory_mask=memory_mask,
            tgt_key_padding_mask=tgt_key_padding_mask,
            memory_key_padding_mask=memory_key_padding_mask,
            tgt_is_causal=tgt_is_causal,
            memory_is_causal=memory_is_causal,
        )

    @staticmethod
    def generate_square_subsequent_mask(sz: int, device: Any = None, dtype: Any = None) -> Tensor:
        """A mask that hides the future: -inf above the diagonal, and 0 elsewhere."""
        everything: Tensor = FUNCTIONS["full"]((sz, sz), -inf, device=device, dtype=dtype)
        return everything.triu(1)
