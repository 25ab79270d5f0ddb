"""Any other step: inputs, outputs and storage, with no link that the trace does not record."""

from ..board import Board
from ..model import Window


def draw(board: Board) -> None:
    board.draw_all()
    board.reveal(board.outputs, 0.1)
    for grid in board.outputs:
        for cell in board.cells_of(grid):
            cell.enter = Window(0.3, 0.7)
    board.store(0.8)
