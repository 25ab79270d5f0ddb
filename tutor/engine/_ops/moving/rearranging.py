"""Copies that reorder or repeat elements: flips, rolls, repeats and grids."""

from __future__ import annotations

from functools import partial
from itertools import combinations as choose
from itertools import combinations_with_replacement as choose_with_replacement
from math import comb

from ..._core import (
    Ints,
    Shape,
    Size,
    Tensor,
    also_save,
    broadcast_shapes,
    build,
    check_sizes,
    contiguous_format,
    derive,
    format_strides,
    has_values,
    note_sources,
    once,
    operation,
    overload_of,
    preserved_strides,
    suggest_memory_format,
    track,
    warn,
    without_values,
    wrap_dim,
    wrap_dims,
)
from ..elementwise.mapping import not_implemented
from ..indexing.gathering import INDEX_DTYPES
from ..indexing.picking import as_ints, grid, numbering, pick
from .joining import listed, stack


@operation("copy")
def flip(input: Tensor, dims: Shape) -> Tensor:
    """A copy with the order reversed along `dims`; strides cannot be negative, so never a view."""
    flipped = wrap_dims(dims, input.ndim)
    positions = [range(size)[:: -1 if d in flipped else 1] for d, size in enumerate(input.shape)]
    strides = preserved_strides(input._layout)
    return pick(
        input, partial(grid, input.shape, positions), input.shape, "FlipBackward0", strides=strides
    )


@operation("copy")
def fliplr(input: Tensor) -> Tensor:
    """A copy with the columns in reverse order."""
    if input.ndim < 2:
        raise RuntimeError("Input must be >= 2-d.")
    return flip(input, (1,))


@operation("copy")
def flipud(input: Tensor) -> Tensor:
    """A copy with the rows in reverse order."""
    if input.ndim < 1:
        raise RuntimeError("Input must be >= 1-d.")
    return flip(input, (0,))


@operation("copy")
def rot90(input: Tensor, k: int = 1, dims: Shape = (0, 1)) -> Tensor:
    """A copy turned by `k` quarter turns, from the first of `dims` towards the second."""
    if len(dims) != 2:
        raise RuntimeError(f"expected total rotation dims == 2, but got dims = {len(dims)}")
    if input.ndim < 2:
        raise RuntimeError(f"expected total dims >= 2, but got total dims = {input.ndim}")
    first, second = (wrap_dim(dim, input.ndim) for dim in dims)
    if first == second:
        raise RuntimeError(
            f"expected rotation dims to be different, but got dim0 = {dims[0]} and dim1 = {dims[1]}"
        )
    if k % 4 == 0:
        result = input.clone(memory_format=contiguous_format)
    elif k % 4 == 2:
        result = flip(input, dims)
    else:
        result = flip(input, (second if k % 4 == 1 else first,)).transpose_(first, second)
    return track(result, "Rot90Backward0", (input, lambda grad: rot90(grad, -k, dims)))


@operation("copy")
def roll(input: Tensor, shifts: Ints, dims: Ints = ()) -> Tensor:
    """A copy shifted along `dims`, in which what falls off one end comes back at the other."""
    shifts, dims = as_ints(shifts), as_ints(dims)
    if not shifts:
        raise RuntimeError("`shifts` required")
    if len(shifts) != max(len(dims), 1):
        raise RuntimeError(
            f"shifts and dimensions must align. shifts: {len(shifts)}, dims:{len(dims)}"
        )
    shape = input.shape if dims else (input.numel(),)
    cuts = [0] * len(shape)
    if not input.numel():
        strides = preserved_strides(input._layout) if dims else None
        return pick(input, list, input.shape, "RollBackward0", strides=strides)
    for shift, dim in zip(shifts, dims or (0,), strict=True):
        if not shape:
            raise IndexError(f"Dimension specified as {dim} but tensor has no dimensions")
        cuts[wrap_dim(dim, len(shape))] -= shift

    def elements() -> list[int]:
        pairs = zip(shape, cuts, strict=True)
        return grid(shape, [[*range(cut % size, size), *range(cut % size)] for size, cut in pairs])

    strides = like_input(input, input.shape) if dims else None
    return pick(input, elements, input.shape, "RollBackward0", strides=strides)


def like_input(input: Tensor, shape: tuple[int, ...]) -> tuple[int, ...]:
    """Strides for a result that is channels-last if `input` is, and row-major if not."""
    return format_strides(numbering(shape), suggest_memory_format(input._layout))


@operation("copy", function=False)
def repeat(input: Tensor, repeats: Shape) -> Tensor:
    """Copies the whole tensor the given number of times along each dim, like tiles."""
    if len(repeats) < input.ndim:
        raise RuntimeError(
            "Number of dimensions of repeat dims can not be smaller than number of dimensions "
            "of tensor"
        )
    tile = (1,) * (len(repeats) - input.ndim) + tuple(input.shape)
    shape = tuple(size * times for size, times in zip(tile, repeats, strict=True))
    check_sizes(shape)

    def elements() -> list[int]:
        return grid(tile, [list(range(size)) * n for size, n in zip(tile, repeats, strict=True)])

    return pick(input, elements, shape, "RepeatBackward0")


@operation("copy")
def tile(input: Tensor, dims: Shape) -> Tensor:
    """Like `repeat`, but leading dims that get no count are kept as they are."""
    return repeat(input, (1,) * (input.ndim - len(dims)) + dims)


@operation("copy")
def repeat_interleave(
    input: Tensor, repeats: Tensor | int, dim: int | None = None, *, output_size: int | None = None
) -> Tensor:
    """Repeats each element, or slice along `dim`, right after itself: NumPy's repeat."""
    source = input.flatten() if dim is None else input
    dim = wrap_dim(dim or 0, source.ndim)
    size = source.size(dim)
    if isinstance(repeats, Tensor):
        if repeats.ndim > 1:
            raise RuntimeError("repeats must be 0-dim or 1-dim tensor")
        if repeats.numel() not in (1, size):
            raise RuntimeError(
                "repeats must have the same size as input along dim, but got repeats.size(0) = "
                f"{repeats.numel()} and input.size({dim}) = {size}"
            )
        return source.index_select(dim, _runs(repeats.expand(size), output_size=output_size))
    if repeats < 0:
        raise RuntimeError("Repeats must be non-negative")
    if output_size not in (None, repeats * source.shape[dim]):
        raise RuntimeError(
            f"repeat_interleave: Invalid output_size, expected {repeats * source.shape[dim]} "
            f"but got {output_size}"
        )
    shape = (*source.shape[: dim + 1], repeats, *source.shape[dim + 1 :])
    copies = source.unsqueeze(dim + 1).expand(shape).clone(memory_format=contiguous_format)
    return copies.flatten(dim, dim + 1)


@overload_of(repeat_interleave, family="other")
def _runs(repeats: Tensor, *, output_size: int | None = None) -> Tensor:
    """0 as often as `repeats[0]` says, then 1 as often as `repeats[1]` says, and so on."""
    if repeats.ndim != 1:
        raise RuntimeError("repeat_interleave only accept 1D vector as repeat")
    if repeats.dtype not in INDEX_DTYPES:
        raise not_implemented("repeat_interleave_cpu", repeats.dtype)
    if output_size is not None and not has_values(repeats):
        return without_values((output_size,), repeats.dtype, reads=[repeats])
    counts = repeats._values()
    if any(count < 0 for count in counts):
        raise RuntimeError("repeats can not be negative")
    total = sum(counts)
    if counts and output_size not in (None, total):
        raise RuntimeError("allocated size does not match required size")
    values = once(lambda: [position for position, n in enumerate(counts) for _ in range(n)])
    result = derive(values, (total,), repeats.dtype)
    if result._storage.ready:
        note_sources(result, (repeats,), lambda element: [(0, values()[element])])
    return result


@operation("view", method=False)
def meshgrid(*tensors: object, indexing: str | None = None) -> tuple[Tensor, ...]:
    """Views of each vector, stretched with stride 0 over the grid that they span together."""
    vectors = listed(tensors)
    if indexing is None:
        warn(
            "torch.meshgrid: in an upcoming release, it will be required to pass the indexing "
            "argument."
        )
    if not vectors:
        raise RuntimeError("meshgrid expects a non-empty TensorList")
    if any(vector.dtype is not vectors[0].dtype for vector in vectors):
        raise RuntimeError("meshgrid expects all tensors to have the same dtype")
    if indexing not in (None, "ij", "xy"):
        raise RuntimeError(
            f'torch.meshgrid: indexing must be one of "xy" or "ij", but received: {indexing}'
        )
    for vector in vectors:
        if vector.ndim > 1:
            raise RuntimeError(
                f"torch.meshgrid: Expected 0D or 1D tensor in the tensor list but got: {vector}"
            )
    dims = list(range(len(vectors)))
    if indexing == "xy":
        dims[:2] = reversed(dims[:2])
    shape = [vectors[dim].numel() for dim in dims]
    return tuple(
        vector.view([-1 if d == dim else 1 for d in range(len(dims))]).expand(shape)
        for vector, dim in zip(vectors, dims, strict=True)
    )


@operation("view", method=False)
def broadcast_tensors(*tensors: Tensor) -> tuple[Tensor, ...]:
    """Views of all the tensors, stretched with stride 0 to the shape that they broadcast to."""
    shape = broadcast_shapes(*(tensor.shape for tensor in tensors))
    return tuple(tensor if tensor.shape == shape else tensor.expand(shape) for tensor in tensors)


@operation(None, name="broadcast_shapes", method=False)
def common_shape(*shapes: Ints) -> Size:
    """The shape that tensors of these shapes would broadcast to."""
    given = [as_ints(shape) for shape in shapes]
    common = [1] * max(map(len, given), default=0)
    for number, shape in enumerate(given):
        for dim in range(-1, -len(shape) - 1, -1):
            if shape[dim] < 0:
                raise ValueError("Attempting to broadcast a dimension with negative length!")
            if common[dim] == 1:
                common[dim] = shape[dim]
            elif shape[dim] not in (1, common[dim]):
                raise RuntimeError(
                    f"Attempting to broadcast a dimension of length {shape[dim]} at {dim}! "
                    f"Mismatching argument at index {number} had {shapes[number]}; but expected "
                    f"shape should be broadcastable to {common}"
                )
    return Size(common)


def _check_vector(tensor: Tensor) -> None:
    if tensor.ndim != 1:
        raise RuntimeError(f"Expect a 1D vector, but got shape {list(tensor.shape)}")


@operation("copy", method=False)
def cartesian_prod(*tensors: Tensor) -> Tensor:
    """Every way to take one element from each vector, one to a row."""
    for tensor in listed(tensors):
        _check_vector(tensor)
    if len(tensors) == 1:
        return tensors[0]
    return stack(tuple(axis.flatten() for axis in meshgrid(*tensors, indexing="ij")), 1)


@operation("copy", method=False)
def combinations(input: Tensor, r: int = 2, with_replacement: bool = False) -> Tensor:
    """Every way to choose `r` elements of a vector, one to a row."""
    _check_vector(input)
    if r < 0:
        raise RuntimeError(f"Expect a non-negative number, but got {r}")
    if r == 0:
        return build([], (0,), input.dtype)
    size = input.numel()
    count = comb(max(size + (r - 1) * with_replacement, 0), r)
    chooser = choose_with_replacement if with_replacement else choose
    rows = once(lambda: list(chooser(range(size), r)))

    def column(n: int) -> Tensor:
        return pick(input, lambda: [row[n] for row in rows()], (count,), "MaskedSelectBackward0")

    return also_save(stack(tuple(map(column, range(r))), 1), input)
