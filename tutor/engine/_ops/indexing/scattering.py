"""Operations that write to the elements which an index tensor or a mask chooses."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from ..._core import (
    Layout,
    Number,
    Refusal,
    Tensor,
    broadcast_shapes,
    check_no_internal_overlap,
    check_writable,
    contiguous_strides,
    dtypes,
    first_outside,
    has_values,
    known_values,
    operation,
    refuse_lost_gradient,
    tracking,
    warn,
    wrap_dim,
)
from .gathering import (
    INDEX_DTYPES,
    addressed,
    flat_elements,
    slice_chooser,
    true_elements,
)
from .picking import Chooser, Elements, along_dim, numbering, resized
from .placing import NO_DERIVATIVE, Placement, placing


def _scatter(input: Tensor, dim: int, index: Tensor, src: Tensor | Number, name: str) -> Placement:
    dim = wrap_dim(dim, input.ndim)
    if index.numel() and index.dtype not in INDEX_DTYPES:
        raise RuntimeError("scatter(): Expected dtype int32/int64 for index")
    if isinstance(src, Tensor) and src.dtype is not input.dtype:
        raise RuntimeError("scatter(): Expected self.dtype to be equal to src.dtype")
    if not index.numel():
        return Placement(input, 0, list, src, list, name)
    _check_scatter_shapes(input, dim, index, src)
    taken: Elements = list
    if isinstance(src, Tensor):
        corner = Layout(tuple(index.shape) or (1,), contiguous_strides(src.shape or (1,)), 0)
        taken = corner.slots
    elements = addressed(input.shape, dim, index)
    plan = Placement(input, index.numel(), elements, src, taken, name, [Chooser(index)])
    return plan._replace(used_shape=index.shape)


def _check_scatter_shapes(input: Tensor, dim: int, index: Tensor, src: Tensor | Number) -> None:
    shape, wanted = input.shape or (1,), index.shape or (1,)
    if len(shape) != len(wanted):
        raise RuntimeError("Index tensor must have the same number of dimensions as self tensor")
    too_large = any(wanted[d] > shape[d] for d in range(len(shape)) if d != dim)
    message = (
        f"Expected index {list(index.shape)} to be no larger than self {list(input.shape)} "
        f"apart from dimension {dim}"
    )
    if isinstance(src, Tensor):
        given = src.shape or (1,)
        too_large = too_large or any(
            size > given[wrap_dim(d, len(given)) if src.ndim else 0]
            for d, size in enumerate(wanted)
        )
        if len(given) != len(wanted):
            raise RuntimeError("Index tensor must have the same number of dimensions as src tensor")
        message += f" and to be no larger size than src {list(src.shape)}"
    if too_large:
        raise RuntimeError(message)


def _scatter_either(
    input: Tensor, dim: int, index: Tensor, source: Tensor | Number, reduce: str | None
) -> Placement:
    name = "ScatterBackward0" if isinstance(source, Tensor) else "ScatterBackward1"
    plan = _scatter(input, dim, index, source, name)
    if reduce is not None:
        if reduce not in ("add", "multiply"):
            raise RuntimeError("reduce argument must be either add or multiply.")
        if isinstance(source, Tensor):
            warn(
                "The reduce argument of torch.scatter with Tensor src is deprecated and will be "
                "removed in a future PyTorch release. Use torch.scatter_reduce instead for more "
                "reduction options."
            )
        return plan._replace(reduce="sum" if reduce == "add" else "prod", grad_fn=NO_DERIVATIVE)
    return plan


def _scatter_value(
    input: Tensor, dim: int, index: Tensor, value: Number, *, reduce: str | None = None
) -> Placement:
    return _scatter_either(input, dim, index, value, reduce)


@placing(overload=_scatter_value)
def scatter(
    input: Tensor, dim: int, index: Tensor, src: Tensor, *, reduce: str | None = None
) -> Placement:
    """Writes each element of `src` to the position along `dim` that `index` gives for it."""
    return _scatter_either(input, dim, index, src, reduce)


@placing()
def scatter_add(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Placement:
    """Like `scatter`, but adds to what is there, so repeated indices accumulate."""
    return _scatter(input, dim, index, src, "ScatterAddBackward0")._replace(reduce="sum")


@placing()
def scatter_reduce(
    input: Tensor, dim: int, index: Tensor, src: Tensor, reduce: str, *, include_self: bool = True
) -> Placement:
    """Like `scatter`, but values that meet are reduced: sum, prod, mean, amax or amin."""
    plan = _scatter(input, dim, index, src, "ScatterReduceBackward0")
    kind = {"max": "amax", "min": "amin"}.get(reduce, reduce)
    if kind not in ("sum", "prod", "mean", "amax", "amin"):
        raise RuntimeError(
            f"reduce argument must be either sum, prod, mean, amax or amin, got {reduce}"
        )
    return plan._replace(reduce=kind, include_self=include_self)


def _slices(input: Tensor, dim: int, index: Tensor, source: Tensor, name: str) -> Placement:
    """Slice n of `source` goes to slice `index[n]` of `input`."""
    shape, count = input.shape, prod(resized(input.shape or (1,), dim, index.numel()))
    return Placement(
        input,
        count,
        lambda: along_dim(shape, dim, index._values()),
        source,
        lambda: range(count),
        name,
        [slice_chooser(index, shape, dim)],
    )


def _size(tensor: Tensor, dim: int) -> int:
    return tensor.shape[dim] if tensor.ndim else 1


def _without(shape: Sequence[int], dim: int) -> list[int]:
    return [size for d, size in enumerate(shape) if d != dim]


def _check_slices(name: str, input: Tensor, dim: int, index: Tensor, source: Tensor) -> None:
    if index.ndim > 1:
        raise IndexError(
            f"{name}(): Index is supposed to be a vector, but got dim: {index.ndim} with type: "
            f"{index.dtype.scalar_name} and size: {list(index.shape)}"
        )
    if index.dtype not in INDEX_DTYPES:
        raise RuntimeError(
            f"{name}(): Expected dtype int32/int64 for index but got: {index.dtype.scalar_name}"
        )
    if source.dtype is not input.dtype:
        raise RuntimeError(
            f"{name}(): self ({input.dtype.scalar_name}) and source ({source.dtype.scalar_name}) "
            "must have the same scalar type"
        )
    if dim and dim >= source.ndim:
        raise RuntimeError(
            f"{name}(): Indexing dim {dim} is out of bounds of the source tensor "
            f"with dim {source.ndim}"
        )
    if index.numel() != _size(source, dim):
        raise RuntimeError(
            f"{name}(): Number of indices ({index.numel()}) should be equal to source.size(dim): "
            f"({_size(source, dim)}), for dim: {dim}"
        )
    if input.ndim != source.ndim or _without(input.shape, dim) != _without(source.shape, dim):
        raise RuntimeError(
            "source tensor shape must match self tensor shape, excluding the specified dimension. "
            f"Got self.shape = {list(input.shape)} source.shape = {list(source.shape)}"
        )


@placing()
def index_add(
    input: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: Number = 1
) -> Placement:
    """Adds the slices of `source` to the slices that `index` lists; repeats accumulate."""
    dim = wrap_dim(dim, input.ndim)
    _check_slices("index_add_", input, dim, index, source)
    size = _size(input, dim)
    if (wrong := first_outside(index, 0, size)) is not None:
        # PyTorch hands these cases to scatter_add, which words the error its own way.
        outer_dim = input.ndim > 1 and dim in (0, input.ndim - 1)
        if outer_dim and alpha == 1 and index.dtype is dtypes.int64:
            raise RuntimeError(
                f"index {wrong} is out of bounds for dimension {dim} with size {size}"
            )
        raise IndexError("index out of range in self")
    plan = _slices(input, dim, index, source, "IndexAddBackward0")
    return plan._replace(reduce="sum", alpha=alpha)


@placing()
def index_reduce(
    input: Tensor,
    dim: int,
    index: Tensor,
    source: Tensor,
    reduce: str,
    *,
    include_self: bool = True,
) -> Placement:
    """Like `index_add`, with another reduction: prod, mean, amax or amin."""
    if reduce not in ("prod", "mean", "amax", "amin"):
        raise RuntimeError(
            f"index_reduce(): Expected reduce to be one of prod, mean, amax or amin "
            f"but got {reduce}."
        )
    dim = wrap_dim(dim, input.ndim)
    _check_slices("index_reduce_", input, dim, index, source)
    if first_outside(index, 0, _size(input, dim)) is not None:
        raise IndexError("index out of range in self")
    if index.dtype is not dtypes.int64 and not include_self and tracking(input, source):
        raise Refusal("The gradient of index_reduce with an int32 index and include_self=False")
    plan = _slices(input, dim, index, source, "IndexReduceBackward0")
    return plan._replace(reduce=reduce, include_self=include_self)


@placing()
def index_copy(input: Tensor, dim: int, index: Tensor, source: Tensor) -> Placement:
    """Copies the slices of `source` over the slices that `index` lists."""
    dim, count = wrap_dim(dim, input.ndim), index.numel()
    if index.ndim > 1:
        raise IndexError(f"index_copy_(): Index should have dimension 1 or 0 (got {index.ndim})")
    if source.ndim == 0 and count != 1:
        raise IndexError(
            f"index_copy_(): When source is scalar, index should have one element (got {count})"
        )
    if source.ndim and input.ndim and source.ndim != input.ndim:
        raise IndexError(
            "index_copy_(): When source and destination are not scalars, their dimensionality must "
            f"match. Source dimensionality ({source.ndim}), "
            f"destination dimensionality ({input.ndim})"
        )
    if index.dtype is not dtypes.int64:
        raise RuntimeError(
            f"index_copy_(): Expected a long tensor for index, but got {index.dtype.scalar_name}"
        )
    if source.dtype is not input.dtype:
        raise RuntimeError(
            "index_copy_(): self and source expected to have the same dtype, but got "
            f"(self) {input.dtype.scalar_name} and (source) {source.dtype.scalar_name}"
        )
    if _without(input.shape, dim) != _without(source.shape, dim):
        ours, theirs = (" ".join(map(str, _without(t.shape, dim))) for t in (input, source))
        raise RuntimeError(
            "index_copy_(): Source/destination tensor must have same slice shapes. Destination "
            f"slice shape: {ours} at dimension {dim} and source slice shape: {theirs} "
            "at dimension 0."
        )
    if count != _size(source, dim):
        raise IndexError(
            f"index_copy_(): Number of indices ({count}) should be equal to source.size(dim) "
            f"({_size(source, dim)})"
        )
    size = _size(input, dim)
    if (wrong := first_outside(index, 0, size)) is not None:
        raise IndexError(
            f"index_copy_(): index {wrong} is out of bounds for dimension {dim} with size {size}"
        )
    return _slices(input, dim, index, source, "IndexCopyBackward0")


@placing(out=False)
def index_fill(input: Tensor, dim: int, index: Tensor, value: Tensor | Number) -> Placement:
    """Fills the slices that `index` lists with one value."""
    if isinstance(value, Tensor) and value.ndim:
        raise RuntimeError(
            "index_fill_ only supports a 0-dimensional value tensor, but got tensor with "
            f"{value.ndim} dimension(s)."
        )
    if index.dtype is not dtypes.int64:
        raise IndexError("index_fill_(): Expected dtype int64 for index.")
    dim = wrap_dim(dim, input.ndim)
    if index.ndim > 1:
        raise RuntimeError("Index has to be a vector/scalar")
    shape, size = input.shape, _size(input, dim)
    if (wrong := first_outside(index, -size, size)) is not None:
        raise IndexError(f"index {wrong} is out of bounds for dimension {dim} with size {size}")
    refuse_lost_gradient(input, value)
    # A slice that is listed twice is filled once, which matters to the value's gradient.
    listed = {position % size: place for place, position in enumerate(known_values(index))}
    count = prod(resized(shape or (1,), dim, len(listed)))
    places, repeats = list(listed.values()), prod(shape[dim + 1 :])
    return Placement(
        input,
        count if has_values(index) else None,
        lambda: along_dim(shape, dim, list(listed)),
        value,
        lambda: [0] * count,
        "IndexFillBackward1" if isinstance(value, Tensor) else "IndexFillBackward0",
        [Chooser(index, lambda write: places[write // repeats % len(places)])],
        keeps_layout=True,
    )


@placing(out=False)
def put(input: Tensor, index: Tensor, source: Tensor, accumulate: bool = False) -> Placement:
    """Writes `source` to elements given by their number in reading order: the reverse of take."""
    if index.dtype is not dtypes.int64:
        raise RuntimeError(
            f"put_(): Expected a long tensor for index, but got {index.dtype.scalar_name}"
        )
    if source.dtype is not input.dtype:
        raise RuntimeError(
            "put_(): self and source expected to have the same dtype, but got self.dtype = "
            f"{input.dtype.scalar_name} and source.dtype = {source.dtype.scalar_name}"
        )
    if source.numel() != index.numel():
        raise IndexError(
            "put_(): Expected source and index to have the same number of elements, but got "
            f"source.numel() = {source.numel()}, index.numel() = {index.numel()}"
        )
    if index.numel() and not input.numel():
        raise IndexError("put_(): Tried to put elements into an empty tensor")
    return Placement(
        input,
        index.numel(),
        flat_elements(input, index),
        source,
        lambda: range(index.numel()),
        "PutBackward0",
        [Chooser(index)],
        reduce="sum" if accumulate else None,
        keeps_layout=True,
    )


def _masked_scatter(input: Tensor, mask: Tensor, source: Tensor) -> Placement:
    shape, spread_mask = input.shape, mask.expand(input.shape)
    if source.dtype is not input.dtype:
        raise RuntimeError(
            "masked_scatter: expected self and source to have same dtypes but got"
            f"{input.dtype.scalar_name} and {source.dtype.scalar_name}"
        )
    if mask.dtype is not dtypes.bool_:
        raise RuntimeError(
            "masked_scatter_ only supports boolean masks, but got mask with dtype "
            + mask.dtype.scalar_name
        )
    elements = true_elements(spread_mask) if has_values(spread_mask) else []
    if len(elements) > source.numel():
        raise RuntimeError("Number of elements of source < number of ones in mask")
    spread = numbering(mask.shape).expand(shape)
    return Placement(
        input,
        len(elements) if has_values(spread_mask) else None,
        lambda: elements,
        source,
        lambda: range(len(elements)),
        "MaskedScatterBackward0",
        [Chooser(mask, lambda write: spread.slot(elements[write]))],
    )


@operation("scatter")
def masked_scatter(input: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    """A copy with the elements of `source`, in order, in the places where `mask` is True."""
    shape = broadcast_shapes(mask.shape, input.shape)
    return _masked_scatter(
        input if shape == input.shape else input.expand(shape), mask, source
    ).copy()


@operation("scatter", function=False)
def masked_scatter_(input: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    """Writes the elements of `source`, in order, to the places where `mask` is True."""
    check_writable(input, source)
    check_no_internal_overlap(input)
    return _masked_scatter(input, mask, source).write()
