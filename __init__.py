"""Tensor Tutor: learn PyTorch tensors by watching their memory move.

In a notebook, `%load_ext tensor_tutor`. docs/notebook.md describes the names below.
"""

# Every worker imports this package, so it imports nothing, not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from tensor_tutor.hosts.notebook.checking import check
    from tensor_tutor.hosts.notebook.showing import show
    from tensor_tutor.hosts.notebook.tables import shapes
    from tensor_tutor.hosts.notebook.watching import watch

__all__ = ["check", "shapes", "show", "watch"]

_HOMES = {
    "check": "checking",
    "shapes": "tables",
    "show": "showing",
    "watch": "watching",
    "load_ipython_extension": "extension",
    "unload_ipython_extension": "extension",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"{__name__}.hosts.notebook.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
