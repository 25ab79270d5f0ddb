"""The expression that failed, as a program of its own over stand-ins for its variables.

It can then be run again, and mended, in a worker. It holds nothing but calls of the engine, so
it has no effect on the person's variables or files.
"""

import ast
import math
from collections.abc import Mapping
from functools import cache
from types import ModuleType
from typing import Any

from tensor_tutor.hosts.notebook.literals import (
    MOST_ITEMS,
    NotLiteral,
    is_tensor,
    literal,
    tensor_code,
)
from tensor_tutor.tutor import engine
from tensor_tutor.tutor.trace import modules
from tensor_tutor.tutor.trace.snapshot import has_values
from tensor_tutor.tutor.trace.window import CELL_BUDGET

_LIBRARIES = ("torch", "torch.nn", "torch.nn.functional", "math")
_BUILT_INS = frozenset({"abs", "bool", "float", "int", "len", "list", "max", "min", "range"})
_BUILT_INS |= {"round", "slice", "sum", "tuple"}
_LEAVING_THE_ENGINE = frozenset({"load", "numpy", "save", "serialization", "utils"})
_OWN_CONTROL = (ast.Lambda, ast.comprehension, ast.Await, ast.Yield, ast.YieldFrom, ast.NamedExpr)


class StandIns:
    """Raises `NotLiteral` if the code does anything else, such as call a function of its own."""

    def __init__(self, code: ast.AST, variables: Mapping[str, Any]) -> None:
        nodes = list(ast.walk(code))
        if any(isinstance(node, _OWN_CONTROL) for node in nodes):
            raise NotLiteral
        self._wanted = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        self._held: set[str] = set()
        self.uses_gpu = False
        self.imports = ["import torch"]
        self.statements: list[str] = []
        for name in dict.fromkeys(node.id for node in nodes if isinstance(node, ast.Name)):
            if name not in variables and name in _BUILT_INS:
                continue
            if name not in variables:
                raise NotLiteral
            value = variables[name]
            if isinstance(value, ModuleType) and value.__name__ in _LIBRARIES:
                self.imports.append(f"import {value.__name__} as {name}")
            else:
                self._bind(name, value, depth=0)
        if self._wanted - self._held - _harmless_attributes():
            raise NotLiteral

    def _bind(self, target: str, value: Any, depth: int) -> None:
        add = self.statements.append
        if depth > 6:
            raise NotLiteral
        if is_tensor(value):
            add(f"{target} = {self._tensor(value)}")
        elif modules.is_module(value) and modules.built_in_class(value):
            self._layer(target, value, depth)
        elif type(value) in (list, tuple, dict) and len(value) <= 64:
            keys = list(value) if type(value) is dict else range(len(value))
            add(f"{target} = " + ("{}" if type(value) is dict else f"[None] * {len(value)}"))
            for key in keys:
                self._bind(f"{target}[{literal(key)}]", value[key], depth + 1)
            add(f"{target} = {type(value).__name__}({target})")
        elif callable(value) and not modules.is_module(value):
            raise NotLiteral
        elif members := self._members(value):
            add(f"{target} = type('Holder', (), {{}})()")
            self._held |= members.keys()
            for name, member in members.items():
                self._bind(f"{target}.{name}", member, depth + 1)
        else:
            add(f"{target} = {literal(value)}")

    def _members(self, holder: object) -> dict[str, Any]:
        """Those that the code names, found without running any of the holder's own code."""
        try:
            own = object.__getattribute__(holder, "__dict__")
        except AttributeError:
            return {}
        tables = (own, *(own.get(name, {}) for name in ("_parameters", "_buffers", "_modules")))
        return {name: table[name] for table in tables for name in self._wanted if name in table}

    def _tensor(self, tensor: Any) -> str:
        # A rule about values is about indices or labels, or about a few probabilities.
        most = CELL_BUDGET if tensor.is_floating_point() else MOST_ITEMS
        with_values = tensor.numel() <= most and has_values(tensor)
        code = tensor_code(tensor, with_values=with_values, device=self._device(tensor))
        if not tensor.requires_grad:
            return code
        return f"{code}.requires_grad_()" + ("" if tensor.is_leaf else ".clone()")

    def _device(self, tensor: Any) -> str:
        is_gpu = tensor.device.type == "cuda"
        self.uses_gpu |= is_gpu
        return "cuda" if is_gpu else "cpu"

    def _layer(self, target: str, layer: Any, depth: int) -> None:
        add, kind = self.statements.append, modules.built_in_class(layer)
        if kind == "Sequential":
            add(f"{target} = torch.nn.Sequential()")
            for name, part in modules.children(layer).items():
                if not modules.built_in_class(part):
                    raise NotLiteral
                self._layer(f"_part{depth}", part, depth + 1)
                add(f"{target}.add_module({name!r}, _part{depth})")
            return
        if type(layer).__name__ != kind or modules.children(layer):
            raise NotLiteral
        # A built-in layer prints as the call that makes it.
        made = f"torch.nn.{kind}({layer.extra_repr()}).train({layer.training})"
        if weights := list(modules.members(layer, ["_parameters"]).values()):
            made += f".to({self._device(weights[0])!r}, {weights[0].dtype})"
        add(f"{target} = {made}")


@cache
def _harmless_attributes() -> frozenset[str]:
    owners = (engine, engine.Tensor, engine.nn, engine.nn.functional)
    names = {name for owner in owners for name in (*dir(owner), *getattr(owner, "__all__", ()))}
    names |= {*dir(math), "weight", "bias", "values", "indices"}
    return frozenset(name for name in names - _LEAVING_THE_ENGINE if name[0] != "_")
