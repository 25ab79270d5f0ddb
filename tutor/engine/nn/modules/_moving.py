"""Reads the arguments of `Module.to`, which are those of `Tensor.to` with a few more rules."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..._core import DType, Tensor, allocate, dtypes, is_inexact, quiet, warn
from ..._core.devices import META, chosen_device


def conversion(*args: Any, **kwargs: Any) -> Callable[[Tensor], Tensor]:
    """What `to` does to each of a module's tensors."""
    if "copy" in kwargs:
        raise RuntimeError(".to() does not accept copy argument")
    memory_format = kwargs.pop("memory_format", None)
    with quiet():
        # A tensor with no elements finds out whether the arguments make sense.
        allocate((0,), dtypes.float32).to(*args, **kwargs)

    device = dtype = None
    for value in (*args, *kwargs.values()):
        if isinstance(value, Tensor):
            device, dtype = value.device, value.dtype
        elif isinstance(value, DType):
            dtype = value
        elif value is not None and not isinstance(value, bool):
            device = value
    if dtype is not None and not is_inexact(dtype):
        raise TypeError(
            "nn.Module.to only accepts floating point or complex dtypes, but got desired "
            f"dtype={dtype}"
        )
    if dtype is not None and dtype.is_complex:
        warn(
            "Complex modules are a new feature under active development whose design may change, "
            "and some modules might not work as expected when using complex tensors as parameters "
            "or buffers. Please file an issue at "
            "https://github.com/pytorch/pytorch/issues/new?template=bug-report.yml if a complex "
            "module does not work as expected."
        )

    def convert(tensor: Tensor) -> Tensor:
        if tensor.device is META and chosen_device(device) not in (None, META):
            raise NotImplementedError(
                "Cannot copy out of meta tensor; no data! Please use torch.nn.Module.to_empty() "
                "instead of torch.nn.Module.to() when moving module from meta to a different "
                "device."
            )
        # Counters stay integers, and only images have a memory format.
        wanted = dtype if is_inexact(tensor.dtype) else None
        if memory_format is not None and tensor.ndim in (4, 5):
            return tensor.to(device, wanted, memory_format=memory_format)
        return tensor.to(device, wanted)

    return convert
