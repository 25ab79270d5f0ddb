"""A file's top-level statements, and the names that each reads, binds and changes."""

import __future__

import ast
import dis
import inspect
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType
from typing import Literal

from tensor_tutor.tutor.runner.worker.program import FILENAME

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")
_RUN_AT_ONCE = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
_ONLY_SHOW = ("print", "display")
# They make a function faster or check its annotations, and leave what it computes alone.
_WRAPPER = re.compile(
    r"torch\.compile|torch\.compiler\.(compile|disable)"
    r"|torch\.jit\.(script|script_if_tracing|trace|export|ignore)"
    r"|jaxtyping\.jaxtyped|beartype\.beartype|typeguard\.typechecked"
)


@dataclass
class Statement:
    node: ast.stmt
    code: CodeType
    lines: range
    """For one under `if __name__ == "__main__":`, those of the whole block."""
    guarded: bool
    kind: Literal["import", "definition", "data"]
    reads_now: set[str] = field(default_factory=set)
    reads_later: set[str] = field(default_factory=set)
    """In the bodies of its functions."""
    binds: set[str] = field(default_factory=set)
    binds_later: set[str] = field(default_factory=set)
    """With `global`, in the bodies of its functions."""
    stores_into: set[str] = field(default_factory=set)
    """As `table[0] = 1` does."""
    hands_on: set[str] = field(default_factory=set)
    """To a call that is made for its effect, as `table.append(1)` and `fill(table)` are."""
    changes_later: set[str] = field(default_factory=set)
    """By a store or a method, in the bodies of its functions."""
    words: set[str] = field(default_factory=set)
    """Every global name, attribute and part of a module's name."""
    wrappers: set[str] = field(default_factory=set)
    """The names by which it reached the wrappers that were taken off."""

    @property
    def imports_everything(self) -> bool:
        return isinstance(self.node, ast.ImportFrom) and self.node.names[0].name == "*"

    @property
    def is_constant(self) -> bool:
        """Whether it assigns numbers or text, which nothing can change."""
        parts = (ast.Constant, ast.Tuple, ast.UnaryOp, ast.unaryop, ast.Load)
        value = self.node.value if isinstance(self.node, ast.Assign | ast.AnnAssign) else None
        return value is not None and all(isinstance(one, parts) for one in ast.walk(value))

    @property
    def is_stub(self) -> bool:
        return isinstance(self.node, ast.FunctionDef) and all(map(is_filler, self.node.body))

    @property
    def replaces(self) -> bool:
        """Whether what it binds owes nothing to earlier values, unless it reads them."""
        if isinstance(self.node, ast.Import):
            return bool(self.node.names[0].asname) or "." not in self.node.names[0].name
        return isinstance(self.node, (*DEFINITIONS, ast.ImportFrom, ast.Assign, ast.AnnAssign))


def statements_of(body: list[ast.stmt]) -> list[Statement]:
    """Each import of one name, and each line under a main guard, is a statement of its own."""
    parts = [(part, top) for top in body for part in _parts(top)]
    imported = dict(_full_names([part for part, _top in parts]))
    statements = [_statement(part, top, imported) for part, top in parts]
    used = set().union(*(one.words for one in statements if one.kind != "import"))
    return [one for one in statements if not _is_idle_submodule(one.node, used)]


def _parts(node: ast.stmt) -> Iterator[ast.stmt]:
    if isinstance(node, ast.If) and _is_guard(node):
        for inner in (*node.body, *node.orelse):
            yield from _parts(inner)
    elif isinstance(node, ast.Import):
        yield from (ast.copy_location(ast.Import([one]), node) for one in node.names)
    elif isinstance(node, ast.ImportFrom):
        for one in node.names:
            yield ast.copy_location(ast.ImportFrom(node.module, [one], node.level), node)
    else:
        yield node


def _is_guard(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) in _GUARDS


def _is_idle_submodule(node: ast.stmt, used: set[str]) -> bool:
    """`import torch.utils.tensorboard` binds `torch`, which every answer needs and already has."""
    if not isinstance(node, ast.Import) or node.names[0].asname:
        return False
    package, *inside = node.names[0].name.split(".")
    return package == "torch" and bool(inside) and inside[-1] not in used


def _full_names(nodes: list[ast.stmt]) -> Iterator[tuple[str, str]]:
    for node in nodes:
        if isinstance(node, _IMPORTS):
            (one,) = node.names
            package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield one.asname or one.name, package + one.name


def _statement(node: ast.stmt, top: ast.stmt, imported: dict[str, str]) -> Statement:
    first = min(one.lineno for one in (top, *getattr(top, "decorator_list", ())))
    unwrapping = _Unwrapping(imported)
    node = unwrapping.visit(node)
    # Annotations are never evaluated, so a library that only they use need not be installed.
    flags = __future__.annotations.compiler_flag
    code = compile(ast.Module([node], []), FILENAME, "exec", flags, dont_inherit=True)
    lines = range(first, (top.end_lineno or first) + 1)
    statement = Statement(node, code, lines, _is_guard(top), "data", wrappers=unwrapping.names)
    _note_names(statement, code, later=False)
    inside = list(running_at_once(node))
    if any(isinstance(one, DEFINITIONS) for one in inside):
        statement.kind = "definition"
    elif any(isinstance(one, _IMPORTS) for one in inside):
        statement.kind = "import"
    for one in inside:
        statement.stores_into.update(_stored_into(one))
        if (call := _call_for_effect(one)) and _dotted(call.func) not in _ONLY_SHOW:
            statement.hands_on.update(n.id for n in ast.walk(call) if isinstance(n, ast.Name))
    if statement.reads_later:
        for one in ast.walk(node):
            called = _root(call.func) if (call := _call_for_effect(one)) else []
            statement.changes_later |= statement.reads_later & {*_stored_into(one), *called}
    return statement


def _note_names(statement: Statement, code: CodeType, *, later: bool) -> None:
    statement.words.update(part for name in code.co_names for part in name.split("."))
    for one in dis.get_instructions(code):
        if one.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
            (statement.reads_later if later else statement.reads_now).add(one.argval)
        elif one.opname == "STORE_GLOBAL" or (
            one.opname == "STORE_NAME" and code is statement.code
        ):
            (statement.binds_later if later else statement.binds).add(one.argval)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            is_function = bool(inner.co_flags & inspect.CO_NEWLOCALS)
            waits = is_function and inner.co_name not in _RUN_AT_ONCE
            _note_names(statement, inner, later=later or waits)


def _stored_into(node: ast.AST) -> list[str]:
    is_store = isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(
        node.ctx, ast.Load
    )
    return _root(node) if is_store else []


def _root(node: ast.AST) -> list[str]:
    """`a`, for `a.b[0].c`."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) else []


def _call_for_effect(node: ast.AST) -> ast.Call | None:
    return node.value if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) else None


def is_filler(statement: ast.stmt) -> bool:
    """`pass`, `...` or a docstring."""
    is_constant = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_constant or isinstance(statement, ast.Pass)


def running_at_once(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all below it, apart from what is inside a function or a class."""
    yield node
    if not isinstance(node, (*DEFINITIONS, ast.Lambda)):
        for child in ast.iter_child_nodes(node):
            yield from running_at_once(child)


def _dotted(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


class _Unwrapping(ast.NodeTransformer):
    """Takes off compilers and type checkers, which need a C++ compiler, a file or a library."""

    def __init__(self, imported: dict[str, str]) -> None:
        self._imported = imported
        self.names: set[str] = set()

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.ClassDef) -> ast.AST:
        node.decorator_list = [one for one in node.decorator_list if not self._wraps(one)]
        return self.generic_visit(node)

    visit_ClassDef = visit_FunctionDef

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        return node.args[0] if node.args and self._wraps(node.func) else node

    def _wraps(self, node: ast.expr) -> bool:
        root, dot, rest = _dotted(node.func if isinstance(node, ast.Call) else node).partition(".")
        if not _WRAPPER.fullmatch(self._imported.get(root, root) + dot + rest):
            return False
        self.names.add(root)
        return True
