"""What a built-in layer wanted of its inputs, against what it got.

    found = mismatch(call.layer, call.inputs)    # for a step: trace.modules[step.modules[-1]]
    found.kind, found.setting                    # "size", "in_features"
    found.wanted, found.got                      # 256, 400
    found.input, found.dims                      # 0, (1,)
    str(found)                                   # "wants in_features 256, got 400"

It reads settings and shapes, never an error's words, so both back ends give the same answer. Ask
only about a call that failed: it gives the first rule that is broken, or None if it knows of none.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ..i18n import N_, _
from ..trace.model import Layer, Outline
from .words import integers

Shape = tuple[int, ...]

_WORDS = {
    "rank": N_("wants {wanted} dims, got {got}"),
    "size": N_("wants {setting} {wanted}, got {got}"),
    "shape": N_("wants {setting} {wanted}, got {got}"),
    "small": N_("wants at least {wanted}, got {got}"),
    "dtype": N_("wants {wanted}, got {got}"),
}
_SPATIAL = re.compile(r"(?:Lazy)?(\w+?)([123])d")
_WINDOWS = ("Conv", "MaxPool", "AvgPool")
_SAME_SHAPE_LOSSES = ("BCELoss", "BCEWithLogitsLoss")


@dataclass(frozen=True, slots=True)
class Mismatch:
    kind: Literal["rank", "size", "shape", "small", "dtype"]
    wanted: int | Shape | str
    """By kind: the numbers of dims that would do, a size, a shape, the least sizes, a dtype."""
    got: int | Shape | str
    setting: str = ""
    """The layer's setting that asks for it, or the name of the argument."""
    input: int = 0
    dims: Shape = ()
    """The dims of that input which are wrong."""

    def __str__(self) -> str:
        wanted, got = self.wanted, self.got
        if self.kind == "rank" and isinstance(wanted, tuple):
            wanted = _(" or ").join(map(str, wanted))
        if self.kind == "small" and isinstance(wanted, tuple) and isinstance(got, tuple):
            wanted, got = (" × ".join(map(str, sizes)) for sizes in (wanted, got))
        return _(_WORDS[self.kind]).format(setting=self.setting, wanted=wanted, got=got)


def mismatch(layer: Layer, inputs: Sequence[Outline]) -> Mismatch | None:
    if not (layer.built_in and inputs):
        return None
    return next(_broken_rules(layer.built_in, layer.settings, inputs), None)


def _broken_rules(
    kind: str, settings: dict[str, Any], inputs: Sequence[Outline]
) -> Iterator[Mismatch]:
    """In the order that matters: a size means nothing until the number of dims is right."""
    shape = inputs[0].shape
    if spatial := _SPATIAL.fullmatch(kind):
        yield from _spatial(spatial[1], int(spatial[2]), settings, shape)
    elif kind == "Linear":
        yield from _size(settings, "in_features", shape, -1)
    elif kind == "Bilinear":
        for place, given in enumerate(inputs[:2]):
            yield from _size(settings, f"in{place + 1}_features", given.shape, -1, place)
    elif kind == "GroupNorm":
        yield from _size(settings, "num_channels", shape, 1)
    elif kind in ("LayerNorm", "RMSNorm"):
        wanted = integers(settings.get("normalized_shape"))
        if wanted and shape[-len(wanted) :] != wanted:
            dims = tuple(range(len(shape)))[-len(wanted) :]
            yield Mismatch("shape", wanted, shape[-len(wanted) :], "normalized_shape", 0, dims)
    elif kind in ("RNN", "GRU", "LSTM"):
        yield from _recurrent(settings, inputs)
    elif kind in ("RNNCell", "GRUCell", "LSTMCell"):
        yield from _rank(shape, 1, 2)
        yield from _size(settings, "input_size", shape, -1)
        for place, state in enumerate(inputs[1:3], 1):
            yield from _shape((*shape[:-1], settings.get("hidden_size")), state, "hx", place)
    elif kind == "MultiheadAttention":
        yield from _rank(shape, 2, 3)
        for place, setting in enumerate(("embed_dim", "kdim", "vdim")[: len(inputs)]):
            yield from _size(settings, setting, inputs[place].shape, -1, place)
    elif kind in ("Embedding", "EmbeddingBag"):
        if inputs[0].dtype not in ("int64", "int32"):
            yield Mismatch("dtype", "int64", inputs[0].dtype)
    elif kind in ("CrossEntropyLoss", "NLLLoss") and len(inputs) > 1:
        yield from _classes(kind, inputs[0], inputs[1])
    elif kind in _SAME_SHAPE_LOSSES and len(inputs) > 1:
        yield from _shape(shape, inputs[1], "target", 1)


def _rank(shape: Shape, *ranks: int) -> Iterator[Mismatch]:
    if len(shape) not in ranks:
        yield Mismatch("rank", ranks, len(shape))


def _size(
    settings: dict[str, Any], setting: str, shape: Shape, dim: int, place: int = 0
) -> Iterator[Mismatch]:
    wanted = settings.get(setting)
    # A lazy layer has the size 0 until it has seen an input.
    if type(wanted) is int and wanted and -len(shape) <= dim < len(shape) and shape[dim] != wanted:
        yield Mismatch("size", wanted, shape[dim], setting, place, (dim % len(shape),))


def _shape(wanted: tuple[Any, ...], given: Outline, name: str, place: int) -> Iterator[Mismatch]:
    if given.shape != wanted and all(type(size) is int for size in wanted):
        pairs = enumerate(zip(given.shape, wanted, strict=False))
        dims = tuple(dim for dim, (a, b) in pairs if a != b and len(wanted) == len(given.shape))
        yield Mismatch("shape", wanted, given.shape, name, place, dims)


def _spatial(family: str, count: int, settings: dict[str, Any], shape: Shape) -> Iterator[Mismatch]:
    if family == "BatchNorm":
        yield from _rank(shape, *((2, 3) if count == 1 else (count + 2,)))
        yield from _size(settings, "num_features", shape, 1)
    elif "Pool" in family or family in ("Conv", "ConvTranspose", "InstanceNorm"):
        yield from _rank(shape, count + 1, count + 2)
        setting = "num_features" if family == "InstanceNorm" else "in_channels"
        yield from _size(settings, setting, shape, -count - 1)
        if family in _WINDOWS and settings.get("padding") != "same":
            yield from _window(count, settings, shape)


def _window(count: int, settings: dict[str, Any], shape: Shape) -> Iterator[Mismatch]:
    def each(setting: str, default: int) -> Shape:
        values = integers(settings.get(setting)) or (default,)
        return values * count if len(values) == 1 else values

    sizes = shape[-count:]
    rules = zip(each("kernel_size", 1), each("dilation", 1), each("padding", 0), strict=False)
    least = tuple(max(1, gap * (kernel - 1) + 1 - 2 * pad) for kernel, gap, pad in rules)
    pairs = enumerate(zip(sizes, least, strict=False), len(shape) - count)
    if dims := tuple(dim for dim, (size, needed) in pairs if size < needed):
        yield Mismatch("small", least, sizes, "kernel_size", 0, dims)


def _recurrent(settings: dict[str, Any], inputs: Sequence[Outline]) -> Iterator[Mismatch]:
    shape = inputs[0].shape
    # A packed sequence's second tensor holds its batch sizes, and is no state.
    is_packed = len(inputs) > 1 and inputs[1].dtype == "int64"
    yield from _rank(shape, 2, 3)
    yield from _size(settings, "input_size", shape, -1)
    layers, hidden = settings.get("num_layers"), settings.get("hidden_size")
    if is_packed or type(layers) is not int:
        return
    batch = (shape[0 if settings.get("batch_first") else 1],) if len(shape) == 3 else ()
    stack = layers * (2 if settings.get("bidirectional") else 1)
    widths = {"h_0": settings.get("proj_size") or hidden, "c_0": hidden}
    for place, (name, state) in enumerate(zip(widths, inputs[1:], strict=False), 1):
        yield from _shape((stack, *batch, widths[name]), state, name, place)


def _classes(kind: str, scores: Outline, target: Outline) -> Iterator[Mismatch]:
    are_probabilities = "float" in target.dtype and target.shape == scores.shape
    if kind == "CrossEntropyLoss" and are_probabilities:
        return
    if len(scores.shape) > 1:
        yield from _shape((scores.shape[0], *scores.shape[2:]), target, "target", 1)
    if target.dtype not in ("int64", "uint8"):
        yield Mismatch("dtype", "int64", target.dtype, "target", 1)
