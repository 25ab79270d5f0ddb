"""Mutants of a solution: copies that each have one small change, such as a learner might make."""

import ast
import copy
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

WITNESS = "__witness__"
"""The function that an instrumented solution passes each of its values through."""


class Facts(NamedTuple):
    """What one expression came to, in one call."""

    dtype: str | None
    """None for a Python number."""
    low: float
    high: float
    is_whole: bool
    shape: tuple[int, ...]


class Mutant(NamedTuple):
    source: str
    line: int
    before: str
    after: str
    cases: Sequence[int] | None = None
    """The only cases in which the change does anything, if that is known."""


_Wraps = dict[str, Callable[[Facts], bool]]
"""Code to put around an expression, and when it would change the value."""

_AROUND_TENSORS: _Wraps = {
    "{0}.abs()": lambda seen: seen.low < 0,
    "{0}.clamp(min=-1)": lambda seen: seen.low < -1,
    "{0}.clamp(min=0)": lambda seen: seen.low < 0,
    "{0}.clamp(min=0.01)": lambda seen: seen.low < 0.01 and not seen.is_whole,
    "{0}.clamp(min=1)": lambda seen: seen.low < 1 and seen.dtype != "bool",
    "{0}.clamp(max=0)": lambda seen: seen.high > 0 and seen.dtype != "bool",
    "{0}.clamp(max=1)": lambda seen: seen.high > 1,
    "{0}.round()": lambda seen: not seen.is_whole,
    "{0}.floor()": lambda seen: not seen.is_whole,
    "{0}.ceil()": lambda seen: not seen.is_whole,
    "{0}.trunc()": lambda seen: not seen.is_whole,
    "{0}.round(decimals=2)": lambda seen: not seen.is_whole,
    "{0}.half().type_as({0})": lambda seen: not seen.is_whole,
    "{0}.float()": lambda seen: seen.dtype != "float32",
    "{0}.long()": lambda seen: seen.dtype != "int64",
    "{0}.byte()": lambda seen: seen.dtype == "int64" and not 0 <= seen.low <= seen.high < 256,
    "{0}.squeeze()": lambda seen: 1 in seen.shape,
}
_IN_MODELS: _Wraps = {
    "{0}.squeeze()": _AROUND_TENSORS["{0}.squeeze()"],
    "{0}.relu()": lambda seen: seen.low < 0 and not seen.is_whole,
    "{0}.detach()": lambda seen: not seen.is_whole,
}
"""A teacher cannot steer the values inside a model, so only the slips of model code are tried."""
_AROUND_NUMBERS: _Wraps = {
    "abs({0})": lambda seen: seen.low < 0,
    "max({0}, 1)": lambda seen: seen.low < 1,
    "min({0}, 1)": lambda seen: seen.high > 1,
    "int({0})": lambda seen: not seen.is_whole,
    "round({0})": lambda seen: not seen.is_whole,
}
_OPERATORS: dict[type[ast.AST], tuple[type[Any], ...]] = {
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Add, ast.Div),
    ast.Div: (ast.FloorDiv, ast.Mult),
    ast.FloorDiv: (ast.Div, ast.Mod),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd, ast.BitXor),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
}
_COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
_EASILY_CONFUSED = [
    group.split()
    for group in (
        "round floor ceil trunc",
        "sum mean amax",
        "max min",
        "amax amin",
        "argmax argmin",
        "any all",
        "view reshape",
        "clone contiguous",
        "long int short float half",
        "uint8 int32 int64 float32 float64",
        "remainder fmod",
        "scatter_add scatter",
        "index_add index_copy",
        "tensor_split chunk split",
        "cat stack",
        "tril triu",
        "T mT",
    )
]
_ATOMS = (ast.Name, ast.Attribute, ast.Call, ast.Subscript)
_VALUES = (*_ATOMS, ast.BinOp, ast.UnaryOp, ast.Compare)


class Solution:
    """A solution's source, and the places in its functions that can be changed."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._lines = source.encode().splitlines(keepends=True)
        self._nodes = list(_code_of_functions(ast.parse(source)))
        called = {node.func for node in self._nodes if isinstance(node, ast.Call)}
        self._values = [
            node
            for node in self._nodes
            if isinstance(node, _VALUES)
            and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
            and node not in called
        ]

    def instrumented(self) -> ast.Module:
        """The solution, calling `WITNESS(number, value)` on each expression's value."""
        numbers = {_span(node): number for number, node in enumerate(self._values)}

        class Instrument(ast.NodeTransformer):
            def visit(self, node: ast.AST) -> ast.AST:
                self.generic_visit(node)
                if not isinstance(node, _VALUES) or _span(node) not in numbers:
                    return node
                number = ast.Constant(numbers[_span(node)])
                return ast.Call(ast.Name(WITNESS, ast.Load()), [number, node], [])

        tree: ast.Module = ast.parse(self._source)
        Instrument().visit(tree)
        return ast.fix_missing_locations(tree)

    def mutants(
        self, seen: Mapping[int, Sequence[tuple[int, Facts]]], *, of_model: bool = False
    ) -> list[Mutant]:
        """`seen` has, for each expression's number, the case and facts of each of its values."""
        found = [self._mutant(node, new) for node in self._nodes for new in _rewritten(node)]
        kinds: dict[str, bool] = {}
        for number, facts in seen.items():
            node, is_number = self._values[number], facts[0][1].dtype is None
            if isinstance(node, ast.Name):
                kinds[node.id] = is_number
            text = ast.unparse(node) if is_number else _atom(node)
            wraps = _IN_MODELS if of_model else _AROUND_TENSORS
            for wrap, changes in (_AROUND_NUMBERS if is_number else wraps).items():
                if cases := list(dict.fromkeys(case for case, one in facts if changes(one))):
                    found.append(self._mutant(node, wrap.format(text), cases))
        for node in self._values:
            if isinstance(node, ast.Name) and node.id in kinds:
                alike = (name for name in kinds if kinds[name] == kinds[node.id])
                found += [self._mutant(node, name) for name in alike if name != node.id]
        return list({one.source: one for one in found if one.before != one.after}.values())

    def _mutant(
        self, node: ast.expr | ast.stmt, new: ast.AST | str, cases: Sequence[int] | None = None
    ) -> Mutant:
        after = new if isinstance(new, str) else ast.unparse(new)
        is_bare = isinstance(new, (str, ast.stmt, ast.Constant, *_ATOMS)) and after[0] != "-"
        line, column, end_line, end_column = _span(node)
        head = b"".join(self._lines[: line - 1]) + self._lines[line - 1][:column]
        tail = self._lines[end_line - 1][end_column:] + b"".join(self._lines[end_line:])
        source = head.decode() + (after if is_bare else f"({after})") + tail.decode()
        return Mutant(source, line, ast.unparse(node), after, cases)


def _code_of_functions(node: ast.AST, *, inside: bool = False) -> Iterator[ast.expr | ast.stmt]:
    """Statements and expressions in the bodies of functions, outermost first."""
    if isinstance(node, ast.FunctionDef):
        for statement in node.body:
            yield from _code_of_functions(statement, inside=True)
    elif not isinstance(node, ast.JoinedStr | ast.pattern | ast.Assert | ast.Raise):
        if inside and isinstance(node, ast.expr | ast.stmt):
            yield node
        for child in ast.iter_child_nodes(node):
            yield from _code_of_functions(child, inside=inside)


def _rewritten(node: ast.AST) -> Iterator[ast.AST]:
    """What might have been written in place of a node."""
    match node:
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from map(ast.Constant, (value + 1, value - 1, -value, 0))
        case ast.Constant(value=float(value)):
            near = (value * 2, value / 2, value + 0.01, value - 0.01, -value, 0.0)
            yield from (ast.Constant(round(one, 12)) for one in near)
        case ast.Constant(value=str(pattern)) if "->" in pattern:
            yield from map(ast.Constant, _other_patterns(pattern))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Compare(ops=[operator], comparators=[other]):
            if isinstance(operator, _COMPARISONS):
                yield from (_but(node, ops=[kind()]) for kind in _COMPARISONS)
                for step in (0.01, -0.01, 0.5, -0.5):
                    yield _but(node, comparators=[_plus(other, step)])
        case ast.BinOp(left=left, op=operator, right=right):
            yield from (left, right, _but(node, left=right, right=left))
            if isinstance(operator, ast.Div):
                yield from (_but(node, right=_plus(right, guard)) for guard in (1e-3, 1e-6))
            if isinstance(operator, ast.Mod):
                yield ast.Call(ast.Attribute(left, "fmod"), [right], [])
        case ast.BoolOp(values=values):
            yield from values
        case ast.Attribute(attr=name, ctx=ast.Load()):
            for group in (group for group in _EASILY_CONFUSED if name in group):
                yield from (_but(node, attr=other) for other in group)
        case ast.Call(func=function, args=args, keywords=keywords):
            if isinstance(function, ast.Attribute):
                yield function.value
            yield from args[:1]
            for place in range(len(keywords)):
                yield _but(node, keywords=keywords[:place] + keywords[place + 1 :])
            yield _but(node, args=args[:-1])
            for place in range(len(args) - 1):
                swapped = [*args[:place], args[place + 1], args[place], *args[place + 2 :]]
                yield _but(node, args=swapped)
        case ast.Expr() | ast.AugAssign() | ast.Assign():
            yield ast.Pass()
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
        yield from (_but(node, op=kind()) for kind in _OPERATORS.get(type(node.op), ()))


def _other_patterns(pattern: str) -> Iterator[str]:
    """A pattern of einops or einsum, with two neighbouring names swapped."""
    is_spaced = re.search(r"\w +[\w(]", pattern) is not None
    for first, second in pairwise(re.finditer(r"\w+" if is_spaced else r"\w", pattern)):
        between = pattern[first.end() : second.start()]
        if "->" not in between and "," not in between:
            yield (
                pattern[: first.start()] + second[0] + between + first[0] + pattern[second.end() :]
            )


def _but(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _plus(node: ast.expr, step: float) -> ast.expr:
    return ast.BinOp(node, ast.Add() if step > 0 else ast.Sub(), ast.Constant(abs(step)))


def _atom(node: ast.expr) -> str:
    return ast.unparse(node) if isinstance(node, _ATOMS) else f"({ast.unparse(node)})"


def _span(node: ast.expr | ast.stmt) -> tuple[int, int, int, int]:
    """Columns count bytes of UTF-8."""
    return node.lineno, node.col_offset, node.end_lineno or 0, node.end_col_offset or 0
