"""An embedding: each index picks a row of the weight, which is copied into the result."""

from ...board import Board
from ...model import Window
from .frames import follow, turns_for, under
from .working import checked, confirm, numbers, operand, result


@checked
def draw(board: Board) -> None:
    indices, weight = operand(board, "input"), operand(board, "weight")
    out, table = result(board), numbers(weight.tensor)
    picks = {index: int(value) for index, value in numbers(indices.tensor).items()}
    confirm({index: table[picks[index[:-1]], index[-1]] for index in out.cells}, out.tensor)
    turns = turns_for(len(picks))
    for (index, row), turn in zip(picks.items(), turns, strict=True):
        for cell, origin in zip(under(out, index), under(weight, (row,)), strict=True):
            board.cells[cell].sources = [origin, indices.cells[index]]
            board.cells[cell].origin = origin
            board.cells[cell].enter = Window(turn.start + 0.25, turn.start + 0.9)
    for index, cell in weight.cells.items():
        if index[0] not in picks.values():
            board.cells[cell].look = "faded"
    follow(board, turns, [[cell] for cell in indices.cells.values()])
    follow(board, turns, [under(weight, (row,)) for row in picks.values()])
    follow(board, turns, [under(out, index) for index in picks])
