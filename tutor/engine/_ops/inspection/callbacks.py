"""Handing each element to a Python function, and storing what comes back."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..._core import Tensor, operation, write_values
from ..creation.data import as_element


@operation("elementwise", function=False, differentiable=False)
def apply_(input: Tensor, callable: Callable[[Any], Any]) -> Tensor:
    """Replaces each element with what a Python function makes of it."""
    _check_untracked("apply_", input)
    write_values(input, [as_element(callable(value), input.dtype) for value in input._values()])
    return input


@operation("elementwise", function=False, differentiable=False)
def map_(input: Tensor, tensor: Tensor, callable: Callable[[Any, Any], Any]) -> Tensor:
    """Replaces each element with what a Python function makes of it and its partner."""
    _check_untracked("map_", input, tensor)
    if tensor.dtype is not input.dtype:
        raise TypeError(f"map_: expected {input.type()} for 'other' (got {tensor.type()})")
    partners = tensor.expand(input.shape)._values()
    results = map(callable, input._values(), partners)
    write_values(input, [as_element(result, input.dtype) for result in results])
    return input


def _check_untracked(name: str, *tensors: Tensor) -> None:
    if any(tensor.requires_grad for tensor in tensors):
        raise RuntimeError(
            f"Can't call {name}() on Variable that requires grad. "
            f"Use var.detach().{name}() instead."
        )
