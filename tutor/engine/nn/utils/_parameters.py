"""Treating all of a model's parameters, or all of their gradients, as one long vector."""

from __future__ import annotations

from collections.abc import Iterable
from types import GeneratorType
from typing import Any

from ..._core import Tensor, dtypes, filled, no_grad, warn
from ..._ops.moving.joining import cat, stack
from ..._ops.reductions.norms import vector_norm

Several = Tensor | Iterable[Tensor]


def _listed(tensors: Several) -> list[Tensor]:
    return [tensors] if isinstance(tensors, Tensor) else list(tensors)


def _gradients(parameters: Several) -> list[Tensor]:
    found: list[Any] = [parameter.grad for parameter in _listed(parameters)]
    return [grad for grad in found if grad is not None]


# In each of these, `foreach` only chooses between two of PyTorch's loops, which give one result.
def get_total_norm(
    tensors: Several,
    norm_type: float | str = 2.0,
    error_if_nonfinite: bool = False,
    foreach: bool | None = None,
) -> Tensor:
    """The norm that the tensors would have if they were joined into one vector."""
    tensors, order = _listed(tensors), float(norm_type)
    if not tensors:
        return filled(0, (), dtypes.get_default_dtype())
    with no_grad():
        total = vector_norm(stack([vector_norm(tensor, order) for tensor in tensors]), order)
    if error_if_nonfinite and not total.isfinite():
        raise RuntimeError(
            f"The total norm of order {order} for gradients from `parameters` is non-finite, so it "
            "cannot be clipped. To disable this error and scale the gradients by the non-finite "
            "norm anyway, set `error_if_nonfinite=False`"
        )
    return total


def clip_grads_with_norm_(
    parameters: Several, max_norm: float, total_norm: Tensor, foreach: bool | None = None
) -> None:
    """Shrinks gradients whose norm is `total_norm` until it is at most `max_norm`."""
    with no_grad():
        factor = (float(max_norm) / (total_norm + 1e-6)).clamp(max=1.0)
        for grad in _gradients(parameters):
            grad.mul_(factor)


def clip_grad_norm_(
    parameters: Several,
    max_norm: float,
    norm_type: float | str = 2.0,
    error_if_nonfinite: bool = False,
    foreach: bool | None = None,
) -> Tensor:
    """Shrinks all the gradients by one factor, which keeps their direction. Gives the old norm."""
    listed = _listed(parameters)
    if isinstance(parameters, GeneratorType) and not listed:
        warn("`parameters` is an empty generator, no gradient clipping will occur.")
    total = get_total_norm(_gradients(listed), norm_type, error_if_nonfinite)
    clip_grads_with_norm_(listed, max_norm, total)
    return total


def clip_grad_value_(parameters: Several, clip_value: float, foreach: bool | None = None) -> None:
    """Clamps each element of each gradient by itself."""
    grads, limit = _gradients(parameters), float(clip_value)
    if not grads:
        raise RuntimeError(
            "Expected !nested_tensorlist[0].empty() to be true, but got false.  (Could this error "
            "message be improved?  If so, please report an enhancement request to PyTorch.)"
        )
    with no_grad():
        for grad in grads:
            grad.clamp_(-limit, limit)


def parameters_to_vector(parameters: Iterable[Tensor]) -> Tensor:
    return cat([parameter.view(-1) for parameter in parameters])


def vector_to_parameters(vec: Tensor, parameters: Iterable[Tensor]) -> None:
    """Makes each parameter a view of its part of the vector."""
    if not isinstance(vec, Tensor):
        raise TypeError(f"expected torch.Tensor, but got: {type(vec).__name__}")
    start = 0
    for parameter in parameters:
        parameter.data = vec[start : start + parameter.numel()].view_as(parameter)
        start += parameter.numel()
