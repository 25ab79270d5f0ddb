"""Loads the larger parts of the engine on first use, so that a short program starts quickly."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

from ._missing import missing_from

ENGINE = __name__.rpartition(".")[0]


def public_name(module: str) -> str:
    """What a learner calls one of the engine's modules."""
    return "torch" + module.removeprefix(ENGINE).partition("._")[0]


def names_in(homes: Mapping[str, str]) -> list[str]:
    return [name for names in homes.values() for name in names.split()]


def on_demand(module: str, homes: Mapping[str, str]) -> Callable[[str], Any]:
    """The `__getattr__` of a module, some of whose names are imported when they are asked for.

    `homes` leads from a relative import to the names that it gives: `{".linear": "Linear"}`.
    The names under `"."` are submodules.
    """
    home_of = {name: home for home, names in homes.items() for name in names.split()}
    missing = missing_from(public_name(module))

    def load(name: str) -> Any:
        if name not in home_of:
            return missing(name)
        owner, home = sys.modules[module], home_of[name]
        if home == ".":
            return import_module(f".{name}", owner.__package__)
        value = getattr(import_module(home, owner.__package__), name)
        setattr(owner, name, value)
        return value

    return load


class PubliclyNamed:
    """The engine's own subclasses of this are shown under PyTorch's names for their modules."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if cls.__module__.startswith(f"{ENGINE}."):
            cls.__module__ = public_name(cls.__module__)
