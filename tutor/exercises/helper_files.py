"""Puts the learner's own modules below the program that imports them, so that one text has all."""

import re
from collections.abc import Callable, Iterator

from tensor_tutor.tutor.exercises.worker.loading import HELPER_FILE
from tensor_tutor.tutor.source import Source
from tensor_tutor.tutor.source.pieces import Piece, pieces_of

_MOST_MODULES = 30
_IMPORT = re.compile(r"(?:^|[;:])[ \t]*(?:from|import) +((?:[^#(\n]|\([^()]*\))*)", re.MULTILINE)
_PATH = r"""["']([^"'\n]+)["']|(\S+)"""
# The reader has made comments of the magics.
_RUN = re.compile(rf"^# %run +(?:-\w+ +)*(?:{_PATH}).*", re.MULTILINE)
_EXEC = re.compile(rf"^exec\(open\((?:{_PATH}).*", re.MULTILINE)
_WRITE = re.compile(rf"^# %%(?:writefile|file) +(-a +)?(?:{_PATH}).*", re.MULTILINE)

Finder = Callable[[str], Source | None]
"""Gives the file that a module's name stands for, if the learner has one."""


def module_name(path: str) -> str:
    """`src/my-tools.py` is `my_tools`."""
    file = re.sub(r"(?i)[\\/]__init__\.py$|(?:\.py|\.ipynb|\.txt)+$", "", path)
    name = re.sub(r"\W", "_", re.split(r"[\\/]", file)[-1])
    return name if name.isidentifier() else f"_{name}"


def own_pieces(source: Source) -> list[list[Piece]]:
    """Cell by cell, with `%run file.py` as the import that it amounts to."""
    cells = source.cells or (source.text,)
    return pieces_of([_EXEC.sub(_as_import, _RUN.sub(_as_import, cell)) for cell in cells])


def helper_pieces(source: Source, own: list[Piece], find: Finder) -> list[Piece]:
    """Each file that `own` imports, or that those import, under its heading."""
    written = _written_files(source)
    pieces: list[Piece] = []
    asked: set[str] = set()
    waiting, room = list(_modules_named(own)), _MOST_MODULES
    while waiting and room:
        module = waiting.pop(0)
        if module in asked:
            continue
        asked.add(module)
        if file := find(module) or written.get(module):
            inside = [piece for cell in own_pieces(file) for piece in cell]
            pieces += [Piece(HELPER_FILE.format(module=module), None), *inside]
            waiting += _modules_named(inside)
            room -= 1
    return pieces


def with_helper_files(source: Source, find: Finder) -> str:
    """The program, with its lines in their places, and then its helper files."""
    own = [piece for cell in own_pieces(source) for piece in cell]
    return "\n".join(piece.text for piece in own + helper_pieces(source, own, find))


def _as_import(run: re.Match[str]) -> str:
    return f"from {module_name(run[1] or run[2])} import *"


def _modules_named(pieces: list[Piece]) -> Iterator[str]:
    for piece in pieces:
        for names in _IMPORT.findall(piece.text):
            if not re.match(r"(?:torch|numpy)(?:\.| import|$| as \w+$)", names):
                yield from re.findall(r"\w+", names)


def _written_files(source: Source) -> dict[str, Source]:
    files: dict[str, str] = {}
    for cell in source.cells or (source.text,):
        writes = list(_WRITE.finditer(cell))
        for write, following in zip(writes, [*writes[1:], None], strict=False):
            module = module_name(write[2] or write[3])
            text = cell[write.end() : following.start() if following else None]
            files[module] = (files.get(module, "") if write[1] else "") + text
    return {module: Source(text) for module, text in files.items()}
