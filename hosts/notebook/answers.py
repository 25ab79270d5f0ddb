"""A live function as a program that the checker can read, with all that it uses as it is now."""

import ast
import dis
import inspect
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any

from tensor_tutor.hosts.notebook import own_code
from tensor_tutor.hosts.notebook.literals import NotLiteral, literal
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.living import first_line


class CannotCopy(Exception):
    """Says which part of an answer cannot be handed to the checker."""


def program_of(answer: object, name: str) -> str:
    """It defines `name`. The answer keeps its line numbers, if its imports leave room for that."""
    program = _Program()
    own_name = getattr(answer, "__name__", "")
    own_name = own_name if own_name.isidentifier() else name
    program.add(own_name, answer)
    statements = [text for text, _line in program.statements]
    place = program.places[own_name]
    above = "".join(f"{text}\n" for text in statements[:place])
    gap = "\n" * (program.statements[place][1] - 1 - above.count("\n"))
    alias = [f"{name} = {own_name}"] if name != own_name else []
    return above + gap + "\n".join([*statements[place:], *alias]) + "\n"


class _Program:
    def __init__(self) -> None:
        self.statements: list[tuple[str, int]] = []
        """Each with the line on which it was written."""
        self.places: dict[str, int] = {}
        self._values: dict[str, object] = {}

    def add(self, name: str, value: object) -> None:
        if name in self._values:
            # Two functions may use one name for different things.
            if self._values[name] is not value:
                raise _cannot_copy(name)
            return
        self._values[name] = value
        definition = _definition(value)
        if definition is None:
            self._append(name, _binding(name, value))
            return
        text, line, namespace = definition
        code = compile(text, "<answer>", "exec", dont_inherit=True)
        own_name = getattr(value, "__name__", "")
        used = [(n, at_once) for n, at_once in _names(code) if n in namespace and n != own_name]
        for other in (n for n, at_once in used if at_once):
            self.add(other, namespace[other])
        if not own_name.isidentifier():
            text = f"{name} = {text}"
        elif name != own_name:
            text += f"\n{name} = {own_name}"
        self._append(name, text, line)
        for other, _at_once in used:
            self.add(other, namespace[other])

    def _append(self, name: str, text: str, line: int = 1) -> None:
        self.places[name] = len(self.statements)
        self.statements.append((text, line))


def _definition(value: Any) -> tuple[str, int, Mapping[str, object]] | None:
    """The text of a function or class of the person's own, its line, and the names that it sees."""
    is_class = isinstance(value, type)
    members = vars(value).values() if is_class else [value]
    functions = (inspect.unwrap(each) for each in members if callable(each))
    own = (f for f in functions if type(f) is FunctionType and _is_own(f.__code__))
    if (function := next(own, None)) is None:
        return None
    code = function.__code__
    namespace = dict(function.__globals__)
    for variable, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):
            namespace[variable] = cell.cell_contents
    source = own_code.text_of(code.co_filename)
    node = _node_of(code, value.__name__ if is_class else None)
    if node is None:
        return None
    if isinstance(node, ast.Lambda):
        return f"({ast.get_source_segment(source, node)})", node.lineno, namespace
    first = first_line(node)
    if node.col_offset:
        return ast.unparse(node), first, namespace
    return "\n".join(source.split("\n")[first - 1 : node.end_lineno]), first, namespace


def _is_own(code: CodeType) -> bool:
    return own_code.is_own(code.co_filename)


def _node_of(code: CodeType, owner: str | None) -> ast.stmt | ast.Lambda | None:
    """The `def` or `lambda` that this was compiled from, or the class of that name around it."""
    line = code.co_firstlineno
    ends = {(end_line, end) for _line, end_line, _column, end in code.co_positions()}
    for node in ast.walk(own_code.tree_of(code.co_filename)):
        match node:
            case ast.ClassDef(name) if name == owner:
                if node.lineno <= line <= (node.end_lineno or 0):
                    return node
            case ast.FunctionDef(name) if owner is None and name == code.co_name:
                if first_line(node) == line:
                    return node
            case ast.Lambda(body=body) if owner is None and code.co_name == "<lambda>":
                if node.lineno == line and (body.end_lineno, body.end_col_offset) in ends:
                    return node
    return None


def _names(code: CodeType) -> Iterator[tuple[str, bool]]:
    """The outer names that it reads, and whether it does so as it is defined."""
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_NAME", "LOAD_GLOBAL") and instruction.argval[:2] != "__":
            yield instruction.argval, instruction.opname == "LOAD_NAME"
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _binding(name: str, value: object) -> str:
    if isinstance(value, ModuleType):
        module = value.__name__
        if own_code.is_own(vars(value).get("__file__") or ""):
            raise _cannot_copy(name)
        return f"import {module}" if module == name else f"import {module} as {name}"
    with suppress(NotLiteral):
        return f"{name} = {literal(value)}"
    own_name = getattr(value, "__name__", name)
    for module in ("torch", "torch.nn", "torch.nn.functional", getattr(value, "__module__", "")):
        members = vars(sys.modules[module]) if module in sys.modules else {}
        for found in (own_name, name):
            if module != "__main__" and members.get(found) is value:
                return f"from {module} import {found}" + (f" as {name}" if found != name else "")
    raise _cannot_copy(name)


def _cannot_copy(name: str) -> CannotCopy:
    text = _(
        "Answers are checked apart from the notebook, and `{name}` cannot be copied there. "
        "Write the answer as a `def`, and make what it needs inside it."
    )
    return CannotCopy(text.format(name=name))
