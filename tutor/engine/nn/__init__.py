"""`torch.nn`: the functions and `Parameter`. Modules and layers are left to PyTorch."""

from .._missing import missing_from
from . import functional, parameter
from .parameter import Parameter

__all__ = ["Parameter", "functional", "parameter"]
__getattr__ = missing_from("torch.nn")
