"""Makes `import torch` reach the engine."""

from __future__ import annotations

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import TYPE_CHECKING, Any, NoReturn, cast

from ._core import Refusal
from ._missing import is_pytorch_module, missing_from

if TYPE_CHECKING:
    from importlib.abc import Loader

__all__ = ["install"]

# These need the real PyTorch under them, whether or not they are installed.
_COMPANIONS = frozenset({"torchaudio", "torchtext", "torchvision"})

# Tutorials import these at the top, whether or not the pasted part uses them.
_OFTEN_UNUSED = frozenset({"torch.distributions", "torch.optim", "torch.utils", "torch.utils.data"})

_SOURCES: dict[str, ModuleType] = {}
"""The engine's own module behind each one that a learner has imported."""


class _Lacking(ModuleType):
    """A module that can be imported, and refuses whatever is asked of it."""

    def __getattr__(self, name: str) -> ModuleType:
        if name.startswith("__") and name != "__all__":
            raise AttributeError(f"module '{self.__name__}' has no attribute '{name}'")
        return _unused_module(f"{self.__name__}.{name}") or self._refuse(f".{name}")

    def __dir__(self) -> NoReturn:
        self._refuse()

    def _refuse(self, attribute: str = "") -> NoReturn:
        raise Refusal(self.__name__ + attribute)


class _LackingLoader:
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Lacking(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """There is nothing in it to run."""


def _unused_module(name: str) -> ModuleType | None:
    return importlib.import_module(name) if name in _OFTEN_UNUSED else None


class _EngineLoader:
    """Gives a part of the engine that is loaded on first use."""

    def __init__(self, source: ModuleType) -> None:
        self._source = source

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _publish(self._source, spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """It has been run already, under the engine's name for it."""


class _RefusingFinder:
    """Is asked only about modules that are not loaded: the engine's later parts, and its gaps."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        parent, _, child = name.rpartition(".")
        if parent in _SOURCES and child in _SOURCES[parent].__all__:
            source = getattr(_SOURCES[parent], child)
            if isinstance(source, ModuleType):
                return ModuleSpec(name, cast("Loader", _EngineLoader(source)), is_package=True)
        if name in _OFTEN_UNUSED:
            return ModuleSpec(name, cast("Loader", _LackingLoader()), is_package=True)
        is_inside = parent in _OFTEN_UNUSED
        if is_inside or is_pytorch_module(name) or name in _COMPANIONS:
            raise Refusal(name)
        return None


def install() -> ModuleType:
    """Registers the engine as `torch`, with its submodules, and returns that module."""
    if _RefusingFinder not in sys.meta_path:
        if "torch" in sys.modules:
            raise RuntimeError("The engine cannot stand in for a torch that is already imported.")
        _publish(importlib.import_module(".", __package__), "torch")
        sys.meta_path.insert(0, _RefusingFinder)
    return sys.modules["torch"]


def _publish(source: ModuleType, name: str) -> ModuleType:
    """A module called `name` that has the public names of `source` and none of its files."""
    module = sys.modules[name] = ModuleType(name, source.__doc__)
    _SOURCES[name] = source
    missing = missing_from(name)

    def find(wanted: str) -> Any:
        if wanted not in source.__all__:
            return _unused_module(f"{name}.{wanted}") or missing(wanted)
        value = getattr(source, wanted)
        if isinstance(value, ModuleType):
            value = _publish(value, f"{name}.{wanted}")
        setattr(module, wanted, value)
        return value

    vars(module).update(
        __all__=[attribute for attribute in source.__all__ if not attribute.startswith("_")],
        __getattr__=find,
        __dir__=lambda: sorted({*vars(module), *source.__all__}),
        __spec__=ModuleSpec(name, loader=None, is_package=True),
        __path__=[],
    )
    for attribute in source.__all__:
        if attribute in vars(source):
            find(attribute)
    return module
