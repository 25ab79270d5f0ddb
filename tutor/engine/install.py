"""Makes `import torch` reach the engine, and undoes that."""

from __future__ import annotations

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import TYPE_CHECKING, Any, NoReturn, cast

from ._core.state import reset
from ._limits import Refusal
from ._missing import is_pytorch_module, missing_from
from ._version import VERSION

if TYPE_CHECKING:
    from importlib.abc import Loader

__all__ = ["install", "load_everything", "reset", "uninstall"]

# These need the real PyTorch under them, whether or not they are installed.
_COMPANIONS = frozenset({"torchaudio", "torchtext", "torchvision"})

# Tutorials import these at the top, whether or not the pasted part uses them.
_OFTEN_UNUSED = frozenset(
    {"torch.distributed", "torch.hub", "torch.jit", "torch.multiprocessing", "torch.onnx"}
    | {"torch.utils.checkpoint", "torch.utils.data.distributed", "torch.utils.model_zoo"}
)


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


class _Loader:
    """Hands over a module that has been published already."""

    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return self._module

    def exec_module(self, module: ModuleType) -> None:
        """It has been run."""


class _Finder:
    """Is asked about modules that are not loaded: those not yet used, and those that we lack."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        parent, _, child = name.rpartition(".")
        if parent in _published and child in _published[parent].__all__:
            found = getattr(_published[parent], child)
            if isinstance(found, ModuleType):
                return found.__spec__
        if name in _OFTEN_UNUSED:
            return ModuleSpec(name, cast("Loader", _LackingLoader()), is_package=True)
        if parent in _OFTEN_UNUSED or is_pytorch_module(name) or name in _COMPANIONS:
            raise Refusal(name)
        return None

    @staticmethod
    def find_distributions(context: Any = None) -> list[Any]:
        """`importlib.metadata.version("torch")` gives the release that the engine follows."""
        from importlib.metadata import Distribution  # Whoever asks has imported it already.

        class Engine(Distribution):
            def read_text(self, filename: str) -> str | None:
                text = f"Metadata-Version: 2.1\nName: torch\nVersion: {VERSION}\n"
                return text if filename == "METADATA" else None

            def locate_file(self, path: object) -> NoReturn:
                raise Refusal("The files of PyTorch's installation")

        return [Engine()] if str(getattr(context, "name", "")).lower() == "torch" else []


_published: dict[str, ModuleType] = {}


def install() -> ModuleType:
    """Registers the engine as `torch`, with its submodules, and returns that module."""
    if _Finder not in sys.meta_path:
        if "torch" in sys.modules:
            raise RuntimeError("The engine cannot stand in for a torch that is already imported.")
        _publish(importlib.import_module("._torch", __package__), "torch")
        sys.meta_path.insert(0, _Finder)
    return _published["torch"]


def uninstall() -> None:
    """Undoes `install` and resets the engine. `import torch` then reaches PyTorch, if it can."""
    if _Finder in sys.meta_path:
        sys.meta_path.remove(_Finder)
        for name in [name for name in sys.modules if name.partition(".")[0] == "torch"]:
            del sys.modules[name]
        _published.clear()
    reset()


def load_everything() -> None:
    """Loads now what would be loaded on first use, for a process that is started ahead of time."""
    pending = [importlib.import_module(".", __package__), *_published.values()]
    seen = set(pending)
    while pending:
        module = pending.pop()
        for name in module.__all__:
            value = getattr(module, name)
            if isinstance(value, ModuleType) and value not in seen:
                seen.add(value)
                pending.append(value)


def _publish(source: ModuleType, name: str) -> ModuleType:
    """A module called `name` that has the public names of `source` and none of its files."""
    module = sys.modules[name] = _published[name] = ModuleType(name, source.__doc__)
    offered, missing = frozenset(source.__all__), missing_from(name)

    def fetch(attribute: str) -> Any:
        if attribute not in offered:
            return _unused_module(f"{name}.{attribute}") or missing(attribute)
        value = getattr(source, attribute)
        if isinstance(value, ModuleType):
            value = _publish(value, f"{name}.{attribute}")
        setattr(module, attribute, value)
        return value

    vars(module).update(
        __all__=[attribute for attribute in source.__all__ if not attribute.startswith("_")],
        __getattr__=fetch,
        __dir__=lambda: sorted({*vars(module), *offered}),
        __spec__=ModuleSpec(name, cast("Loader", _Loader(module)), is_package=True),
        __path__=[],
    )
    for attribute in offered & vars(source).keys():
        fetch(attribute)
    return module
