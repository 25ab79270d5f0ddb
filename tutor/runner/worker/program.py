"""Compiles and executes a learner's source, and finds places in it."""

import ast
import linecache
import sys
import types
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from tensor_tutor.tutor.trace.errors import message_of
from tensor_tutor.tutor.trace.patches import Patches

FILENAME = "<program>"

_LONGEST_MESSAGE = 10_000
_FUTURE_ANNOTATIONS = 0x1000000
"""The flag of the one import from `__future__` that still changes anything."""

CallSite = tuple[types.FrameType, int]
"""A frame, and the offset of the instruction that it was running."""


class Script:
    """`starts` are the lines on which its parts begin: its cells, or the modules after it."""

    def __init__(self, source: str, name: str = "__main__", starts: Sequence[int] = ()) -> None:
        self._source = source
        self._lines = source.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        self._bounds = [*(starts or [1]), len(self._lines) + 1]
        self._module = types.ModuleType(name)
        self._future = 0
        """What the cells so far have imported from `__future__`, as flags for the compiler."""
        self.namespace = self._module.__dict__

    def register(self, patches: Patches) -> None:
        # `inspect`, `warnings`, `pickle` and `dataclasses` look for a program in these two places.
        lines = [f"{line}\n" for line in self._lines]
        patches.set_item(linecache.cache, FILENAME, (len(self._source), None, lines, FILENAME))
        patches.set_item(sys.modules, self._module.__name__, self._module)

    def execute(self, part: int = 0, *, show_last: bool = False) -> None:
        tree = self._parse(part)
        last = tree.body[-1] if show_last and tree.body else None
        is_shown = isinstance(last, ast.Expr) and not self._ends_in_semicolon(last)
        shown = [tree.body.pop()] if is_shown else []
        codes = [compile(tree, FILENAME, "exec", self._future, dont_inherit=True)]
        self._future |= codes[0].co_flags & _FUTURE_ANNOTATIONS
        if shown:
            # In this mode, Python itself shows the value, as at its prompt.
            codes.append(compile(ast.Interactive(shown), FILENAME, "single", dont_inherit=True))
        for code in codes:
            exec(code, self.namespace)

    def code_of_module(self, part: int) -> types.CodeType:
        return compile(self._parse(part), FILENAME, "exec", dont_inherit=True)

    def _parse(self, part: int) -> ast.Module:
        start, stop = self._bounds[part : part + 2]
        text = "\n".join(self._lines[start - 1 : stop - 1])
        if "\0" in text:
            # Before 3.11.4, Python's own error for this is a ValueError.
            raise SyntaxError("source code string cannot contain null bytes")
        return ast.parse("\n" * (start - 1) + text, FILENAME)

    def _ends_in_semicolon(self, statement: ast.stmt) -> bool:
        line = self._line(statement.end_lineno or 0).encode("utf-8")
        return line[statement.end_col_offset :].lstrip().startswith(b";")

    def describe(self, error: BaseException) -> dict[str, Any]:
        """The error in the shape of a `Failure`."""
        name = type(error).__name__
        if isinstance(error, SyntaxError) and error.filename == FILENAME:
            marked = self._syntax_span(error)
            return {"kind": "syntax", "type": name, "message": str(error.msg), "span": marked}
        message = message_of(error, _LONGEST_MESSAGE)
        span = self.span(unwound(error))
        # Source can also be too deeply nested, or hold a null, for Python to compile it.
        kind = "syntax" if span is None and isinstance(error, SyntaxError) else "exception"
        return {"kind": kind, "type": name, "message": message, "span": span}

    def span(self, places: Iterable[CallSite]) -> dict[str, int] | None:
        """The source that was running at the first of these places that is in the program."""
        for frame, offset in places:
            if frame.f_code.co_filename != FILENAME:
                continue
            positions = islice(frame.f_code.co_positions(), max(offset, 0) // 2, None)
            line, end_line, column, end_column = next(positions)
            if not line or not end_line:
                line = end_line = frame.f_lineno or 1
                column = end_column = None
            return _span(
                line,
                self._characters(line, column or 0),
                end_line,
                self._characters(end_line, end_column),
            )
        return None

    def _line(self, number: int) -> str:
        return self._lines[number - 1] if 0 < number <= len(self._lines) else ""

    def _characters(self, line: int, column: int | None) -> int:
        """Compiled code counts columns in bytes of UTF-8."""
        return len(self._line(line).encode("utf-8")[:column].decode("utf-8", "ignore"))

    def _syntax_span(self, error: SyntaxError) -> dict[str, int]:
        line = min(max(error.lineno or 1, 1), len(self._lines))
        end_line = min(max(error.end_lineno or line, line), len(self._lines))
        column = min(max((error.offset or 1) - 1, 0), len(self._line(line)))
        end_column = (error.end_offset or 0) - 1
        if (end_line, end_column) <= (line, column):
            end_column = column + 1
        return _span(line, column, end_line, min(max(end_column, 0), len(self._line(end_line))))


def _span(line: int, column: int, end_line: int, end_column: int) -> dict[str, int]:
    return {"line": line, "column": column, "end_line": end_line, "end_column": end_column}


def running(frame: types.FrameType | None) -> Iterator[CallSite]:
    """The calls in progress, innermost first."""
    while frame:
        yield frame, frame.f_lasti
        frame = frame.f_back


def unwound(error: BaseException) -> list[CallSite]:
    """The calls that an error passed through, innermost first."""
    places = []
    traceback = error.__traceback__
    while traceback:
        places.append((traceback.tb_frame, traceback.tb_lasti))
        traceback = traceback.tb_next
    return places[::-1]


def display(*values: object, **_options: object) -> None:
    """What a notebook has built in: it shows each value as the end of a cell does."""
    for value in values:
        sys.displayhook(value)
