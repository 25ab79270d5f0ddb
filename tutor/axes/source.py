"""The learner's source, asked what ran before a place in it and what a variable was given."""

import ast
from collections.abc import Iterator
from functools import cached_property

from ..trace.model import Span
from ..trace.syntax import Syntax

Function = ast.FunctionDef | ast.AsyncFunctionDef

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_OUT_OF_ORDER = (ast.For, ast.While, ast.Try)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_FURTHEST = 64
"""How many statements back a reading of a shape is looked for."""


class Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self.syntax = Syntax(text)
        self._stores: dict[ast.AST, frozenset[str]] = {}
        self._places: dict[ast.AST, tuple[list[ast.stmt], int] | None] = {}

    def node(self, span: Span) -> ast.expr | ast.stmt | None:
        return self.syntax.node_at((span.line, span.column, span.end_line, span.end_column))

    def function(self, node: ast.AST) -> Function | None:
        scope = next((a for a in self.syntax.ancestors(node) if isinstance(a, _SCOPES)), None)
        return scope if isinstance(scope, Function) else None

    def earlier(self, node: ast.AST) -> list[ast.stmt]:
        """The latest statements that are sure to have run before `node`, in order.

        The whole module stands for the end of the program.
        """
        found: list[ast.stmt] = []
        for statement, around in self._backwards(node):
            if len(found) == _FURTHEST:
                break
            if not around and isinstance(statement, ast.stmt):
                found.append(statement)
        return found[::-1]

    def last_store(self, name: str, node: ast.AST) -> ast.AST | None:
        """What last may have changed a variable, in its function, before `node` runs."""
        return next((each for each, _ in self._backwards(node) if name in self._stored(each)), None)

    def unchanged(self, name: str, since: ast.stmt, node: ast.AST) -> bool:
        """Whether a variable holds at `node` what it held when `since` began."""
        store = self.last_store(name, node)
        return store is None or _start(store) < _start(since)

    def value(self, name: str, node: ast.AST) -> ast.expr | None:
        """The expression that a variable is sure to have been given."""
        store = self.last_store(name, node)
        if store is None and (function := self.function(node)):
            is_local = any(name in self._stored(each) for each in function.body)
            if is_local or any(each.arg == name for each in parameters(function)):
                return None
            stores = [each for each in self.syntax.tree.body if name in self._stored(each)]
            store = stores[0] if len(stores) == 1 else None
        match store:
            case ast.Assign(targets=[ast.Name()]) | ast.AnnAssign(target=ast.Name()):
                return store.value
        return None

    def attribute(self, name: str, node: ast.AST) -> ast.expr | None:
        """The one expression that the class around `node` gives to `self.name`."""
        owner = next((a for a in self.syntax.ancestors(node) if isinstance(a, ast.ClassDef)), None)
        given = self._attributes.get((owner, name), [])
        return given[0] if len(given) == 1 else None

    @cached_property
    def _attributes(self) -> dict[tuple[ast.ClassDef | None, str], list[ast.expr]]:
        found: dict[tuple[ast.ClassDef | None, str], list[ast.expr]] = {}
        for owner in ast.walk(self.syntax.tree):
            if isinstance(owner, ast.ClassDef):
                for node in ast.walk(owner):
                    match node:
                        case ast.Assign(targets=[ast.Attribute(ast.Name("self"), name)]):
                            found.setdefault((owner, name), []).append(node.value)
        return found

    def _backwards(self, node: ast.AST) -> Iterator[tuple[ast.AST, bool]]:
        """Earlier statements, latest first; and, marked True, what repeats around `node`."""
        if isinstance(node, ast.Module):
            yield from ((statement, False) for statement in reversed(node.body))
        while (parent := self.syntax.parent(node)) is not None:
            if place := self._place(node, parent):
                block, number = place
                yield from ((block[n], False) for n in range(number - 1, -1, -1))
            if isinstance(parent, _SCOPES):
                return
            if isinstance(parent, (*_OUT_OF_ORDER, *_COMPREHENSIONS)):
                yield parent, True
            elif isinstance(parent, ast.With):
                yield from ((i.optional_vars, True) for i in parent.items if i.optional_vars)
            node = parent

    def _place(self, node: ast.AST, parent: ast.AST) -> tuple[list[ast.stmt], int] | None:
        if isinstance(node, ast.stmt) and node not in self._places:
            for _field, block in ast.iter_fields(parent):
                if isinstance(block, list):
                    self._places |= {s: (block, n) for n, s in enumerate(block)}
        return self._places.get(node) if isinstance(node, ast.stmt) else None

    def _stored(self, node: ast.AST) -> frozenset[str]:
        """The variables that it binds, or changes by a method such as `t_`."""
        if node not in self._stores:
            found = set()
            pending = [node]
            while pending:
                each = pending.pop()
                if isinstance(each, ast.Name):
                    if not isinstance(each.ctx, ast.Load):
                        found.add(each.id)
                elif isinstance(each, ast.Attribute) and each.attr.endswith("_"):
                    found.add(getattr(each.value, "id", ""))
                elif not isinstance(each, _SCOPES):
                    pending += ast.iter_child_nodes(each)
            self._stores[node] = frozenset(found)
        return self._stores[node]


def _start(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def parameters(function: Function) -> list[ast.arg]:
    return [*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs]


def callee(node: ast.AST | None) -> str:
    """The last word of what a call calls: `view` for `x.view(2, 3)`."""
    function = node.func if isinstance(node, ast.Call) else None
    return str(getattr(function, "attr", None) or getattr(function, "id", ""))


def argument(call: ast.Call, position: int, keyword: str) -> ast.expr | None:
    named = next((given.value for given in call.keywords if given.arg == keyword), None)
    leading = call.args[: position + 1]
    if named or len(leading) <= position or any(isinstance(a, ast.Starred) for a in leading):
        return named
    return leading[-1]
