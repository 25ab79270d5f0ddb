"""An elementwise operation: shapes line up, sizes of 1 stretch, and pairs combine."""

from collections.abc import Sequence

from msgspec.structs import replace

from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import TensorState
from tensor_tutor.tutor.trace.window import kept_elements

from ..board import MOST_TENSORS, Board, end_of, stagger
from ..formulas import SIGNS, add_formulas, operands
from ..grid import Grid
from ..memory import values_of
from ..model import Line, Point, TextRun, Window
from ..text import BODY, SMALL, dim_ink, short_name, whole_value, width_of

_STRETCH = Window(0.7, 1.6)
_ROW = 0.5


def draw(board: Board) -> None:
    result = board.step.outputs[0]
    inputs = board.step.inputs[:MOST_TENSORS]
    sign = SIGNS.get(board.step.op, "")
    terms = operands(board.step)
    if not sign or len(terms) != 2:
        sign, terms = "", list(inputs)
    for count, term in enumerate(terms):
        lead = sign if count else ""
        if isinstance(term, TensorState):
            number = len(board.inputs)
            board.inputs[number] = _operand(board, inputs[number], result.shape, lead)
        else:
            board.scalar(whole_value(term), lead, len(result.shape))
    board.draw_outputs("=" if sign else "→")
    board.draw_storages()
    stretched = any(grid.tensor.shape != inputs[n].shape for n, grid in board.inputs.items())
    if stretched and len(inputs) > 1:
        _line_up(board, inputs, result)
    _link(board)
    add_formulas(board)
    start = _STRETCH.end + 0.2 if stretched else 0.3
    board.reveal(board.outputs, start)
    cells = [cell for grid in board.outputs for cell in grid.cells.values()]
    windows = stagger(len(cells), start, 0.75)
    for cell, window in zip(cells, windows, strict=True):
        board.merge(cell, window)
    board.store(end_of(windows, start) + 0.25)


def clashes(tensors: Sequence[TensorState]) -> list[int]:
    """The dims, counted from the right as -1, -2..., whose sizes cannot be broadcast."""
    rank = max((len(tensor.shape) for tensor in tensors), default=0)
    return [
        dim
        for dim in range(-rank, 0)
        if len({t.shape[dim] for t in tensors if len(t.shape) >= -dim} - {1}) > 1
    ]


def draw_clash(board: Board) -> None:
    board.draw_inputs(SIGNS.get(board.step.op.rstrip("_"), ""))
    board.draw_storages()
    _line_up(board, board.step.inputs[:MOST_TENSORS], None)


def _operand(board: Board, tensor: TensorState, shape: tuple[int, ...], lead: str) -> Grid:
    """Draw an operand as the operation reads it: at the result's shape, with strides of 0."""
    padding = len(shape) - len(tensor.shape)
    fits = padding >= 0 and all(
        size in (1, wanted) for size, wanted in zip(tensor.shape, shape[padding:], strict=True)
    )
    if tensor.shape == shape or not fits:
        return board.tensor(tensor, lead)
    strides = (0,) * padding + tuple(
        stride if size == wanted else 0
        for size, stride, wanted in zip(tensor.shape, tensor.strides, shape[padding:], strict=True)
    )
    held = {tensor.slot(index): value for index, value in values_of(tensor).items()}
    read = replace(tensor, shape=shape, strides=strides)
    values = tuple(held.get(read.slot(index), "⋯") for index in kept_elements(shape))
    read = replace(read, values=values)
    grid = board.tensor(read, lead, _("{shape} read as").format(shape=tensor.shape), stretched=True)
    # A cell is still named and found as the element of `tensor` that it is.
    board.grids[-1] = board.grids[-1]._replace(strides=tensor.strides)
    real: dict[int, int] = {}
    for index, number in grid.cells.items():
        own = zip(index[padding:], tensor.shape, strict=True)
        board.cells[number].index = tuple(i if size > 1 else 0 for i, size in own)
        first = real.setdefault(read.slot(index), number)
        if first != number:
            board.cells[number].enter, board.cells[number].origin = _STRETCH, first
    return grid


def _link(board: Board) -> None:
    """A recorded source is shown in the cell that lines up with the result: a ghost, maybe."""
    for output in range(len(board.outputs)):
        for index, number, sources in board.made(output):
            for source in sources:
                grid = board.inputs.get(source[0])
                cell = grid.cells.get(index) if grid else None
                if cell is not None and board.cells[cell].place == board.source_place(source):
                    board.cells[number].sources.append(cell)


def _line_up(board: Board, inputs: Sequence[TensorState], result: TensorState | None) -> None:
    """The shapes as a sum is written: right-aligned, with the result under a rule."""
    rows = [*inputs, result] if result else list(inputs)
    rank = max(len(tensor.shape) for tensor in rows)
    names = [short_name(tensor.label, 12) for tensor in rows]
    left = max(width_of(name, BODY) for name in names) + 0.3
    column = max(width_of(str(size), BODY) for t in rows for size in (*t.shape, 1)) + 0.45
    piece = board.note(board.tensors)
    board.write(piece, [TextRun(_("line up from the right"), "muted")], SMALL, prose=True)
    bad = [] if result else clashes(inputs)
    for row, (tensor, name) in enumerate(zip(rows, names, strict=True)):
        is_result = row == len(inputs)
        y, window = 0.75 + row * _ROW + 0.1 * is_result, Window(0.15 * row, 0.15 * row + 0.4)
        board.label(Point(piece, 0.05, y), [TextRun(name, "strong")]).enter = window
        for dim in range(-rank, 0):
            size = tensor.shape[dim] if len(tensor.shape) >= -dim else None
            ink = "muted" if size in (None, 1) else "bad" if dim in bad else dim_ink(rank + dim)
            at = Point(piece, left + (rank + dim + 0.5) * column, y)
            runs = [TextRun("·" if size is None else str(size), ink)]
            board.label(at, runs, centred=True).enter = window
    foot, right = 0.55 + len(inputs) * _ROW, left + rank * column
    board.reach(piece, right + 0.05, foot + 0.05)
    if result:
        board.lines.append(Line(Point(piece, 0.05, foot), Point(piece, right, foot)))
    for dim in bad:
        x = left + (rank + dim) * column
        corners = Point(piece, x + 0.05, 0.48), Point(piece, x + column - 0.05, foot)
        board.lines.append(Line(*corners, "box", "bad", enter=Window(0.7, 1.3)))
    if bad:
        board.pad(piece, 0.1)
        text = _("not equal, and neither is 1")
        board.write(piece, [TextRun(text, "bad")], SMALL, prose=True).enter = Window(1.0, 1.4)
