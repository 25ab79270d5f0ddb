"""What can make one turn of a loop unlike the others, so that it may deserve a note.

Each warning of `tutor.explain` that depends on values has its counterpart here.
"""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from ..engine.geometry.layout import Layout
from .frozen import Frozen
from .window import broadcast_values

_EXACT: dict[str, Callable[[Any, Any], Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "pow": lambda a, b: a**b if 0 <= b <= 256 else None,
}
_CONVERSIONS = frozenset({"to", "type", "type_as", "long", "int", "short", "char", "byte"})
_ALONG_A_DIM = frozenset({"softmax", "log_softmax", "argmax", "max", "mean", "sum"})
_ROUNDING = {"float32": 1e-6, "float64": 1e-14}


def kind_of(tensors: Sequence[Frozen]) -> tuple[object, ...]:
    """Their forms, but of the sizes only which are 0 or 1, and which are equal."""
    sizes = {0: 0, 1: 1}
    return tuple(
        (
            tuple(sizes.setdefault(size, len(sizes)) for size in shape),
            Layout(shape, strides).is_contiguous(),
            0 in strides,
            *rest,
        )
        for shape, strides, *rest in (tensor.form for tensor in tensors)
    )


def odd_values(
    op: str, inputs: Sequence[Frozen], numbers: Sequence[float], output: Frozen
) -> str | None:
    """A word for what is remarkable in the values of a call."""
    dtype = output.form.dtype
    if "float" in dtype:
        try:
            if math.isfinite(sum(output.read)):
                return None
        except TypeError:
            pass
        words = {str(value) for value in output.values}
        return next((word for word in ("nan", "inf", "-inf", "None") if word in words), None)
    if op == "eq":
        tolerance = max(_ROUNDING.get(given.form.dtype, 0) for given in inputs)
        pairs = _pairs(inputs, numbers, output) if tolerance else ()
        if any(a != b and math.isclose(a, b, rel_tol=tolerance) for a, b, _equal in pairs):
            return "nearly equal"
    elif "int" in dtype:
        return _odd_integers(op.rstrip("_"), inputs, numbers, output)
    return None


def odd_counts(
    op: str, inputs: Sequence[Frozen], numbers: Sequence[float], outputs: Sequence[Frozen]
) -> bool:
    """Whether `chunk` made too few pieces, or a write through indices named a slot twice."""
    if op == "chunk":
        return bool(numbers) and len(outputs) < numbers[0]
    if op != "setitem":
        return False
    picked = list(zip(*(given.values for given in inputs[1:-1]), strict=False))
    return len(set(picked)) < len(picked)


def dims_given(op: str, numbers: Sequence[float]) -> tuple[float, ...]:
    """For the calls whose result may have the same shape along any dim."""
    return tuple(numbers) if op in _ALONG_A_DIM else ()


def _odd_integers(
    op: str, inputs: Sequence[Frozen], numbers: Sequence[float], output: Frozen
) -> str | None:
    if op in ("setitem", "fill"):
        written = [*numbers, *inputs[-1].values]
        lost = any(type(value) is float and not value.is_integer() for value in written)
        return "fraction" if lost else None
    if exact := _EXACT.get(op):
        # The back ends pass the operands of `2 - x` in different orders.
        pairs = _pairs(inputs, numbers, output)
        wrapped = any(got != exact(a, b) and got != exact(b, a) for a, b, got in pairs)
        return "wrapped" if wrapped else None
    if op in _CONVERSIONS:
        both = zip(inputs[0].values, output.values, strict=True)
        if any(_are_numbers(old, new) and not abs(old - new) < 1 for old, new in both):
            return "wrapped"
    return None


def _pairs(
    inputs: Sequence[Frozen], numbers: Sequence[float], output: Frozen
) -> list[tuple[Any, Any, Any]]:
    """The two operands and the result at each kept position of a plain binary operation."""
    if len(inputs) + len(numbers) != 2:
        return []
    results, shape = output.values, output.form.shape
    operands = [broadcast_values(given.form.shape, given.values, shape) for given in inputs]
    operands += [[number] * len(results) for number in numbers]
    return [each for each in zip(*operands, results, strict=True) if _are_numbers(*each)]


def _are_numbers(*values: object) -> bool:
    return all(isinstance(value, int | float) for value in values)
