"""What the source says about a run: where things were made, and what the author had in mind."""

import ast
import re
from collections.abc import Iterator
from functools import cached_property

from ..trace.model import Layer, Span
from .program import Program

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
LOOPS = (ast.For, ast.While)
_OPTIMIZER = re.compile(r"A?SGD|(Sparse|N|R)?Adam(W|ax)?|RMSprop|Ada(grad|delta|factor)|Rprop")


def callee(node: ast.AST | None) -> str:
    """The `f` of `a.b.f(x)` or `f(x)`; empty for anything but a call."""
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "attr", None) or getattr(function, "id", "")


class Clues:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._syntax = program.syntax

    @cached_property
    def nodes(self) -> list[ast.expr | ast.stmt]:
        """In the order that they are written."""
        found = (n for n in ast.walk(self._syntax.tree) if isinstance(n, ast.expr | ast.stmt))
        return sorted(found, key=lambda node: (node.lineno, node.col_offset))

    @cached_property
    def attributes(self) -> set[str]:
        """The name of each attribute that is read anywhere."""
        found = (node for node in self.nodes if isinstance(node, ast.Attribute))
        return {node.attr for node in found if isinstance(node.ctx, ast.Load)}

    @cached_property
    def optimizers(self) -> list[ast.Call]:
        return [call for call in self.calls() if _OPTIMIZER.fullmatch(callee(call))]

    def calls(self, *names: str) -> list[ast.Call]:
        """Those of the functions or methods with these names, or else all."""
        found = (node for node in self.nodes if isinstance(node, ast.Call))
        return [call for call in found if not names or callee(call) in names]

    def says(self, pattern: str) -> bool:
        """Whether the code or its comments have these words."""
        return re.search(pattern, self._syntax.source, re.IGNORECASE) is not None

    def line(self, number: int) -> str:
        start, stop = self._syntax.offsets(self._syntax.whole_line(number))
        return self._syntax.source[start:stop]

    def node(self, span: Span | None) -> ast.expr | ast.stmt | None:
        return self._program.code(span).node

    def text(self, node: ast.expr | ast.stmt) -> str:
        return self._syntax.label(node)

    def span(self, node: ast.expr | ast.stmt) -> Span:
        return Span(*self._syntax.place(node))

    def around(self, node: ast.AST | None, *kinds: type[ast.AST]) -> list[ast.AST]:
        """The nodes of these kinds that hold one, the innermost first."""
        outer = self._syntax.ancestors(node) if node else ()
        return [each for each in outer if isinstance(each, kinds)]

    def function(self, node: ast.AST | None) -> ast.AST | None:
        return next(iter(self.around(node, *FUNCTIONS)), None)

    def values(self, variable: ast.expr) -> list[ast.expr]:
        """What `x` is given in its function, or `self.x` in its class; for a loop, its items."""
        kinds = FUNCTIONS if isinstance(variable, ast.Name) else (ast.ClassDef,)
        text = ast.unparse(variable)
        found = [(at, value) for name, at, value in self._bindings if name == text]
        for scope in (self.around(variable, *kinds)[:1], []):
            if near := [value for at, value in found if self.around(at, *kinds)[:1] == scope]:
                return near
        return []

    def target(self, value: ast.AST | None) -> ast.expr | None:
        """The `x` of `x = value`."""
        match self._syntax.parent(value) if value else None:
            case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target):
                return target
            case ast.Tuple(elts=values) as whole if value in values:
                targets = self.target(whole)
                if isinstance(targets, ast.Tuple) and len(targets.elts) == len(values):
                    return targets.elts[values.index(value)]
        return None

    @cached_property
    def _bindings(self) -> list[tuple[str, ast.expr, ast.expr]]:
        found = []
        for node in ast.walk(self._syntax.tree):
            for target, value in _bound(node):
                found.append((ast.unparse(target), target, value))
        return found

    def constructor(self, layer: Layer, call: Span) -> ast.Call | None:
        """The code that made a layer which was called at this place, if there is no doubt."""
        node = self.node(call)
        called = node.func if isinstance(node, ast.Call) else None
        given = [called, *self.values(called)] if called else []
        near = [each for value in given for each in ast.walk(value)]
        for nodes in (near, self.nodes):
            made = [n for n in nodes if isinstance(n, ast.Call) and callee(n) == layer.type]
            if len(made) == 1:
                return made[0]
        return None


def _bound(node: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    match node:
        case ast.Assign(targets=targets, value=value):
            for target in targets:
                yield from _paired(target, value)
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            yield target, value
        case ast.For(target=target, iter=items) | ast.comprehension(target=target, iter=items):
            yield from ((name, items) for name in ast.walk(target) if isinstance(name, ast.Name))


def _paired(target: ast.expr, value: ast.expr) -> Iterator[tuple[ast.expr, ast.expr]]:
    if not isinstance(target, ast.Tuple):
        yield target, value
    elif isinstance(value, ast.Tuple):
        yield from zip(target.elts, value.elts, strict=False)
