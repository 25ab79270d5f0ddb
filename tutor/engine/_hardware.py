"""`torch.cuda` and its kin, which answer as on a machine with no GPU, or with the pretend one."""

from __future__ import annotations

from collections.abc import Callable
from types import ModuleType
from typing import NoReturn

from . import amp
from ._core import Device, Refusal
from ._core.devices import NO_ACCELERATOR, NO_CUDA, gpu
from ._core.state import on_reset
from ._missing import missing_from
from ._ops.creation.legacy import CUDA_TYPES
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


def _with_gpu(value: object, otherwise: Callable[..., object]) -> Callable[..., object]:
    return lambda *args, **kwargs: value if gpu.present else otherwise()


def _about_hardware(name: str, otherwise: Callable[..., object]) -> Callable[..., object]:
    """A question that only a real GPU has an answer to."""

    def answer(*args: object, **kwargs: object) -> object:
        if gpu.present:
            raise Refusal(f"torch.cuda.{name} on {gpu.name}")
        return otherwise()

    return answer


_no = _answers(False)
_zero = _answers(0)
_nothing = _answers(None)
_no_cuda = _raises(AssertionError, NO_CUDA)
_no_accelerator = _raises(RuntimeError, NO_ACCELERATOR)

_CUDNN_SWITCHES = {"enabled": True, "benchmark": False, "deterministic": False, "allow_tf32": True}

cuda = _module(
    "torch.cuda",
    is_available=_with_gpu(True, _no),
    is_initialized=_about_hardware("is_initialized", _no),
    is_bf16_supported=_with_gpu(True, _no),
    device_count=_with_gpu(1, _zero),
    memory_allocated=_about_hardware("memory_allocated", _zero),
    memory_reserved=_about_hardware("memory_reserved", _zero),
    max_memory_allocated=_about_hardware("max_memory_allocated", _zero),
    max_memory_reserved=_about_hardware("max_memory_reserved", _zero),
    manual_seed=_nothing,
    manual_seed_all=_nothing,
    empty_cache=_nothing,
    current_device=_with_gpu(0, _no_cuda),
    get_device_name=_with_gpu("Simulated GPU", _no_cuda),
    get_device_capability=_about_hardware("get_device_capability", _no_cuda),
    get_device_properties=_about_hardware("get_device_properties", _no_cuda),
    synchronize=_with_gpu(None, _no_cuda),
    amp=_module("torch.cuda.amp", autocast=amp.CudaAutocast, GradScaler=amp.CudaGradScaler),
    **CUDA_TYPES,
)
mps = _module("torch.mps", is_available=_no, device_count=_zero, manual_seed=_nothing)
xpu = _module("torch.xpu", is_available=_no, device_count=_zero)
accelerator = _module(
    "torch.accelerator",
    is_available=_with_gpu(True, _no),
    device_count=_with_gpu(1, _zero),
    current_accelerator=_with_gpu(Device("cuda"), _nothing),
    current_device_index=_with_gpu(0, _no_accelerator),
    synchronize=_with_gpu(None, _no_accelerator),
)
backends = _module(
    "torch.backends",
    cuda=_module(
        "torch.backends.cuda",
        is_built=_with_gpu(True, _no),
        matmul=_module("torch.backends.cuda.matmul", allow_tf32=False),
    ),
    mps=_module("torch.backends.mps", is_available=_no, is_built=_no),
    cudnn=_module(
        "torch.backends.cudnn",
        is_available=_no,
        version=_nothing,
        **_CUDNN_SWITCHES,
    ),
)
version = _module("torch.version", __version__=str(VERSION), cuda=None, hip=None)


@on_reset
def _restore() -> None:
    vars(backends.cudnn).update(_CUDNN_SWITCHES)
    backends.cuda.matmul.allow_tf32 = False
