"""Copying: into new memory, into another dtype, or into a tensor that already exists."""

from __future__ import annotations

from typing import Any

from ..._core import (
    Device,
    DeviceLike,
    DType,
    MemoryFormat,
    Number,
    Refusal,
    Tensor,
    broadcast_shapes,
    check_no_internal_overlap,
    check_no_partial_overlap,
    check_writable,
    contiguous_format,
    copy_of,
    dtypes,
    filled,
    format_strides,
    has_format,
    note_broadcast_sources,
    operation,
    overload_of,
    preserve_format,
    suggest_memory_format,
    track,
    track_write,
)
from ..._core.devices import CPU, CUDA, META, chosen_device, gpu, working_on
from ..._core.forms import order_matters, run_element_by_element
from ..._core.writes import write_tensor
from ..elementwise.mapping import flat


@operation("copy")
def clone(input: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """A copy in new memory, with the dims in the same order there."""
    result = copy_of(input, input.dtype, format_strides(input._layout, memory_format))
    return track(result, "CloneBackward0", (input, lambda grad: grad))


@operation("copy", function=False)
def contiguous(input: Tensor, *, memory_format: MemoryFormat = contiguous_format) -> Tensor:
    """The tensor itself if it is contiguous, and otherwise a copy that is."""
    if has_format(input._layout, memory_format):
        return input
    if memory_format is preserve_format:
        raise RuntimeError("preserve memory format is unsupported by the contiguous operator")
    return clone(input, memory_format=memory_format)


def _check_has_data(source: Tensor, destination: Device) -> None:
    if source.device is META and destination is not META:
        raise NotImplementedError("Cannot copy out of meta tensor; no data!")


def convert(
    input: Tensor,
    dtype: DType,
    memory_format: MemoryFormat | None = None,
    *,
    copy: bool = False,
    device: Device | None = None,
    non_blocking: bool = False,
) -> Tensor:
    """The tensor itself if nothing has to change, and otherwise a converted copy."""
    keeps_format = memory_format in (None, preserve_format) or (
        memory_format is suggest_memory_format(input._layout)
    )
    device = device or input.device
    if dtype is input.dtype and device is input.device and keeps_format and not copy:
        return input
    _check_has_data(input, device)
    with working_on(device):
        result = copy_of(input, dtype, format_strides(input._layout, memory_format))
    # A GPU can only write to the CPU's memory in the background if that memory is pinned.
    if non_blocking and input.device is CUDA and device is CPU:
        result._storage.pinned = True
    if not dtypes.is_inexact(dtype):
        return result
    return track(result, "ToCopyBackward0", (input, lambda grad: grad))


# The engine's copies always finish before they return, even with `non_blocking`.
@operation("copy", function=False, differentiable=False)
def to(
    input: Tensor,
    dtype: DType,
    non_blocking: bool = False,
    copy: bool = False,
    *,
    memory_format: MemoryFormat | None = None,
) -> Tensor:
    """Converts to a dtype or a device, and returns the tensor itself if it is already there."""
    return convert(input, dtype, memory_format, copy=copy)


@overload_of(to)
def _to_tensor(
    input: Tensor,
    tensor: Tensor,
    non_blocking: bool = False,
    copy: bool = False,
    *,
    memory_format: MemoryFormat | None = None,
) -> Tensor:
    return convert(
        input,
        tensor.dtype,
        memory_format,
        copy=copy,
        device=tensor.device,
        non_blocking=non_blocking,
    )


@overload_of(to, first=True)
def _to_device(
    input: Tensor,
    device: DeviceLike | None = None,
    dtype: DType | None = None,
    non_blocking: bool = False,
    copy: bool = False,
    *,
    memory_format: MemoryFormat | None = None,
) -> Tensor:
    return convert(
        input,
        dtype or input.dtype,
        memory_format,
        copy=copy,
        device=chosen_device(device),
        non_blocking=non_blocking,
    )


def _define_cast(name: str, dtype: DType) -> None:
    @operation("copy", name=name, function=False, summary=f"Converts to {dtype}.")
    def cast(input: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
        return convert(input, dtype, memory_format)


for _name, _dtype in {
    "bool": dtypes.bool_,
    "byte": dtypes.uint8,
    "char": dtypes.int8,
    "short": dtypes.int16,
    "int": dtypes.int32,
    "long": dtypes.int64,
    "half": dtypes.float16,
    "bfloat16": dtypes.bfloat16,
    "float": dtypes.float32,
    "double": dtypes.float64,
    "cfloat": dtypes.complex64,
    "cdouble": dtypes.complex128,
}.items():
    _define_cast(_name, _dtype)


@operation("copy", function=False, differentiable=False)
def type_as(input: Tensor, other: Tensor) -> Tensor:
    """Converts to another tensor's dtype and device."""
    return convert(input, other.dtype, device=other.device)


@operation("copy", name="type", function=False)
def type_(input: Tensor, dtype: Any = None, non_blocking: bool = False) -> Tensor | str:
    """Names the tensor's type, such as `torch.FloatTensor`, or converts to one."""
    if dtype is None:
        module = "torch" if input.device is CPU else f"torch.{input.device.type}"
        return f"{module}.{input.dtype.scalar_name}Tensor"
    if isinstance(dtype, DType):
        return convert(input, dtype)
    if dtype is Tensor or dtype == "torch.Tensor":
        return convert(input, dtypes.get_default_dtype(), device=CPU)
    if not isinstance(dtype, type | str):
        raise TypeError("dtype must be a type, str, or dtype object")
    name = dtype if isinstance(dtype, str) else f"{dtype.__module__}.{dtype.__name__}"
    name = name.removeprefix("builtins.")
    if name.startswith("torch.cuda."):
        if gpu.present:
            raise Refusal(f"{name} on {gpu.name}")
        raise RuntimeError("Cannot initialize CUDA without ATen_cuda library.")
    for candidate in dtypes.ALL:
        if name == f"torch.{candidate.scalar_name}Tensor":
            return convert(input, candidate, device=CPU)
    raise ValueError(f"invalid type: '{name}'")


@operation("assign", function=False)
def copy_(input: Tensor, other: Tensor | Number, non_blocking: bool = False) -> Tensor:
    """Overwrites the elements with another tensor's, broadcast and cast to fit."""
    if not isinstance(other, Tensor):
        other = filled(other, (), input.dtype)
    check_writable(input, other)
    _check_has_data(other, input.device)
    if input._layout != other._layout or input._storage is not other._storage:
        check_no_internal_overlap(input)
    check_no_partial_overlap(input, other)
    shape = broadcast_shapes(input._layout.shape, other._layout.shape)
    if shape != input._layout.shape:
        raise RuntimeError(
            f"output with shape {list(input.shape)} doesn't match the broadcast shape {list(shape)}"
        )
    if order_matters(input, [other]):
        run_element_by_element(lambda element: element["other"], {"other": other}, input)
    else:
        write_tensor(input, other, other._layout.expand(shape))
    note_broadcast_sources(input, (other,))
    return track_write(input, "CopyBackwards", (input, flat), (other, lambda g: g))


def _fill(target: Tensor, value: Tensor) -> None:
    write_tensor(target, value, value._layout.expand(target._layout.shape))
    note_broadcast_sources(target, (value,))


@operation("assign")
def fill_(input: Tensor, value: Tensor | Number) -> Tensor:
    """Sets every element to one value."""
    check_writable(input, value)
    if not isinstance(value, Tensor):
        cast = input.dtype.as_scalar if input.numel() == 1 else input.dtype.checked
        _fill(input, filled(cast(value), (), input.dtype))
        return track_write(input, "FillBackward2", (input, flat))
    if value.ndim:
        raise RuntimeError(
            f"fill_ only supports 0-dimension value tensor but got tensor with {value.ndim} "
            "dimensions."
        )
    check_no_internal_overlap(input)
    _fill(input, value)
    return track_write(input, "FillBackward3", (input, flat), (value, lambda g: g))


@operation("assign")
def zero_(input: Tensor) -> Tensor:
    """Sets every element to zero."""
    check_writable(input)
    _fill(input, filled(0, (), input.dtype))
    return track_write(input, "ZeroBackward0", (input, flat))
