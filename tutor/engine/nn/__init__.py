"""`torch.nn`: the functions, `init` and `Parameter`. Modules are left to PyTorch."""

from .._missing import missing_from
from . import functional, init, parameter
from .parameter import Parameter

__all__ = ["Parameter", "functional", "init", "parameter"]
__getattr__ = missing_from("torch.nn")
