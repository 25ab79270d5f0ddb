"""Operations that read the elements which an index tensor or a mask chooses."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress, count
from math import prod

from ..._core import (
    Layout,
    Refusal,
    Tensor,
    also_save,
    broadcast_shapes,
    build,
    contiguous_strides,
    dtypes,
    first_outside,
    note_sources,
    operation,
    wrap_dim,
)
from .picking import Chooser, Elements, along_dim, numbering, pick, resized

INDEX_DTYPES = (dtypes.int64, dtypes.int32)


def true_elements(mask: Tensor) -> list[int]:
    """The numbers of the elements that are not zero."""
    return list(compress(count(), mask._values()))


def addressed(shape: Sequence[int], dim: int, index: Tensor) -> Elements:
    """The elements that gather reads and scatter writes.

    Each element of `index` stands for its own place, with the position along `dim` swapped for
    its value.
    """
    shape = tuple(shape) or (1,)
    if (wrong := first_outside(index, 0, shape[dim])) is not None:
        raise RuntimeError(
            f"index {wrong} is out of bounds for dimension {dim} with size {shape[dim]}"
        )
    strides = contiguous_strides(shape)
    starts = Layout(tuple(index.shape) or (1,), resized(strides, dim, 0), 0)
    return lambda: [
        start + p * strides[dim] for start, p in zip(starts.slots(), index._values(), strict=True)
    ]


def slice_chooser(index: Tensor, shape: Sequence[int], dim: int) -> Chooser:
    """For an index vector of which each element chooses a whole slice along `dim`."""
    repeats, length = prod(shape[dim + 1 :]), index.numel()
    return Chooser(index, lambda choice: choice // repeats % length)


def flat_elements(input: Tensor, index: Tensor) -> Elements:
    """`index` as element numbers, of which the negative ones count from the end."""
    size = input.numel()
    if (wrong := first_outside(index, -size, size)) is not None:
        raise IndexError(
            f"out of range: tried to access index {wrong} on a tensor of {size} elements."
        )
    return lambda: [position % size for position in index._values()]


@operation("gather", out=True)
def gather(input: Tensor, dim: int, index: Tensor, *, sparse_grad: bool = False) -> Tensor:
    """Picks one element for each element of `index`, which gives its position along `dim`."""
    if sparse_grad:
        raise Refusal("A sparse gradient")
    dim = wrap_dim(dim, input.ndim)
    elements: Elements = list
    if index.numel():
        if index.dtype not in INDEX_DTYPES:
            raise RuntimeError("gather(): Expected dtype int32/int64 for index")
        if max(index.ndim, 1) != max(input.ndim, 1):
            raise RuntimeError(
                "Index tensor must have the same number of dimensions as input tensor"
            )
        for d, (wanted, size) in enumerate(zip(index.shape, input.shape, strict=False)):
            if d != dim and wanted > size:
                raise RuntimeError(
                    f"Size does not match at dimension {d} expected index {list(index.shape)} to "
                    f"be no larger than self {list(input.shape)} apart from dimension {dim}"
                )
        elements = addressed(input.shape, dim, index)
    result = pick(input, elements, index.shape, "GatherBackward0", choosers=[Chooser(index)])
    return also_save(result, input)


@operation("gather", out=True)
def index_select(input: Tensor, dim: int, index: Tensor) -> Tensor:
    """Copies the whole slices along `dim` that `index` lists."""
    dim = wrap_dim(dim, input.ndim)
    shape, count = input.shape, index.numel()
    if index.ndim > 1:
        raise IndexError("index_select(): Index is supposed to be a vector")
    if input.ndim == 0 and count != 1:
        raise RuntimeError(
            f"index_select(): Index to scalar can have only 1 value, got {count} value(s)"
        )
    if index.dtype not in INDEX_DTYPES:
        raise RuntimeError("index_select(): Expected dtype int32 or int64 for index")
    size = input.shape[dim] if input.ndim else 1
    if (wrong := first_outside(index, 0, size)) is not None:
        if size == 0:
            raise RuntimeError("index_select(): self indexing axis dim should be positive")
        if dim == 1 or input.numel() == 0:
            raise RuntimeError(f"INDICES element is out of DATA bounds, id={wrong} axis_dim={size}")
        raise IndexError("index out of range in self")
    return pick(
        input,
        lambda: along_dim(shape, dim, index._values()),
        resized(input.shape, dim, count),
        "IndexSelectBackward0",
        choosers=[slice_chooser(index, input.shape, dim)],
    )


@operation("gather", out=True)
def take(input: Tensor, index: Tensor) -> Tensor:
    """Picks elements by their number in reading order, whatever the shape."""
    if index.dtype is not dtypes.int64:
        raise RuntimeError(
            f"take(): Expected a long tensor for index, but got {index.dtype.scalar_name}"
        )
    if index.numel() and not input.numel():
        raise IndexError("take(): tried to take from an empty tensor")
    elements = flat_elements(input, index)
    result = pick(input, elements, index.shape, "TakeBackward0", choosers=[Chooser(index)])
    return also_save(result, input)


@operation("gather", out=True)
def take_along_dim(input: Tensor, indices: Tensor, dim: int | None = None) -> Tensor:
    """Like `gather`, but the other dims broadcast; made for the output of argmax and argsort."""
    if dim is not None and input.ndim != indices.ndim:
        raise RuntimeError(
            "torch.take_along_dim(): input and indices should have the same number of dimensions, "
            f"but got {input.ndim} dimensions for input, and {indices.ndim} dimensions for indices"
        )
    if dim is None:
        return gather(input.view(-1), 0, indices.view(-1))
    if indices.dtype is not dtypes.int64:
        raise RuntimeError(
            "torch.take_along_dim(): dtype of indices should be Long but got "
            + indices.dtype.scalar_name
        )
    dim = wrap_dim(dim, input.ndim)
    size = input.size(dim)
    shape = broadcast_shapes(resized(input.shape, dim, indices.shape[dim]), indices.shape)
    wrapped = indices.expand(shape).remainder(size)
    return gather(input.expand(resized(shape, dim, input.shape[dim])), dim, wrapped)


@operation("gather", out=True)
def masked_select(input: Tensor, mask: Tensor) -> Tensor:
    """Copies the elements where `mask` is True into a vector."""
    if mask.dtype is not dtypes.bool_:
        raise RuntimeError("masked_select: expected BoolTensor for mask")
    shape = broadcast_shapes(mask.shape, input.shape)
    chosen = true_elements(mask.expand(shape))
    spread, spread_mask = numbering(input.shape).expand(shape), numbering(mask.shape).expand(shape)
    result = pick(
        input,
        lambda: list(map(spread.slots().__getitem__, chosen)),
        (len(chosen),),
        "MaskedSelectBackward0",
        choosers=[Chooser(mask, lambda choice: spread_mask.slot(chosen[choice]))],
    )
    return also_save(result, input)


@operation("gather", differentiable=False)
def argwhere(input: Tensor) -> Tensor:
    """The index of each element that is not zero, one to a row."""
    chosen, ndim = true_elements(input), input.ndim
    steps = list(zip(contiguous_strides(input.shape), input.shape, strict=True))
    values = [element // stride % size for element in chosen for stride, size in steps]
    # PyTorch stores the answer column by column.
    result = build(values, (len(chosen), ndim), dtypes.int64, (1, len(chosen)))
    note_sources(result, (input,), lambda at: [(0, chosen[at // ndim])])
    return result


def _check_one_result(result: Tensor, out: Tensor, in_place: bool) -> None:
    if result.ndim == 1:
        raise TypeError("nonzero(): argument 'out' must be Tensor, not tuple")


@operation("gather", differentiable=False, out=True, check_store=_check_one_result)
def nonzero(input: Tensor, *, as_tuple: bool = False) -> Tensor | tuple[Tensor, ...]:
    """The indices of the elements that are not zero: rows of a matrix, or a vector for each dim."""
    if as_tuple:
        return tuple(argwhere(input if input.ndim else input.unsqueeze(0)).unbind(1))
    return argwhere(input)
