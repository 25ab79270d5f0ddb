"""Making the engine's classes go by PyTorch's names."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

Class = TypeVar("Class", bound=type)


class TorchType(type):
    """Python's own errors call a compiled class `torch.Size`, while its `__name__` is `Size`."""

    @property
    def __name__(cls) -> str:  # type: ignore[override]
        return cls.__qualname__


def known_as(name: str) -> Callable[[Class], Class]:
    """Name a class `torch.NAME`. Its metaclass is TorchType."""

    def rename(cls: Class) -> Class:
        cls.__module__, cls.__qualname__ = "torch", name
        vars(type)["__name__"].__set__(cls, f"torch.{name}")
        return cls

    return rename
