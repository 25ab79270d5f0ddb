"""A join: the inputs dock one after another, then are copied into one new storage."""

from tensor_tutor.tutor.i18n import _

from ..board import Board
from ..model import Window
from .axis import mark_dims


def draw(board: Board) -> None:
    board.draw_all()
    board.reveal(board.outputs, 0.1)
    end = 0.0
    for output, grid in enumerate(board.outputs):
        for _index, number, sources in board.made(output):
            turn = min(sources[0][0], len(board.inputs)) if sources else 0
            cell = board.cells[number]
            cell.enter = Window(0.4 + 0.55 * turn, 1.3 + 0.55 * turn)
            cell.origin = cell.sources[0] if cell.sources else None
            end = max(end, cell.enter.end)
        is_new = board.step.op == "stack"
        mark_dims(board, grid, 0.1, _("new dim {dim}") if is_new else _("dim {dim}"))
    board.store(end + 0.1)
