"""Running only the part of a program that one function needs.

People leave prints, asserts and experiments around their answer. Those must not cost them the
exercise, so a top-level statement runs only if it makes or touches what the function uses.
"""

import __future__

import ast
import dis
import warnings
from collections.abc import Iterator
from types import CodeType
from typing import Any, NamedTuple

from tensor_tutor.tutor.runner.worker.program import FILENAME

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_LOOPS = (ast.For, ast.AsyncFor, ast.While)
_LOOPS_BY_NAME = {"map", "filter"}
_REACH_ANY_NAME = {"eval", "exec", "globals"}


class _Statement(NamedTuple):
    node: ast.stmt
    code: CodeType
    reads: set[str]
    binds: set[str]

    def contains(self, kinds: tuple[type[ast.AST], ...]) -> bool:
        return any(isinstance(node, kinds) for node in ast.walk(self.node))


class AnswerCode:
    """The statements of `source` that the function called `name` depends on."""

    def __init__(self, source: str, name: str) -> None:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, FILENAME)
            # Some syntax errors, such as a stray `return`, show only when compiling.
            whole = compile(tree, FILENAME, "exec", dont_inherit=True)
            flags = whole.co_flags & __future__.annotations.compiler_flag
            statements = [_compile(node, flags) for node in tree.body]
        self.function_names = [
            node.name[:80] for node in tree.body if isinstance(node, ast.FunctionDef)
        ][:50]
        self._needed = _needed(statements, name)

    @property
    def lines(self) -> list[int]:
        """The numbers of the lines that the needed statements fill, decorators included."""
        lines: set[int] = set()
        for node in (statement.node for statement in self._needed):
            first = min(one.lineno for one in (node, *getattr(node, "decorator_list", ())))
            lines.update(range(first, (node.end_lineno or node.lineno) + 1))
        return sorted(lines)

    def run_into(self, namespace: dict[str, Any]) -> list[Exception]:
        """Run the needed statements, carrying on past any that raise, and return those errors."""
        errors = []
        for statement in self._needed:
            try:
                exec(statement.code, namespace)
            except MemoryError:
                raise
            except Exception as error:
                errors.append(error)
        return errors

    def first_loop(self) -> int | None:
        """The first line with a loop inside a needed function."""
        nodes = (node for statement in self._needed for node in ast.walk(statement.node))
        functions = [node for node in nodes if isinstance(node, ast.FunctionDef | ast.Lambda)]
        return min((line for node in functions for line in _loop_lines(node)), default=None)


def _compile(node: ast.stmt, flags: int) -> _Statement:
    code = compile(ast.Module([node], []), FILENAME, "exec", flags, dont_inherit=True)
    instructions = list(_instructions(code))
    reads = {one.argval for one in instructions if one.opname in ("LOAD_NAME", "LOAD_GLOBAL")}
    binds = {one.argval for one in instructions if one.opname in ("STORE_NAME", "STORE_GLOBAL")}
    return _Statement(node, code, reads, binds)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _needed(statements: list[_Statement], name: str) -> list[_Statement]:
    statements = _without_leftovers(statements, name)
    # A statement that mentions a piece of data may change it, as `table.append(1)` does.
    data = {
        bound
        for statement in statements
        if not statement.contains((*_DEFINITIONS, *_IMPORTS))
        for bound in statement.binds
    }
    names = {name}
    while True:
        needed = [
            statement
            for statement in statements
            if statement.binds & names
            or (statement.reads & names & data and not isinstance(statement.node, _DEFINITIONS))
            or _imports_everything(statement.node)
            or names & _REACH_ANY_NAME
        ]
        wanted = names.union(*(statement.reads for statement in needed))
        if wanted == names:
            return needed
        names = wanted


def _without_leftovers(statements: list[_Statement], name: str) -> list[_Statement]:
    """Drop the code that tries the function out, and each draft that a later `def` replaces."""
    kept = [one for one in statements if one.contains(_DEFINITIONS) or not _calls(one.node, name)]
    drafts = [
        one for one in kept if isinstance(one.node, ast.FunctionDef) and one.node.name == name
    ]
    return [one for one in kept if one not in drafts[:-1]]


def _calls(statement: ast.stmt, name: str) -> bool:
    if isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Lambda):
        return False
    return any(_called_name(node) == name for node in ast.walk(statement))


def _called_name(node: ast.AST) -> str | None:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else None


def _imports_everything(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and node.names[0].name == "*"


def _loop_lines(function: ast.AST) -> Iterator[int]:
    for node in ast.walk(function):
        if isinstance(node, ast.comprehension):
            yield node.target.lineno
        elif isinstance(node, _LOOPS) or _called_name(node) in _LOOPS_BY_NAME:
            yield getattr(node, "lineno", 1)
