"""Cutting one answer out of a file that holds several, whatever is broken around it."""

import ast
import re
import threading
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

from tensor_tutor.tutor.exercises.worker.loading import AnswerCode
from tensor_tutor.tutor.homework.files import Unreadable
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.source import Source

_STATEMENT_START = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_STILL_OPEN = re.compile("never closed|unexpected EOF|unterminated string")
_TRIPLE_QUOTE = re.compile("'{3}|\"{3}")
_DEFINITION = re.compile(r"^(?:async def|def|class) ", re.MULTILINE)
_FUTURE = re.compile(r"from __future__ import annotations\b")
_MOST_WORK = 5_000_000
"""Characters that may be compiled in search of the statements of one file."""
_WORK_OF_STARTING = 1000
_TOO_DEEP = (ValueError, RecursionError, MemoryError, OverflowError)

# The warning filters belong to the whole process.
_COMPILING = threading.Lock()


@dataclass(frozen=True)
class _Piece:
    text: str
    error: str | None


class Script:
    """A student's file, as top-level pieces of which some may not be valid Python."""

    def __init__(self, source: Source) -> None:
        self._work_left = _MOST_WORK
        cells = source.cells or (source.text,)
        pieces = [piece for cell in cells for piece in self._pieces(cell.split("\n"))]
        self._lazy_annotations = any(_FUTURE.match(piece.text) for piece in pieces)
        self._pieces_in_order = [
            one for one in pieces if not one.text.startswith("from __future__")
        ]

    @property
    def broken_lines(self) -> list[str]:
        """The first line of each piece that Python cannot read."""
        return [piece.text.split("\n")[0] for piece in self._pieces_in_order if piece.error]

    def answer(self, name: str, starter: str = "") -> str | None:
        """The code that `name` needs; its broken `def`; the untouched starter; or else None.

        A later `def` replaces an earlier one, as in Python, unless it is a copy of the starter.
        """
        defines = re.compile(rf"^def\s+{re.escape(name)}\b", re.MULTILINE)
        drafts = [piece for piece in self._pieces_in_order if defines.search(piece.text)]
        untouched = [
            piece for piece in drafts if not piece.error and is_starter(piece.text, starter)
        ]
        attempts = [piece for piece in drafts if piece not in untouched]
        if attempts and all(piece.error for piece in attempts):
            return attempts[-1].text.strip() + "\n"
        left_out = set(untouched if attempts else ())
        kept = [one.text for one in self._pieces_in_order if not one.error and one not in left_out]
        # A backslash at the end of one piece must not join it to the next.
        lines = "\n\n".join(kept).split("\n")
        try:
            with _COMPILING:
                needed = AnswerCode("\n".join(lines), name).lines
        except (SyntaxError, *_TOO_DEEP):
            raise _too_tangled() from None
        excerpt = "".join(
            ("\n" if place and number != needed[place - 1] + 1 else "") + lines[number - 1] + "\n"
            for place, number in enumerate(needed)
        )
        if not re.search(rf"\b{re.escape(name)}\b", excerpt):
            return None
        return ("from __future__ import annotations\n" if self._lazy_annotations else "") + excerpt

    def typed(self, name: str) -> str | None:
        """What the last line that fills in `name` gives it, in quotes or not. None if none does."""
        assigns = re.compile(rf"{re.escape(name)}\s*=(?!=)(.*)", re.DOTALL)
        found = (assigns.match(piece.text) for piece in self._pieces_in_order)
        values = [" ".join(re.sub("#.*", "", one[1]).split()).strip("\"' ") for one in found if one]
        return next(filter(None, reversed(values)), "") if values else None

    def function_names(self) -> list[str]:
        text = "\n".join(piece.text for piece in self._pieces_in_order)
        return re.findall(r"^def\s+(\w+)", text, re.MULTILINE)

    def _pieces(self, lines: list[str]) -> Iterator[_Piece]:
        """A line that starts at the margin begins a piece, unless something is still open."""
        starts = [
            number
            for number, line in enumerate(lines)
            if number == 0 or _STATEMENT_START.match(line)
        ]
        ends = [*starts[1:], len(lines)]
        runs = ["\n".join(lines[start:end]) for start, end in zip(starts, ends, strict=True)]
        place = 0
        while place < len(runs):
            first = self._compiled(runs[place])
            piece, last = first, place
            while (end := _next_end(piece, runs, last)) is not None:
                piece, last = self._compiled("\n".join(runs[place : end + 1])), end
            if piece.error:
                piece, last = first, place
            yield piece
            place = last + 1

    def _compiled(self, text: str) -> _Piece:
        """Compiling runs nothing, and finds what parsing misses, such as a stray `return`."""
        self._work_left -= len(text) + _WORK_OF_STARTING
        if self._work_left < 0:
            raise _too_tangled()
        try:
            with _COMPILING, warnings.catch_warnings(action="ignore"):
                compile(text, "answer", "exec", dont_inherit=True)
        except SyntaxError as error:
            return _Piece(text, error.msg)
        except _TOO_DEEP as error:
            return _Piece(text, type(error).__name__)
        return _Piece(text, None)


def _next_end(piece: _Piece, runs: list[str], last: int) -> int | None:
    """The run after `last` with which an unfinished piece might be whole, if there is one."""
    if piece.error is None or last + 1 == len(runs):
        return None
    if "unterminated triple" in piece.error:
        later = range(last + 1, len(runs))
        return next((place for place in later if _TRIPLE_QUOTE.search(runs[place])), None)
    if piece.text.startswith("@") and not _DEFINITION.search(piece.text):
        return last + 1
    goes_on = _STILL_OPEN.search(piece.error) and not _DEFINITION.match(runs[last + 1])
    return last + 1 if goes_on else None


def is_starter(code: str, starter: str) -> bool:
    """Whether `code` does nothing that the starter does not, comments and imports apart."""
    mine = _deeds(code)
    return bool(mine) and mine <= _deeds(starter) | {""}


def _deeds(code: str) -> set[str]:
    """Each statement as text, which is empty for a function that does nothing."""
    try:
        with _COMPILING, warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
        deeds = set()
        for node in tree.body:
            if isinstance(node, ast.FunctionDef):
                node.body = [step for step in node.body if not _is_filler(step)]
                deeds.add(ast.dump(node) if node.body else "")
            elif not (_is_filler(node) or isinstance(node, ast.Import | ast.ImportFrom)):
                deeds.add(ast.dump(node))
        return deeds
    except (SyntaxError, *_TOO_DEEP):
        return set()


def _is_filler(statement: ast.stmt) -> bool:
    is_constant = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_constant or isinstance(statement, ast.Pass)


def _too_tangled() -> Unreadable:
    return Unreadable(_("The code is too tangled to find the answers in it."))
