"""A working subset of PyTorch in pure Python. In a learner's program, this module is `torch`.

Its names are in `_torch.py`, which is loaded when the first of them is asked for. Importing
`geometry` alone therefore costs next to nothing.
"""

from importlib import import_module as _import_module
from typing import Any as _Any


def __getattr__(name: str) -> _Any:
    if name.startswith("_") and name not in ("__all__", "__version__"):
        # Python asks this before it imports a submodule.
        raise AttributeError(f"module 'torch' has no attribute '{name}'")
    value = globals()[name] = getattr(_import_module("._torch", __name__), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__getattr__("__all__")})
