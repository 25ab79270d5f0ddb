"""Tensors made from data: numbers, nested lists, arrays and other tensors."""

from __future__ import annotations

import math
import operator
import warnings
from collections.abc import Mapping
from functools import reduce
from typing import Any

from ... import _limits as limits
from ..._core import (
    DType,
    Refusal,
    Tensor,
    build,
    copy_of,
    dtypes,
    operation,
    preserved_strides,
    promote_types,
    type_name,
    without_values,
)
from ..._core.devices import CPU, META, chosen_device, get_default_device, working_on
from .exchange import dtype_of_array, from_array, is_numpy
from .factories import factory

_MAX_DIMS = 128
_PLAIN = frozenset({bool, int, float})


def is_sequence(data: object) -> bool:
    """Inside a list, a tensor counts as one number and never as a row."""
    if type(data) is list or type(data) in _PLAIN:
        return type(data) is list
    if isinstance(data, Tensor | Mapping) or is_numpy(data, "generic"):
        return False
    return hasattr(data, "__getitem__") and hasattr(data, "__len__")


def from_nested(data: Any, dtype: DType | None) -> Tensor:
    """The first item at each depth sets the shape, and all the items together set the dtype."""
    if isinstance(data, str | bytes):
        raise TypeError(f"new(): invalid data type '{type_name(data)}'")
    shape = _shape_of_first_items(data)
    dtype = dtype or _infer_dtype(data)
    if math.prod(shape) > limits.MAX_ELEMENTS:
        return without_values(shape, dtype)
    values: list[Any] = []
    if 0 not in shape:
        _collect([data], [1, *shape], -1, dtype, values)
    return build(values, shape, dtype)


def _shape_of_first_items(data: Any) -> list[int]:
    shape: list[int] = []
    while is_sequence(data):
        shape.append(len(data))
        if len(shape) > _MAX_DIMS:
            raise ValueError(f"too many dimensions '{type_name(data)}'")
        if not shape[-1]:
            break
        data = data[0]
    return shape


def _infer_dtype(data: Any) -> DType:
    if isinstance(data, Tensor):
        return data.dtype
    if is_numpy(data) or is_numpy(data, "generic"):
        return dtype_of_array(data)
    if isinstance(data, int | float | complex):
        return dtypes.of_number(data)
    if isinstance(data, str | bytes):
        raise TypeError(f"new(): invalid data type '{type_name(data)}'")
    if not is_sequence(data):
        raise RuntimeError(f"Could not infer dtype of {type_name(data)}")
    kinds = set(map(type, data))
    found = map(dtypes.of_number, kinds) if kinds <= _PLAIN else map(_infer_dtype, data)
    return reduce(promote_types, found) if kinds else dtypes.get_default_dtype()


def _collect(row: Any, shape: list[int], dim: int, dtype: DType, values: list[Any]) -> None:
    """Append a row's numbers in reading order, checking that it has the shape promised."""
    if not hasattr(row, "__iter__") and not is_sequence(row):
        raise TypeError("not a sequence")
    items = list(row)
    if len(items) != shape[0]:
        raise ValueError(f"expected sequence of length {shape[0]} at dim {dim} (got {len(items)})")
    if len(shape) > 1:
        for item in items:
            _collect(item, shape[1:], dim + 1, dtype, values)
    elif _needs_no_conversion(items, dtype):
        values += items
    else:
        values += [as_element(item, dtype) for item in items]


def _needs_no_conversion(items: list[Any], dtype: DType) -> bool:
    kinds = set(map(type, items))
    if dtype.is_integer:
        return kinds == {int} and dtype._fits(min(items)) and dtype._fits(max(items))
    return dtype.is_floating_point and kinds <= _PLAIN


def as_element(item: Any, dtype: DType) -> Any:
    if dtype.is_integer:
        return _integer(item, dtype)
    if dtype.is_floating_point or not (isinstance(item, complex) or hasattr(item, "__complex__")):
        # Unlike `float`, this takes no text, and its complaint is the one that PyTorch passes on.
        return math.ldexp(item, 0)
    return complex(item)


def _integer(item: Any, dtype: DType) -> Any:
    if not isinstance(item, float):
        item = operator.index(item)
        if not -(2**63) <= item < 2**63:
            raise ValueError("Overflow when unpacking long long")
    if not dtype._fits(item):
        raise RuntimeError(f"value cannot be converted to type {dtype.name} without overflow")
    return item


def copy_from(data: Any, dtype: DType | None) -> Tensor:
    """A tensor with memory of its own, whatever the data."""
    source = from_array(data) if is_numpy(data) else data
    if not isinstance(source, Tensor):
        return from_nested(data, dtype)
    return copy_of(source, dtype or source.dtype, preserved_strides(source._layout))


def _warn_if_tensor(data: object, call: str) -> None:
    if isinstance(data, Tensor):
        warnings.warn(
            "To copy construct from a tensor, it is recommended to use "
            "sourceTensor.detach().clone() or sourceTensor.detach().clone().requires_grad_(True), "
            f"rather than {call}(sourceTensor).",
            stacklevel=2,
        )


@factory()
def tensor(data: Any, *, dtype: DType | None = None) -> Tensor:
    """A new tensor that holds a copy of the data."""
    _warn_if_tensor(data, "torch.tensor")
    return copy_from(data, dtype)


@factory(method=True)
def new_tensor(input: Tensor, data: Any, *, dtype: DType | None = None) -> Tensor:
    """A new tensor of this tensor's dtype that holds a copy of the data."""
    _warn_if_tensor(data, "tensor.new_tensor")
    return copy_from(data, dtype or input.dtype)


@operation("create", method=False)
def as_tensor(data: Any, dtype: DType | None = None, device: Any = None) -> Tensor:
    """The data as a tensor, sharing its memory when it is already a tensor or an array."""
    chosen = chosen_device(device) or (META if get_default_device() is META else None)
    source = from_array(data) if is_numpy(data) else data
    if not isinstance(source, Tensor):
        with working_on(chosen):
            return from_nested(data, dtype)
    return source.to(chosen, dtype)


@operation("create", method=False, differentiable=False)
def asarray(
    obj: Any,
    *,
    dtype: DType | None = None,
    device: Any = None,
    copy: bool | None = None,
    requires_grad: bool | None = None,
) -> Tensor:
    """Like as_tensor, and `copy` can demand or forbid a copy."""
    has_memory = isinstance(obj, Tensor) or is_numpy(obj)
    if isinstance(obj, bytes | bytearray | memoryview):
        raise Refusal("torch.asarray of a buffer")
    if copy is False and not has_memory:
        raise ValueError("can't alias arbitrary sequence into a tensor.")
    result = as_tensor(obj, None if has_memory else dtype, device)
    if copy is False and result.device is not (obj.device if isinstance(obj, Tensor) else CPU):
        raise Refusal("torch.asarray with copy=False between devices")
    if copy is False and dtype not in (None, result.dtype):
        raise ValueError(
            f"can't alias tensor with dtype '{result.dtype.scalar_name}' into dtype "
            f"'{dtype and dtype.scalar_name}'."
        )
    if dtype not in (None, result.dtype):
        result = result.to(dtype)
    elif copy:
        result = result.clone()
    if requires_grad is None or requires_grad == result.requires_grad:
        return result
    return result.requires_grad_(requires_grad) if result.is_leaf else result.detach()
