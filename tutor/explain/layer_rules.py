"""Which elements a layer works on together, the same whether a module or a function was called."""

import re
from dataclasses import dataclass
from typing import Any

from ..trace.model import Step, TensorState
from .words import integers, tensor_argument

Sizes = tuple[int, ...]

_SLIDING = re.compile(r"(adaptive_)?(conv|max_pool|avg_pool)([123])d")
NORMS = ("layer_norm", "rms_norm", "batch_norm", "instance_norm", "group_norm")


def setting(step: Step, name: str, default: Any = None) -> Any:
    """An argument of the call, or else the attribute of its layer."""
    found = step.arguments.get(name)
    if found is None and step.layer:
        found = step.layer.settings.get(name)
    return default if found is None else found


def given(step: Step, name: str) -> TensorState | None:
    # `RMSNorm.forward` calls its input `x`.
    name = "x" if name == "input" and "x" in step.arguments else name
    return tensor_argument(step, step.arguments.get(name))


@dataclass(frozen=True, slots=True)
class Sliding:
    """A window over the last dims of a tensor. Each tuple has an entry for each of those dims."""

    kind: str
    """`conv`, `max_pool` or `avg_pool`."""
    sizes: Sizes
    results: Sizes
    kernel: Sizes = ()
    """Empty for adaptive pooling, whose windows follow from the sizes."""
    stride: Sizes = ()
    dilation: Sizes = ()
    before: Sizes = ()
    after: Sizes = ()
    """The padding at each end."""

    def reads(self, dim: int, position: int) -> range:
        """The indices under the window, which are outside the tensor where it is padded."""
        size, count = self.sizes[dim], self.results[dim]
        if not self.kernel:
            return range(position * size // count, -(-(position + 1) * size // count))
        start, gap = position * self.stride[dim] - self.before[dim], self.dilation[dim]
        stop = start + gap * (self.kernel[dim] - 1) + 1
        # With `ceil_mode`, the last window may hang over the padding too.
        return range(start, min(stop, size + self.after[dim]), gap)


def sliding_of(step: Step) -> Sliding | None:
    found, source = _SLIDING.fullmatch(step.op), given(step, "input")
    if not (found and source and step.outputs):
        return None
    adaptive, kind, count = found[1], found[2], int(found[3])
    sizes, results = source.shape[-count:], step.outputs[0].shape[-count:]
    if not len(source.shape) == len(step.outputs[0].shape) > count:
        return None
    if adaptive:
        return Sliding(kind, sizes, results, before=(0,) * count, after=(0,) * count)

    def each(name: str, default: Sizes) -> Sizes:
        values = integers(setting(step, name)) or default
        return values * count if len(values) == 1 else values

    weight = given(step, "weight")
    kernel = weight.shape[2:] if weight else each("kernel_size", ())
    stride = each("stride", (1,) if kind == "conv" else kernel)
    dilation = each("dilation", (1,))
    before = after = each("padding", (0,))
    if any(len(values) != count for values in (kernel, stride, dilation, before)):
        return None
    if setting(step, "padding") == "same":
        spans = [gap * (size - 1) for size, gap in zip(kernel, dilation, strict=True)]
        before, after = tuple(n // 2 for n in spans), tuple(n - n // 2 for n in spans)
    return Sliding(kind, sizes, results, kernel, stride, dilation, before, after)


@dataclass(frozen=True, slots=True)
class Normalising:
    dims: Sizes
    """Elements that differ only along these share a mean."""
    channels: int = 1
    """How many neighbours along dim 1 share one too, as in a group norm."""
    is_running: bool = False
    """Whether the mean and variance are the stored ones, and not this input's."""


def normalising_of(step: Step) -> Normalising | None:
    source = given(step, "input")
    if step.op not in NORMS or source is None:
        return None
    dims = tuple(range(len(source.shape)))
    if step.op in ("layer_norm", "rms_norm"):
        shape = integers(setting(step, "normalized_shape"))
        return Normalising(dims[-len(shape) :]) if shape else None
    if step.op == "group_norm":
        groups = integers(setting(step, "num_groups"))
        return Normalising(dims[2:], source.shape[1] // groups[0]) if groups else None
    is_batch = step.op == "batch_norm"
    own = "training" if is_batch or step.layer else "use_input_stats"
    is_running = given(step, "running_mean") is not None and not setting(step, own, not is_batch)
    if is_batch:
        return Normalising((0, *dims[2:]), is_running=is_running)
    # An instance norm's layer also takes a lone sample, with no dim for the batch.
    spatial = re.search(r"(\d)d$", step.layer.built_in or "") if step.layer else None
    return Normalising(dims[-int(spatial[1]) :] if spatial else dims[2:], is_running=is_running)
