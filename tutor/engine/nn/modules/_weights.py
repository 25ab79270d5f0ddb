"""Making a layer's parameters, and drawing their first values."""

from __future__ import annotations

from math import prod, sqrt
from typing import Any

from ..._core import FUNCTIONS, Tensor
from .. import init
from ..parameter import Parameter


def blank(shape: Any, device: Any, dtype: Any, *, wanted: bool = True) -> Any:
    """A parameter that has no values yet, or None if it is not `wanted`."""
    return Parameter(FUNCTIONS["empty"](shape, device=device, dtype=dtype)) if wanted else None


def draw_by_fan_in(weight: Tensor, bias: Tensor | None) -> None:
    """Both are uniform within ±1/√n, where n inputs feed each output."""
    init.kaiming_uniform_(weight, a=sqrt(5))
    if bias is not None:
        inputs = prod(weight.shape[1:])
        reach = 1 / sqrt(inputs) if inputs else 0
        init.uniform_(bias, -reach, reach)
