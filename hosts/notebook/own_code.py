"""Tells the person's own files and cells from libraries, and reads them."""

import ast
import linecache
import os
import sysconfig
from functools import lru_cache
from pathlib import Path

from tensor_tutor.hosts.notebook import kernel
from tensor_tutor.tutor.trace.syntax import parse

_PACKAGE = Path(__file__).parents[2]
_LIBRARIES = tuple(
    os.path.join(folder, "")
    for folder in (
        sysconfig.get_path("stdlib"),
        *(str(_PACKAGE / name) for name in ("hosts", "lessons", "tutor", "visual")),
    )
)


@lru_cache(maxsize=4096)
def is_own(filename: str) -> bool:
    """Whether this is a cell or a file that is not installed, and whose text can be had."""
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(Path(filename).parts)
    if is_installed or filename.startswith((*_LIBRARIES, "<frozen ")):
        return False
    return bool(linecache.getlines(filename))


def text_of(filename: str) -> str:
    return "".join(linecache.getlines(filename))


def tree_of(filename: str) -> ast.Module:
    return parse(text_of(filename)) or ast.Module([], [])


def title_of(filename: str) -> str:
    """`In [3]` for a cell, or else the file's name."""
    counts = getattr(getattr(kernel.shell(), "compile", None), "_filename_map", {})
    return f"In [{counts[filename]}]" if filename in counts else os.path.basename(filename)


class _OwnFiles:
    def __contains__(self, filename: object) -> bool:
        return isinstance(filename, str) and is_own(filename)


OWN_FILES = _OwnFiles()
