"""Gives a talk's code the names that its earlier code made, and no more of that than it needs."""

import ast
import builtins
from collections.abc import Iterator
from dataclasses import replace

from tensor_tutor.lessons.catalog import Code
from tensor_tutor.tutor.practice.results import Run
from tensor_tutor.tutor.trace.model import Trace

_IMPORT = "import torch"


class Context:
    """The code of a talk so far."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._imports: dict[str, str] = {}
        """The statement that made each name."""
        self._fences: list[tuple[str, set[str]]] = []
        """What ran of each, and the names in it."""
        self._made: set[str] = set()

    def program(self, code: str, subject: str = "") -> str:
        """`code` alone if that runs, or else under the latest fences that supply its names.

        `subject` is an expression that must have its names too. The code is remembered.
        """
        for source in self._programs(code, subject):
            probe = f"{source}\n{subject}" if subject else source
            # A tensor called `input` is missed with no NameError, since Python has one too.
            missed = (_names(probe) - _assigned(probe)) & self._made & vars(builtins).keys()
            if not missed and not lacks_a_name(self._run(probe)):
                break
        self._remember(code, source)
        return source

    def completed(self, code: Code, subject: str = "") -> Code:
        """The same, for a lesson block."""
        own = code.source.removeprefix(f"{_IMPORT}\n")
        source = self.program(own, subject)
        added = source.count("\n") - code.source.count("\n")
        first = code.first_line and code.first_line + added
        return replace(code, source=source, first_line=first, line_offset=code.line_offset - added)

    def _programs(self, code: str, subject: str) -> Iterator[str]:
        yield code if _IMPORT in code.split("\n") else f"{_IMPORT}\n{code}"
        wanted = _names(code) | _names(subject)
        related = self._related(wanted)
        # Whatever follows a name's definition may change it, so a program is a run of the latest.
        for start in reversed(range(len(related) + 1)):
            used = wanted.union({"*"}, *(names for _code, names in related[start:]))
            needed = (line for name, line in self._imports.items() if name in used)
            imports = dict.fromkeys(needed)
            earlier = [*imports, *(fence for fence, _names in related[start:])]
            if earlier:
                yield "\n".join([_IMPORT, *earlier, code])

    def _related(self, wanted: set[str]) -> list[tuple[str, set[str]]]:
        """The fences that a chain of shared names ties to these."""
        common = {"torch", *self._imports, *vars(builtins)} - self._made
        tied = wanted - common
        while True:
            related = [(fence, names) for fence, names in self._fences if names & tied]
            grown = tied.union(*(names for _fence, names in related)) - common
            if grown == tied:
                return related
            tied = grown

    def _remember(self, code: str, source: str) -> None:
        """As in a notebook, the statements above a failing one have had their effect."""
        error, lines = self._run(source).error, code.split("\n")
        statements = _statements(code)
        if error is not None:
            failing = (error.line or 0) - (source.count("\n") - code.count("\n"))
            statements = [one for one in statements if (one.end_lineno or 0) < failing]
        kept: dict[int, str] = {}
        for one in statements:
            if isinstance(one, ast.Import | ast.ImportFrom):
                names = (alias.asname or alias.name.partition(".")[0] for alias in one.names)
                self._imports |= {name: ast.unparse(one) for name in names if name != "torch"}
            else:
                first = min(node.lineno for node in (one, *getattr(one, "decorator_list", ())))
                kept |= {n: lines[n - 1] for n in range(first, (one.end_lineno or first) + 1)}
        fence = "\n".join(kept.values())
        self._fences.append((fence, _names(fence)))
        self._made |= _assigned(fence)


def lacks_a_name(trace: Trace) -> bool:
    return trace.error is not None and trace.error.type == "NameError"


def _statements(code: str) -> list[ast.stmt]:
    try:
        return ast.parse(code).body
    except (SyntaxError, ValueError):
        return []


def _nodes(code: str) -> Iterator[ast.AST]:
    return (node for statement in _statements(code) for node in ast.walk(statement))


def _assigned(code: str) -> set[str]:
    names = set()
    for node in _nodes(code):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
    return names


def _names(code: str) -> set[str]:
    return _assigned(code) | {node.id for node in _nodes(code) if isinstance(node, ast.Name)}
