"""Samples of the layers and the options that PyTorch's own module samples leave out."""

from math import inf
from typing import NamedTuple

import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence


class Sample(NamedTuple):
    made: tuple
    """The constructor's (args, kwargs)."""
    called: tuple | None
    """The call's (args, kwargs)."""


def _given(*args, **kwargs):
    return args, kwargs


def own_samples(name, dtype):
    def R(*shape):
        return torch.randn(shape, dtype=dtype)

    def on(*shapes):
        return [_given(R(*shape)) for shape in shapes]

    def itself(*shape, **kwargs):
        return _given(*[R(*shape)] * 3, **kwargs)

    g, images = _given, on((2, 4, 5, 6), (4, 5, 6), (5, 6))
    signals = on((2, 4, 7), (4, 7), (7,))
    future = torch.ones(3, 3, dtype=torch.bool).triu(1)
    padding = torch.tensor([[False, False, True], [False, True, True]])
    masks = [{}, {"src_key_padding_mask": padding}, {"src_key_padding_mask": padding.flip(1)}]
    numbers = torch.zeros(3, 3, dtype=dtype).masked_fill(future, -inf)
    layer = nn.TransformerEncoderLayer(4, 2, 6, 0.2, batch_first=True)

    # For some names: ways to make the layer, and ways to call it. Every pair is a sample.
    table = {
        "Dropout AlphaDropout": ([g(), g(0.2, True), g(1), g(0), g(2)], on((3, 7), (2, 3, 4), ())),
        "Dropout1d Dropout2d Dropout3d": ([g(), g(0.3, True)], [*on((2, 3, 2, 2, 2)), *images]),
        "ReLU ReLU6 SELU SiLU Mish Hardsigmoid Hardswish LeakyReLU ELU CELU Hardtanh": (
            [g(), g(inplace=True)],
            on((3, 4)),
        ),
        "Identity": ([g(), g(3, unused=True)], on((3, 4))),
        "Flatten": ([g(), g(0), g(1, 2), g(3, 1)], images),
        "Unflatten": ([g(1, (2, 2)), g(-1, [-1, 3]), g(1, 4)], images),
        "Unfold": ([g(2), g((2, 3), 2, 1, 2)], images[:2]),
        "Fold": ([g((4, 5), 2), g(3, 2, padding=1, stride=2)], on((2, 8, 12), (4, 4))),
        "PixelShuffle PixelUnshuffle": ([g(2), g(3)], on((2, 4, 6, 6), (9, 2, 4))),
        "CosineSimilarity PairwiseDistance": (
            [g(), g(1, 0.1)],
            [g(R(3, 4), R(3, 4)), g(R(3, 4), R(4))],
        ),
        "TripletMarginLoss": (
            [g(), g(2.0, 1, swap=True, reduction="none"), g(0)],
            [g(R(3, 4), R(3, 4), R(3, 4)), g(R(4), R(3, 4), R(3, 4))],
        ),
        "Upsample": (
            [
                *(g(scale_factor=2), g(3), g(scale_factor=(1.5, 2), mode="bilinear"), g()),
                *(g((3, 8), mode=mode) for mode in ("bicubic", "area", "linear", "cubic")),
                g(scale_factor=1.7, mode="bicubic", align_corners=True),
                g(scale_factor=1.3, mode="bicubic"),
                g(scale_factor=1.7, mode="bilinear", recompute_scale_factor=True),
                g(4, mode="area"),
            ],
            images,
        ),
        "UpsamplingNearest2d UpsamplingBilinear2d": ([g(scale_factor=2), g((3, 7))], images[:1]),
        "Conv3d": (
            [
                g(4, 2, (1, 2, 3), 2, 1, groups=2),
                g(4, 2, 2, padding="same"),
                g(3, 2, 2),
                g(4, 2, 6),
            ],
            [*on((1, 4, 3, 4, 5), (4, 3, 4, 5)), *signals[:1]],
        ),
        "ConvTranspose3d": (
            [g(4, 2, 2, 2), g(4, 2, (1, 2, 3), 2, 0, 1, 2), g(4, 2, 2, 1, 0, 1), g(4, 2, 1, 1, 3)],
            [*on((1, 4, 2, 2, 3), (4, 2, 2, 3)), *signals[:1]],
        ),
        "AvgPool3d": ([g(2), g(3, 2, 1, True, False), g(4)], [*on((1, 2, 3, 4, 5)), *images]),
        "MaxPool3d": (
            [g(2), g((1, 2, 2), return_indices=True), g(5)],
            [*on((1, 2, 3, 4, 5)), *images],
        ),
        "AdaptiveAvgPool3d": ([g(1), g((2, None, 3))], [*on((1, 2, 3, 4, 5)), *images]),
        "LazyLinear": ([g(3), g(2, False)], signals),
        "LazyConv1d LazyConv2d LazyConv3d LazyConvTranspose1d LazyConvTranspose2d": (
            [g(2, 2), g(6, 1, 2, groups=2, bias=False), g(3, 1, groups=3)],
            images,
        ),
        "LazyBatchNorm1d LazyBatchNorm2d LazyBatchNorm3d": (
            [g(), g(affine=False), g(track_running_stats=False, bias=False)],
            [*images, *on((2, 2, 2, 2, 2))],
        ),
        "Conv1d Conv2d": (
            [
                g(4, 6, 3, 2, 1, 2, 2, False),
                g(4, 2, 2, padding="same", padding_mode="reflect"),
                g(4, 2, 3, padding=2, padding_mode="circular"),
                g(4, 4, 1, padding="valid", groups=4, padding_mode="replicate"),
                g(3, 2, 3),
                g(4, 3, 9),
                g(4, 3, 3, groups=2),
            ],
            [*images[:2], *signals[1:]],
        ),
        "ConvTranspose1d ConvTranspose2d": (
            [
                g(4, 6, 3, 2, 1, 1, 2, False, 2),
                g(4, 2, 2, 2),
                g(4, 2, 2, output_padding=2, dilation=3),
                g(4, 2, 2, output_padding=1),
                g(3, 2, 3),
            ],
            [*images[:2], *signals[1:], g(R(1, 4, 3, 3), output_size=(7, 6)), g(R(1, 4, 3), [7])],
        ),
        "MaxPool1d MaxPool2d": (
            [g(2), g(3, 2, 1, ceil_mode=True, return_indices=True)],
            images[:2],
        ),
        "AdaptiveMaxPool1d AdaptiveMaxPool2d": ([g(1), g(4, True)], images),
        "AdaptiveAvgPool1d AdaptiveAvgPool2d": ([g(1), g(4)], images),
        "BatchNorm1d BatchNorm2d InstanceNorm1d InstanceNorm2d": (
            [g(4, momentum=None), g(4, affine=True, track_running_stats=True, bias=False), g(3)],
            [*images[:2], *on((3, 4), (1, 4))],
        ),
        "Embedding": (
            [g(5, 3, 0), g(5, 3, -1), g(5, 3, 5), g(2, 3)],
            [g(torch.tensor([[0, 4, 4], [1, 0, 2]])), *on((2,))],
        ),
        "RNN GRU LSTM": (
            [
                g(2, 3, 3, dropout=0.4, bidirectional=True),
                g(2, 3, 2, dropout=0.5, batch_first=True),
            ],
            [*on((4, 3, 2), (4, 2)), g(pack_padded_sequence(R(4, 3, 2), [2, 4, 1], False, False))],
        ),
        "MultiheadAttention": (
            [
                g(4, 2, 0.3, batch_first=True),
                g(4, 2, 0.3, add_bias_kv=True, add_zero_attn=True, batch_first=True),
            ],
            [
                itself(2, 3, 4),
                itself(2, 3, 4, attn_mask=future, is_causal=True, need_weights=False),
                itself(2, 3, 4, attn_mask=R(4, 3, 3), average_attn_weights=False),
                itself(2, 3, 4, attn_mask=~future, key_padding_mask=padding),
                itself(2, 3, 4, key_padding_mask=padding, need_weights=False),
                itself(2, 3, 5),
            ],
        ),
        "TransformerEncoderLayer": (
            [g(4, 2, 6, batch_first=True), g(4, 2, 6, 0.3, "gelu", 1e-3, True, True)],
            [
                *(g(R(2, 3, 4), **mask) for mask in masks),
                *(g(R(2, 3, 4), src_mask=mask) for mask in (future, numbers, R(4, 3, 3).relu())),
            ],
        ),
        "TransformerEncoder": (
            [g(layer, 2), g(layer, 1, nn.LayerNorm(4)), g(layer, 1, enable_nested_tensor=False)],
            [*(g(R(2, 3, 4), **mask) for mask in masks), g(R(2, 3, 4), mask=numbers)],
        ),
        "TransformerDecoder": (
            [g(nn.TransformerDecoderLayer(4, 2, 6), 2, nn.LayerNorm(4))],
            [g(R(3, 2, 4), R(5, 2, 4)), g(R(3, 2, 4), R(5, 2, 4), tgt_mask=numbers)],
        ),
        "Transformer": (
            [g(4, 2, 2, 1, 6, batch_first=True)],
            [g(R(2, 3, 4), R(2, 3, 4), tgt_mask=future, src_key_padding_mask=padding)],
        ),
    }
    rows = (row for names, row in table.items() if name in names.split())
    return [Sample(made, called) for makes, calls in rows for made in makes for called in calls]
