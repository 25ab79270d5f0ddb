"""Tensors of a given shape: empty, constant, or like another."""

from __future__ import annotations

from collections.abc import Sequence

from ..._core import (
    DType,
    Layout,
    MemoryFormat,
    Number,
    Shape,
    Tensor,
    allocate,
    check_sizes,
    dtypes,
    filled,
    format_strides,
    note_sources,
    preserve_format,
    write_values,
)
from ..._core.observer import no_origin
from .factories import factory, or_default


@factory(out=True)
def empty(
    size: Shape, *, dtype: DType | None = None, memory_format: MemoryFormat | None = None
) -> Tensor:
    """A tensor whose memory is set aside but not yet written."""
    if memory_format is preserve_format:
        raise RuntimeError("unsupported memory format Preserve")
    strides = format_strides(Layout.contiguous(size), memory_format) if memory_format else None
    return allocate(size, or_default(dtype), strides)


@factory()
def empty_strided(size: Shape, stride: Shape, *, dtype: DType | None = None) -> Tensor:
    """An unwritten tensor with exactly these strides."""
    check_sizes(size)
    if len(size) != len(stride):
        raise RuntimeError(
            f"dimensionality of sizes ({len(size)}) must match dimensionality of strides "
            f"({len(stride)})"
        )
    if 0 not in size and any(
        step < 0 and length > 1 for length, step in zip(size, stride, strict=True)
    ):
        raise RuntimeError(
            f"Storage size calculation overflowed with sizes={list(size)} and "
            f"strides={list(stride)}"
        )
    return allocate(size, or_default(dtype), stride)


def _constant(
    value: Number, size: Shape, dtype: DType, strides: Sequence[int] | None = None
) -> Tensor:
    return filled(dtype.checked(value), size, dtype, strides)


@factory(out=True)
def zeros(size: Shape, *, dtype: DType | None = None) -> Tensor:
    """A tensor of zeros."""
    if any(length < 0 for length in size):
        raise RuntimeError("zeros: Dimension size must be non-negative.")
    return filled(0, size, or_default(dtype))


@factory(out=True)
def ones(size: Shape, *, dtype: DType | None = None) -> Tensor:
    """A tensor of ones."""
    return filled(1, size, or_default(dtype))


@factory(out=True)
def full(size: Shape, fill_value: Number, *, dtype: DType | None = None) -> Tensor:
    """A tensor with one value everywhere; the value chooses the dtype."""
    return _constant(fill_value, size, dtype or dtypes.of_number(fill_value))


@factory()
def scalar_tensor(s: Number, *, dtype: DType | None = None) -> Tensor:
    """A 0-d tensor, of the default dtype whatever the number."""
    return _constant(s, (), or_default(dtype))


@factory(out=True)
def eye(n: int, m: int | None = None, *, dtype: DType | None = None) -> Tensor:
    """A matrix with ones on its diagonal and zeros elsewhere."""
    m = n if m is None else m
    for name, length in (("n", n), ("m", m)):
        if length < 0:
            raise RuntimeError(f"{name} must be greater or equal to 0, got {length}")
    result = filled(0, (n, m), or_default(dtype))
    diagonal = result._alias(Layout((min(n, m),), (m + 1,)))
    write_values(diagonal, lambda: [1] * min(n, m))
    note_sources(result, (), no_origin)
    return result


@factory()
def empty_like(
    input: Tensor, *, dtype: DType | None = None, memory_format: MemoryFormat | None = None
) -> Tensor:
    """An unwritten tensor with another's shape, dtype and order in memory."""
    return allocate(input.shape, dtype or input.dtype, format_strides(input._layout, memory_format))


@factory()
def full_like(
    input: Tensor,
    fill_value: Number,
    *,
    dtype: DType | None = None,
    memory_format: MemoryFormat | None = None,
) -> Tensor:
    """One value everywhere, with another tensor's shape, dtype and order in memory."""
    strides = format_strides(input._layout, memory_format)
    return _constant(fill_value, input.shape, dtype or input.dtype, strides)


@factory()
def zeros_like(
    input: Tensor, *, dtype: DType | None = None, memory_format: MemoryFormat | None = None
) -> Tensor:
    """Zeros, with another tensor's shape, dtype and order in memory."""
    return full_like(input, 0, dtype=dtype, memory_format=memory_format)


@factory()
def ones_like(
    input: Tensor, *, dtype: DType | None = None, memory_format: MemoryFormat | None = None
) -> Tensor:
    """Ones, with another tensor's shape, dtype and order in memory."""
    return full_like(input, 1, dtype=dtype, memory_format=memory_format)


@factory(method=True)
def new_empty(input: Tensor, size: Shape, *, dtype: DType | None = None) -> Tensor:
    """An unwritten tensor of this tensor's dtype."""
    return allocate(size, dtype or input.dtype)


@factory(method=True)
def new_empty_strided(
    input: Tensor, size: Shape, stride: Shape, *, dtype: DType | None = None
) -> Tensor:
    """An unwritten tensor of this tensor's dtype, with exactly these strides."""
    return empty_strided(size, stride, dtype=dtype or input.dtype)


@factory(method=True)
def new_zeros(input: Tensor, size: Shape, *, dtype: DType | None = None) -> Tensor:
    """Zeros of this tensor's dtype."""
    return filled(0, size, dtype or input.dtype)


@factory(method=True)
def new_ones(input: Tensor, size: Shape, *, dtype: DType | None = None) -> Tensor:
    """Ones of this tensor's dtype."""
    return filled(1, size, dtype or input.dtype)


@factory(method=True)
def new_full(
    input: Tensor, size: Shape, fill_value: Number, *, dtype: DType | None = None
) -> Tensor:
    """One value everywhere, in this tensor's dtype."""
    return _constant(fill_value, size, dtype or input.dtype)
