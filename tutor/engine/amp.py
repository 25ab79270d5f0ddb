"""`torch.amp`, as far as it does nothing: when it is switched off, or its GPU is not there."""

from __future__ import annotations

from contextlib import ContextDecorator
from typing import Any, Self, TypeVar

from ._core import DType, Refusal, warn
from ._core.devices import gpu
from ._missing import missing_from, refuse_the_rest

__all__ = ["GradScaler", "autocast"]
__getattr__ = missing_from("torch.amp")

Outputs = TypeVar("Outputs")


def _stay_off(name: str, device: object, enabled: bool, warning: str) -> None:
    if enabled and device == "cuda" and not gpu.present:
        warn(warning)
    elif enabled or device not in ("cpu", "cuda", "mps"):
        raise Refusal(f"torch.amp.{name} on {device}")


def _warn_of_old_name(name: str) -> None:
    warn(
        f"`torch.cuda.amp.{name}(args...)` is deprecated. "
        f"Please use `torch.amp.{name}('cuda', args...)` instead.",
        FutureWarning,
    )


class autocast(ContextDecorator):
    """A block in which PyTorch would compute in half precision."""

    __module__ = "torch.amp.autocast_mode"

    def __init__(
        self,
        device_type: str,
        dtype: DType | None = None,
        enabled: bool = True,
        cache_enabled: bool | None = None,
    ) -> None:
        warning = "CUDA is not available or torch_xla is imported. Disabling autocast."
        _stay_off("autocast", device_type, enabled, warning)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        """Nothing was changed."""


class GradScaler:
    """Would scale a loss up so that half-precision gradients survive. Off, it passes all on."""

    __module__ = "torch.amp.grad_scaler"

    def __init__(
        self,
        device: str = "cuda",
        init_scale: float = 2.0**16,
        growth_factor: float = 2.0,
        backoff_factor: float = 0.5,
        growth_interval: int = 2000,
        enabled: bool = True,
    ) -> None:
        warning = "torch.cuda.amp.GradScaler is enabled, but CUDA is not available.  Disabling."
        _stay_off("GradScaler", device, enabled, warning)

    def scale(self, outputs: Outputs) -> Outputs:
        return outputs

    def unscale_(self, optimizer: object) -> None:
        """The gradients were never scaled."""

    def step(self, optimizer: Any, *args: Any, **kwargs: Any) -> Any:
        return optimizer.step(*args, **kwargs)

    def update(self, new_scale: object = None) -> None:
        """The scale stays 1."""

    def get_scale(self) -> float:
        return 1.0

    def is_enabled(self) -> bool:
        return False

    def state_dict(self) -> dict[str, Any]:
        return {}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """There is no state to restore."""


refuse_the_rest(GradScaler, "torch.amp.GradScaler")


class CudaAutocast(autocast):
    """`torch.cuda.amp.autocast`."""

    def __init__(
        self, enabled: bool = True, dtype: DType | None = None, cache_enabled: bool = True
    ) -> None:
        _warn_of_old_name("autocast")
        super().__init__("cuda", dtype, enabled, cache_enabled)


class CudaGradScaler(GradScaler):
    """`torch.cuda.amp.GradScaler`."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        _warn_of_old_name("GradScaler")
        super().__init__("cuda", *args, **kwargs)
