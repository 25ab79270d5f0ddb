"""`torch.nn.init`: the usual first values for weights, written in place and outside the graph."""

from __future__ import annotations

import math
from collections.abc import Callable
from operator import mul
from typing import Any

from .._core import (
    Number,
    Refusal,
    Tensor,
    allocate,
    derive,
    dtypes,
    no_grad,
    operation,
    preserved_strides,
    quiet,
    warn,
)
from .._missing import missing_from
from .._ops.sampling.fills import STEPS_A_DRAW, draw_open_ended
from ..random import Generator

__all__ = [
    "_calculate_fan_in_and_fan_out",
    "calculate_gain",
    "constant_",
    "eye_",
    "kaiming_normal_",
    "kaiming_uniform_",
    "normal_",
    "ones_",
    "orthogonal_",
    "trunc_normal_",
    "uniform_",
    "xavier_normal_",
    "xavier_uniform_",
    "zeros_",
]
__getattr__ = missing_from("torch.nn.init")

Weights = Tensor
"""Under this name it is not checked, so that a layer given in its place fails as in PyTorch."""

_fills = operation("assign", namespace="nn.init", differentiable=False)

_GAINS = {
    **{f"conv{kind}{n}d": 1 for kind in ("", "_transpose") for n in (1, 2, 3)},
    "linear": 1,
    "sigmoid": 1,
    "tanh": 5 / 3,
    "relu": math.sqrt(2),
    "selu": 3 / 4,
}
_WORTH_DRAWING_NORMALS = 0.3
"""The share of a normal distribution that `trunc_normal_` needs between its bounds."""


def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    """How much wider weights should be to make up for an activation."""
    if nonlinearity == "leaky_relu":
        slope = 0.01 if param is None else param
        if isinstance(slope, bool) or not isinstance(slope, int | float):
            raise ValueError(f"negative_slope {slope} not a valid number")
        return math.sqrt(2 / (1 + slope**2))
    if nonlinearity not in _GAINS:
        raise ValueError(f"Unsupported nonlinearity {nonlinearity}")
    return _GAINS[nonlinearity]


@_fills
def uniform_(
    tensor: Weights, a: float = 0.0, b: float = 1.0, generator: Generator | None = None
) -> Tensor:
    """Numbers drawn evenly between `a` and `b`."""
    with no_grad():
        return tensor.uniform_(a, b, generator=generator)


@_fills
def normal_(
    tensor: Weights, mean: float = 0.0, std: float = 1.0, generator: Generator | None = None
) -> Tensor:
    """Numbers drawn from a normal distribution."""
    with no_grad():
        return tensor.normal_(mean, std, generator=generator)


@_fills
def constant_(tensor: Weights, val: Number) -> Tensor:
    """One value everywhere."""
    with no_grad():
        return tensor.fill_(val)


@_fills
def ones_(tensor: Weights) -> Tensor:
    """1 everywhere."""
    return constant_(tensor, 1.0)


@_fills
def zeros_(tensor: Weights) -> Tensor:
    """0 everywhere."""
    with no_grad():
        return tensor.zero_()


def _fans(tensor: Tensor) -> dict[str, int]:
    """How many inputs feed one output, and how many outputs one input feeds."""
    if tensor.dim() < 2:
        raise ValueError(
            "Fan in and fan out can not be computed for tensor with fewer than 2 dimensions"
        )
    outputs, inputs, *kernel = tensor.shape
    return {"fan_in": inputs * math.prod(kernel), "fan_out": outputs * math.prod(kernel)}


def _calculate_fan_in_and_fan_out(tensor: Tensor) -> tuple[int, ...]:
    """Private in PyTorch, but layers that people write call it."""
    return tuple(_fans(tensor).values())


def _xavier_std(tensor: Tensor, gain: float) -> float:
    return gain * math.sqrt(2 / sum(_fans(tensor).values()))


def _kaiming_std(tensor: Tensor, a: float, mode: str, nonlinearity: str) -> float:
    if tensor.numel() == 0:
        warn("Initializing zero-element tensors is a no-op")
        return 1.0
    mode, modes = mode.lower(), ["fan_in", "fan_out"]
    if mode not in modes:
        raise ValueError(f"Mode {mode} not supported, please use one of {modes}")
    return calculate_gain(nonlinearity, a) / math.sqrt(_fans(tensor)[mode])


def _uniform_with_std(tensor: Tensor, std: float, generator: Generator | None) -> Tensor:
    reach = math.sqrt(3) * std
    return uniform_(tensor, -reach, reach, generator)


@_fills
def xavier_uniform_(
    tensor: Weights, gain: float = 1.0, generator: Generator | None = None
) -> Tensor:
    """Uniform numbers, wide enough to keep both the signal's and the gradient's variance."""
    return _uniform_with_std(tensor, _xavier_std(tensor, gain), generator)


@_fills
def xavier_normal_(
    tensor: Weights, gain: float = 1.0, generator: Generator | None = None
) -> Tensor:
    """Normal numbers, wide enough to keep both the signal's and the gradient's variance."""
    return normal_(tensor, 0.0, _xavier_std(tensor, gain), generator)


@_fills
def kaiming_uniform_(
    tensor: Weights,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> Tensor:
    """Uniform numbers, wide enough to keep the variance through an activation."""
    return _uniform_with_std(tensor, _kaiming_std(tensor, a, mode, nonlinearity), generator)


@_fills
def kaiming_normal_(
    tensor: Weights,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> Tensor:
    """Normal numbers, wide enough to keep the variance through an activation."""
    return normal_(tensor, 0.0, _kaiming_std(tensor, a, mode, nonlinearity), generator)


@_fills
def eye_(tensor: Weights) -> Tensor:
    """1 on the diagonal, and 0 elsewhere."""
    if tensor.dim() != 2:
        raise ValueError("Only tensors with 2 dimensions are supported")
    with no_grad():
        tensor.zero_().diagonal().fill_(1)
    return tensor


def _gram_schmidt(vectors: list[list[float]]) -> list[float]:
    """Each vector loses what it has in common with those before it, and is given length 1."""
    done: list[list[float]] = []
    for vector in vectors:
        for earlier in done:
            common = sum(map(mul, vector, earlier))
            vector = [own - common * other for own, other in zip(vector, earlier, strict=True)]
        length = math.hypot(*vector)
        done.append([own / length for own in vector])
    return [own for vector in done for own in vector]


@_fills
def orthogonal_(tensor: Weights, gain: float = 1, generator: Generator | None = None) -> Tensor:
    """Random rows, or columns if those are fewer, each of length `gain` and at right angles."""
    if tensor.dim() < 2:
        raise ValueError("Only tensors with 2 or more dimensions are supported")
    if tensor.numel() == 0:
        return tensor
    if tensor.dtype not in (dtypes.float32, dtypes.float64):
        raise Refusal(f"orthogonal_ of a {tensor.dtype.name} tensor")
    with no_grad():
        matrix = tensor.new_empty(len(tensor), tensor[0].numel()).normal_(generator=generator)
        is_wide = matrix.shape[0] < matrix.shape[1]
        vectors = matrix if is_wide else matrix.t()
        work = len(vectors) * vectors.numel()
        rows = derive(
            lambda: _gram_schmidt(vectors.tolist()),
            vectors.shape,
            tensor.dtype,
            reads=[vectors],
            work=work,
        )
        tensor.view_as(matrix).copy_(rows if is_wide else rows.t())
        return tensor.mul_(gain)


@_fills
def trunc_normal_(
    tensor: Weights,
    mean: float = 0.0,
    std: float = 1.0,
    a: float = -2.0,
    b: float = 2.0,
    generator: Generator | None = None,
) -> Tensor:
    """Normal numbers between `a` and `b`. Those that will not do are drawn again."""
    if mean < a - 2 * std or mean > b + 2 * std:
        warn(
            "mean is more than 2 std from [a, b] in nn.init.trunc_normal_. The distribution of "
            "values may be incorrect."
        )
    below_a, below_b = (math.erfc((mean - end) / std / math.sqrt(2)) / 2 for end in (a, b))
    likeliest = (min(max(mean, a), b) - mean) / std

    layout, dtype = tensor._layout, tensor.dtype

    def draw(generator: Generator, strides: tuple[int, ...]) -> tuple[Tensor, Tensor]:
        """Candidates, and which of them are turned down."""
        drawn = allocate(layout.shape, dtype, strides)
        if below_b - below_a > _WORTH_DRAWING_NORMALS:
            drawn.normal_(mean, std, generator=generator)
            return drawn, (drawn < a) | (drawn > b)
        # Few normal numbers would fit, so draw evenly and keep each as often as it is likely.
        drawn.uniform_(a, b, generator=generator)
        log_chance = (likeliest**2 - ((drawn - mean) / std) ** 2) / 2
        return drawn, drawn.clone().uniform_(generator=generator).log() > log_chance

    def until_all_fit(generator: Generator) -> Tensor:
        # The layout decides the order of the draws, and PyTorch's first are in the tensor itself.
        values, unfit = draw(generator, layout.strides)
        while unfit.any():
            others, still_unfit = draw(generator, preserved_strides(layout))
            values, unfit = others.where(unfit, values), unfit & still_unfit
        return values

    with quiet():
        work = 2 * STEPS_A_DRAW * tensor.numel()
        values = draw_open_ended(until_all_fit, tensor, generator, (), work)
    with no_grad():
        return tensor.copy_(values)


def _under_old_name(name: str) -> Callable[..., Any]:
    def fill(*args: Any, **kwargs: Any) -> Any:
        warn(f"`nn.init.{name}` is now deprecated in favor of `nn.init.{name}_`.", FutureWarning)
        return globals()[f"{name}_"](*args, **kwargs)

    return fill


_OLD_NAMES = (
    *("constant", "eye", "normal", "orthogonal", "uniform"),
    *("kaiming_normal", "kaiming_uniform", "xavier_normal", "xavier_uniform"),
)
globals().update({name: _under_old_name(name) for name in _OLD_NAMES})
__all__.extend(_OLD_NAMES)
