"""`torch.nn.parameter`: the kind of tensor that a model learns."""

from __future__ import annotations

from typing import Any, cast

from .._core import Tensor, allocate, dtypes, operation
from .._missing import missing_from

__all__ = ["Parameter"]
__getattr__ = missing_from("torch.nn.parameter")


@operation("view", name="Parameter", function=False, method=False, differentiable=False)
def _leaf_over(data: Tensor, requires_grad: bool) -> Tensor:
    """A new leaf over a tensor's memory."""
    return data.detach().requires_grad_(requires_grad)


class Parameter(Tensor):
    """A leaf over another tensor's memory that requires gradients unless told not to."""

    __module__ = "torch.nn.parameter"

    def __new__(cls, data: Tensor | None = None, requires_grad: bool = True) -> Parameter:
        if data is None:
            data = allocate((0,), dtypes.get_default_dtype())
        parameter = _leaf_over(data, requires_grad)
        parameter.__class__ = cls
        return cast(Parameter, parameter)

    def __deepcopy__(self, memo: dict[int, Any]) -> Parameter:
        return Parameter(self.detach().clone(), self.requires_grad)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return _rebuild, (self.detach(), self.requires_grad)

    def __repr__(self) -> str:
        return "Parameter containing:\n" + super().__repr__()


def _rebuild(data: Tensor, requires_grad: bool) -> Parameter:
    return Parameter(data, requires_grad)
