"""The sum that makes an element, such as `2 + 6 + 10`.

A formula is shown only if working it out gives the recorded result, so an argument that changes
the arithmetic (`alpha`, a rounding mode, a dtype that wraps round) never yields a false one.
"""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from tensor_tutor.tutor.engine.geometry.shapes import unravel
from tensor_tutor.tutor.trace.model import Step, TensorState, Value

from .board import Board
from .memory import values_of
from .text import whole_value

_Number = bool | int | float

_BINARY: dict[str, tuple[str, Callable[[Any, Any], Any]]] = {
    "add": ("+", operator.add),
    "sub": ("−", operator.sub),
    "mul": ("×", operator.mul),
    "div": ("/", operator.truediv),
    "floor_divide": ("//", operator.floordiv),
    "remainder": ("%", operator.mod),
    "pow": ("**", math.pow),
    "eq": ("==", operator.eq),
    "ne": ("!=", operator.ne),
    "lt": ("<", operator.lt),
    "le": ("<=", operator.le),
    "gt": (">", operator.gt),
    "ge": (">=", operator.ge),
    "bitwise_and": ("&", operator.and_),
    "bitwise_or": ("|", operator.or_),
    "bitwise_xor": ("^", operator.xor),
}

SIGNS = {op: sign for op, (sign, _function) in _BINARY.items()}

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(math, name) for name in ("sqrt", "exp", "log", "sin", "cos", "tanh", "fmod")},
    **{name: getattr(math, name) for name in ("floor", "ceil", "trunc")},
    "abs": abs,
    "round": round,
    "maximum": max,
    "minimum": min,
}
_OF_A_GROUP: dict[str, Callable[[list[Any]], Any]] = {
    "max": max,
    "amax": max,
    "min": min,
    "amin": min,
    "any": any,
    "all": all,
    "argmax": lambda terms: terms.index(max(terms)),
    "argmin": lambda terms: terms.index(min(terms)),
}
_MOST_TERMS = 8


def operands(step: Step) -> list[TensorState | _Number]:
    """A call's tensors and plain numbers, in the order of its parameters."""
    found: list[TensorState | _Number] = []
    for value in step.arguments.values():
        if isinstance(value, dict) and isinstance(number := value.get("tensor"), int):
            found += step.inputs[number : number + 1]
        elif isinstance(value, bool | int | float):
            found.append(value)
    return found


def add_formulas(board: Board) -> None:
    step = board.step
    held = [values_of(tensor) for tensor in step.inputs]
    for index, cell, sources in board.made(0):
        terms = [held[n].get(unravel(count, step.inputs[n].shape)) for n, count in sources]
        if step.family == "elementwise":
            terms = _with_scalars(step, terms)
        board.cells[cell].formula = _checked(step, terms, board.outputs[0].values.get(index))


def _with_scalars(step: Step, terms: list[Value]) -> list[Value]:
    pending = iter(terms)
    return [
        next(pending, None) if isinstance(operand, TensorState) else operand
        for operand in operands(step)
    ]


def _checked(step: Step, terms: Sequence[Value], result: Value) -> str:
    numbers = [term for term in terms if isinstance(term, bool | int | float)]
    if not numbers or len(numbers) < len(terms) or not isinstance(result, bool | int | float):
        return ""
    try:
        text, value = _work_out(step, numbers)
        exact = not isinstance(result, float)
        agrees = value == result if exact else math.isclose(value, result, rel_tol=1e-4)
    except (ArithmeticError, TypeError, ValueError):
        return ""
    return text if agrees else ""


def _work_out(step: Step, terms: list[_Number]) -> tuple[str, Any]:
    op = step.op.removesuffix("_")
    texts = [whole_value(term) for term in terms]
    signed = [f"({text})" if text.startswith("-") else text for text in texts]
    if step.family == "matmul":
        products = [f"{a}×{b}" for a, b in zip(signed[::2], signed[1::2], strict=True)]
        return _joined(" + ", products), sum(map(operator.mul, terms[::2], terms[1::2]))
    if op in _BINARY:
        return f" {SIGNS[op]} ".join(signed), _BINARY[op][1](*terms)
    if op in _FUNCTIONS:
        return f"{op}({_joined(', ', texts)})", _FUNCTIONS[op](*terms)
    if op in _OF_A_GROUP:
        return f"{op}({_joined(', ', texts)})", _OF_A_GROUP[op](terms)
    if op in ("sum", "cumsum"):
        return _joined(" + ", signed), sum(terms)
    if op in ("prod", "cumprod"):
        return _joined(" × ", signed), math.prod(terms)
    if op == "mean":
        return f"({_joined(' + ', signed)}) / {len(terms)}", sum(terms) / len(terms)
    return "", None


def _joined(sign: str, texts: list[str]) -> str:
    return sign.join(texts if len(texts) <= _MOST_TERMS else [*texts[:3], "…", texts[-1]])
