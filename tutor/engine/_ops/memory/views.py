"""Views that reorder, add, drop or stretch dims. Each is a stride rule and a gradient."""

from __future__ import annotations

import warnings
from collections.abc import Callable

from ..._core import (
    Ints,
    Layout,
    Refusal,
    Shape,
    Tensor,
    filled,
    operation,
    overload_of,
    strided_gradient,
    track,
    view_of,
    wrap_dim,
    wrap_dims,
)


def _part(input: Tensor, rule: Callable[[Layout], Layout], node: str) -> Tensor:
    """A view of some of the elements. Its gradient lands among zeros."""
    shape = input._layout.shape

    def among_zeros(grad: Tensor) -> Tensor:
        whole = filled(0, shape, grad.dtype)
        whole.as_strided(*rule(whole._layout)).copy_(grad)
        return whole

    return track(view_of(input, rule), node, (input, among_zeros))


@operation("view", function=False, method=False)
def alias(input: Tensor) -> Tensor:
    """A new tensor object with the same layout over the same storage."""
    return track(view_of(input, lambda layout: layout), "AliasBackward0", (input, lambda g: g))


@operation("view", function=False)
def as_subclass(input: Tensor, cls: object) -> Tensor:
    """An alias of another class. The engine has only the one."""
    if not isinstance(cls, type):
        raise TypeError(f"cls must be a type (got {type(cls).__name__})")
    if not issubclass(cls, Tensor):
        raise TypeError(
            "Creating a Tensor subclass from a class that does not inherit from Tensor is not "
            "possible. Make sure your class inherits from Tensor."
        )
    if cls is not Tensor:
        raise Refusal("A subclass of torch.Tensor")
    return alias(input)


@operation("view")
def permute(input: Tensor, dims: Shape) -> Tensor:
    """Reorders the dims by reordering their sizes and strides."""
    if len(dims) != input.ndim:
        raise RuntimeError(
            "permute(sparse_coo): number of dimensions in the tensor input does not match the "
            f"length of the desired ordering of dimensions i.e. input.dim() = {input.ndim} is not "
            f"equal to len(dims) = {len(dims)}"
        )
    order = [wrap_dim(dim, input.ndim) for dim in dims]
    if len(set(order)) != len(order):
        raise RuntimeError("permute(): duplicate dims are not allowed.")
    result = view_of(input, lambda layout: layout.permute(order))
    back = [order.index(dim) for dim in range(len(order))]
    return track(result, "PermuteBackward0", (input, lambda grad: grad.permute(back)))


@operation("view")
def transpose(input: Tensor, dim0: int, dim1: int) -> Tensor:
    """Swaps two dims by swapping their sizes and strides."""
    first, second = wrap_dim(dim0, input.ndim), wrap_dim(dim1, input.ndim)
    result = view_of(input, lambda layout: layout.transpose(first, second))
    return track(result, "TransposeBackward0", (input, lambda grad: grad.transpose(dim0, dim1)))


@operation("view")
def swapdims(input: Tensor, dim0: int, dim1: int) -> Tensor:
    """Another name for `transpose`."""
    return transpose(input, dim0, dim1)


@operation("view")
def swapaxes(input: Tensor, axis0: int, axis1: int) -> Tensor:
    """NumPy's name for `transpose`."""
    return transpose(input, axis0, axis1)


@operation("view")
def t(input: Tensor) -> Tensor:
    """Transposes a matrix, and leaves fewer dims as they are."""
    if input.ndim > 2:
        raise RuntimeError(f"t() expects a tensor with <= 2 dimensions, but self is {input.ndim}D")
    return track(transpose(input, 0, -1), "TBackward0", (input, t))


@operation("view", name="T", attribute=True)
def reversed_dims(input: Tensor) -> Tensor:
    """Reverses the order of the dims."""
    if input.ndim > 2:
        warnings.warn(
            "The use of `x.T` on tensors of dimension other than 2 to reverse their shape is "
            "deprecated and it will throw an error in a future release. Consider `x.mT` to "
            "transpose batches of matrices or `x.permute(*torch.arange(x.ndim - 1, -1, -1))` to "
            "reverse the dimensions of a tensor.",
            stacklevel=2,
        )
    return permute(input, tuple(reversed(range(input.ndim))))


def transpose_matrices(input: Tensor, spelling: str) -> Tensor:
    if input.ndim == 1:
        raise RuntimeError(
            f"tensor.{spelling} is only supported on matrices or batches of matrices. "
            "Got 1-D tensor."
        )
    return transpose(input, -2, -1) if input.ndim else input


@operation("view", name="mT", attribute=True)
def matrix_transpose(input: Tensor) -> Tensor:
    """Swaps the last two dims, transposing each matrix of a batch."""
    return transpose_matrices(input, "mT")


@operation("view", aliases=("moveaxis",))
def movedim(input: Tensor, source: Ints, destination: Ints) -> Tensor:
    """Moves dims to new places, and keeps the others in order."""
    assert isinstance(source, tuple) and isinstance(destination, tuple)
    if len(source) != len(destination):
        raise RuntimeError(
            f"movedim: Invalid source or destination dims: source ({list(source)} dims) should "
            f"contain the same number of dims as destination ({list(destination)} dims)"
        )
    moved, places = ([wrap_dim(dim, input.ndim) for dim in dims] for dims in (source, destination))
    for name, given, dims in (("source", source, moved), ("destination", destination, places)):
        if len(set(dims)) != len(dims):
            raise RuntimeError(f"movedim: repeated dim in `{name}` ({list(given)})")
    if input.ndim == 0:
        return alias(input)
    order = [dim for dim in range(input.ndim) if dim not in moved]
    for place, dim in sorted(zip(places, moved, strict=True)):
        order.insert(place, dim)
    return permute(input, tuple(order))


def _without_ones(input: Tensor, dims: tuple[int, ...], node: str) -> Tensor:
    shape = input._layout.shape
    kept = [dim for dim, size in enumerate(shape) if size != 1 or dim not in dims]
    result = view_of(input, lambda layout: layout.permute(kept))
    return track(result, node, (input, lambda grad: grad.reshape(shape)))


@operation("view")
def squeeze(input: Tensor) -> Tensor:
    """Drops dims of size 1: all of them, or those that are named."""
    return _without_ones(input, tuple(range(input.ndim)), "SqueezeBackward0")


@overload_of(squeeze)
def _squeeze_dim(input: Tensor, dim: int) -> Tensor:
    return _without_ones(input, (wrap_dim(dim, input.ndim),), "SqueezeBackward1")


@overload_of(squeeze)
def _squeeze_dims(input: Tensor, dim: Shape) -> Tensor:
    return _without_ones(input, wrap_dims(dim, input.ndim), "SqueezeBackward2")


@operation("view")
def unsqueeze(input: Tensor, dim: int) -> Tensor:
    """Inserts a dim of size 1."""
    dim = wrap_dim(dim, input.ndim + 1)
    result = view_of(input, lambda layout: layout.unsqueeze(dim))
    return track(result, "UnsqueezeBackward0", (input, lambda grad: grad.squeeze(dim)))


@operation("view", function=False)
def expand(input: Tensor, size: Shape, *, implicit: bool = False) -> Tensor:
    """Stretches dims of size 1 with a stride of 0, so nothing is copied."""
    if len(size) < input.ndim:
        raise RuntimeError(
            f"expand(torch.{input.dtype.scalar_name}Tensor{{{list(input.shape)}}}, "
            f"size={list(size)}): the number of sizes provided ({len(size)}) must be greater or "
            f"equal to the number of dimensions in the tensor ({input.ndim})"
        )
    result = view_of(input, lambda layout: layout.expand(size))
    # Every gradient is summed down to its operand's shape, which is all that this one needs.
    return track(result, "ExpandBackward0", (input, lambda grad: grad))


@operation("view", function=False, differentiable=False)
def expand_as(input: Tensor, other: Tensor) -> Tensor:
    """Expands to another tensor's shape."""
    return expand(input, other.shape)


@operation("view")
def broadcast_to(input: Tensor, size: Shape) -> Tensor:
    """NumPy's name for `expand`."""
    return expand(input, size)


@operation("view")
def select(input: Tensor, dim: int, index: int) -> Tensor:
    """Picks one position along a dim by moving the offset, and drops that dim."""
    if input.ndim == 0:
        raise IndexError("select() cannot be applied to a 0-dim tensor.")
    dim = wrap_dim(dim, input.ndim)
    size = input._layout.shape[dim]
    if not -size <= index < size:
        raise IndexError(
            f"select(): index {index} out of range for tensor of size {list(input.shape)} at "
            f"dimension {dim}"
        )
    return select_unchecked(input, dim, index % size)


def select_unchecked(input: Tensor, dim: int, position: int) -> Tensor:
    return _part(input, lambda layout: layout.select(dim, position), "SelectBackward0")


def slice_unchecked(input: Tensor, dim: int, start: int, length: int, step: int = 1) -> Tensor:
    return _part(input, lambda layout: layout.narrow(dim, start, length, step), "SliceBackward0")


@operation("view")
def narrow(input: Tensor, dim: int, start: int, length: int) -> Tensor:
    """Keeps `length` positions of a dim, from `start` on."""
    if input.ndim == 0:
        raise RuntimeError("narrow() cannot be applied to a 0-dim tensor.")
    if length < 0:
        raise RuntimeError("narrow(): length must be non-negative.")
    dim = wrap_dim(dim, input.ndim)
    size = input._layout.shape[dim]
    if not -size <= start <= size:
        raise IndexError(
            f"start out of range (expected to be in range of [{-size}, {size}], but got {start})"
        )
    start = start + size if start < 0 else start
    if start + length > size:
        raise RuntimeError(f"start ({start}) + length ({length}) exceeds dimension size ({size}).")
    return slice_unchecked(input, dim, start, length)


@overload_of(narrow, first=True)
def _narrow_from_tensor(input: Tensor, dim: int, start: Tensor, length: int) -> Tensor:
    if start.ndim or not start.dtype.is_integer:
        raise RuntimeError("start must be an 0-dim integral Tensor.")
    return narrow(input, dim, start.item(), length)


@operation("view")
def diagonal(input: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Tensor:
    """Walks along two dims at once, with the sum of their strides."""
    first, second = wrap_dim(dim1, input.ndim), wrap_dim(dim2, input.ndim)
    if first == second:
        raise RuntimeError(f"diagonal dimensions cannot be identical {dim1}, {dim2}")
    return _part(input, lambda layout: layout.diagonal(offset, first, second), "DiagonalBackward0")


@operation("view", function=False)
def unfold(input: Tensor, dimension: int, size: int, step: int) -> Tensor:
    """Slides a window along a dim. Windows that overlap share their elements."""
    dim = wrap_dim(dimension, input.ndim)
    largest = input.shape[dim] if input.ndim else 1
    if size < 0:
        raise RuntimeError(f"size is {size} but must be >= 0")
    if size > largest:
        raise RuntimeError(
            f"maximum size for tensor at dimension {dim} is {largest} but size is {size}"
        )
    if step <= 0:
        raise RuntimeError(f"step is {step} but must be > 0")
    result = view_of(input, lambda layout: layout.unfold(dim, size, step))
    whole = Layout.contiguous(input.shape)
    windows = whole.unfold(dim, size, step)
    return track(result, "UnfoldBackward0", (input, lambda g: strided_gradient(g, windows, whole)))
