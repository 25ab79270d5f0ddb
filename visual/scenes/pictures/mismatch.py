"""A matrix product or a linear layer that failed: two lines that should be equally long."""

from tensor_tutor.tutor.explain.layer_rules import given
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import Step

from ..board import Board, stagger
from ..grid import Grid
from ..model import TextRun, Window
from ..text import BODY
from .layers.working import operand
from .matmul import OPERATOR_FORMS


def inner_sizes_differ(step: Step) -> bool:
    if step.op == "linear":
        x, weight = given(step, "input"), given(step, "weight")
        return bool(x and weight and x.shape and weight.shape and x.shape[-1] != weight.shape[-1])
    if step.op not in OPERATOR_FORMS or len(step.inputs) != 2:
        return False
    left, right = (tensor.shape for tensor in step.inputs)
    return bool(left and right) and left[-1] != right[max(len(right) - 2, 0)]


def draw(board: Board) -> None:
    if board.step.op == "linear":
        board.is_brief = True
        for grid in (operand(board, "input"), operand(board, "weight", "·")):
            _measure(board, grid, len(grid.tensor.shape) - 1, _("a row has {count}"))
        return
    board.draw_inputs("@")
    board.draw_storages()
    left, right = board.inputs.values()
    _measure(board, left, len(left.tensor.shape) - 1, _("a row has {count}"))
    _measure(board, right, max(len(right.tensor.shape) - 2, 0), _("a column has {count}"))


def _measure(board: Board, grid: Grid, dim: int, wording: str) -> None:
    line = [cell for index, cell in grid.cells.items() if sum(index) == index[dim]]
    for cell, window in zip(line, stagger(len(line), 0.3), strict=True):
        board.mark(cell, window.start)
    grid.group.foot = board.piece(0.0, 0.15)
    runs = [TextRun(wording.format(count=grid.tensor.shape[dim]), "bad")]
    board.write(grid.group.foot, runs, BODY, prose=True).enter = Window(1.0, 1.4)
