"""The little arithmetic that an exercise file may use: `heads * D`, `0..cols - 1`, `(rows, cols)`.

A formula is read in the server's process, so it is interpreted here and never executed.
"""

import ast
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.source.characters import narrow_punctuation

Number = bool | int | float
Plain = Number | tuple[Number, ...]

_LONGEST = 200

_OPERATORS: dict[type[ast.AST], Callable[..., Number]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.USub: operator.neg,
}
_PLAIN_NODES = (ast.Constant, ast.Name, ast.Load, ast.BinOp, ast.UnaryOp)


class FormulaError(ValueError):
    """A formula that cannot be read or worked out."""


@dataclass(frozen=True)
class Formula:
    """Arithmetic on named whole numbers, or a tuple of such."""

    text: str

    def __post_init__(self) -> None:
        self._check()

    def value(self, numbers: Mapping[str, int]) -> Plain:
        tree = self._tree
        try:
            if isinstance(tree, ast.Tuple):
                return tuple(_evaluate(part, numbers) for part in tree.elts)
            return _evaluate(tree, numbers)
        except (ZeroDivisionError, OverflowError) as error:
            problem = _("`{formula}` cannot be worked out: {reason}")
            raise FormulaError(problem.format(formula=self.text, reason=error)) from None

    def whole(self, numbers: Mapping[str, int]) -> int:
        value = self.value(numbers)
        if type(value) is not int:
            raise FormulaError(_("`{formula}` is not a whole number").format(formula=self.text))
        return value

    @cached_property
    def _tree(self) -> ast.expr:
        if len(self.text) > _LONGEST:
            raise FormulaError(_("a formula has at most {most} characters").format(most=_LONGEST))
        try:
            return ast.parse(narrow_punctuation(self.text).strip(), mode="eval").body
        except (SyntaxError, ValueError):
            problem = _("`{formula}` is not a formula")
            raise FormulaError(problem.format(formula=self.text)) from None

    def _check(self) -> None:
        tree = self._tree
        parts = tree.elts if isinstance(tree, ast.Tuple) else [tree]
        for node in (node for part in parts for node in ast.walk(part)):
            is_other_constant = isinstance(node, ast.Constant) and not isinstance(
                node.value, int | float
            )
            if is_other_constant or not isinstance(node, (*_PLAIN_NODES, *_OPERATORS)):
                problem = _("`{formula}` may use only numbers, names and + - * // %")
                raise FormulaError(problem.format(formula=self.text))


@dataclass(frozen=True)
class Range:
    """The whole numbers from `low` to `high`, both included."""

    low: Formula
    high: Formula

    @classmethod
    def parse(cls, text: str) -> "Range":
        """`1..5`, or one number for a range of one."""
        low, dots, high = text.partition("..")
        return cls(Formula(low.strip()), Formula((high if dots else low).strip()))

    def values(self, numbers: Mapping[str, int]) -> range:
        return range(self.low.whole(numbers), self.high.whole(numbers) + 1)


def _evaluate(node: ast.expr, numbers: Mapping[str, int]) -> Number:
    if isinstance(node, ast.Name):
        if node.id not in numbers:
            problem = _("`{name}` is not a size or a range given before this one")
            raise FormulaError(problem.format(name=node.id))
        return numbers[node.id]
    if isinstance(node, ast.UnaryOp):
        return _OPERATORS[type(node.op)](_evaluate(node.operand, numbers))
    if isinstance(node, ast.BinOp):
        left, right = _evaluate(node.left, numbers), _evaluate(node.right, numbers)
        return _OPERATORS[type(node.op)](left, right)
    assert isinstance(node, ast.Constant) and isinstance(node.value, int | float)
    return node.value
