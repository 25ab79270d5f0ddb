"""`torch.autograd`: gradients on request, and operations with a hand-written gradient."""

from __future__ import annotations

from . import _jacobians as functional
from ._core import Tensor, function, type_name, warn
from ._core.function import Function
from ._core.modes import enable_grad, inference_mode, no_grad, set_grad_enabled
from ._missing import missing_from
from ._ops.autograd.gradients import backward_from as backward
from ._ops.autograd.gradients import gradients_of as grad

__all__ = [
    "Function",
    "Variable",
    "backward",
    "enable_grad",
    "function",
    "functional",
    "grad",
    "inference_mode",
    "no_grad",
    "set_grad_enabled",
]


class _EveryTensor(type):
    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, Tensor)

    def __call__(cls, data: object, requires_grad: bool = False, volatile: bool = False) -> Tensor:
        if volatile:
            warn("volatile was removed and now has no effect. Use `with torch.no_grad():` instead.")
        if volatile and requires_grad:
            raise ValueError("Variable can't be volatile and require_grad at the same time!")
        if not isinstance(data, Tensor):
            raise TypeError(f"Variable data has to be a tensor, but got {type_name(data)}")
        leaf = data.detach()
        leaf.requires_grad = requires_grad
        return leaf


class Variable(metaclass=_EveryTensor):
    """Old tutorials wrap their tensors in this. It gives a new leaf over the same memory."""


__getattr__ = missing_from("torch.autograd")
