"""Makes `import torch` reach the engine."""

from __future__ import annotations

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

from ._core import Refusal
from ._missing import is_pytorch_module, missing_from

__all__ = ["install"]

# These need the real PyTorch under them, whether or not they are installed.
_COMPANIONS = frozenset({"torchaudio", "torchtext", "torchvision"})


class _RefusingFinder:
    """Is asked only about modules that are not loaded, so about those that the engine lacks."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if is_pytorch_module(name) or name in _COMPANIONS:
            raise Refusal(name)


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
    public = {}
    for attribute in source.__all__:
        value = getattr(source, attribute)
        is_module = isinstance(value, ModuleType)
        public[attribute] = _publish(value, f"{name}.{attribute}") if is_module else value
    vars(module).update(
        public,
        __all__=[attribute for attribute in public if not attribute.startswith("_")],
        __getattr__=missing_from(name),
        __spec__=ModuleSpec(name, loader=None, is_package=True),
        __path__=[],
    )
    return module
