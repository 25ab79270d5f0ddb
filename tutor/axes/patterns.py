"""Names that are written in a string: einsum's equations, einops's patterns, jaxtyping's shapes."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar

from .model import Authority, Axes
from .source import callee

REST = "..."
"""Stands for any number of dims."""

_Item = TypeVar("_Item")
_EINOPS = ("rearrange", "reduce", "repeat", "einsum")
_TOKEN = re.compile(r"\([^)]*\)|\.\.\.|[^\s()]+")
_DTYPE = re.compile(r"(Shaped|Bool|Num|Real|Inexact|Integer|(B?Float|Complex|U?Int)\d*)$")


def spread(items: Sequence[_Item], rest: object, rank: int) -> list[_Item | None] | None:
    """One item for each dim, with None for those that `rest` stands for. None if they don't fit."""
    gaps = [place for place, item in enumerate(items) if item == rest]
    if not gaps:
        return list(items) if len(items) == rank else None
    head, tail = items[: gaps[0]], items[gaps[-1] + 1 :]
    missing = rank - len(head) - len(tail)
    return [*head, *[None] * missing, *tail] if missing >= 0 else None


def name_by(words: Sequence[str], axes: Axes, authority: Authority) -> None:
    for word, axis in zip(spread(words, REST, len(axes)) or (), axes, strict=False):
        # A product says less than the names of the axes that were merged.
        axis.call(word, Authority.LAYER if word and "*" in word else authority)


def einops_pattern(node: ast.AST | None) -> str | None:
    if isinstance(node, ast.Call) and callee(node) in _EINOPS:
        # `torch.einsum` has its equation first, and einops has its pattern after the tensors.
        for given in [*node.args[1:], *(keyword.value for keyword in node.keywords)]:
            if isinstance(given, ast.Constant) and "->" in str(given.value):
                return str(given.value)
    return None


def einops_words(side: str) -> list[str]:
    """A word for each dim: `b`, `h*d` for `(h d)`, and an empty one for a number."""
    found = []
    for token in _TOKEN.findall(side):
        parts = token.strip("()").split()
        named = all(part.isidentifier() and part != "_" for part in parts)
        found.append(token if token == REST else "*".join(parts) if named else "")
    return found


def annotated_words(annotation: ast.expr | None) -> list[str] | None:
    """The words of `Float[Tensor, "batch seq d"]`."""
    match annotation:
        case ast.Subscript(kind, ast.Tuple([_, ast.Constant(str() as text)])):
            if _DTYPE.match(getattr(kind, "attr", None) or getattr(kind, "id", "")):
                return [_annotated_word(word.lstrip("#?")) for word in text.split()]
        case ast.Constant(str() as quoted):
            with suppress(SyntaxError, ValueError):
                return annotated_words(ast.parse(quoted, mode="eval").body)
    return None


def _annotated_word(word: str) -> str:
    if word == REST or word.startswith("*"):
        return REST
    word = word.partition("=")[0]
    return word if word.isidentifier() and not word.startswith("_") else ""


def einsum_labels(equation: str, ranks: Sequence[int]) -> tuple[list[list[str]], list[str]]:
    """A label for each dim of each operand and of the result. Those of `...` are numbers."""
    left, arrow, right = equation.replace(" ", "").partition("->")

    def labels(term: str, hidden: int) -> list[str]:
        head, dots, tail = term.partition(REST)
        return [*head, *(str(n) for n in range(-hidden, 0) if dots), *tail]

    written = left.split(",")
    hidden = [rank - len(term.replace(REST, "")) for term, rank in zip(written, ranks, strict=True)]
    if not arrow:
        right = REST + "".join(sorted(c for c in left if c.isalpha() and left.count(c) == 1))
    return list(map(labels, written, hidden)), labels(right, max(hidden))
