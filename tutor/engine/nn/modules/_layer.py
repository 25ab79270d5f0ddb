"""What the built-in layers share: how they print, and how they go by their own names."""

from __future__ import annotations

from collections.abc import Callable
from types import FunctionType
from typing import Any, ClassVar, TypeVar

from .module import Module

Class = TypeVar("Class", bound=type)


class Layer(Module):
    """A module that prints some of its attributes. The three lists are printed in this order."""

    _bare: ClassVar[tuple[str, ...]] = ()
    """Those of which only the value is printed."""
    _always: ClassVar[tuple[str, ...]] = ()
    _unless: ClassVar[dict[str, Any]] = {}
    """Those that are left out when they have their usual value."""

    def _setting(self, name: str) -> Any:
        value = getattr(self, name)
        # The parameter `bias` is printed as whether there is one.
        return value is not None if name in self._parameters else value

    def extra_repr(self) -> str:
        unusual = [name for name, usual in self._unless.items() if self._setting(name) != usual]
        named = [f"{name}={self._setting(name)}" for name in (*self._always, *unusual)]
        return ", ".join([*(format(self._setting(name)) for name in self._bare), *named])


def owning(*methods: str) -> Callable[[Class], Class]:
    """Makes Python name this class, and not its base, when one of the methods is called wrongly."""

    def adopt(cls: Class) -> Class:
        for name in methods:
            base = getattr(cls, name)
            own = FunctionType(
                base.__code__, base.__globals__, name, base.__defaults__, base.__closure__
            )
            own.__kwdefaults__, own.__qualname__ = base.__kwdefaults__, f"{cls.__name__}.{name}"
            setattr(cls, name, own)
        return cls

    return adopt
