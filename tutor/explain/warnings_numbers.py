"""Warnings about numbers and gradients that come out other than a learner expects."""

import ast
import math
import operator
import re
from collections.abc import Callable, Iterator
from typing import Any

from ..i18n import _
from ..trace.model import Span, Step
from ..trace.window import ABSENT, broadcast_values
from . import words
from .suspicion import Check, Finding, Moment
from .words import say

_EXACT: dict[str, tuple[str, Callable[[int, int], int]]] = {
    "add": ("+", operator.add),
    "sub": ("−", operator.sub),
    "mul": ("×", operator.mul),
    "pow": ("**", operator.pow),
}
_LARGEST_EXPONENT = 256
_ROUNDING = {"float32": 1e-6, "float64": 1e-14}


def _integer_range(dtype: str) -> range | None:
    found = re.fullmatch(r"(u?)int(8|16|32|64)", dtype)
    if found is None:
        return None
    count = 2 ** int(found[2])
    return range(count) if found[1] else range(-count // 2, count // 2)


def _operand_values(step: Step, argument: Any) -> list[Any]:
    """What an argument brings to each kept element of the output; None where that is not kept."""
    out = step.outputs[0]
    tensor = words.tensor_argument(step, argument)
    if tensor is None:
        return [argument] * len(out.values)
    return broadcast_values(tensor.shape, tensor.values, out.shape)


def _pairs(step: Step) -> Iterator[tuple[Any, Any, Any]]:
    """The two operands and the result at each kept position of a plain binary operation."""
    if len(step.arguments) == 2:
        left, right = (_operand_values(step, given) for given in step.arguments.values())
        yield from zip(left, right, step.outputs[0].values, strict=True)


def _wrap_around(at: Moment) -> str | None:
    step = at.step
    fits = _integer_range(at.out.dtype)
    if fits is None or not step.inputs:
        return None
    limits = {"dtype": at.out.dtype, "low": fits[0], "high": fits[-1]}
    if step.family == "copy" and at.x.dtype != at.out.dtype and at.x.shape == at.out.shape:
        for old, new in zip(at.x.values, at.out.values, strict=True):
            if isinstance(old, int | float) and int(old) not in fits:
                text = _(
                    "{dtype} holds {low} to {high}, so converting turned {old} into {new}. "
                    "`clamp` the values first, or use a wider dtype."
                )
                return say(text, old=words.number(old), new=new, **limits)
    if step.op.rstrip("_") not in _EXACT:
        return None
    symbol, exact = _EXACT[step.op.rstrip("_")]
    for a, b, got in _pairs(step):
        if not (isinstance(a, int) and isinstance(b, int)):
            continue
        if (symbol != "**" or 0 <= b <= _LARGEST_EXPONENT) and exact(a, b) not in fits:
            text = _(
                "{dtype} holds {low} to {high}, so {sum} wrapped round to {got}. "
                "Convert to a wider dtype first."
            )
            return say(text, sum=f"{a} {symbol} {b}", got=got, **limits)
    return None


def _lost_fraction(at: Moment) -> str | None:
    step = at.step
    if step.op not in ("setitem", "fill_") or _integer_range(at.out.dtype) is None:
        return None
    argument = list(step.arguments.values())[-1]
    tensor = words.tensor_argument(step, argument)
    values = tensor.values if tensor else [argument]
    lost = [value for value in values if isinstance(value, float) and not value.is_integer()]
    if not lost or not step.writes:
        return None
    text = _(
        "{x} is {dtype} and a write never changes a dtype, so {value} was stored as {stored}. "
        "Make {x} a float tensor to keep fractions."
    )
    return say(text, x=at.out, dtype=at.out.dtype, value=words.number(lost[0]), stored=int(lost[0]))


def _float_equality(at: Moment) -> str | None:
    if at.step.op != "eq":
        return None
    tolerance = max(_ROUNDING.get(given.dtype, 0) for given in at.step.inputs)
    for a, b, equal in _pairs(at.step):
        floats = isinstance(a, int | float) and isinstance(b, int | float) and tolerance
        if floats and equal is False and math.isclose(a, b, rel_tol=tolerance):
            text = _(
                "{a} and {b} differ only by rounding, and `==` calls them unequal. "
                "Compare floats with `torch.isclose` or `torch.allclose`."
            )
            return say(text, a=a, b=b)
    return None


def _new_nan(at: Moment) -> str | None:
    step = at.step
    if step.family not in ("elementwise", "reduce", "scan") or "nan" not in at.out.values:
        return None
    inherited = any(
        value in ("nan", None, ABSENT) for given in step.inputs for value in given.values
    )
    # Part of a large input is not kept, and a NaN might have been there.
    whole = all(len(given.values) == given.numel for given in step.inputs)
    expected = re.search(r"nan|where|isfinite", at.program.syntax.source, re.IGNORECASE)
    if inherited or expected or not whole:
        return None
    text = _(
        "{op} made the first NaN here, as 0 / 0 or the root of a negative number does. "
        "It will spread to everything computed from it."
    )
    if step.op in ("std", "var") and at.x.numel == at.out.numel:
        text = _(
            "{op} divides by n − 1, and here n is 1, so the result is NaN. "
            "For NumPy's rule, pass `correction=0`."
        )
    return say(text, op=words.code(step.op))


def _gradient_of_non_leaf(at: Moment) -> Finding | None:
    if at.step.op != "backward":
        return None
    for node in at.step.graph:
        if node.name.endswith("AccumulateGrad") or node.stored is not None:
            continue
        for use in at.later_uses(node.label):
            read = use.parent.node
            if isinstance(read, ast.Attribute) and read.attr == "grad":
                text = _(
                    "{x} was computed from other tensors, so it is no leaf and {grad} stays None. "
                    "To keep its gradient, call {fix} before `backward`."
                )
                grad, fix = (
                    words.code(f"{node.label}.grad"),
                    words.code(f"{node.label}.retain_grad()"),
                )
                line, column, end_line, end_column = at.program.syntax.place(read)
                span = Span(line=line, column=column, end_line=end_line, end_column=end_column)
                return Finding(say(text, x=words.code(node.label), grad=grad, fix=fix), span)
    return None


def _stale_gradient(at: Moment) -> str | None:
    if at.step.op != "backward":
        return None
    used = updated = False
    for step in reversed(at.since_folded_write):
        mine = any(output.storage == at.out.storage for output in step.outputs)
        if mine and step.effect == "write":
            return None
        if step.op == "backward":
            # Adding up several passes before one update is deliberate.
            if not (mine and used and updated):
                return None
            text = _(
                "{grad} still held the last pass's gradient, and `backward` added to it. "
                "After each update, call {fix}."
            )
            return say(text, grad=at.out, fix=words.code(f"{at.out.label}.zero_()"))
        used |= any(given.storage == at.out.storage for given in step.inputs)
        updated |= step.effect == "write"
    return None


CHECKS = (
    Check("wrap-around", None, _wrap_around),
    Check("lost-fraction", None, _lost_fraction),
    Check("float-equality", None, _float_equality),
    Check("new-nan", None, _new_nan),
    Check("gradient-of-non-leaf", "every-tensor-gets-grad", _gradient_of_non_leaf),
    Check("stale-gradient", None, _stale_gradient),
)
