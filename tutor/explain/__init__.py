"""The words beside the picture: captions, explained errors, fixes and warnings."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .noting import Note, notes

if TYPE_CHECKING:
    from .captions import caption
    from .fixing import Fix, fixes
    from .misconceptions import MISCONCEPTIONS, Misconception

__all__ = ["MISCONCEPTIONS", "Fix", "Misconception", "Note", "caption", "fixes", "notes"]


def __getattr__(name: str) -> Any:
    # `tensor-tutor run` needs only the notes, so the rest load on demand.
    if name in __all__:
        for module in ("misconceptions", "captions", "fixing"):
            if value := getattr(import_module(f"{__name__}.{module}"), name, None):
                return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
