"""Operations that change a tensor's own layout, or its storage, and move no element."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..._core import (
    Layout,
    MemoryFormat,
    Refusal,
    Shape,
    Storage,
    Tensor,
    allocate,
    check_writable,
    contiguous_format,
    contiguous_strides,
    format_strides,
    note_same_order,
    note_sources,
    operation,
    overload_of,
    preserve_format,
    set_layout,
    suggest_memory_format,
    tracking,
    type_name,
)
from ..._core.graph import attach
from ..._core.nodes import Output, node_class
from .reshaping import as_strided
from .storages import TypedStorage, UntypedStorage
from .views import squeeze, t, transpose, unsqueeze


def _become(input: Tensor, make_view: Callable[[], Tensor], node_name: str) -> Tensor:
    """Make a view as usual, then hand its layout and its history to the tensor itself."""
    check_writable(input)
    view = make_view()
    input._layout = view._layout
    input._writes.count += 1
    note_same_order(input, view)
    node = view._grad_fn
    if node is not None:
        node.__class__ = node_class(node_name)
        node._outputs = [Output.of(input)]
        attach(input, node)
    return input


@operation("view", function=False)
def t_(input: Tensor) -> Tensor:
    """Transposes a matrix by changing its own strides."""
    if input.ndim > 2:
        raise RuntimeError(f"t_() expects a tensor with <= 2 dimensions, but self is {input.ndim}D")
    return _become(input, lambda: t(input), "TBackward1")


@operation("view", function=False, aliases=("swapdims_",))
def transpose_(input: Tensor, dim0: int, dim1: int) -> Tensor:
    """Swaps two of the tensor's own dims."""
    return _become(input, lambda: transpose(input, dim0, dim1), "TransposeBackward1")


@operation("view", function=False)
def swapaxes_(input: Tensor, axis0: int, axis1: int) -> Tensor:
    """NumPy's name for `transpose_`."""
    return transpose_(input, axis0, axis1)


@operation("view", function=False)
def squeeze_(input: Tensor) -> Tensor:
    """Drops the tensor's own dims of size 1."""
    return _become(input, lambda: squeeze(input), "SqueezeBackward3")


@overload_of(squeeze_)
def _squeeze_dim_(input: Tensor, dim: int) -> Tensor:
    return _become(input, lambda: input.squeeze(dim), "SqueezeBackward4")


@overload_of(squeeze_)
def _squeeze_dims_(input: Tensor, dim: Shape) -> Tensor:
    return _become(input, lambda: input.squeeze(dim), "SqueezeBackward5")


@operation("view", function=False)
def unsqueeze_(input: Tensor, dim: int) -> Tensor:
    """Inserts a dim of size 1 into the tensor's own shape."""
    return _become(input, lambda: unsqueeze(input, dim), "UnsqueezeBackward1")


@operation("view")
def as_strided_(
    input: Tensor, size: Shape, stride: Shape, storage_offset: int | None = None
) -> Tensor:
    """Gives the tensor itself whatever shape, strides and offset are asked for."""
    return _become(
        input, lambda: as_strided(input, size, stride, storage_offset), "AsStridedBackward1"
    )


@operation("view", function=False, differentiable=False)
def resize_(input: Tensor, size: Shape, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """Lays a new shape over the storage in memory order, and grows the storage if it must."""
    if input.requires_grad:
        raise RuntimeError("cannot resize variables that require grad")
    if any(length < 0 for length in size):
        raise RuntimeError("numel: integer multiplication overflow")
    if memory_format is preserve_format:
        raise RuntimeError("Unsupported memory formatPreserve")
    check_writable(input)
    old = input._layout
    if size == old.shape and memory_format is None:
        return input
    strides = format_strides(Layout.contiguous(size), memory_format or contiguous_format)
    new = Layout(size, strides, old.offset)
    set_layout(input, new)
    input._writes.count += size != old.shape

    def origin(element: int) -> list[tuple[int, int]]:
        source = old.element_at(new.slot(element))
        return [] if source is None else [(0, source)]

    note_sources(input, (input,), origin)
    return input


@operation("view", differentiable=False)
def resize_as_(
    input: Tensor, the_template: Tensor, *, memory_format: MemoryFormat | None = None
) -> Tensor:
    """Resizes to another tensor's shape."""
    if memory_format is preserve_format:
        memory_format = suggest_memory_format(the_template._layout)
    return resize_(input, the_template.shape, memory_format=memory_format)


@operation("view", function=False, differentiable=False)
def set_(
    input: Tensor,
    source: Any = None,
    storage_offset: int | None = None,
    size: Shape | None = None,
    stride: Shape | None = None,
) -> Tensor:
    """Points the tensor at another storage, with a layout of your choice."""
    check_writable(input, source)
    if tracking(input, source):
        raise Refusal("set_ on a tensor that requires gradients")
    storage, layout = _memory_of(source, input)
    if (storage_offset is None) != (size is None):
        raise TypeError("set_() received an invalid combination of arguments")
    if storage_offset is not None and size is not None:
        if not layout.is_contiguous():
            raise RuntimeError("passed in tensor to be used as storage must be contiguous")
        stride = stride or contiguous_strides(size)
        if len(stride) != len(size):
            raise RuntimeError(
                f"unequal size length ({len(size)}) and stride length ({len(stride)})"
            )
        if storage_offset < 0:
            raise RuntimeError(f"Tensor: invalid storage offset {storage_offset}")
        if min((*size, *stride), default=0) < 0:
            raise RuntimeError(
                f"Storage size calculation overflowed with sizes={list(size)} and "
                f"strides={list(stride)}"
            )
        layout = Layout(size, stride, layout.offset + storage_offset)
    # A stand-in grows the storage, so that a failure leaves the tensor as it was.
    set_layout(Tensor._make(storage, layout, input.dtype), layout)
    input._storage, input._layout = storage, layout
    input._writes.count += 1
    if isinstance(source, Tensor) and size is None:
        note_same_order(input, source)
    return input


def _memory_of(source: object, input: Tensor) -> tuple[Storage, Layout]:
    if source is None:
        return allocate((0,), input.dtype)._storage, Layout.contiguous((0,))
    if isinstance(source, Tensor):
        if source.dtype is not input.dtype:
            raise RuntimeError(
                f"Could not set tensor of type {source.dtype.c_name} to a tensor of type "
                f"{input.dtype.c_name}"
            )
        return source._storage, source._layout
    if not isinstance(source, TypedStorage | UntypedStorage):
        raise TypeError(
            f"set_() received an invalid combination of arguments - got ({type_name(source)})"
        )
    if isinstance(source, TypedStorage) and source.dtype is not input.dtype:
        raise RuntimeError(
            f"Expected a Storage of type {input.dtype.c_name} or an UntypedStorage, but got type "
            f"{source.dtype.scalar_name} for argument 1 'storage'"
        )
    return source._storage, Layout.contiguous((source.nbytes() // input.dtype.itemsize,))
