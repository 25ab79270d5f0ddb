"""An arrow along each dim that an operation works on."""

from tensor_tutor.tutor.i18n import _

from ..board import Board
from ..grid import Grid
from ..model import Line, Point, TextRun, Window
from ..text import BODY, dim_ink, width_of


def mark_dims(board: Board, grid: Grid, start: float, wording: str = "") -> None:
    """The arrows go under the grid, and point the way that each dim runs in the picture."""
    rank = len(grid.tensor.shape)
    dims = [dim for dim in board.step.dims if dim < rank]
    if not dims or not grid.cells:
        return
    window = Window(start, start + 0.5)
    piece, left = board.piece(0.0, 0.95), 0.1
    for dim in dims:
        downwards = rank - dim == 2
        tail = Point(piece, left + (0.15 if downwards else 0.0), 0.2 if downwards else 0.55)
        tip = Point(piece, tail.x + (0.0 if downwards else 0.9), 0.9 if downwards else 0.55)
        board.lines.append(Line(tail, tip, ink=dim_ink(dim), arrow=True, enter=window))
        text = (wording or _("dim {dim}")).format(dim=dim)
        if rank - dim > 2:
            text = _("{dim}, block to block").format(dim=text)
        at = Point(piece, tip.x + 0.25, 0.55)
        board.label(at, [TextRun(text, dim_ink(dim))], BODY, prose=True).enter = window
        left = at.x + width_of(text, BODY) + 0.3
    grid.group.foot = piece
