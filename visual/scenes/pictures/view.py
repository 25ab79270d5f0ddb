"""A view: cells glide to a new grid, storage stays still, and what the view misses fades."""

from ..board import Board, stagger
from ..model import Earlier

_FADE = 0.25


def draw(board: Board) -> None:
    board.draw_all(lead="is" if board.step.effect == "same" else "→")
    shown = {
        board.cells[cell].place: cell
        for grid in reversed(board.inputs.values())
        for cell in reversed(grid.cells.values())
    }
    board.reveal(board.outputs, _FADE)
    cells = [cell for grid in board.outputs for cell in grid.cells.values()]
    for number, window in zip(cells, stagger(len(cells), 0.45, 0.9), strict=True):
        cell = board.cells[number]
        cell.enter, cell.origin = window, shown.get(cell.place, board.slot_of(number))
    _fade_other_slots(board)


def _fade_other_slots(board: Board) -> None:
    outputs = board.step.outputs
    if len({tensor.dtype for tensor in (*board.step.inputs[:1], *outputs)}) > 1:
        return  # Elements of another size cover parts of slots, or several.
    seen = {cell.place for grid in board.outputs for cell in board.cells_of(grid)}
    layouts = [(tensor.storage, tensor.layout) for tensor in outputs]
    for cell in board.cells:
        if cell.place is None or cell.place in seen:
            continue
        storage, slot = cell.place
        viewers = [layout for over, layout in layouts if over == storage]
        if viewers and all(layout.element_at(slot) is None for layout in viewers):
            cell.earlier = Earlier(_FADE, cell.text, cell.tone, cell.look)
            cell.look = "faded"
