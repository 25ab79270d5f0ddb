"""The words beside the picture: captions, explained errors, fixes and warnings."""

from .captions import caption
from .fixing import Fix, fixes
from .misconceptions import MISCONCEPTIONS, Misconception
from .noting import Note, notes

__all__ = ["MISCONCEPTIONS", "Fix", "Misconception", "Note", "caption", "fixes", "notes"]
