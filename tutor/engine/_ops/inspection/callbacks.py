"""Handing each element to a Python function, and storing what comes back."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..._core import Tensor, has_values, operation, overwrite, without_values, write_values
from ..creation.data import as_element


@operation("elementwise", function=False, differentiable=False)
def apply_(input: Tensor, callable: Callable[[Any], Any]) -> Tensor:
    """Replaces each element with what a Python function makes of it."""
    _check_untracked("apply_", input)
    return _store(input, callable, input)


@operation("elementwise", function=False, differentiable=False)
def map_(input: Tensor, tensor: Tensor, callable: Callable[[Any, Any], Any]) -> Tensor:
    """Replaces each element with what a Python function makes of it and its partner."""
    _check_untracked("map_", input, tensor)
    if tensor.dtype is not input.dtype:
        raise TypeError(f"map_: expected {input.type()} for 'other' (got {tensor.type()})")
    return _store(input, callable, input, tensor.expand(input.shape))


def _store(target: Tensor, function: Callable[..., Any], *operands: Tensor) -> Tensor:
    """The learner's function is called now or, if there are no values to give it, never."""
    if not has_values(*operands):
        return overwrite(target, without_values(target.shape, target.dtype, reads=operands))
    results = map(function, *(operand._values() for operand in operands))
    elements = [as_element(result, target.dtype) for result in results]
    write_values(target, lambda: elements)
    return target


def _check_untracked(name: str, *tensors: Tensor) -> None:
    if any(tensor.requires_grad for tensor in tensors):
        raise RuntimeError(
            f"Can't call {name}() on Variable that requires grad. "
            f"Use var.detach().{name}() instead."
        )
