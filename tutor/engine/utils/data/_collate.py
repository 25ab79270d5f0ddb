"""Turns a list of samples into one batch."""

from __future__ import annotations

from collections.abc import Mapping, MutableMapping, MutableSequence, Sequence
from copy import copy
from typing import Any

from ..._core import Tensor, dtypes
from ..._ops.creation.data import as_tensor, tensor
from ..._ops.moving.joining import stack

_UNKNOWN = "default_collate: batch must contain tensors, numpy arrays, numbers, dicts or lists; "


def default_collate(batch: Sequence[Any]) -> Any:
    """Stacks tensors and numbers along a new first dim, inside whatever holds them.

    So a list of `(image, label)` pairs becomes `[images, labels]`.
    """
    first = batch[0]
    if isinstance(first, Tensor):
        return stack(batch)
    if isinstance(first, str | bytes):
        return batch
    if _is_numpy(first, "ndarray"):
        if not _holds_numbers(first):
            raise TypeError(f"{_UNKNOWN}found {first.dtype}")
        return stack([as_tensor(sample) for sample in batch])
    if _is_numpy(first, "generic") or isinstance(first, int):
        return tensor(batch)
    if isinstance(first, float):
        return tensor(batch, dtype=dtypes.float64)
    if isinstance(first, Mapping):
        return _refilled(first, {k: default_collate([each[k] for each in batch]) for k in first})
    if isinstance(first, Sequence):
        if any(len(sample) != len(first) for sample in batch):
            raise RuntimeError("each element in list of batch should be of equal size")
        return _refilled(first, [default_collate(field) for field in zip(*batch, strict=True)])
    raise TypeError(f"{_UNKNOWN}found {type(first)}")


def default_convert(data: Any) -> Any:
    """Turns NumPy's arrays and numbers into tensors, in a sample that is not batched."""
    if (_is_numpy(data, "ndarray") or _is_numpy(data, "generic")) and _holds_numbers(data):
        return as_tensor(data)
    if isinstance(data, Mapping):
        return _refilled(data, {key: default_convert(data[key]) for key in data})
    if isinstance(data, Sequence) and not isinstance(data, str | bytes):
        return _refilled(data, [default_convert(item) for item in data])
    return data


def _is_numpy(value: object, kind: str) -> bool:
    return any(base.__module__ == "numpy" and base.__name__ == kind for base in type(value).__mro__)


def _holds_numbers(array: Any) -> bool:
    return array.dtype.kind not in "SUO"


def _refilled(container: Any, contents: Any) -> Any:
    """A container of the same kind, where one can be made. A plain tuple becomes a list."""
    if isinstance(container, tuple):
        return container._make(contents) if hasattr(container, "_make") else contents
    try:
        if not isinstance(container, MutableMapping | MutableSequence):
            return type(container)(contents)
        filled = copy(container)
        for key, item in contents.items() if isinstance(contents, dict) else enumerate(contents):
            filled[key] = item
        return filled
    except TypeError:
        return contents
