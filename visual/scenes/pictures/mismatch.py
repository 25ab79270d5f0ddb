"""A matrix product that failed: a row and a column that should have been equally long."""

from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import Step

from ..board import Board, stagger
from ..model import Run, Window
from ..text import BODY
from .matmul import OPERATOR_FORMS


def inner_sizes_differ(step: Step) -> bool:
    if step.op not in OPERATOR_FORMS or len(step.inputs) != 2:
        return False
    left, right = (tensor.shape for tensor in step.inputs)
    return bool(left and right) and left[-1] != right[max(len(right) - 2, 0)]


def draw(board: Board) -> None:
    board.draw_inputs("@")
    board.draw_storages()
    left, right = board.inputs.values()
    sides = (
        (left, len(left.tensor.shape) - 1, _("a row has {count}")),
        (right, max(len(right.tensor.shape) - 2, 0), _("a column has {count}")),
    )
    for grid, dim, wording in sides:
        line = [cell for index, cell in grid.cells.items() if sum(index) == index[dim]]
        for cell, window in zip(line, stagger(len(line), 0.3), strict=True):
            board.mark(cell, window.start)
        grid.group.foot = board.piece(0.0, 0.15)
        runs = [Run(wording.format(count=grid.tensor.shape[dim]), "bad")]
        board.write(grid.group.foot, runs, BODY, prose=True).enter = Window(1.0, 1.4)
