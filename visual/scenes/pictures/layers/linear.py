"""A linear layer: a row of the input meets a row of the weight, and the bias is added."""

from tensor_tutor.tutor.explain.layer_rules import given

from ...board import Board
from .frames import arrive, follow, turns_for, under
from .working import checked, confirm, numbers, operand, products, result


@checked
def draw(board: Board) -> None:
    source, weight = operand(board, "input"), operand(board, "weight", "·")
    bias = operand(board, "bias", "+") if given(board.step, "bias") else None
    out = result(board, "=")
    xs, ws, bs = numbers(source.tensor), numbers(weight.tensor), numbers(given(board.step, "bias"))
    along = range(source.tensor.shape[-1])
    turns, worked = turns_for(len(out.cells)), {}
    rows, filters, shifts = [], [], []
    for (index, cell), turn in zip(out.cells.items(), turns, strict=True):
        row, feature = index[:-1], index[-1:]
        pairs = [(xs[*row, k], ws[*feature, k]) for k in along]
        worked[index] = sum(x * w for x, w in pairs) + bs.get(feature, 0.0)
        rows.append(under(source, row))
        filters.append(under(weight, feature))
        shifts.append([bias.cells[feature]] if bias else [])
        board.cells[cell].sources = [*rows[-1], *filters[-1], *shifts[-1]]
        board.cells[cell].formula = products(pairs, bs.get(feature))
        arrive(board, cell, turn, board.cells[cell].sources)
    confirm(worked, out.tensor)
    for groups in (rows, filters, shifts, [[cell] for cell in out.cells.values()]):
        follow(board, turns, groups)
