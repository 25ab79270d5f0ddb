"""The places in a program that make steps, and the loops around them."""

import ast
from collections.abc import Callable, Container, Iterator
from types import FrameType
from typing import Any

from .labels import Node
from .syntax import Syntax

_MOST_SITES = 2_000
_LOOPS = (ast.For, ast.While, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)

Order = tuple[int, int, int]
"""Sorts the sites of a loop into the order in which one turn visits them."""


class Loop:
    """A loop as it was reached through one chain of calls."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.turns = 0
        self.counted_at: Order | None = None
        """The site that counts the turns: the first that is visited once in every turn."""


class Site:
    """One operation, at one place in the source, reached through one chain of calls."""

    def __init__(self, loops: list[tuple[Loop, Order]], counts: Loop | None) -> None:
        self.loops = loops
        """Outermost first."""
        self.counts = counts
        """The loop that visits it exactly once a turn, if any does."""
        self.visits = 0
        self.after: set[Site | None] = set()
        """The sites whose steps have come just before its own."""
        self.exact: dict[object, Any] = {}
        self.kinds: dict[object, Any] = {}
        """Its `Variant`s, by their exact signature and by their kind."""
        self.resized = 0

    def visit(self) -> list[int]:
        """Count a visit. Gives the count of each loop around it."""
        self.visits += 1
        if (loop := self.counts) is not None:
            order = self.loops[-1][1]
            loop.counted_at = loop.counted_at or order
            loop.turns += loop.counted_at is order
        return [loop.turns for loop, _order in self.loops]

    def turns(self, counts: list[int]) -> Iterator[tuple[Loop, int]]:
        """The turn that each loop was in, given what `visit` gave."""
        for (loop, order), count in zip(self.loops, counts, strict=True):
            if loop.counted_at is not None:
                yield loop, count + (order < loop.counted_at)


class Sites:
    def __init__(
        self, syntax: Syntax, files: Container[str], node_of: Callable[[FrameType], Node | None]
    ) -> None:
        self._syntax = syntax
        self._files = files
        self._node_of = node_of
        self._by_instructions: dict[tuple[object, ...], Site] = {}
        self._by_nodes: dict[tuple[object, ...], Site] = {}
        self._loops: dict[tuple[object, ...], Loop] = {}

    def find(self, frame: FrameType | None, op: str, module: str) -> Site | None:
        """None unless the learner's code is running."""
        key: list[object] = [op, module]
        running = []
        files = self._files
        while frame is not None:
            code = frame.f_code
            if code.co_filename in files:
                running.append(frame)
                key += (id(code), frame.f_lasti)
                if code.co_name == "<module>":
                    break
            frame = frame.f_back
        site = self._by_instructions.get(tuple(key))
        if site is None and running:
            site = self._by_source(running, op, module)
            if len(self._by_instructions) < 4 * _MOST_SITES and len(running) < 32:
                self._by_instructions[tuple(key)] = site
        return site

    def _by_source(self, running: list[FrameType], op: str, module: str) -> Site:
        """Python rewrites instructions as a loop warms up, so only the source is a sure guide."""
        innermost = {id(frame.f_code): frame for frame in running[::-1]}
        nodes = [self._node_of(frame) for frame in innermost.values()]
        key: tuple[object, ...] = (op, module, *nodes)
        if key not in self._by_nodes and len(self._by_nodes) >= _MOST_SITES:
            key, nodes = (op,), []
        if key not in self._by_nodes:
            self._by_nodes[key] = self._new(nodes, is_recursive=len(innermost) < len(running))
        return self._by_nodes[key]

    def _new(self, nodes: list[Node | None], *, is_recursive: bool) -> Site:
        loops: list[tuple[Loop, Order]] = []
        every_turn = False
        for depth, node in enumerate(nodes):
            if node is None:
                continue
            order = (node.end_lineno or 0, node.end_col_offset or 0, len(self._by_nodes))
            for outer, inner in reversed(list(self._around(node))):
                if isinstance(outer, _LOOPS):
                    loop = self._loops.setdefault((*nodes[:depth], outer), Loop(outer.lineno))
                    loops.append((loop, order))
                    every_turn = _is_in_every_turn(outer, inner, node)
                elif _is_conditional(outer, inner):
                    every_turn = False
        return Site(loops, loops[-1][0] if every_turn and not is_recursive else None)

    def _around(self, node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
        """Each node around this one in its function, with the child that leads here."""
        for outer in self._syntax.ancestors(node):
            if isinstance(outer, _FUNCTIONS):
                return
            yield outer, node
            node = outer


def _is_conditional(outer: ast.AST, inner: ast.AST) -> bool:
    if isinstance(outer, ast.If | ast.IfExp):
        return inner is not outer.test
    if isinstance(outer, ast.BoolOp):
        return inner is not outer.values[0]
    return isinstance(outer, ast.ExceptHandler | ast.match_case)


def _is_in_every_turn(loop: ast.AST, part: ast.AST, node: Node) -> bool:
    if isinstance(loop, ast.For | ast.While):
        skips = (each for each in ast.walk(loop) if isinstance(each, ast.Continue))
        if part not in loop.body or any(skip.lineno < node.lineno for skip in skips):
            return False
        targets = [loop.target] if isinstance(loop, ast.For) else []
    else:
        generators: list[ast.comprehension] = getattr(loop, "generators", [])
        if part in generators or any(each.ifs for each in generators):
            return False
        targets = [each.target for each in generators]
    # In `for layer in layers: x = layer(x)`, each turn has sites of its own.
    if isinstance(node, ast.Call) and not isinstance(node.func, ast.Attribute):
        return not _names([node.func]) & _names(targets)
    return True


def _names(nodes: list[ast.expr]) -> set[str]:
    return {each.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)}
