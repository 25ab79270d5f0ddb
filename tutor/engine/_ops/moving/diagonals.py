"""Diagonals and triangles of matrices, and copies of a tensor with one view replaced."""

from __future__ import annotations

from collections.abc import Callable
from math import prod

from ..._core import (
    DType,
    Layout,
    Number,
    Storage,
    Tensor,
    check_work,
    derive,
    dtypes,
    no_grad,
    note_dims,
    operation,
    refuse_lost_gradient,
    track,
    wrap_dim,
)
from ..._limits import Absence
from ..creation.factories import factory
from ..elementwise.mapping import not_implemented
from ..indexing.picking import FILL, numbering, pick
from ..indexing.placing import Placement

_TRIANGLES: dict[str, Callable[[int, int], bool]] = {
    "tril": lambda distance, diagonal: distance <= diagonal,
    "triu": lambda distance, diagonal: distance >= diagonal,
}
"""Whether a cell is kept, given how far to the right of the main diagonal it lies."""


def _triangle(name: str, input: Tensor, diagonal: int) -> Tensor:
    if input.ndim < 2:
        raise RuntimeError(f"{name}: input tensor must have at least 2 dimensions")
    *batch, rows, columns = input.shape
    keeps = _TRIANGLES[name]

    def elements() -> list[int]:
        kept = [keeps(column - row, diagonal) for row in range(rows) for column in range(columns)]
        return [element if keep else FILL for element, keep in enumerate(kept * prod(batch))]

    return pick(input, elements, input.shape, f"{name.title()}Backward0", fill=0)


@operation("copy", inplace=True, out=True)
def tril(input: Tensor, diagonal: int = 0) -> Tensor:
    """Keeps the lower triangle of each matrix and zeroes the rest."""
    return _triangle("tril", input, diagonal)


@operation("copy", inplace=True, out=True)
def triu(input: Tensor, diagonal: int = 0) -> Tensor:
    """Keeps the upper triangle of each matrix and zeroes the rest."""
    return _triangle("triu", input, diagonal)


def _define_triangle_indices(name: str, side: str) -> None:
    def indices(row: int, col: int, offset: int = 0, *, dtype: DType | None = None) -> Tensor:
        for label, size in (("row", row), ("col", col)):
            if size < 0:
                raise RuntimeError(f"{label} must be non-negative, got{size}")

        def columns(r: int) -> range:
            edge = r + offset
            return range(min(edge + 1, col)) if name == "tril" else range(max(edge, 0), col)

        def arithmetic() -> list[int]:
            cells = [(r, c) for r in range(row) for c in columns(r)]
            return [cell[axis] for axis in (0, 1) for cell in cells]

        check_work(row, f"{name}_indices of a matrix with {row} rows")
        count = sum(len(columns(r)) for r in range(row))
        return derive(arithmetic, (2, count), dtype or dtypes.int64)

    indices.__doc__ = f"The rows and the columns of the cells in a matrix's {side} triangle."
    factory(f"{name}_indices")(indices)


_define_triangle_indices("tril", "lower")
_define_triangle_indices("triu", "upper")


def _viewed_elements(shape: tuple[int, ...], view: Callable[[Tensor], Tensor]) -> Layout:
    """Where a view of a contiguous tensor of this shape lies: its slots number the elements."""
    whole = numbering(shape)
    storage = Storage.waiting(whole.extent, None, Absence(shape))
    return view(Tensor._make(storage, whole, dtypes.bool_))._layout


@operation("copy")
def diag_embed(input: Tensor, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    """Lays the last dim along the diagonal of new matrices of zeros."""
    first, second = wrap_dim(dim1, input.ndim + 1), wrap_dim(dim2, input.ndim + 1)
    if first == second:
        raise RuntimeError(f"diagonal dimensions cannot be identical {dim1}, {dim2}")
    shape = list(input.shape[:-1])
    for dim in sorted((first, second)):
        shape.insert(dim, input.shape[-1] + abs(offset))
    diagonal = _viewed_elements(tuple(shape), lambda whole: whole.diagonal(offset, first, second))

    def elements() -> list[int]:
        found = [FILL] * prod(shape)
        for element, place in enumerate(diagonal.slots()):
            found[place] = element
        return found

    return pick(input, elements, shape, "DiagEmbedBackward0", fill=0)


@operation("copy", out=True)
def diag(input: Tensor, diagonal: int = 0) -> Tensor:
    """Makes a diagonal matrix from a vector, or copies a diagonal out of a matrix."""
    if input.ndim == 1:
        return diag_embed(input, diagonal)
    if input.ndim != 2:
        raise RuntimeError(f"diag(): Supports 1D or 2D tensors. Got {input.ndim}D")
    cells = _viewed_elements(input.shape, lambda whole: whole.diagonal(diagonal))
    return pick(input, cells.slots, cells.shape, "DiagonalBackward0_copy")


@operation("copy")
def diagflat(input: Tensor, offset: int = 0) -> Tensor:
    """Makes a diagonal matrix from all the elements, in reading order."""
    return diag_embed(input.contiguous().view(-1), offset)


@operation("reduce")
def trace(input: Tensor) -> Tensor:
    """The sum of a matrix's main diagonal."""
    if input.dtype is dtypes.bool_:
        raise not_implemented("trace", input.dtype)
    if input.ndim != 2:
        raise RuntimeError(f"trace: expected a matrix, but got tensor with dim {input.ndim}")
    shape = input.shape

    def cells() -> list[int]:
        return [0 if r == c else FILL for r in range(shape[0]) for c in range(shape[1])]

    def to_input(grad: Tensor) -> Tensor:
        return pick(grad, cells, shape, "TraceBackward0", fill=0)

    total = input.diagonal().sum()
    note_dims((0, 1))
    return track(total, "TraceBackward0", (input, to_input))


@operation("assign", function=False)
def fill_diagonal_(input: Tensor, fill_value: Number, wrap: bool = False) -> Tensor:
    """Writes one value along the main diagonal."""
    if input.ndim < 2:
        raise RuntimeError("dimensions must larger than 1")
    if input.ndim > 2 and len(set(input.shape)) > 1:
        raise RuntimeError("all dimensions of input must be of equal length")
    layout, (height, width) = input._layout, input.shape[:2]
    # With `wrap`, a tall matrix starts a new diagonal after each square and one spare row.
    for top in range(0, height, width + 1) if wrap else (0,):
        start = layout.offset + top * layout.strides[0]
        input.as_strided((min(height - top, width),), (sum(layout.strides),), start).fill_(
            fill_value
        )
    return input


@operation("copy", out=True)
def narrow_copy(input: Tensor, dim: int, start: int, length: int) -> Tensor:
    """Like `narrow`, but a contiguous copy."""
    if input.ndim and dim >= input.ndim:
        raise RuntimeError(
            "Expected dim < static_cast<int64_t>(self_sizes.size()) to be true, but got false."
        )
    part = _viewed_elements(input.shape, lambda whole: whole.narrow(dim, start, length))
    return pick(input, part.slots, part.shape, "NarrowCopyBackward0")


def _replace_view(
    input: Tensor, src: Tensor, view: Callable[[Tensor], Tensor], name: str
) -> Tensor:
    refuse_lost_gradient(input, src)
    part = _viewed_elements(input.shape, view)
    if src.shape != part.shape:
        raise RuntimeError(
            "expected src to have a size equal to the slice of self. "
            f"src size = {list(src.shape)}, slice size = {list(part.shape)}"
        )
    plan = Placement(input, part.numel, part.slots, src, lambda: range(part.numel), name)
    layout = input._layout
    if layout.repeats_slots():
        return plan._replace(keeps_layout=True).copy()
    # PyTorch copies the whole storage, so the result keeps the input's gaps and offset.
    with no_grad():
        size = input._storage.nbytes() // input.dtype.itemsize
        memory = input.as_strided((size,), (1,), 0).clone()
    result = Tensor._make(memory._storage, layout, input.dtype)
    return plan.copy(result)


@operation("scatter")
def select_scatter(input: Tensor, src: Tensor, dim: int, index: int) -> Tensor:
    """A copy with `src` in place of `input.select(dim, index)`."""
    return _replace_view(input, src, lambda t: t.select(dim, index), "SelectScatterBackward0")


@operation("scatter")
def slice_scatter(
    input: Tensor,
    src: Tensor,
    dim: int = 0,
    start: int | None = None,
    end: int | None = None,
    step: int = 1,
) -> Tensor:
    """A copy with `src` in place of the slice `start:end:step` along `dim`."""
    index = (slice(None),) * wrap_dim(dim, input.ndim) + (slice(start, end, step),)
    return _replace_view(input, src, lambda t: t[index], "SliceScatterBackward0")


@operation("scatter")
def diagonal_scatter(
    input: Tensor, src: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1
) -> Tensor:
    """A copy with `src` in place of `input.diagonal(offset, dim1, dim2)`."""
    return _replace_view(
        input, src, lambda t: t.diagonal(offset, dim1, dim2), "DiagonalScatterBackward0"
    )
