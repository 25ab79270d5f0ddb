"""Cuts a program into top-level pieces, so that a syntax error spoils only the one it is in."""

import re
import threading
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..i18n import _
from .errors import SourceError
from .newer_python import may_be_newer

_STATEMENT_START = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_STILL_OPEN = re.compile("never closed|unexpected EOF|unterminated string")
_TRIPLE_QUOTE = re.compile("'{3}|\"{3}")
_DEFINITION = re.compile(r"^(?:async def|def|class) ", re.MULTILINE)
_MOST_WORK = 5_000_000
"""Characters that may be compiled in search of the statements of one file."""
_WORK_OF_STARTING = 1000
TOO_DEEP = (ValueError, RecursionError, MemoryError, OverflowError)

# The warning filters belong to the whole process.
COMPILING = threading.Lock()


@dataclass(frozen=True)
class Piece:
    text: str
    error: str | None

    @property
    def may_be_newer(self) -> bool:
        """Whether a newer Python might accept what this one does not."""
        return self.error is not None and may_be_newer(self.text, self.error)

    def defines(self, name: str) -> bool:
        return bool(re.search(rf"(?m)^(?:def|class)\s+{re.escape(name)}\b", self.text))

    @property
    def if_valid(self) -> str:
        """The text, or as many empty lines."""
        return "\n" * self.text.count("\n") if self.error else self.text


def pieces_of(cells: Sequence[str]) -> list[list[Piece]]:
    """For each cell. Joined by line breaks, they are its text again."""
    cutter = _Cutter()
    return [list(cutter.pieces(cell.split("\n"))) for cell in cells]


def too_tangled() -> SourceError:
    return SourceError(_("The code is too tangled to find the answers in it."))


class _Cutter:
    def __init__(self) -> None:
        self._work_left = _MOST_WORK

    def pieces(self, lines: list[str]) -> Iterator[Piece]:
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

    def _compiled(self, text: str) -> Piece:
        """Compiling runs nothing, and finds what parsing misses, such as a stray `return`."""
        self._work_left -= len(text) + _WORK_OF_STARTING
        if self._work_left < 0:
            raise too_tangled()
        try:
            with COMPILING, warnings.catch_warnings(action="ignore"):
                compile(text, "answer", "exec", dont_inherit=True)
        except SyntaxError as error:
            return Piece(text, error.msg)
        except TOO_DEEP as error:
            return Piece(text, type(error).__name__)
        return Piece(text, None)


def _next_end(piece: Piece, runs: list[str], last: int) -> int | None:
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
