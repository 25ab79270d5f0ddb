"""Giving the same elements another shape: as a view where strides allow, else as a copy."""

from __future__ import annotations

import warnings
from math import prod

from ..._core import (
    DType,
    Layout,
    Shape,
    Tensor,
    as_view,
    contiguous_format,
    infer_size,
    note_same_order,
    note_sources,
    operation,
    overload_of,
    strided_gradient,
    track,
    wrap_dim,
)
from ..._core.storage import out_of_bounds


def _reshaped(input: Tensor, layout: Layout, node: str) -> Tensor:
    """A view with the same reading order, so each element comes from the one of its number."""
    result = as_view(input._alias(layout), input)
    note_same_order(result, input)
    shape = input._layout.shape
    return track(result, node, (input, lambda grad: grad.reshape(shape)))


@operation("view", function=False, differentiable=False)
def view(input: Tensor, size: Shape) -> Tensor:
    """Another shape over the same memory, or an error if no strides can describe it."""
    layout = input._layout.view(infer_size(size, input.numel()))
    if layout is None:
        raise RuntimeError(
            "view size is not compatible with input tensor's size and stride (at least one "
            "dimension spans across two contiguous subspaces). Use .reshape(...) instead."
        )
    return _reshaped(input, layout, "ViewBackward0")


@operation("view")
def reshape(input: Tensor, shape: Shape) -> Tensor:
    """Another shape: a view if one exists, and otherwise a copy."""
    shape = infer_size(shape, input.numel())
    layout = input._layout.view(shape)
    if layout is not None:
        node = "ViewBackward0" if input._layout.is_contiguous() else "ReshapeAliasBackward0"
        return _reshaped(input, layout, node)
    copy = input.clone(memory_format=contiguous_format)
    result = _reshaped(copy, copy._layout.view(shape) or copy._layout, "UnsafeViewBackward0")
    result._base = result._view = None
    return result


@operation("view", function=False, differentiable=False)
def view_as(input: Tensor, other: Tensor) -> Tensor:
    """A view with another tensor's shape."""
    return view(input, other.shape)


@operation("view", function=False, differentiable=False)
def reshape_as(input: Tensor, other: Tensor) -> Tensor:
    """Reshapes to another tensor's shape."""
    return reshape(input, other.shape)


@operation("view", function=False)
def resize(input: Tensor, size: Shape) -> Tensor:
    """An old spelling of `contiguous().view(...)`."""
    warnings.warn("non-inplace resize is deprecated", stacklevel=2)
    if prod(size) != input.numel():
        wanted, has = ("x".join(map(str, shape)) for shape in (size, input.shape))
        raise RuntimeError(
            f"requested resize to {wanted} ({prod(size)} elements in total), but the given tensor "
            f"has a size of {has} ({input.numel()} elements). autograd's resize can only change "
            "the shape of a given tensor, while preserving the number of elements. "
        )
    shape = input._layout.shape
    result = view(input.contiguous(), size)
    return track(result, "ResizeBackward", (input, lambda grad: grad.reshape(shape)))


@operation("view")
def flatten(input: Tensor, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    """Merges a range of dims into one, copying only if it must."""
    start, end = wrap_dim(start_dim, input.ndim), wrap_dim(end_dim, input.ndim)
    if start > end:
        raise RuntimeError("flatten() has invalid args: start_dim cannot come after end_dim")
    if start == end and input.ndim:
        return input
    shape = input._layout.shape
    return reshape(input, (*shape[:start], prod(shape[start : end + 1]), *shape[end + 1 :]))


@operation("view")
def ravel(input: Tensor) -> Tensor:
    """Flattens into a contiguous 1-D tensor, copying unless the input is contiguous."""
    return view(input.contiguous(), (-1,))


@operation("view")
def unflatten(input: Tensor, dim: int, sizes: Shape) -> Tensor:
    """Splits one dim into several, which never needs a copy."""
    if not sizes:
        raise RuntimeError("unflatten: sizes must be non-empty")
    wrapped = wrap_dim(dim, input.ndim)
    shape = input._layout.shape
    unexpected = "unflatten got an unexpected error:\n"
    if not shape:
        raise RuntimeError(f"{unexpected}Dimension specified as 0 but tensor has no dimensions")
    try:
        sizes = infer_size(sizes, shape[wrapped])
    except RuntimeError as error:
        if "is invalid for input of size" not in str(error):
            raise RuntimeError(f"{unexpected}{error}") from None
        raise RuntimeError(
            f"unflatten: Provided sizes {list(sizes)} don't multiply up to the size of dim "
            f"{wrapped} ({shape[wrapped]}) in the input tensor"
        ) from None
    return view(input, (*shape[:wrapped], *sizes, *shape[wrapped + 1 :]))


def checked_layout(input: Tensor, size: Shape, stride: Shape, offset: int) -> Layout:
    """A layout that the learner wrote by hand, if it fits the input's storage."""
    if len(size) != len(stride):
        raise RuntimeError("mismatch in length of strides and shape")
    if any(step < 0 for step in stride):
        raise RuntimeError(
            "as_strided: Negative strides are not supported at the moment, "
            f"got strides: {list(stride)}"
        )
    if offset < 0:
        raise RuntimeError(f"Tensor: invalid storage offset {offset}")
    if any(length < 0 for length in size):
        raise RuntimeError(
            f"Storage size calculation overflowed with sizes={list(size)} and "
            f"strides={list(stride)}"
        )
    layout = Layout(size, stride, offset)
    if layout.extent * input.dtype.itemsize > input._storage.nbytes():
        raise RuntimeError(out_of_bounds(layout, input.dtype.itemsize, input._storage.nbytes()))
    return layout


@operation("view")
def as_strided(
    input: Tensor, size: Shape, stride: Shape, storage_offset: int | None = None
) -> Tensor:
    """A view with whatever shape, strides and offset are asked for."""
    whole = input._layout
    offset = whole.offset if storage_offset is None else storage_offset
    part = checked_layout(input, size, stride, offset)
    result = as_view(input._alias(part), input)

    def origin(element: int) -> list[tuple[int, int]]:
        source = whole.element_at(part.slot(element))
        return [] if source is None else [(0, source)]

    note_sources(result, (input,), origin)
    return track(result, "AsStridedBackward0", (input, lambda g: strided_gradient(g, part, whole)))


@overload_of(view, first=True)
def _view_dtype(input: Tensor, dtype: DType) -> Tensor:
    """The same bytes, read as another dtype."""
    if input._conjugated:
        raise RuntimeError(
            "torch.Tensor.view is not supported for conjugate view tensors when converting to a "
            "different dtype."
        )
    same_width = dtype.itemsize == input.dtype.itemsize
    result = input._alias(input._layout if same_width else _recounted(input, dtype))
    result._dtype = dtype
    old, new = input.dtype.itemsize, dtype.itemsize

    def origin(element: int) -> list[tuple[int, int]]:
        first = element * new // old
        return [(0, source) for source in range(first, first + max(1, new // old))]

    note_sources(result, (input,), origin)
    return result


def _recounted(input: Tensor, dtype: DType) -> Layout:
    """The input's layout, counted in elements of another width. The last dim takes the change."""
    shape, strides, offset = input._layout
    old, new = input.dtype.itemsize, dtype.itemsize
    why = f"to view {input.dtype.scalar_name} as {dtype.scalar_name} (different element sizes)"
    if not shape:
        raise RuntimeError(f"self.dim() cannot be 0 {why}")
    divided = {"size(-1)": shape[-1], "storage_offset()": offset}
    for name, count in divided.items():
        if count * old % new:
            raise RuntimeError(
                f"self.{name} must be divisible by {new // old} {why}, but got {count}"
            )
    if strides[-1] != 1:
        raise RuntimeError(f"self.stride(-1) must be 1 {why}, but got {strides[-1]}")
    for dim, stride in enumerate(strides[:-1]):
        if stride * old % new:
            raise RuntimeError(
                f"self.stride({dim}) must be divisible by {new // old} {why}, but got {stride}"
            )
    return Layout(
        (*shape[:-1], shape[-1] * old // new),
        (*(stride * old // new for stride in strides[:-1]), 1),
        offset * old // new,
    )
