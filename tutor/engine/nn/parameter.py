"""`torch.nn.parameter`: the kind of tensor that a model learns."""

from __future__ import annotations

from typing import Any, cast

from .._core import Tensor, allocate, dtypes, is_inexact, operation, quiet
from .._missing import missing_from

__all__ = ["Buffer", "Parameter"]
__getattr__ = missing_from("torch.nn.parameter")


@operation("view", name="Parameter", function=False, method=False, differentiable=False)
def _leaf_over(data: Tensor, requires_grad: bool) -> Tensor:
    """A new leaf over a tensor's memory."""
    leaf = data.detach()
    if requires_grad and not is_inexact(leaf.dtype):
        raise RuntimeError("Only Tensors of floating point and complex dtype can require gradients")
    return leaf.requires_grad_(requires_grad)


class Parameter(Tensor):
    """A leaf over another tensor's memory that requires gradients unless told not to."""

    __module__ = "torch.nn.parameter"

    def __new__(cls, data: Tensor | None = None, requires_grad: bool = True) -> Parameter:
        if data is None:
            data = allocate((0,), dtypes.get_default_dtype())
        if not isinstance(data, Tensor):
            raise AttributeError(f"'{type(data).__name__}' object has no attribute 'detach'")
        parameter = _leaf_over(data, requires_grad)
        parameter.__class__ = cls
        return cast(Parameter, parameter)

    def __deepcopy__(self, memo: dict[int, Any]) -> Parameter:
        with quiet():
            return type(self)(self.detach().clone(), self.requires_grad)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return _rebuild, (self._alias(), self.requires_grad)

    def __repr__(self) -> str:
        return "Parameter containing:\n" + super().__repr__()


def _rebuild(data: Tensor, requires_grad: bool) -> Parameter:
    with quiet():
        return Parameter(data, requires_grad)


class _MarkedTensors(type):
    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, Tensor) and "_is_buffer" in vars(instance)

    def __call__(cls, data: Tensor | None = None, *, persistent: bool = True) -> Tensor:
        if data is None:
            data = allocate((0,), dtypes.get_default_dtype())
        buffer = data.detach().requires_grad_(data.requires_grad)
        vars(buffer).update(_is_buffer=True, persistent=persistent)
        return buffer


class Buffer(metaclass=_MarkedTensors):
    """Marks a tensor, so that a module which is given it keeps it as a buffer."""

    __module__ = "torch.nn.parameter"
