"""A new tensor: its slots fill in order, then fold into the grid."""

from ..board import Board, end_of, stagger


def draw(board: Board) -> None:
    board.draw_all()
    board.reveal(board.new_strips(), 0.0)
    slots = [slot for strip in board.new_strips() for slot in strip.cells.values()]
    windows = stagger(len(slots), 0.1, 0.3, 0.8)
    for slot, window in zip(slots, windows, strict=True):
        board.cells[slot].enter = window
    board.unfold(end_of(windows, 0.0) + 0.1)
