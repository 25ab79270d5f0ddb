"""The learner's source as a tree: from a running instruction to its expression and its text."""

import _thread
import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from types import CodeType

SourceRange = tuple[int, int, int, int]
"""Line, column, end line and end column, as in `model.Span`."""

_LONGEST_LABEL = 48
_PARSING = _thread.allocate_lock()
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class Syntax:
    """One program. Python counts columns in UTF-8 bytes; everything given out counts characters."""

    def __init__(self, source: str) -> None:
        self.source = ""
        self.tree = ast.Module(body=[], type_ignores=[])
        self._lines: list[str] = []
        self._starts = [0]
        self._parents: dict[ast.AST, ast.AST] = {}
        self._ending_at: dict[tuple[int, int], list[ast.expr | ast.stmt]] = {}
        self.extend(source)

    def extend(self, source: str) -> int:
        """Add whole statements on the next line. Gives the number of lines before them."""
        before = len(self._lines)
        self.source += source
        # `str.splitlines` also breaks at form feeds and U+2028, where Python's parser does not.
        self._lines += _LINE.findall(source)
        for line in self._lines[before:]:
            self._starts.append(self._starts[-1] + len(line))
        tree = parse("\n" * before + source) or ast.Module(body=[], type_ignores=[])
        for node in ast.walk(tree):
            parent = self.tree if node is tree else node
            self._parents.update(dict.fromkeys(ast.iter_child_nodes(node), parent))
            if isinstance(node, ast.expr | ast.stmt):
                end = (node.end_lineno or 0, node.end_col_offset or 0)
                self._ending_at.setdefault(end, []).append(node)
        self.tree.body += tree.body
        return before

    def shift(self, code: CodeType, line: int) -> int:
        """What to add to a line of `code`, to get its number here."""
        return 0

    def parent(self, node: ast.AST) -> ast.AST | None:
        return self._parents.get(node)

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while (parent := self.parent(node)) is not None:
            yield parent
            node = parent

    def place(self, node: ast.expr | ast.stmt) -> SourceRange:
        end_line = node.end_lineno or node.lineno
        return (
            node.lineno,
            self._characters(node.lineno, node.col_offset),
            end_line,
            self._characters(end_line, node.end_col_offset or 0),
        )

    def whole_line(self, number: int) -> SourceRange:
        line = self._line(number).rstrip()
        return number, len(line) - len(line.lstrip()), number, len(line)

    def indent(self, number: int) -> str:
        line = self._line(number)
        return line.removesuffix(line.lstrip(" \t"))

    def offsets(self, place: SourceRange) -> tuple[int, int]:
        """Where a place starts and stops in the whole source."""
        line, column, end_line, end_column = place
        last = len(self._starts) - 1
        start, stop = (self._starts[max(0, min(number - 1, last))] for number in (line, end_line))
        return start + column, stop + end_column

    def text(self, node: ast.expr | ast.stmt) -> str:
        start, stop = self.offsets(self.place(node))
        return self.source[start:stop]

    def label(self, node: ast.expr | ast.stmt) -> str:
        """An expression on one short line."""
        text = self.text(node)
        if "\n" in text:
            text = ast.unparse(node).partition("\n")[0]
        if len(text) <= _LONGEST_LABEL:
            return text
        half = _LONGEST_LABEL // 2
        return f"{text[: half - 1]}…{text[-half:]}"

    def node_at(self, place: SourceRange) -> ast.expr | ast.stmt | None:
        """The innermost node that fills `place` exactly."""
        _line, _column, end_line, end_column = place
        end = (end_line, len(self._line(end_line)[:end_column].encode("utf-8", "replace")))
        nodes = [node for node in self._ending_at.get(end, ()) if self.place(node) == place]
        return nodes[-1] if nodes else None

    def running(self, code: CodeType, instruction: int) -> ast.expr | ast.stmt | None:
        """The node that the instruction at a byte offset of `code` was compiled from."""
        positions = next(islice(code.co_positions(), max(instruction, 0) // 2, None), None)
        if positions is None:
            return None
        line, end_line, column, end_column = positions
        if line is None or end_line is None or column is None or end_column is None:
            return None
        shift = self.shift(code, line)
        line, end_line = line + shift, end_line + shift
        # In a method chain over several lines, Python starts the call at the method's name. So
        # take the innermost node that has this end, and starts here or earlier.
        nodes = [
            node
            for node in self._ending_at.get((end_line, end_column), ())
            if (node.lineno, node.col_offset) <= (line, column)
        ]
        return nodes[-1] if nodes else None

    def _line(self, number: int) -> str:
        return self._lines[number - 1] if 0 < number <= len(self._lines) else ""

    def _characters(self, line: int, byte_count: int) -> int:
        encoded = self._line(line).encode("utf-8", "replace")
        return len(encoded[:byte_count].decode("utf-8", "ignore"))


def parse(source: str) -> ast.Module | None:
    """The tree, or None: whoever runs the program reports its syntax errors and warnings."""
    try:
        # The warning filters belong to the whole process, and a server parses in many threads.
        with _PARSING, warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def parsable(source: str, starts: Sequence[int]) -> str:
    """With empty lines for each part that has a syntax error. Parts begin on the lines `starts`."""
    if len(starts) < 2:
        return source
    lines = _LINE.findall(source)
    for start, stop in pairwise([*starts, len(lines) + 1]):
        part = lines[start - 1 : stop - 1]
        if parse("".join(part)) is None:
            lines[start - 1 : stop - 1] = ["\n"] * len(part)
    return "".join(lines)
