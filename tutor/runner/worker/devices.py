"""Finds PyTorch's GPUs."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tensor_tutor.tutor.runner.worker.session import Session


def available(torch: Any) -> list[str]:
    found = ["cpu"]
    count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    found += ["cuda"] if count == 1 else [f"cuda:{index}" for index in range(count)]
    if torch.backends.mps.is_available():
        found.append("mps")
    return found


def exists(torch: Any, device: str) -> bool:
    """`cuda` and `cuda:0` are the same device."""
    return device.removesuffix(":0") in [name.removesuffix(":0") for name in available(torch)]


def list_devices(payload: None, session: "Session") -> list[str]:
    return available(session.torch)
