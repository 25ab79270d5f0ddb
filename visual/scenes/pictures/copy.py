"""A copy: a second strip appears, values fly into it in their new order, then form the grid."""

from ..board import Board, end_of, stagger


def draw(board: Board) -> None:
    board.stacks_strips = True
    board.draw_all()
    source_of = {
        board.slot_of(cell): board.cells[cell].sources[0]
        for grid in board.outputs
        for cell in grid.cells.values()
        if board.cells[cell].sources
    }
    board.reveal(board.new_strips(), 0.1)
    slots = [slot for strip in board.new_strips() for slot in strip.cells.values()]
    windows = stagger(len(slots), 0.4, 0.8, 1.4)
    for slot, window in zip(slots, windows, strict=True):
        board.cells[slot].enter = window
        if slot in source_of:
            board.cells[slot].origin = board.slot_of(source_of[slot])
            board.cells[source_of[slot]].glows.append(window)
    board.unfold(end_of(windows, 0.0) + 0.1)
