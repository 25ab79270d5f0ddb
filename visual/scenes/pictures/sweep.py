"""A scan or a sort: a sweep along the dim, which leaves the other dims as they are."""

from ..board import Board, end_of, in_turn
from ..formulas import add_formulas
from ..model import Window
from .axis import mark_dims


def draw(board: Board) -> None:
    board.draw_all()
    add_formulas(board)
    mark_dims(board, board.inputs[0], 0.0)
    board.reveal(board.outputs, 0.2)
    dim = board.step.dims[0] if board.step.dims else 0
    results = [cell for grid in board.outputs for cell in board.cells_of(grid)]
    stops = sorted({cell.index[dim : dim + 1] for cell in results})
    turns = dict(zip(stops, in_turn(len(stops), 0.6, 0.55, 2.6), strict=True))
    for output, grid in enumerate(board.outputs):
        for index, number in grid.cells.items():
            cell, turn = board.cells[number], turns[index[dim : dim + 1]]
            cell.enter = Window(turn.start, turn.start + 0.8)
            level = board.inputs[0].cells.get(index)
            for source in cell.sources:
                board.cells[source].glows.append(turn)
            if output == 0 and board.step.family == "sort":
                cell.origin = cell.sources[0] if len(cell.sources) == 1 else None
            elif output == 0 and level is not None and level in cell.sources:
                board.fly(level, number, cell.enter)
                cell.enter = Window(cell.enter.end - 0.12, cell.enter.end + 0.2)
    board.store(end_of(list(turns.values()), 0.0) + 0.8)
