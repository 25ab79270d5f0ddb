"""Reports the calls that PyTorch does not show to a `TorchFunctionMode`."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import torch

from tensor_tutor.tutor import engine
from tensor_tutor.tutor.trace.pytorch.names import Counterpart, counterpart

Watch = Callable[[Counterpart | None, Callable[..., Any], tuple[Any, ...], dict[str, Any]], Any]
"""Makes a call, and records it."""

_TYPED = ("Float", "Double", "Half", "BFloat16", "Long", "Int", "Short", "Char", "Byte", "Bool")


def report_to(watch: Watch) -> None:
    """Patch PyTorch, for the rest of this worker's life."""

    def watched(function: Callable[..., Any], known: Counterpart | None) -> Any:
        @wraps(function, updated=())
        def call(*args: Any, **kwargs: Any) -> Any:
            return watch(known, function, args, kwargs)

        return call

    def watch_new(kind: Any, known: Counterpart) -> None:
        new = kind.__new__
        exactly = watched(partial(new, kind), known)
        kind.__new__ = lambda cls, *args, **kwargs: (
            exactly(*args, **kwargs) if cls is kind else new(cls, *args, **kwargs)
        )

    torch.from_numpy = watched(torch.from_numpy, counterpart(torch.from_numpy))
    torch.Tensor.set_ = watched(torch.Tensor.set_, counterpart(torch.Tensor.set_))
    watch_new(torch.Tensor, _constructor("Tensor"))
    watch_new(torch.nn.Parameter, Counterpart("Parameter", engine.nn.Parameter, {}))

    for name in (f"{prefix}Tensor" for prefix in _TYPED):
        real = getattr(torch, name)
        members = {"_real": real, "_construct": watched(real, _constructor(name))}
        # `x.type(torch.FloatTensor)` goes by this dotted name.
        setattr(torch, name, _StandIn(f"torch.{name}", (), members))
    set_default = torch._C._set_default_tensor_type
    torch._C._set_default_tensor_type = lambda kind: set_default(getattr(kind, "_real", kind))


def _constructor(name: str) -> Counterpart:
    return Counterpart(name, vars(engine)[name], {})


class _StandIn(type):
    """Takes the place of a type such as `torch.FloatTensor`, which cannot be patched."""

    _real: type
    _construct: Callable[..., Any]

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        return cls._construct(*args, **kwargs)

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, cls._real)

    def __getattr__(cls, name: str) -> Any:
        # With a `__torch_function__`, this class would be taken for a tensor.
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(cls._real, name)

    def __repr__(cls) -> str:
        return repr(cls._real)


# PyTorch's errors name an argument's type, as for the common mistake `x.to(torch.FloatTensor)`.
_StandIn.__name__ = "torch.tensortype"
