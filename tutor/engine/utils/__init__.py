"""`torch.utils`, of which the engine has `data`."""

from .._lazy import on_demand

__all__ = ["data"]  # noqa: F822
__getattr__ = on_demand(__name__, {".": "data"})
