"""A call's arguments as small JSON, in the form that `model.Step.arguments` describes."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

_MOST_ITEMS = 256
_DEEPEST = 8
_LONGEST_TEXT = 200
_PRINTABLE = frozenset({"dtype", "device", "memory_format", "layout"})


def tensors_in(value: object, is_tensor: Callable[[object], bool], depth: int = 0) -> Iterator[Any]:
    """The tensors in a value, through lists and tuples."""
    if is_tensor(value):
        yield value
    elif isinstance(value, list | tuple) and depth < _DEEPEST:
        for item in value:
            if type(item) not in (int, float, bool):
                yield from tensors_in(item, is_tensor, depth + 1)


def encode_arguments(arguments: Mapping[str, object], inputs: Sequence[object]) -> dict[str, Any]:
    encoder = _Encoder(inputs)
    return {name: encoder.argument(value) for name, value in arguments.items()}


class _Encoder:
    def __init__(self, inputs: Sequence[object]) -> None:
        self._places: dict[int, list[int]] = {}
        for place, tensor in enumerate(inputs):
            self._places.setdefault(id(tensor), []).append(place)
        self._room = 0

    def argument(self, value: object) -> Any:
        self._room = _MOST_ITEMS
        return self._encode(value, 0)

    def _encode(self, value: object, depth: int) -> Any:
        if places := self._places.get(id(value)):
            # In `x + x` the one tensor is both input 0 and input 1.
            return {"tensor": places.pop(0) if len(places) > 1 else places[0]}
        if isinstance(value, slice):
            bounds = (value.start, value.stop, value.step)
            return {"slice": [self._encode(bound, depth + 1) for bound in bounds]}
        if isinstance(value, list | tuple):
            self._room -= len(value)
            if self._room < 0 or depth >= _DEEPEST:
                return {"text": "[…]"}
            return [self._encode(item, depth + 1) for item in value]
        return _single(value)


def _single(value: Any) -> Any:
    kind = type(value)
    if kind.__module__ == "numpy" and getattr(value, "shape", None) == ():
        value = value.item()
        kind = type(value)
    if value is None or kind is bool:
        return value
    if kind is int:
        return value if value.bit_length() <= 64 else {"text": "int"}
    if kind is float and math.isfinite(value):
        return value
    if kind is str:
        return value[:_LONGEST_TEXT].encode("utf-8", "replace").decode("utf-8")
    if value is Ellipsis:
        return {"text": "..."}
    ours = kind.__name__ in _PRINTABLE and kind.__module__ != "__main__"
    # The `repr` of anything else may be long, or may be the learner's own code.
    return {"text": repr(value) if ours or kind in (float, complex, range) else kind.__name__}
