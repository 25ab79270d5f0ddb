"""`torch.nn`: modules, the functions that they call, and the first values of their weights."""

from .._lazy import names_in, on_demand
from . import functional, init, modules, parameter
from .parameter import Buffer, Parameter

_LATER = {
    ".": "parallel utils",
    ".modules": " ".join(names_in(modules.CLASSES)),
    ".parallel": "DataParallel",
    ".parameter": "UninitializedBuffer UninitializedParameter",
}

__all__ = ["Buffer", "Parameter", "functional", "init", "modules", "parameter", *names_in(_LATER)]  # noqa: PLE0604
__getattr__ = on_demand(__name__, _LATER)
