"""The place where a storage lives."""

from __future__ import annotations

from .errors import Refusal


class Device:
    """A device, such as `torch.device("cpu")`."""

    def __init__(self, type: str, index: int | None = None) -> None:
        self.type = type
        self.index = index

    def __str__(self) -> str:
        return self.type if self.index is None else f"{self.type}:{self.index}"


CPU = Device("cpu")


def resolve_device(device: object) -> Device:
    """The device that a `device=` argument names, if tensors can be put there."""
    if device is None or str(device) == "cpu":
        return CPU
    raise Refusal(f"The device {device}")
