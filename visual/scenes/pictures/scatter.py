"""A scatter into a copy: the tensor is copied, then each index cell points at a cell to fill."""

from ..board import Board, end_of, in_turn
from ..model import Window
from .axis import mark_dims
from .pick import is_pointer, point

_COPIED = Window(0.3, 1.1)


def draw(board: Board) -> None:
    board.draw_all()
    board.reveal(board.outputs, 0.1)
    result = board.outputs[0]
    mark_dims(board, result, 0.1)
    filled = []
    for index, number in result.cells.items():
        cell, original = board.cells[number], board.inputs[0].cells.get(index)
        if original is not None and cell.sources == [original]:
            cell.enter, cell.origin = _COPIED, original
        else:
            filled.append(number)
    turns = in_turn(len(filled), _COPIED.end, 0.7, 3.0)
    for number, turn in zip(filled, turns, strict=True):
        cell = board.cells[number]
        cell.enter = Window(turn.start + 0.9, turn.start + 1.2)
        cell.look = "marked" if cell.sources else cell.look
        for source in cell.sources:
            if is_pointer(board, source):
                point(board, source, number, turn, len(filled))
            else:
                board.fly(source, number, Window(turn.start + 0.3, turn.start + 1.0))
    board.store(end_of(turns, _COPIED.end) + 0.9)
