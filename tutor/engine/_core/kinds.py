"""The kinds of value that a parameter can ask for, and what PyTorch accepts as each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import index as as_int
from typing import Any, NamedTuple

from ..geometry.strides import MemoryFormat
from . import dtypes
from .devices import Device
from .dtypes import DType
from .tensor import Tensor

DeviceLike = Device | str | int

Ints = int | Sequence[int]
"""One dim or several. The operation always receives a tuple."""

Tensors = Sequence[Tensor]


class WrongType(Exception):
    """A value is not of a parameter's kind. Its argument, if any, is the item at fault."""


class SizeOverflow(Exception):
    """An item of a list of ints does not fit in int64. Its argument is the item's place."""


def type_name(value: object) -> str:
    """A value's type as PyTorch's messages name it."""
    kind = type(value)
    package = kind.__module__.partition(".")[0]
    is_qualified = package in ("numpy", "torch") and kind is not Tensor
    # Classes that PyTorch writes in Python, such as its layers, go by their bare names.
    is_qualified = is_qualified and not kind.__module__.startswith(("torch.nn", "torch.utils"))
    return f"{package}.{kind.__name__}" if is_qualified else kind.__name__


def _from_numpy(value: Any) -> Any:
    is_scalar = type(value).__module__ == "numpy" and type(value).__name__ != "ndarray"
    return value.item() if is_scalar and hasattr(value, "item") else value


def _instance_of(kind: type) -> Callable[[Any], Any]:
    def convert(value: Any) -> Any:
        if not isinstance(value, kind):
            raise WrongType
        return value

    return convert


def _number(value: Any) -> Any:
    if type(value) is int and -(2**63) <= value < 2**64:
        return value
    if isinstance(value, Tensor) and value.ndim == 0 and not value.requires_grad:
        return value._values()[0]
    value = _from_numpy(value)
    if not isinstance(value, int | float | complex):
        raise WrongType
    if isinstance(value, int) and not -(2**63) <= value < 2**64:
        raise OverflowError("int too big to convert")
    return value


def _float(value: Any) -> float:
    value = _number(value)
    if isinstance(value, complex):
        raise WrongType
    return float(value)


def to_int(value: Any) -> int:
    if type(value) is int and -(2**63) <= value < 2**63:
        return value
    if isinstance(value, Tensor) and value.numel() == 1 and value.dtype.is_integer:
        value = value._values()[0]
    value = _from_numpy(value)
    if not isinstance(value, int) or isinstance(value, bool):
        raise WrongType
    if not -(2**63) <= value < 2**63:
        raise ValueError("Overflow when unpacking long long")
    return as_int(value)


def _each(convert: Callable[[Any], Any]) -> Callable[[Any], tuple[Any, ...]]:
    def convert_all(value: Any) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple):
            raise WrongType
        items = []
        for place, item in enumerate(value):
            try:
                items.append(convert(item))
            except WrongType:
                raise WrongType(place, item) from None
            except ValueError:
                raise SizeOverflow(place) from None
        return tuple(items)

    return convert_all


_each_int = _each(to_int)


def _shape(value: Any) -> tuple[int, ...]:
    if isinstance(value, list | tuple) and bool in map(type, value[1:]):
        # Only the first size is checked closely, so a later one may be a bool.
        value = [value[0], *(int(size) if type(size) is bool else size for size in value[1:])]
    return _each_int(value)


def _ints(value: Any) -> tuple[int, ...]:
    return _shape(value) if isinstance(value, list | tuple) else (to_int(value),)


def _dtype(value: Any) -> DType:
    if isinstance(value, DType):
        return value
    python_types = {
        bool: dtypes.bool_,
        int: dtypes.int64,
        float: dtypes.float64,
        complex: dtypes.complex128,
    }
    if isinstance(value, type) and value in python_types:
        return python_types[value]
    raise WrongType


def _device_like(value: Any) -> Any:
    if isinstance(value, Tensor):
        raise WrongType
    return value if isinstance(value, Device | str) else to_int(value)


class _Kind(NamedTuple):
    described: str
    convert: Callable[[Any], Any]
    exact: tuple[type, ...] = ()
    """Types that need no converting."""


KINDS = {
    "Tensor": _Kind("Tensor", _instance_of(Tensor), (Tensor,)),
    "None": _Kind("None", _instance_of(type(None)), (type(None),)),
    "bool": _Kind("bool", _instance_of(bool), (bool,)),
    "str": _Kind("str", _instance_of(str), (str,)),
    "int": _Kind("int", to_int),
    "Number": _Kind("Number", _number, (bool, float, complex)),
    "float": _Kind("float", _float, (float,)),
    "DType": _Kind("torch.dtype", _dtype),
    "MemoryFormat": _Kind("torch.memory_format", _instance_of(MemoryFormat)),
    "DeviceLike": _Kind("torch.device", _device_like),
    "Ints": _Kind("tuple of ints", _ints),
    "Shape": _Kind("tuple of ints", _shape),
    "Tensors": _Kind("tuple of Tensors", _each(_instance_of(Tensor))),
}
