"""Reports the calls that PyTorch does not show to a `TorchFunctionMode`."""

import builtins
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from threading import get_ident
from typing import Any

import torch

from tensor_tutor.tutor import engine
from tensor_tutor.tutor.trace.patches import Patches
from tensor_tutor.tutor.trace.pytorch.names import Counterpart, counterpart

Watch = Callable[[Counterpart | None, Callable[..., Any], tuple[Any, ...], dict[str, Any]], Any]
"""Makes a call, and records it."""
Announce = Callable[[str, Callable[..., Any], tuple[Any, ...], dict[str, Any]], Any]
"""Makes a call of a "module", an "optimizer", a "loader" or a "state", and records it whole."""

_TYPED = ("Float", "Double", "Half", "BFloat16", "Long", "Int", "Short", "Char", "Byte", "Bool")


@contextmanager
def reported_to(watch: Watch, announce: Announce) -> Iterator[None]:
    """Patch PyTorch inside the block, except while a module is being imported.

    A module would keep what it found for good. PyTorch's own compiler, which the first optimizer
    imports, builds tables of the very functions that are patched here.
    """
    replacements = [*_replacements(watch), *_announced(announce)]
    real_import, thread = builtins.__import__, get_ident()
    applied = Patches()
    is_applied = False

    def apply() -> None:
        nonlocal is_applied
        for replacement in replacements:
            applied.set(*replacement)
        is_applied = True

    def lift() -> None:
        nonlocal is_applied
        is_applied = False
        applied.close()

    def import_unpatched(*args: Any, **kwargs: Any) -> Any:
        if not is_applied or get_ident() != thread or _is_loaded(*args, **kwargs):
            return real_import(*args, **kwargs)
        try:
            lift()
            return real_import(*args, **kwargs)
        finally:
            apply()

    with Patches() as patches:
        patches.callback(lift)
        patches.set(builtins, "__import__", import_unpatched)
        apply()
        yield


def _replacements(watch: Watch) -> Iterator[tuple[object, str, object]]:
    """Each owner, the name of one of its attributes, and what takes that attribute's place."""

    def watched(function: Callable[..., Any], known: Counterpart | None) -> Any:
        @wraps(function, updated=())
        def call(*args: Any, **kwargs: Any) -> Any:
            return watch(known, function, args, kwargs)

        return call

    def watched_new(kind: Any, known: Counterpart) -> Any:
        real = kind.__new__
        exactly = watched(partial(real, kind), known)

        @wraps(real, updated=())
        def new(cls: type, /, *args: Any, **kwargs: Any) -> Any:
            return exactly(*args, **kwargs) if cls is kind else real(cls, *args, **kwargs)

        return staticmethod(new)

    yield torch, "from_numpy", watched(torch.from_numpy, counterpart(torch.from_numpy))
    yield torch.Tensor, "set_", watched(torch.Tensor.set_, counterpart(torch.Tensor.set_))
    yield torch.Tensor, "__new__", watched_new(torch.Tensor, _constructor("Tensor"))
    parameter = Counterpart("Parameter", engine.nn.Parameter, {})
    yield torch.nn.Parameter, "__new__", watched_new(torch.nn.Parameter, parameter)
    for name in engine.nn.init.__all__:
        if name.endswith("_"):
            real = getattr(torch.nn.init, name)
            yield torch.nn.init, name, watched(real, counterpart(real))

    for name in (f"{prefix}Tensor" for prefix in _TYPED):
        real = getattr(torch, name)
        members = {"_real": real, "_construct": watched(real, _constructor(name))}
        # `x.type(torch.FloatTensor)` goes by this dotted name.
        yield torch, name, _StandIn(f"torch.{name}", (), members)
    set_type = torch._C._set_default_tensor_type
    yield torch._C, "_set_default_tensor_type", lambda kind: set_type(getattr(kind, "_real", kind))


def _is_loaded(
    name: str, globals: object = None, locals: object = None, fromlist: Any = (), level: int = 0
) -> bool:
    """Whether an import will run no module's code."""
    found = getattr(sys.modules.get(name), "__dict__", None)
    return not level and found is not None and all(each in found for each in fromlist or ())


def _announced(announce: Announce) -> Iterator[tuple[object, str, object]]:
    def replaced(kind: str, owner: type, name: str) -> tuple[object, str, object]:
        function = getattr(owner, name)

        @wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            return announce(kind, function, args, kwargs)

        return owner, name, call

    yield replaced("module", torch.nn.Module, "__call__")
    yield replaced("optimizer", torch.nn.Module, "zero_grad")
    yield replaced("optimizer", torch.optim.Optimizer, "zero_grad")
    yield replaced("state", torch.nn.Module, "state_dict")
    yield replaced("loader", torch.utils.data.dataloader._BaseDataLoaderIter, "__next__")
    for kind in vars(torch.optim).values():
        if isinstance(kind, type) and torch.optim.Optimizer in kind.__mro__[1:]:
            # The first instance would wrap `step` for good, with our patch inside. So that is
            # done now, by the method that it would call, which looks only at the class.
            blank: Any = object.__new__(kind)
            blank._patch_step_function()
            yield replaced("optimizer", kind, "step")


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
