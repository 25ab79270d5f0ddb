"""Masks and index tensors: each index cell points at the cell that it picks."""

from ..board import Board, end_of, in_turn
from ..model import Line, Window
from .axis import mark_dims

_MOST_POINTERS = 24


def draw(board: Board) -> None:
    board.draw_all()
    mark_dims(board, board.inputs[0], 0.0)
    board.reveal(board.outputs, 0.1)
    results = [cell for grid in board.outputs for cell in board.cells_of(grid)]
    turns = in_turn(len(results), 0.4, 0.6, 3.0)
    data = set(board.inputs[0].cells.values())
    for cell, turn in zip(results, turns, strict=True):
        picked = [source for source in cell.sources if source in data]
        cell.enter = Window(turn.start + 0.3, turn.start + 1.1)
        if len(picked) == 1:
            cell.origin = picked[0]
            board.mark(picked[0], turn.start + 0.25)
            for pointer in set(cell.sources) - data:
                point(board, pointer, picked[0], turn, len(results))
    board.store(end_of(turns, 0.0) + 0.9)


def point(board: Board, pointer: int, target: int, turn: Window, count: int) -> None:
    """Light an index cell for its turn and, if there are few turns, draw where it points."""
    board.cells[pointer].glows.append(Window(turn.start, turn.start + 0.6))
    if count <= _MOST_POINTERS:
        start, end = (board.cells[cell].at for cell in (pointer, target))
        ends = start._replace(y=start.y - 0.3), end._replace(y=end.y - 0.3)
        enter = Window(turn.start, turn.start + 0.3)
        board.lines.append(Line(*ends, "arc", "accent", True, 0.7, enter, turn.start + 0.65))


def is_pointer(board: Board, cell: int) -> bool:
    """Whether a source cell chose where to write, and not what."""
    pointers = [
        value
        for name, value in board.step.arguments.items()
        if name in ("index", "indices", "mask", "key")
    ]
    while pointers:
        value = pointers.pop()
        if isinstance(value, list):
            pointers += value
        elif isinstance(value, dict) and isinstance(number := value.get("tensor"), int):
            grid = board.inputs.get(number)
            if grid and cell in grid.cells.values():
                return True
    return False
