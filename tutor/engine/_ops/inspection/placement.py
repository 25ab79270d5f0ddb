"""Where a tensor lives and what kind it is: always dense, on the CPU or the pretend GPU."""

from __future__ import annotations

from typing import Any

from ..._core import (
    Device,
    MemoryFormat,
    Refusal,
    Tensor,
    copy_of,
    operation,
    preserve_format,
    track,
)
from ..._core.devices import CUDA, NO_ACCELERATOR, gpu
from ..creation.factories import strided

_KINDS = {
    "is_cpu": "on the CPU",
    "is_cuda": "on an NVIDIA GPU",
    "is_mps": "on an Apple GPU",
    "is_xpu": "on an Intel GPU",
    "is_meta": "a shape with no data",
    "is_sparse": "stored as a list of its non-zero elements",
    "is_quantized": "stored as scaled integers",
    "is_nested": "made of rows of different lengths",
}


def _define_question(name: str, meaning: str) -> None:
    @operation(None, name=name, attribute=True, summary=f"Whether the tensor is {meaning}.")
    def answer(input: Tensor) -> bool:
        return name == f"is_{input.device.type}"


for _name, _meaning in _KINDS.items():
    _define_question(_name, _meaning)


@operation(None, attribute=True)
def layout(input: Tensor) -> object:
    """How elements are found in memory: by strides."""
    return strided


@operation(None)
def get_device(input: Tensor) -> int:
    """The number of the GPU that holds the tensor, or -1 for the CPU."""
    return 0 if input.device is CUDA else -1


@operation(None, function=False)
def is_pinned(input: Tensor) -> bool:
    """Whether the memory is locked in place, for quick copies to a GPU."""
    return input._storage.pinned


@operation(None, function=False)
def is_shared(input: Tensor) -> bool:
    """Whether other processes can see the memory."""
    return False


@operation("copy", function=False)
def cpu(input: Tensor, *, memory_format: MemoryFormat = preserve_format) -> Tensor:
    """The tensor on the CPU, which is the tensor itself if it is there already."""
    return input.to("cpu", memory_format=memory_format)


@operation("copy", function=False)
def cuda(input: Tensor, device: Any = None, non_blocking: bool = False) -> Tensor:
    """A copy on an NVIDIA GPU. With none, this is PyTorch's error."""
    if device is not None and Device(device).type != "cuda":
        raise RuntimeError("Invalid device, must be cuda device")
    return input.to("cuda" if device is None else device)


@operation("copy", function=False)
def pin_memory(input: Tensor) -> Tensor:
    """A copy in memory that a GPU can read quickly. With no GPU, this is PyTorch's error."""
    if not gpu.present:
        raise RuntimeError(NO_ACCELERATOR)
    if input.device is CUDA:
        raise RuntimeError(f"cannot pin '{input.type()}' only dense CPU tensors can be pinned")
    if input._storage.pinned:
        return input
    if not input._layout.is_dense():
        raise Refusal("pin_memory of a tensor with gaps or overlaps")
    result = copy_of(input, input.dtype, input._layout.strides)
    result._storage.pinned = True
    return track(result, "PinMemoryBackward0", (input, lambda grad: grad))
