"""`torch.save` and `torch.load`, in PyTorch's own file format.

The file is a zip. `data.pkl` is a pickle in which a tensor is a layout and the number of a
storage, and `data/NUMBER` holds that storage's bytes. So views still share memory when loaded.
"""

from .._missing import missing_from
from ._loading import add_safe_globals, clear_safe_globals, get_safe_globals, load, safe_globals
from ._saving import save

__all__ = [
    "add_safe_globals",
    "clear_safe_globals",
    "get_safe_globals",
    "load",
    "safe_globals",
    "save",
]
__getattr__ = missing_from("torch.serialization")
