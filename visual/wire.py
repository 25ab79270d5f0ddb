"""Scenes as compact JSON data for the stage. `stage/types.js` describes the same shapes."""

from dataclasses import MISSING, Field, fields, is_dataclass
from functools import cache
from typing import Any

_DECIMALS = 3


def to_wire(value: Any) -> Any:
    """Dataclasses become objects without their default fields, and tuples become arrays."""
    if isinstance(value, float):
        return round(value, _DECIMALS)
    if isinstance(value, list | tuple):
        return [to_wire(each) for each in value]
    if is_dataclass(value):
        kind: type = type(value)
        pairs = ((name, getattr(value, name), default) for name, default in _defaults(kind))
        return {name: to_wire(held) for name, held, default in pairs if held != default}
    return value


@cache
def _defaults(kind: type) -> list[tuple[str, object]]:
    return [(field.name, _default(field)) for field in fields(kind)]


def _default(field: Field[object]) -> object:
    return field.default if field.default_factory is MISSING else field.default_factory()
