"""`torch.cuda` and its kin, which answer as they do on a machine with no GPU."""

from __future__ import annotations

from collections.abc import Callable
from types import ModuleType
from typing import NoReturn

from ._missing import missing_from
from ._ops.legacy import CUDA_TYPES
from ._version import VERSION


def _module(name: str, **attributes: object) -> ModuleType:
    module = ModuleType(name)
    vars(module).update(attributes, __all__=list(attributes), __getattr__=missing_from(name))
    return module


def _answers(value: object) -> Callable[..., object]:
    return lambda *args, **kwargs: value


def _raises(kind: type[Exception], message: str) -> Callable[..., NoReturn]:
    def fail(*args: object, **kwargs: object) -> NoReturn:
        raise kind(message)

    return fail


_no = _answers(False)
_zero = _answers(0)
_nothing = _answers(None)
_no_cuda = _raises(AssertionError, "Torch not compiled with CUDA enabled")
_no_accelerator = _raises(RuntimeError, "Cannot access accelerator device when none is available.")

cuda = _module(
    "torch.cuda",
    is_available=_no,
    is_initialized=_no,
    is_bf16_supported=_no,
    device_count=_zero,
    memory_allocated=_zero,
    memory_reserved=_zero,
    max_memory_allocated=_zero,
    max_memory_reserved=_zero,
    manual_seed=_nothing,
    manual_seed_all=_nothing,
    empty_cache=_nothing,
    current_device=_no_cuda,
    get_device_name=_no_cuda,
    get_device_capability=_no_cuda,
    get_device_properties=_no_cuda,
    synchronize=_no_cuda,
    **CUDA_TYPES,
)
mps = _module("torch.mps", is_available=_no, device_count=_zero, manual_seed=_nothing)
xpu = _module("torch.xpu", is_available=_no, device_count=_zero)
accelerator = _module(
    "torch.accelerator",
    is_available=_no,
    device_count=_zero,
    current_accelerator=_nothing,
    current_device_index=_no_accelerator,
    synchronize=_no_accelerator,
)
backends = _module(
    "torch.backends",
    cuda=_module("torch.backends.cuda", is_built=_no),
    mps=_module("torch.backends.mps", is_available=_no, is_built=_no),
    cudnn=_module(
        "torch.backends.cudnn",
        is_available=_no,
        version=_nothing,
        enabled=True,
        benchmark=False,
        deterministic=False,
    ),
)
version = _module("torch.version", __version__=str(VERSION), cuda=None, hip=None)
