"""Rules about shapes and dim numbers, which need no strides and no data."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod
from operator import index as as_int
from typing import Any, SupportsIndex, overload

from .naming import TorchType, known_as

Shape = tuple[int, ...]


@known_as("Size")
class Size(tuple[int, ...], metaclass=TorchType):
    """A tensor's shape: a tuple that prints as `torch.Size([2, 3])`."""

    __slots__ = ()

    def __new__(cls, sizes: Iterable[Any] = (), /) -> Size:
        checked = []
        for place, size in enumerate(sizes):
            try:
                checked.append(as_int(size))
            except TypeError:
                raise TypeError(
                    "torch.Size() takes an iterable of 'int' "
                    f"(item {place} is '{type(size).__name__}')"
                ) from None
        return super().__new__(cls, checked)

    def __repr__(self) -> str:
        return f"torch.Size({list(self)})"

    @overload
    def __getitem__(self, key: SupportsIndex, /) -> int: ...
    @overload
    def __getitem__(self, key: slice, /) -> Size: ...
    def __getitem__(self, key: SupportsIndex | slice, /) -> int | Size:
        found = tuple.__getitem__(self, key)
        return tuple.__new__(Size, found) if isinstance(found, tuple) else found

    def __add__(self, other: Any, /) -> Size:
        if not isinstance(other, tuple):
            raise TypeError(
                f"can only concatenate tuple (not {type(other).__name__}) to torch.Size"
            )
        return Size((*self, *other))

    def __radd__(self, other: tuple[int, ...], /) -> Size:
        return Size((*other, *self)) if isinstance(other, tuple) else NotImplemented

    def __mul__(self, times: SupportsIndex, /) -> Size:
        return Size(tuple(self) * times)

    __rmul__ = __mul__

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild_size, (tuple(self),)

    def numel(self) -> int:
        return prod(self)


def _rebuild_size(sizes: Shape) -> Size:
    return Size(sizes)


def wrap_dim(dim: int, ndim: int) -> int:
    """Count a dim from 0, given that -1 is the last. A 0-d tensor accepts 0 and -1."""
    ndim = ndim or 1
    if not -ndim <= dim < ndim:
        raise IndexError(
            "Dimension out of range "
            f"(expected to be in range of [{-ndim}, {ndim - 1}], but got {dim})"
        )
    return dim % ndim


def wrap_dims(dims: Iterable[int], ndim: int) -> tuple[int, ...]:
    """Wrap several dims, none of which may repeat."""
    wrapped: list[int] = []
    for given in dims:
        dim = wrap_dim(given, ndim)
        if dim in wrapped:
            raise RuntimeError(f"dim {dim} appears multiple times in the list of dims")
        wrapped.append(dim)
    return tuple(wrapped)


def check_sizes(shape: Sequence[int]) -> None:
    for size in shape:
        if size < 0:
            raise RuntimeError(
                f"Trying to create tensor with negative dimension {size}: {list(shape)}"
            )


def broadcast_shapes(*shapes: Sequence[int]) -> Shape:
    """Line the shapes up at their right ends. A size of 1 stretches to match the other."""
    result = tuple(shapes[0]) if shapes else ()
    for shape in shapes[1:]:
        if shape == result or not shape:
            continue
        ndim = max(len(result), len(shape))
        left = [1] * (ndim - len(result)) + list(result)
        right = [1] * (ndim - len(shape)) + list(shape)
        for dim in reversed(range(ndim)):
            if left[dim] == 1:
                left[dim] = right[dim]
            elif right[dim] not in (1, left[dim]):
                raise RuntimeError(
                    f"The size of tensor a ({left[dim]}) must match the size of tensor b "
                    f"({right[dim]}) at non-singleton dimension {dim}"
                )
        result = tuple(left)
    return result


def expands_to(shape: Sequence[int], target: Sequence[int]) -> bool:
    """Whether broadcasting can stretch `shape` into exactly `target`."""
    pairs = zip(reversed(shape), reversed(target), strict=False)
    return len(shape) <= len(target) and all(size in (1, wanted) for size, wanted in pairs)


def infer_size(shape: Sequence[int], numel: int) -> Shape:
    """Replace a -1 by whatever size makes the shape hold `numel` elements."""
    unknown = None
    for dim, size in enumerate(shape):
        if size == -1 and unknown is not None:
            raise RuntimeError("only one dimension can be inferred")
        if size == -1:
            unknown = dim
        elif size < 0:
            raise RuntimeError(
                f"invalid shape dimension {size} at index {dim} of shape {list(shape)}"
            )
    known = prod(size for size in shape if size != -1)
    if unknown is None and known == numel:
        return tuple(shape)
    if unknown is not None and known == numel == 0:
        raise RuntimeError(
            f"cannot reshape tensor of 0 elements into shape {list(shape)} because the "
            "unspecified dimension size -1 can be any value and is ambiguous"
        )
    if unknown is None or known == 0 or numel % known:
        raise RuntimeError(f"shape '{list(shape)}' is invalid for input of size {numel}")
    return (*shape[:unknown], numel // known, *shape[unknown + 1 :])


def unravel(element: int, shape: Sequence[int]) -> tuple[int, ...]:
    """The index of the element that comes at this place in reading order."""
    index = []
    for size in reversed(shape):
        element, position = divmod(element, size)
        index.append(position)
    return tuple(reversed(index))


def ravel(index: Sequence[int], shape: Sequence[int]) -> int:
    """The place in reading order of the element at this index."""
    element = 0
    for position, size in zip(index, shape, strict=True):
        element = element * size + position
    return element
