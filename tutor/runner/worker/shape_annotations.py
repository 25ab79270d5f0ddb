"""Stands in for jaxtyping where that is not installed, so that its annotations do no harm."""

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

from tensor_tutor.tutor.trace.patches import Patches

_NAME = "jaxtyping"
_KINDS = """
    Shaped Num Real Inexact Integer Bool Key Float Float16 BFloat16 Float32 Float64 Complex
    Complex64 Complex128 Int Int8 Int16 Int32 Int64 UInt UInt8 UInt16 UInt32 UInt64
"""


def _cannot_check() -> NoReturn:
    raise ModuleNotFoundError(f"No module named '{_NAME}'", name=_NAME)


class _Annotation(type):
    """`Float[Tensor, "batch width"]` is a type that says nothing."""

    def __getitem__(cls, parameters: object) -> "_Annotation":
        return cls

    def __instancecheck__(cls, instance: object) -> bool:
        _cannot_check()


def _jaxtyped(fn: Any = None, *, typechecker: Callable[..., Any] | None = None) -> Any:
    if typechecker is not None:
        _cannot_check()
    return _jaxtyped if fn is None else fn


class _StandIn:
    """An import finder that is asked last, and its loader."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        loader: Any = self
        return ModuleSpec(name, loader) if name == _NAME else None

    def create_module(self, spec: ModuleSpec) -> None:
        """A plain module will do."""

    def exec_module(self, module: ModuleType) -> None:
        kinds = {kind: _Annotation(kind, (), {"__module__": _NAME}) for kind in _KINDS.split()}
        vars(module).update(kinds, jaxtyped=_jaxtyped)


def accept_shape_annotations(patches: Patches) -> None:
    """Lasts until `patches` is closed."""
    finder = _StandIn()
    sys.meta_path.append(finder)

    @patches.callback
    def take_out() -> None:
        if finder in sys.meta_path:
            sys.meta_path.remove(finder)
