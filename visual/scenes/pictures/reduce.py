"""A reduction: the dim lights up, and each group slides together into one cell."""

from ..board import Board, end_of, stagger
from ..formulas import add_formulas
from ..memory import Index
from ..model import Earlier, Window
from .axis import mark_dims

_GROUPED = 0.5
_CHOOSERS = {"max", "min", "amax", "amin", "median", "nanmedian", "mode", "kthvalue"}
_POINTERS = {"argmax", "argmin"}


def draw(board: Board) -> None:
    board.draw_all()
    add_formulas(board)
    mark_dims(board, board.inputs[0], 0.0)
    board.reveal(board.outputs, _GROUPED)
    results = list(board.outputs[0].cells.items())
    windows = stagger(len(results), 1.1, 0.9, 1.4)
    for (index, number), window in zip(results, windows, strict=True):
        result = board.cells[number]
        group = _group(board, index, number)
        for member in group:
            _recolour(board, member, result.tone)
        for winner in _winners(board, index, group):
            board.cells[winner].look = "marked"
        board.merge(number, window)
        for grid in board.outputs[1:]:
            if index in grid.cells:
                board.cells[grid.cells[index]].enter = Window(window.end, window.end + 0.3)
    board.store(end_of(windows, _GROUPED) + 0.3)


def _group(board: Board, index: Index, result: int) -> list[int]:
    """The drawn cells of the first input that fall into the result at `index`."""
    grid, dims = board.inputs[0], board.step.dims
    if not dims:
        return [cell for cell in board.cells[result].sources if cell in grid.cells.values()]
    if len(index) == len(grid.tensor.shape):
        index = _without(index, dims)
    return [cell for at, cell in grid.cells.items() if _without(at, dims) == index]


def _without(index: Index, dims: tuple[int, ...]) -> Index:
    return tuple(i for dim, i in enumerate(index) if dim not in dims)


def _recolour(board: Board, number: int, tone: int) -> None:
    for each in (number, board.slot_of(number)):
        if each is not None and board.cells[each].earlier is None:
            cell = board.cells[each]
            cell.earlier = Earlier(_GROUPED, cell.text, cell.tone, cell.look)
            cell.tone = tone


def _winners(board: Board, index: Index, group: list[int]) -> list[int]:
    """The cell that the result's index names; with no index, each that equals the result."""
    op, grid = board.step.op, board.inputs[0]
    if op in _POINTERS or (op in _CHOOSERS and len(board.outputs) == 2):
        chosen = board.outputs[-1].values.get(index)
        is_whole = len(grid.cells) == grid.tensor.numel
        return [group[chosen]] if is_whole and type(chosen) is int and chosen < len(group) else []
    if op in _CHOOSERS and board.outputs[0].tensor.computed:
        result = board.outputs[0].values.get(index)
        return [cell for cell in group if grid.values.get(board.cells[cell].index) == result]
    return []
