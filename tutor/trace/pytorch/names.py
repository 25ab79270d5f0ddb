"""Finds the engine's counterpart of a PyTorch function."""

import inspect
from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple

import torch.nn.functional as F

from tensor_tutor.tutor import engine
from tensor_tutor.tutor.engine import autograd, linalg
from tensor_tutor.tutor.engine._core import OPERATIONS, Tensor
from tensor_tutor.tutor.engine._missing import _RefusedAttribute
from tensor_tutor.tutor.engine.install import load_everything
from tensor_tutor.tutor.engine.nn import functional, init

load_everything()

_NAMESPACES = {
    "torch": ("torch", vars(engine)),
    "torch.functional": ("torch", vars(engine)),
    "torch.nn.functional": ("torch.nn.functional", vars(functional)),
    "torch._C._nn": ("torch.nn.functional", vars(functional)),
    "torch.nn.init": ("torch.nn.init", vars(init)),
    "torch._C._linalg": ("torch.linalg", vars(linalg)),
    "torch.autograd": ("torch.autograd", vars(autograd)),
}
_AS_WRITTEN = {"__rdiv__": "__rtruediv__", "__idiv__": "__itruediv__", "log_sigmoid": "logsigmoid"}
"""Functions whose own name is not the one that they are called by."""
_FAMILIES = {spelling: each.family for each in OPERATIONS for spelling in each.spellings}


class Counterpart(NamedTuple):
    name: str
    function: Callable[..., Any] | None
    """None where the engine lacks it."""
    defaults: dict[str, object]
    """PyTorch passes these on as if the learner had written them."""


@cache
def counterpart(function: Any) -> Counterpart | None:
    """None for a call that is never a step, such as `x.size()` or `repr(x)`."""
    name: str = getattr(function, "__name__", "")
    name = _AS_WRITTEN.get(name, name)
    if name == "__get__":
        name = getattr(function.__self__, "__name__", None) or function.__self__.fget.__name__
        is_step = _FAMILIES.get(f"Tensor.{name}")
        return Counterpart(name, attrgetter(name), {}) if is_step else None

    if getattr(function, "__qualname__", "").startswith(("Tensor.", "TensorBase.")):
        spelling, found = f"Tensor.{name}", getattr(Tensor, name, None)
        if found is None or isinstance(found, _RefusedAttribute):
            found = None
        elif spelling not in _FAMILIES and name != "__reversed__":
            return None
    else:
        module = getattr(function, "__module__", None) or "torch"
        prefix, members = _NAMESPACES.get(module, ("", {}))
        # `torch.linalg.norm` is `linalg_norm`, in the module `torch._C._linalg`.
        name = name.removeprefix(module.removeprefix("torch._C._") + "_")
        spelling, found = f"{prefix}.{name}", members.get(name)
        # Some functions, such as `F.conv2d`, are `torch`'s under another name.
        if found is None and prefix == "torch" and getattr(F, name, None) is function:
            found = vars(functional).get(name)

    if spelling in _FAMILIES and _FAMILIES[spelling] is None:
        return None
    if found is None and name.startswith("_") and not name.startswith("_foreach"):
        return None
    return Counterpart(name, found, _defaults(function))


def _defaults(function: object) -> dict[str, object]:
    if not inspect.isfunction(function):
        return {}
    parameters = inspect.signature(function, follow_wrapped=False).parameters.values()
    return {each.name: each.default for each in parameters if each.default is not each.empty}
