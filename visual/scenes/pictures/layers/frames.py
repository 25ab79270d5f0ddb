"""Frames that glide from one group of cells to the next, as a layer works through its result."""

from collections.abc import Iterable, Sequence

from ...board import Board
from ...grid import Grid
from ...memory import Index
from ...model import Line, Point, Stop, Window

_START = 0.5
_SLOW_TURNS = 3
_SLOW = 0.95
_FAST = 0.5
_REST = 4.6
_MOST_FLIGHTS = 48

Group = Sequence[int]
"""Cells that one frame goes round."""


def turns_for(count: int) -> list[Window]:
    """The first few are slow enough to follow, and the rest hurry."""
    fast = min(_FAST, _REST / max(count - _SLOW_TURNS, 1))
    turns, start = [], _START
    for number in range(count):
        end = start + (_SLOW if number < _SLOW_TURNS else fast)
        turns.append(Window(round(start, 3), round(end, 3)))
        start = end
    return turns


def under(grid: Grid, start: Index) -> list[int]:
    """The cells whose indices begin with these."""
    return [cell for index, cell in grid.cells.items() if index[: len(start)] == start]


def follow(
    board: Board, turns: Sequence[Window], groups: Sequence[Group], ink: str = "accent"
) -> None:
    """One frame, round a group in each turn. At rest it is back on the first, as an example."""
    boxes = [_boxes(board, group) for group in groups]
    times = [*(turn.start for turn in turns), turns[-1].end + 0.3]
    for count in range(max(map(len, boxes))):
        corners = [each[min(count, len(each) - 1)] for each in (*boxes, boxes[0])]
        moves = zip(times[1:], corners[1:], corners, strict=False)
        stops = [Stop(time, *box) for time, box, last in moves if box != last]
        enter = Window(times[0] - 0.35, times[0])
        board.lines.append(Line(*corners[0], "frame", ink, enter=enter, stops=stops))


def _boxes(board: Board, group: Group) -> list[tuple[Point, Point]]:
    """A long row may wrap, so each piece of it has a box of its own."""
    pieces: dict[int, list[Point]] = {}
    for cell in group:
        pieces.setdefault(board.cells[cell].at.piece, []).append(board.cells[cell].at)
    return [
        (
            Point(piece, min(at.x for at in spots) - 0.5, min(at.y for at in spots) - 0.5),
            Point(piece, max(at.x for at in spots) + 0.5, max(at.y for at in spots) + 0.5),
        )
        for piece, spots in pieces.items()
    ]


def arrive(board: Board, cell: int, turn: Window, flying: Iterable[int] = ()) -> None:
    """A cell appears in its turn. In a slow one, these cells fly into it first."""
    flying = list(dict.fromkeys(flying))
    if turn.end - turn.start > _FAST + 0.01 and 0 < len(flying) <= _MOST_FLIGHTS:
        for source in flying:
            board.fly(source, cell, Window(turn.start + 0.25, turn.end - 0.1))
        board.cells[cell].enter = Window(turn.end - 0.22, turn.end + 0.05)
    else:
        start = (turn.start + turn.end) / 2 - 0.02
        board.cells[cell].enter = Window(start, start + 0.25)
