"""`x[...]` and `x[...] = value`. Integers, slices, None and `...` only ever make views."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from operator import index as as_int
from typing import Any

from ..._core import (
    Tensor,
    build,
    dtypes,
    filled,
    note_family,
    note_sources,
    operation,
    type_name,
    wrap_dim,
)
from ..._core.observer import no_origin
from ..memory.copies import copy_, fill_
from ..memory.views import alias, expand, select_unchecked, slice_unchecked, unsqueeze

Indices = list[Tensor | None]


class _Advanced:
    """What applies index tensors and masks, once the rest of an index has been applied."""

    get: Callable[[Tensor, Indices], Tensor]
    put: Callable[[Tensor, Indices, Tensor], object]


advanced = _Advanced()


def _is_array(item: object) -> bool:
    return type(item).__name__ == "ndarray"


def _is_sequence(item: object) -> bool:
    return isinstance(item, list | tuple | range | str) or _is_array(item)


def _as_tuple(index: Any) -> tuple[Any, ...]:
    """A short list that holds more than numbers is read as a tuple, as old NumPy did."""
    if isinstance(index, tuple):
        return index
    if isinstance(index, list) and len(index) < 32:
        for item in index:
            if isinstance(item, Tensor | slice) or _is_sequence(item) or item in (None, ...):
                warnings.warn(
                    "Using a non-tuple sequence for multidimensional indexing is deprecated and "
                    "will be changed in pytorch 2.9; use x[tuple(seq)] instead of x[seq]. In "
                    "pytorch 2.9 this will be interpreted as tensor index, x[torch.tensor(seq)], "
                    "which will result either in an error or a different result",
                    stacklevel=2,
                )
                return tuple(index)
    return (index,)


def _index_tensor(sequence: Any) -> Tensor:
    """Nested lists as an index: a mask if they hold only bools, and otherwise integers."""
    shape: list[int] = []
    level = [sequence]
    while level:
        level = [i.tolist() if hasattr(i, "tolist") else i for i in level]
        if isinstance(level[0], str):
            raise TypeError("new(): invalid data type 'str'")
        if not _is_sequence(level[0]):
            break
        shape.append(len(level[0]))
        for row in level:
            if not _is_sequence(row):
                raise TypeError("not a sequence")
            if len(row) != shape[-1]:
                raise ValueError(
                    f"expected sequence of length {shape[-1]} at dim {len(shape) - 1} "
                    f"(got {len(row)})"
                )
        level = [item for row in level for item in row]
    for item in level:
        if not isinstance(item, int | float):
            raise RuntimeError(f"Could not infer dtype of {type_name(item)}")
    only_bools = bool(level) and all(isinstance(item, bool) for item in level)
    index = build(level, shape, dtypes.bool_ if only_bools else dtypes.int64)
    note_sources(index, (), no_origin)
    return index


def _normalize(item: Any) -> Any:
    if item is None or item is ... or isinstance(item, int | slice | Tensor):
        return item
    if _is_sequence(item):
        return _index_tensor(item)
    if hasattr(item, "__index__"):
        return as_int(item)
    raise IndexError(
        "only integers, slices (`:`), ellipsis (`...`), None and long or byte Variables are "
        f"valid indices (got {type_name(item)})"
    )


def is_mask(item: Tensor) -> bool:
    return item.dtype in (dtypes.bool_, dtypes.uint8)


def _dims_used(item: Any) -> int:
    if isinstance(item, Tensor) and is_mask(item):
        return item.ndim
    return 0 if item is None or item is ... or isinstance(item, bool) else 1


def _size_along(view: Tensor, dim: int) -> int:
    """A second `...` can carry an index past the last dim."""
    shape = view._layout.shape
    return shape[dim] if dim < len(shape) else 0


def _select(view: Tensor, dim: int, position: int, place: int) -> Tensor:
    if view.ndim == 0 and position == 0:
        raise IndexError(
            "invalid index of a 0-dim tensor. Use `tensor.item()` in Python or "
            "`tensor.item<T>()` in C++ to convert a 0-dim tensor to a number"
        )
    size = _size_along(view, dim)
    if not -size <= position < size:
        if not -(2**63) <= position < 2**63:
            raise ValueError("Overflow when unpacking long long")
        raise IndexError(
            f"index {position} is out of bounds for dimension {place} with size {size}"
        )
    return select_unchecked(view, dim, position % size)


def _slice(view: Tensor, dim: int, item: slice, *, skip_whole: bool) -> Tensor:
    """Slices clamp to the dim, as Python's do, but cannot run backwards."""
    size = _size_along(view, dim)
    start, stop, step = item.indices(size)
    if step < 0:
        raise ValueError("step must be greater than zero")
    if view.ndim == 0:
        raise IndexError("slice() cannot be applied to a 0-dim tensor.")
    if skip_whole and not item.start and (stop, step) == (size, 1):
        return view
    # `len(range(...))` holds only 31 bits in a browser.
    length = max(0, (stop - start + step - 1) // step)
    return slice_unchecked(view, wrap_dim(dim, view.ndim), start, length, step)


def apply_basic(input: Tensor, index: Any) -> tuple[Tensor, Indices]:
    """The view that an index's basic parts give, and the index tensors left for its dims."""
    if type(index) is int:
        return _select(input, 0, index, 0), []
    if isinstance(index, slice):
        return _slice(input, 0, index, skip_whole=False), []
    items = [_normalize(item) for item in _as_tuple(index)]
    unmentioned = input.ndim - sum(map(_dims_used, items))
    if unmentioned < 0:
        raise IndexError(f"too many indices for tensor of dimension {input.ndim}")
    view, dim = input, 0
    indices: Indices = []
    for place, item in enumerate(items):
        if isinstance(item, Tensor) and item.ndim == 0 and item.dtype.kind <= dtypes.INTEGER:
            item = bool(item._values()[0]) if is_mask(item) else item._values()[0]
        if item is ...:
            indices += [None] * unmentioned
            dim += unmentioned
        elif item is None or isinstance(item, bool):
            # True and False index a new dim of size 1, picking its one position or none.
            view = unsqueeze(view, dim)
            indices.append(None if item is None else filled(0, (int(item),), dtypes.int64))
            dim += 1
        elif isinstance(item, int):
            view = _select(view, dim, item, place)
        elif isinstance(item, slice):
            view = _slice(view, dim, item, skip_whole=True)
            indices.append(None)
            dim += 1
        else:
            indices.append(item)
            dim += _dims_used(item)
    while indices and indices[-1] is None:
        indices.pop()
    return view, indices


@operation("view", function=False, method=False, operator="getitem")
def getitem(input: Tensor, index: Any) -> Tensor:
    """`x[...]`: a view for integers and slices, a copy for lists, index tensors and masks."""
    view, indices = apply_basic(input, index)
    if indices:
        note_family("gather")
        return advanced.get(view, indices)
    return alias(input) if view is input else view


def _as_value(input: Tensor, value: Any) -> Tensor:
    if isinstance(value, Tensor):
        return value
    if type(value).__module__ == "numpy" and hasattr(value, "denominator"):
        value = as_int(value)  # Of NumPy's floats, only float64 is accepted: it is a Python float.
    if not isinstance(value, int | float | complex):
        raise TypeError(
            f"can't assign a {type_name(value)} to a torch.{input.dtype.scalar_name}Tensor"
        )
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise ValueError("Overflow when unpacking long long")
    return filled(input.dtype.as_scalar(value), (), input.dtype)


def _without_leading_ones(value: Tensor) -> Tensor:
    """As in NumPy, a value may have extra dims in front if they are all of size 1."""
    shape = value._layout.shape
    ones = next((dim for dim, size in enumerate(shape) if size != 1), len(shape))
    return value.view(shape[ones:]) if ones else value


@operation("assign", function=False, method=False, operator="setitem", differentiable=False)
def setitem(input: Tensor, index: Any, value: Any) -> None:
    """`x[...] = value`: writes into the tensor's own memory, whatever the index."""
    value = _as_value(input, value)
    if index is False:
        return
    view, indices = apply_basic(input, None if index is True else _as_tuple(index))
    if indices:
        note_family("scatter")
        advanced.put(view, indices, _without_leading_ones(value))
    elif view._layout.shape == value._layout.shape:
        copy_(view, value)
    elif value.ndim == 0:
        fill_(view, value)
    else:
        copy_(view, expand(_without_leading_ones(value), view.shape))
