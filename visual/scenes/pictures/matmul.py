"""A matrix product: a row and a column meet in each cell of the result."""

from ..board import Board, end_of, in_turn
from ..formulas import add_formulas
from ..model import Window

OPERATOR_FORMS = {"matmul", "mm", "bmm", "mv", "dot"}
_MOST_FLIGHTS = 400


def draw(board: Board) -> None:
    if board.step.op in OPERATOR_FORMS:
        board.draw_all("@", "=")
    else:
        board.draw_all()
    add_formulas(board)
    board.reveal(board.outputs, 0.1)
    results = [cell for grid in board.outputs for cell in grid.cells.values()]
    turns = in_turn(len(results), 0.4, 0.8, 4.2)
    few = sum(len(board.cells[cell].sources) for cell in results) <= _MOST_FLIGHTS
    for number, turn in zip(results, turns, strict=True):
        for source in board.cells[number].sources:
            board.cells[source].glows.append(turn)
        if few:
            board.merge(number, Window(turn.start + 0.1, turn.start + 0.75))
        else:
            board.cells[number].enter = Window(turn.start, turn.start + 0.3)
    board.store(end_of(turns, 0.0) + 0.6)
