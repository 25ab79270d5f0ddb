"""Scenes as compact JSON data for the stage. `stage/types.js` describes the same shapes."""

from dataclasses import MISSING, Field, fields, is_dataclass
from functools import cache
from typing import Any

_DECIMALS = 3
_SEQUENCES = (list, tuple)
_AS_THEY_ARE = frozenset({int, str, bool})
"""Most of a scene's values. Sparing each of them a call saves much time."""


def to_wire(value: Any) -> Any:
    """Dataclasses become objects without their default fields, and tuples become arrays."""
    if isinstance(value, float):
        return round(value, _DECIMALS)
    if isinstance(value, _SEQUENCES):
        return [each if type(each) in _AS_THEY_ARE else to_wire(each) for each in value]
    kind: type = type(value)
    defaults = _defaults(kind)
    if defaults is None:
        return value
    return {
        name: held if type(held) in _AS_THEY_ARE else to_wire(held)
        for name, default in defaults
        if (held := getattr(value, name)) != default
    }


@cache
def _defaults(kind: type) -> list[tuple[str, object]] | None:
    if not is_dataclass(kind):
        return None
    return [(field.name, _default(field)) for field in fields(kind)]


def _default(field: Field[object]) -> object:
    return field.default if field.default_factory is MISSING else field.default_factory()
