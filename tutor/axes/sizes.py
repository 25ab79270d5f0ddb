"""Sizes as the learner wrote them: `heads`, `self.n_head`, `x.size(0)`, `B, T, C = x.shape`."""

import ast
from collections.abc import Callable, Sequence
from typing import NamedTuple

from .model import Authority, Axes, Axis
from .patterns import annotated_words, name_by, spread
from .source import Source, parameters

_SIGNS = {ast.Mult: "*", ast.FloorDiv: "//", ast.Add: "+", ast.Sub: "-"}
_WHOLE_SHAPES = frozenset({"shape", "size", "sizes", "dims"})
"""Variables that are more likely to hold a tuple than a number."""
_LONGEST_NAME = 32
_DEEPEST = 4

Lookup = Callable[[str], Axes | None]
"""The axes of the tensor that a variable holds."""


class Size(NamedTuple):
    name: str | None = None
    axis: Axis | None = None
    """The axis that it was read from."""


_GAP = Size("...")
"""Any number of sizes, of which nothing is known."""


def written_name(node: ast.expr | None) -> str | None:
    """`n_head` for `self.n_head`, `heads*d` for `heads * d`, and None for a number."""
    text = _formula(node)
    is_name = text and len(text) <= _LONGEST_NAME and any(c.isalpha() for c in text)
    return text if is_name else None


def _formula(node: ast.expr | None) -> str | None:
    match node:
        case ast.Name(name) | ast.Attribute(_, name) if name not in ("_", "shape"):
            return name
        case ast.Subscript(_, ast.Constant(str() as key)) if key.isidentifier():
            return key
        case ast.Constant(int() as number):
            return str(number)
        case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
            parts = []
            for side in (left, right):
                text = _formula(side)
                if text is None:
                    return None
                plain = not isinstance(side, ast.BinOp) or (
                    isinstance(side.op, ast.Mult) and (side is left or isinstance(sign, ast.Mult))
                )
                parts.append(text if plain else f"({text})")
            return _SIGNS[type(sign)].join(parts)
    return None


def _integer(node: ast.expr | None) -> int | None:
    match node:
        case ast.Constant(int() as number):
            return number
        case ast.UnaryOp(ast.USub(), ast.Constant(int() as number)):
            return -number
    return None


class Sizes:
    """Reads the sizes in one program, and remembers which axis each variable was read from."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._read: dict[tuple[ast.AST | None, str], Axis] = {}
        self._readings: dict[ast.AST, list[ast.Assign | ast.AnnAssign]] = {}
        self._reads_shapes: dict[ast.stmt, bool] = {}
        self._any = any(word in source.text for word in (".shape", ".size(", "len(", '"', "'"))

    def catch_up(self, node: ast.AST, lookup: Lookup) -> None:
        """Name axes by the statements that ran before `node`, which are no steps themselves."""
        if not self._any:
            return
        source = self._source
        if function := source.function(node):
            for parameter in parameters(function):
                words = annotated_words(parameter.annotation)
                if words and source.last_store(parameter.arg, node) is None:
                    name_by(words, lookup(parameter.arg) or (), Authority.VARIABLE)
        if node not in self._readings:
            self._readings[node] = [
                each
                for each in source.earlier(node)
                if isinstance(each, ast.Assign | ast.AnnAssign) and self._is_reading(each)
            ]
        for statement in self._readings[node]:
            if isinstance(statement, ast.Assign):
                then = self._as_at(statement, node, lookup)
                self._bind(statement, statement.targets[0], statement.value, then)
            elif not isinstance(statement.target, ast.Name) or statement.value is None:
                continue
            elif words := annotated_words(statement.annotation):
                if source.last_store(statement.target.id, node) is statement:
                    name_by(words, lookup(statement.target.id) or (), Authority.VARIABLE)
            else:
                then = self._as_at(statement, node, lookup)
                self._bind(statement, statement.target, statement.value, then)

    def of(self, nodes: Sequence[ast.expr], rank: int, lookup: Lookup) -> list[Size]:
        """A size for each of `rank` dims, from arguments such as `B, T, -1` or `(B, T)`."""
        found = self._several(nodes[0], lookup) if len(nodes) == 1 else None
        if found is None:
            found = self._items(nodes, lookup)
            if len(nodes) == 1 and found and found[0].name in _WHOLE_SHAPES:
                found = [_GAP]
        return [size or Size() for size in spread(found, _GAP, rank) or [None] * rank]

    def one(self, node: ast.expr | None, lookup: Lookup) -> Size:
        match node:
            case ast.Name(name):
                store = self._source.last_store(name, node) if self._read else None
                return Size(written_name(node), self._read.get((store, name)))
            case ast.Call(ast.Name("len"), [ast.Name(tensor)]):
                return Size(None, next(iter(lookup(tensor) or ()), None))
            case ast.Call(ast.Attribute(ast.Name(tensor), "size"), [dim]) | ast.Call(
                ast.Attribute(ast.Name(tensor), "size"), [], [ast.keyword(_, dim)]
            ):
                return _item([Size(None, axis) for axis in lookup(tensor) or ()], dim)
            case ast.Subscript(whole, dim) if _integer(dim) is not None:
                return _item(self._several(whole, lookup) or [], dim)
        return Size(written_name(node))

    def _is_reading(self, statement: ast.Assign | ast.AnnAssign) -> bool:
        if statement not in self._reads_shapes:
            text = self._source.syntax.text(statement)
            self._reads_shapes[statement] = isinstance(statement, ast.AnnAssign) or any(
                word in text for word in ("shape", ".size(", "len(")
            )
        return self._reads_shapes[statement]

    def _as_at(self, statement: ast.stmt, node: ast.AST, lookup: Lookup) -> Lookup:
        """The variables as they were at an earlier statement, so far as that is known."""
        return lambda name: lookup(name) if self._source.unchanged(name, statement, node) else None

    def _bind(self, statement: ast.stmt, target: ast.expr, value: ast.expr, lookup: Lookup) -> None:
        pairs: list[tuple[ast.expr | None, Size]]
        if isinstance(target, ast.Tuple | ast.List):
            sizes = self._several(value, lookup) or []
            targets = [None if isinstance(each, ast.Starred) else each for each in target.elts]
            fitted = None if _GAP in sizes else spread(targets, None, len(sizes))
            pairs = list(zip(fitted or (), sizes, strict=False))
        else:
            pairs = [(target, self.one(value, lookup))]
        for variable, size in pairs:
            if size.axis and isinstance(variable, ast.Name | ast.Attribute):
                size.axis.call(written_name(variable), Authority.VARIABLE)
                if isinstance(variable, ast.Name):
                    self._read[statement, variable.id] = size.axis

    def _items(self, nodes: Sequence[ast.expr], lookup: Lookup, depth: int = 0) -> list[Size]:
        found = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                inner = self._several(node.value, lookup, depth)
                found += [_GAP] if inner is None else inner
            else:
                found.append(self.one(node, lookup))
        return found

    def _several(self, node: ast.expr, lookup: Lookup, depth: int = 0) -> list[Size] | None:
        """The sizes in an expression that is known to be a tuple of them."""
        match node:
            case ast.Tuple(items) | ast.List(items):
                return self._items(items, lookup, depth)
            case ast.Attribute(tensor, "shape") | ast.Call(ast.Attribute(tensor, "size"), [], []):
                axes = lookup(tensor.id) if isinstance(tensor, ast.Name) else None
                return [_GAP] if axes is None else [Size(None, axis) for axis in axes]
            case ast.Call(ast.Name("tuple" | "list") | ast.Attribute(_, "Size"), [inner]):
                return self._several(inner, lookup, depth) or [_GAP]
            case ast.Subscript(whole, ast.Slice(lower, upper, step)):
                sizes = self._several(whole, lookup, depth) or [_GAP]
                known = all(b is None or _integer(b) is not None for b in (lower, upper))
                if step or _GAP in sizes or not known:
                    return [_GAP]
                return sizes[_integer(lower) : _integer(upper)]
            case ast.BinOp(left, ast.Add(), right):
                sides = [self._several(side, lookup, depth) for side in (left, right)]
                if sides != [None, None]:
                    return [size for side in sides for size in ([_GAP] if side is None else side)]
            case ast.Name(name) if depth < _DEEPEST:
                value = self._source.value(name, node)
                statement = value and self._source.syntax.parent(value)
                if value and isinstance(statement, ast.stmt):
                    same_scope = self._source.function(value) is self._source.function(node)
                    then = self._as_at(statement, node, lookup) if same_scope else _no_tensor
                    return self._several(value, then, depth + 1)
        return None


def _item(sizes: Sequence[Size], dim: ast.expr) -> Size:
    number = _integer(dim)
    if number is None or _GAP in sizes or not -len(sizes) <= number < len(sizes):
        return Size()
    return sizes[number]


def _no_tensor(_name: str) -> None:
    return None
