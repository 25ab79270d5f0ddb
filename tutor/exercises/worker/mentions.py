"""The names that a function's code mentions, for what cannot be seen as it runs."""

import builtins
import dis
import inspect
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any, Literal, NamedTuple


class Mention(NamedTuple):
    name: str
    kind: Literal["builtin", "attribute", "imported"]
    line: int | None


def mentions(function: Any) -> list[Mention]:
    """Those of a function, and of each function of the same program that it names."""
    found = []
    waiting = [inspect.unwrap(function)]
    for one in waiting:
        if not isinstance(one, FunctionType):
            continue
        for step in _instructions(one.__code__):
            name, line = step.argval, step.positions and step.positions.lineno
            if step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
                found.append(Mention(name, "attribute", line))
            elif step.opname in ("IMPORT_NAME", "IMPORT_FROM"):
                found.append(Mention(name.partition(".")[0], "imported", line))
            elif step.opname != "LOAD_GLOBAL":
                continue
            elif name not in one.__globals__:
                found += [Mention(name, "builtin", line)] if hasattr(builtins, name) else []
            elif getattr(value := one.__globals__[name], "__globals__", None) is one.__globals__:
                waiting += [] if value in waiting else [value]
            else:
                found += [Mention(origin, "imported", line) for origin in _origins(value)]
    return found


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _origins(value: Any) -> list[str]:
    """What an imported thing is really called, and the package that it comes from."""
    if not (inspect.ismodule(value) or callable(value)):
        return []
    names = (getattr(value, attribute, None) for attribute in ("__name__", "__module__"))
    return [name.partition(".")[0] for name in names if isinstance(name, str)]
