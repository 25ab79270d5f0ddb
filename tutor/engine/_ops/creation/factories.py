"""Defining an operation that makes a tensor from nothing, with the options that they all share."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from ..._core import (
    OPERATIONS,
    DType,
    Refusal,
    Tensor,
    dtypes,
    is_inexact,
    operation,
    resolve_device,
    type_name,
)
from ..._core.arguments import Signature
from ..._core.devices import CUDA, META, chosen_device, get_default_device, gpu, working_on
from ..._core.dispatch import Overload
from ...geometry.naming import TorchType, known_as

Body = TypeVar("Body", bound=Callable[..., Tensor])


@known_as("layout")
class StorageLayout(metaclass=TorchType):
    """`torch.strided`: elements are found by strides. Sparse layouts are left to PyTorch."""

    def __repr__(self) -> str:
        return "torch.strided"

    def __reduce__(self) -> str:
        return "strided"


strided = StorageLayout()


def _check_options(
    *,
    layout: Any = None,
    device: Any = None,
    pin_memory: bool | None = False,
    requires_grad: bool | None = False,
) -> None:
    if layout not in (None, strided):
        raise TypeError(f"argument 'layout' must be torch.layout, not {type_name(layout)}")
    resolve_device(device)
    if pin_memory and not gpu.present:
        raise RuntimeError(
            "pin_memory=True requires a CUDA or other accelerator backend; no pinned memory "
            "allocator is available on this system."
        )


_OPTIONS = Signature(_check_options)


class _FactorySignature(Signature):
    """A definition's own parameters, and then the shared options, which it never sees."""

    def __init__(self, body: Callable[..., Tensor]) -> None:
        super().__init__(body)
        self.names += _OPTIONS.names

    @cached_property
    def parameters(self) -> dict[str, Any]:
        return Signature(self.body).parameters | _OPTIONS.parameters

    def call(self, arguments: dict[str, Any]) -> Tensor:
        own = dict(arguments)
        options = {name: own.pop(name) for name in _OPTIONS.names if name in own}
        _check_options(**options)
        device = chosen_device(options.get("device"))
        if device is None and get_default_device() is META and self.names[0] != "input":
            device = META  # Unless the new tensor is to be like another.
        with working_on(device):
            result = as_new(super().call(own))
        if options.get("pin_memory"):
            if result.device is CUDA:
                raise Refusal(f"pin_memory=True on {gpu.name}")
            result._storage.pinned = True
        if options.get("requires_grad"):
            if not is_inexact(result.dtype):
                raise RuntimeError(
                    "Only Tensors of floating point and complex dtype can require gradients"
                )
            result._requires_grad = True
        return result


def factory(
    name: str | None = None, *, method: bool = False, out: bool = False
) -> Callable[[Body], Body]:
    """Like `operation`, for a function or else a method that takes `device=` and the rest."""

    def define(body: Body) -> Body:
        forms = {"function": not method, "method": method, "out": out, "differentiable": False}
        entry = operation("create", name=name, **forms)(body)  # type: ignore[arg-type]
        OPERATIONS[-1].overloads[0] = Overload(_FactorySignature(body), "create")
        return entry

    return define


def factory_overload(body: Body) -> Body:
    """Another signature, with the shared options, for the operation defined just above."""
    OPERATIONS[-1].overloads.append(Overload(_FactorySignature(body), "create"))
    return body


def as_new(tensor: Tensor) -> Tensor:
    """Filling a new tensor does not count as changing it, so its version starts at 0."""
    tensor._writes.count = 0
    return tensor


def or_default(dtype: DType | None) -> DType:
    return dtype or dtypes.get_default_dtype()
