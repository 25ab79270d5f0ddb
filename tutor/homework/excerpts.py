"""Cutting one answer out of a file that holds several, whatever is broken around it."""

import ast
import re
import warnings
from collections.abc import Collection
from dataclasses import dataclass

from tensor_tutor.tutor.exercises.helper_files import Finder, helper_pieces, own_pieces
from tensor_tutor.tutor.exercises.worker.loading import AnswerCode
from tensor_tutor.tutor.exercises.worker.statements import is_filler
from tensor_tutor.tutor.source import Source
from tensor_tutor.tutor.source.pieces import COMPILING, TOO_DEEP, Piece, too_tangled

_BINDING = re.compile(r"(?:^(?:def|class)\s+|\A(?=\w+\s*=))(\w+)", re.MULTILINE)


@dataclass(frozen=True)
class Excerpt:
    text: str
    is_own: bool = True
    """False if the file only imports the name, or assigns it what may not be a function."""
    cell: int | None = None
    """The number in `In [7]`, for a version that was run after the one at the bottom."""


class Script:
    """A student's file, as top-level pieces of which some may not be valid Python."""

    def __init__(self, source: Source, find: Finder = lambda _module: None) -> None:
        cells = own_pieces(source)
        self._pieces = [piece for cell in cells for piece in cell]
        self._helpers = helper_pieces(source, self._pieces, find)
        numbered = zip(cells, source.run_numbers or (None,), strict=False)
        self._run_numbers = [number for cell, number in numbered for _piece in cell]

    @property
    def broken_lines(self) -> list[str]:
        """The first line of each piece that Python cannot read."""
        return [piece.text.split("\n")[0] for piece in self._pieces if piece.error]

    def answers(self, name: str, starter: str = "") -> list[Excerpt]:
        """The code that `name` needs; or its broken `def`; or the untouched starter.

        A later `def` replaces an earlier one, as in Python, unless it is a copy of the starter.
        If a notebook ran an earlier one last, that is a second version.
        """
        drafts = {place: one for place, one in enumerate(self._pieces) if one.defines(name)}
        untouched = {
            place
            for place, piece in drafts.items()
            if not piece.error and is_starter(piece.text, starter)
        }
        attempts = [place for place in drafts if place not in untouched]
        valid = [place for place in attempts if not drafts[place].error]
        if attempts and (not valid or drafts[attempts[-1]].may_be_newer):
            return [Excerpt(drafts[attempts[-1]].text.strip() + "\n")]
        found = [self._excerpt(name, untouched if attempts else ())]
        if valid and self._run_numbers[valid[-1]]:
            latest = max(valid, key=lambda place: (self._run_numbers[place] or 0, place))
            if latest != valid[-1] and (other := self._excerpt(name, drafts.keys() - {latest})):
                found.append(Excerpt(other.text, cell=self._run_numbers[latest]))
        return [one for one in found if one]

    def _excerpt(self, name: str, left_out: Collection[int]) -> Excerpt | None:
        kept = [piece for place, piece in enumerate(self._pieces) if place not in left_out]
        kept += self._helpers
        if not any(name in piece.text for piece in kept):
            return None
        # A backslash at the end of one piece must not join it to the next.
        lines = "\n\n".join(piece.text for piece in kept if not piece.error).split("\n")
        try:
            with COMPILING:
                code = AnswerCode("\n".join(lines), name)
            needed, unbound = code.lines, code.unbound
        except (SyntaxError, *TOO_DEEP):
            raise too_tangled() from None
        if not code.is_bound:
            return None
        text = "".join(
            ("\n" if place and number != needed[place - 1] + 1 else "") + lines[number - 1] + "\n"
            for place, number in enumerate(needed)
        )
        return Excerpt(text + _broken_helpers(unbound, kept), code.is_defined)

    def typed(self, name: str) -> str | None:
        """What the last line that fills in `name` gives it, in quotes or not. None if none does."""
        assigns = re.compile(rf"{re.escape(name)}\s*=(?!=)(.*)", re.DOTALL)
        found = (assigns.match(piece.text) for piece in self._pieces)
        values = [" ".join(re.sub("#.*", "", one[1]).split()).strip("\"' ") for one in found if one]
        return next(filter(None, reversed(values)), "") if values else None

    def function_names(self) -> list[str]:
        text = "\n".join(piece.text for piece in self._pieces)
        return re.findall(r"^(?:def|class)\s+(\w+)", text, re.MULTILINE)


def _broken_helpers(unbound: set[str], pieces: list[Piece]) -> str:
    """The unreadable pieces that would define these names, so that the verdict names the cause."""
    broken = (one for one in pieces if one.error and unbound & set(_BINDING.findall(one.text)))
    return "".join(f"\n{piece.text.strip()}\n" for piece in broken)


def is_starter(code: str, starter: str) -> bool:
    """Whether `code` does nothing that the starter does not, comments and imports apart."""
    mine = _deeds(code)
    return bool(mine) and mine <= _deeds(starter) | {""}


def _deeds(code: str) -> set[str]:
    """Each statement as text, which is empty for a function that does nothing."""
    try:
        with COMPILING, warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
        deeds = set()
        for node in tree.body:
            if isinstance(node, ast.FunctionDef):
                node.body = [step for step in node.body if not is_filler(step)]
                deeds.add(ast.dump(node) if node.body else "")
            elif not (is_filler(node) or isinstance(node, ast.Import | ast.ImportFrom)):
                deeds.add(ast.dump(node))
        return deeds
    except (SyntaxError, *TOO_DEEP):
        return set()
