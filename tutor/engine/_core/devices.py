"""Where a storage lives. The CPU and `meta` are present; a pretend GPU can be turned on."""

from __future__ import annotations

import re
from typing import Any

from .._limits import Refusal, policy
from ..geometry.naming import TorchType, known_as
from .state import on_reset

NO_ACCELERATOR = "Cannot access accelerator device when none is available."
NO_CUDA = "Torch not compiled with CUDA enabled"

_TYPES = (
    "cpu, cuda, ipu, xpu, mkldnn, opengl, opencl, ideep, hip, ve, fpga, maia, xla, lazy, vulkan, "
    "mps, meta, hpu, mtia, privateuseone"
)


@known_as("device")
class Device(metaclass=TorchType):
    """A device, such as `torch.device("cpu")`."""

    type: str
    index: int | None

    def __init__(
        self, type: object = None, index: int | None = None, *, device: object = None
    ) -> None:
        given = type if device is None else device
        if isinstance(given, Device) and index is None:
            self.type, self.index = given.type, given.index
        elif isinstance(given, str):
            self.type, self.index = _parse(given, index)
        elif isinstance(given, int):
            if not gpu.present:
                raise RuntimeError(NO_ACCELERATOR)
            self.type, self.index = _parse("cuda", given)
        else:
            raise TypeError(
                "device() received an invalid combination of arguments - got "
                f"({given.__class__.__name__}), but expected one of:\n"
                " * (torch.device device)\n * (str type, int index = -1)\n"
            )

    def __str__(self) -> str:
        return self.type if self.index is None else f"{self.type}:{self.index}"

    def __repr__(self) -> str:
        index = "" if self.index is None else f", index={self.index}"
        return f"device(type='{self.type}'{index})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return _named, (str(self),)

    def __enter__(self) -> Device:
        earlier = defaults.device
        set_default_device(self)
        defaults.earlier.append(earlier)
        return self

    def __exit__(self, *exception: object) -> None:
        defaults.device = defaults.earlier.pop()


def _named(text: str) -> Device:
    return Device(text)


def _parse(text: str, index: int | None) -> tuple[str, int | None]:
    if not text:
        raise RuntimeError("Device string must not be empty")
    parts = re.fullmatch(r"([A-Za-z_]+)(?::(0|[1-9][0-9]*))?", text)
    if parts is None:
        raise RuntimeError(f"Invalid device string: '{text}'")
    if parts[1] not in _TYPES.split(", "):
        raise RuntimeError(
            f"Expected one of {_TYPES} device type at start of device string: {parts[1]}"
        )
    if index is None:
        return parts[1], int(parts[2]) if parts[2] else None
    if parts[2]:
        raise RuntimeError(
            f"type (string) must not include an index because index was passed explicitly: {text}"
        )
    if index < 0:
        raise RuntimeError("Device index must not be negative")
    return parts[1], index


CPU = Device("cpu")
CUDA = Device("cuda:0")
META = Device("meta")
"""Its tensors have shapes and no values."""


class _PretendGpu:
    """It is only a label on storages: their bytes are in ordinary memory, like any others."""

    name = "the simulated GPU"
    present = False
    meta_used = False
    """Until this or `present` is true, no call need ask which device it works on."""
    working_on: Device | None = None
    """Where the running call makes its storages. None between calls, and with the CPU alone."""


gpu = _PretendGpu()


class _Defaults:
    def __init__(self) -> None:
        self.device = CPU
        self.earlier: list[Device] = []
        """What each open `with device:` block puts back."""


defaults = _Defaults()


class working_on:
    """Make new storages on this device, inside the block."""

    def __init__(self, device: Device | None) -> None:
        self._device = device

    def __enter__(self) -> None:
        self._earlier = gpu.working_on
        if (gpu.present or gpu.meta_used) and self._device is not None:
            gpu.working_on = self._device

    def __exit__(self, *exception: object) -> None:
        gpu.working_on = self._earlier


def chosen_device(device: object) -> Device | None:
    """Like `resolve_device`, but None if the argument leaves the choice open."""
    return None if device is None else resolve_device(device)


def resolve_device(device: object) -> Device:
    """The device that a `device=` argument names, if tensors can be put there."""
    kind = "cpu" if device is None else Device(device).type
    if kind == "cpu":
        return CPU
    if kind == "meta" and policy.meta_device:
        gpu.meta_used = True
        return META
    if kind == "cuda" and gpu.present:
        if Device(device).index:
            raise Refusal(f"A second simulated GPU, {Device(device)},")
        return CUDA
    if kind in ("cuda", "xpu"):
        raise AssertionError(NO_CUDA.replace("CUDA", kind.upper()))
    if kind == "mps":
        raise RuntimeError("PyTorch is not linked with support for mps devices")
    raise Refusal(f"The {kind} device")


def get_default_device() -> Device:
    """Where new tensors are made."""
    return defaults.device


def set_default_device(device: object) -> None:
    """Choose where new tensors are made."""
    if device is not None and Device(device).type not in ("cpu", "meta"):
        raise Refusal(f"A default device of {device}")
    defaults.device = resolve_device(device)


@on_reset
def _restore() -> None:
    gpu.present, gpu.meta_used, gpu.working_on = False, False, None
    defaults.device, defaults.earlier = CPU, []
