"""`torch.nn.parallel`. With no GPU to share the work, its wrapper only calls the model."""

from __future__ import annotations

from typing import Any

from .._core import Refusal
from .._core.devices import gpu
from .._missing import missing_from
from .modules.module import Module

__all__ = ["DataParallel"]
__getattr__ = missing_from("torch.nn.parallel")


class DataParallel(Module):
    """Holds a model as `.module`, so each key of its `state_dict` starts with `module.`."""

    __module__ = "torch.nn.parallel.data_parallel"

    def __init__(
        self, module: Module, device_ids: Any = None, output_device: Any = None, dim: int = 0
    ) -> None:
        super().__init__()
        if gpu.present:
            raise Refusal(f"torch.nn.DataParallel on {gpu.name}")
        self.module = module
        self.device_ids: list[int] = []

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        return self.module(*inputs, **kwargs)
