"""Tells a name that only the engine lacks, which is refused, from one that PyTorch lacks too."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, NoReturn

from ._limits import Refusal

# Made from PyTorch by `python -m tests.support.pytorch_names`; a test keeps it current.
with open(os.path.join(os.path.dirname(__file__), "pytorch_names.json"), "rb") as _file:
    _LISTED = json.load(_file)


@cache
def _attributes(owner: str) -> frozenset[str]:
    return frozenset(_LISTED["attributes"][owner].split())


def is_pytorch_module(name: str) -> bool:
    """Whether PyTorch can import `name`, whose parent is a module that the engine has."""
    parent, _, child = name.rpartition(".")
    return child in _LISTED["submodules"].get(parent, "").split()


def star_import_gives(module: str, name: str) -> bool:
    """Whether `from module import *` binds `name` on PyTorch."""
    if module not in _LISTED["attributes"] or name.startswith("_"):
        return False
    return name in _attributes(module) and name not in _LISTED["unstarred"].get(module, "").split()


def pytorch_names() -> frozenset[str]:
    """Every name in the modules and classes of PyTorch that the engine stands in for."""
    return frozenset().union(*map(_attributes, _LISTED["attributes"]))


def missing_from(module: str) -> Callable[[str], Any]:
    """The `__getattr__` of the engine's stand-in for `module`."""

    def missing(name: str) -> Any:
        if name in _attributes(module):
            if name == "torch":
                # PyTorch's modules import it, and pickle looks through every module for that.
                return sys.modules[__name__.rpartition(".")[0]]
            raise Refusal(f"{module}.{name}")
        raise AttributeError(f"module '{module}' has no attribute '{name}'")

    return missing


class _RefusedAttribute:
    """Stands where PyTorch's class has an attribute and the engine's has none."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type) -> _RefusedAttribute:
        # Tools list a class by reading every attribute, which must not count as using it.
        return self if instance is None else self()

    def __call__(self, *args: object, **kwargs: object) -> NoReturn:
        raise Refusal(self._name)


def refuse_the_rest(cls: type, name: str) -> None:
    """Makes `cls` refuse each attribute that only PyTorch's class `name` has."""
    for attribute in _attributes(name):
        if not hasattr(cls, attribute):
            setattr(cls, attribute, _RefusedAttribute(f"{name}.{attribute}"))
