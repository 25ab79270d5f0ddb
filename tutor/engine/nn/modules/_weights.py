"""Making a layer's parameters, and drawing their first values."""

from __future__ import annotations

from collections.abc import Iterable
from math import prod, sqrt
from typing import Any

from ..._core import FUNCTIONS, Tensor
from .. import init
from ..parameter import Parameter


def empty(shape: Any, device: Any, dtype: Any) -> Tensor:
    tensor: Tensor = FUNCTIONS["empty"](shape, device=device, dtype=dtype)
    return tensor


def zeros(shape: Any, like: Tensor) -> Tensor:
    tensor: Tensor = FUNCTIONS["zeros"](shape, device=like.device, dtype=like.dtype)
    return tensor


def blank(shape: Any, device: Any, dtype: Any, *, wanted: bool = True) -> Any:
    """A parameter that has no values yet, or None if it is not `wanted`."""
    return Parameter(empty(shape, device, dtype)) if wanted else None


def draw_by_fan_in(weight: Tensor, bias: Tensor | None) -> None:
    """Both are uniform within ±1/√n, where n inputs feed each output."""
    init.kaiming_uniform_(weight, a=sqrt(5))
    if bias is not None:
        inputs = prod(weight.shape[1:])
        draw_within(1 / sqrt(inputs) if inputs else 0, [bias])


def draw_within(reach: float, parameters: Iterable[Tensor]) -> None:
    for parameter in parameters:
        init.uniform_(parameter, -reach, reach)


def add_scale_and_shift(
    layer: Any, shape: Any, scale: bool, shift: bool, device: Any, dtype: Any
) -> None:
    """A normalising layer's `weight` and `bias`. It has no shift without a scale."""
    layer.register_parameter("weight", blank(shape, device, dtype, wanted=scale))
    layer.register_parameter("bias", blank(shape, device, dtype, wanted=scale and shift))


def start_unchanged(weight: Tensor | None, bias: Tensor | None) -> None:
    """A normalising layer begins by scaling by 1 and shifting by 0."""
    if weight is not None:
        init.ones_(weight)
    if bias is not None:
        init.zeros_(bias)
