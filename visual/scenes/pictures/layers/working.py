"""Doing a layer's arithmetic again, and writing it out."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps

from tensor_tutor.tutor.explain.layer_rules import given
from tensor_tutor.tutor.explain.words import NONSENSE
from tensor_tutor.tutor.trace.model import Step, TensorState

from ...board import Board
from ...grid import Grid
from ...memory import Index, values_of
from .. import still

Numbers = dict[Index, float]

_MOST_TERMS = 10
_TOLERANCES = {"float16": 0.01, "bfloat16": 0.05}


def checked(draw: Callable[[Board], None]) -> Callable[[Board], None]:
    """A picture whose arithmetic fails, or differs from the record, gives way to the plain one."""

    @wraps(draw)
    def attempt(board: Board) -> None:
        board.is_brief = True
        try:
            draw(board)
        except NONSENSE:
            board.clear()
            still.draw(board)

    return attempt


def numbers(tensor: TensorState | None) -> Numbers:
    """Empty for no tensor. One that is unset or complex raises."""
    values = values_of(tensor) if tensor else {}
    return {index: float("?" if value is None else value) for index, value in values.items()}


def needed(step: Step, name: str) -> TensorState:
    tensor = given(step, name)
    if tensor is None:
        raise LookupError(name)
    return tensor


def confirm(worked: Mapping[Index, float], tensor: TensorState) -> None:
    recorded = numbers(tensor)
    tolerance = _TOLERANCES.get(tensor.dtype, 1e-4)
    floor = tolerance * max(map(abs, recorded.values()))
    for index, value in recorded.items():
        close = math.isclose(worked[index], value, rel_tol=tolerance, abs_tol=floor)
        if not (close and math.isfinite(value)):
            raise ValueError(index)


def operand(board: Board, name: str, lead: str = "") -> Grid:
    """Draw the input that is the argument `name`."""
    tensor = needed(board.step, name)
    grid = board.inputs[board.step.inputs.index(tensor)] = board.tensor(tensor, lead)
    return grid


def result(board: Board, lead: str = "→") -> Grid:
    board.outputs.append(board.tensor(board.step.outputs[0], lead))
    board.reveal(board.outputs, 0.1)
    return board.outputs[0]


def term(value: float) -> str:
    return f"({value:.4g})" if value < 0 else f"{abs(value):.4g}"


def joined(texts: Sequence[str], sign: str = " + ") -> str:
    return sign.join(texts if len(texts) <= _MOST_TERMS else [*texts[:3], "…", texts[-1]])


def products(pairs: Iterable[tuple[float, float]], bias: float | None = None) -> str:
    text = joined([f"{term(a)}×{term(b)}" for a, b in pairs])
    return text if bias is None else f"{text} + {term(bias)}"
