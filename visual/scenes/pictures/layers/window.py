"""Convolution and pooling: a window slides over the input, and each stop makes one cell."""

from itertools import product

from tensor_tutor.tutor.explain.layer_rules import Sliding, given, setting, sliding_of
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import Step

from ...board import Board
from ...grid import Grid, draw_tensor
from ...memory import Index
from ...model import Window
from ...text import cell_font, cell_value
from .frames import Group, arrive, follow, turns_for, under
from .working import (
    Numbers,
    checked,
    confirm,
    joined,
    needed,
    numbers,
    operand,
    products,
    result,
    term,
)

_WIDEST_PADDING = 4


@checked
def draw(board: Board) -> None:
    sliding = sliding_of(board.step)
    if sliding is None or max(sliding.after) > _WIDEST_PADDING:
        raise ValueError(board.step.op)
    source, values = _padded_input(board, sliding)
    (_convolve if sliding.kind == "conv" else _pool)(board, sliding, source, values)


def _padded_input(board: Board, sliding: Sliding) -> tuple[Grid, Numbers]:
    step = board.step
    tensor, padding = needed(step, "input"), tuple(zip(sliding.before, sliding.after, strict=True))
    grid = board.inputs[0] = draw_tensor(board, tensor, step.storages, padding=padding)
    values, mode = numbers(tensor), setting(step, "padding_mode", "zeros")
    for index, number in grid.padding.items():
        cell = board.cells[number]
        if sliding.kind == "max_pool":
            values[index], cell.text = float("-inf"), "−∞"
        elif mode == "zeros":
            values[index], cell.text = 0.0, "0"
        else:
            inside = tuple(_inside(i, n, mode) for i, n in zip(index, tensor.shape, strict=True))
            values[index], cell.sources = values[inside], [grid.cells[inside]]
            cell.text = cell_value(values[inside])
        cell.font = min(cell.font, cell_font([cell.text]))
        cell.value = _("padding: {value}").format(value=cell.text)
    return grid, values


def _inside(index: int, size: int, mode: str) -> int:
    """The element that a padding cell repeats."""
    if mode == "circular":
        return index % size
    if mode == "reflect":
        return abs(index) if index < size else 2 * (size - 1) - index
    return min(max(index, 0), size - 1)


def _window(sliding: Sliding, index: Index) -> list[Index]:
    position = index[-len(sliding.sizes) :]
    return list(product(*(sliding.reads(dim, at) for dim, at in enumerate(position))))


def _convolve(board: Board, sliding: Sliding, source: Grid, xs: Numbers) -> None:
    weight = operand(board, "weight", "∗")
    bias = operand(board, "bias", "+") if given(board.step, "bias") else None
    out = result(board, "=")
    ws, bs = numbers(weight.tensor), numbers(given(board.step, "bias"))
    cells, count = source.cells | source.padding, len(sliding.sizes)
    filter_count, depth = weight.tensor.shape[:2]
    in_a_group = filter_count // (source.tensor.shape[-count - 1] // depth)
    taps = list(product(range(depth), *map(range, sliding.kernel)))
    turns, worked = turns_for(len(out.cells)), {}
    frames: list[list[Group]] = []
    for (index, cell), turn in zip(out.cells.items(), turns, strict=True):
        *sample, channel = index[:-count]
        first = channel // in_a_group * depth
        window = _window(sliding, index)
        layers = [[(*sample, first + n, *at) for at in window] for n in range(depth)]
        read = [at for layer in layers for at in layer]
        pairs = [(xs[at], ws[channel, *tap]) for at, tap in zip(read, taps, strict=True)]
        worked[index] = sum(x * w for x, w in pairs) + bs.get((channel,), 0.0)
        # A 1-D convolution's channels are the rows of one block, and so share a frame.
        seen = [[cells[at] for at in each] for each in (layers if count == 2 else [read])]
        used = [under(weight, (channel,)), *([[bias.cells[channel,]]] if bias else [])]
        frames.append([*seen, *used, [cell]])
        board.cells[cell].sources = [each for group in (*seen, *used) for each in group]
        board.cells[cell].formula = products(pairs, bs.get((channel,)))
        arrive(board, cell, turn, (cells[at] for at in read))
        if set(sliding.dilation) != {1}:
            for at in read:
                board.cells[cells[at]].glows.append(turn)
    confirm(worked, out.tensor)
    for groups in zip(*frames, strict=True):
        follow(board, turns, groups)


def _pool(board: Board, sliding: Sliding, source: Grid, xs: Numbers) -> None:
    out, cells = result(board), source.cells | source.padding
    turns, worked = turns_for(len(out.cells)), {}
    windows = []
    for (index, number), turn in zip(out.cells.items(), turns, strict=True):
        read = [(*index[: -len(sliding.sizes)], *at) for at in _window(sliding, index)]
        real = [at for at in read if at in source.cells]
        cell = board.cells[number]
        windows.append([cells[at] for at in read])
        cell.sources = [cells[at] for at in real]
        if sliding.kind == "max_pool":
            winner = max(real, key=xs.__getitem__)
            worked[index] = xs[winner]
            cell.formula = f"max({joined([f'{xs[at]:.4g}' for at in real], ', ')})"
            cell.origin, cell.enter = cells[winner], Window(turn.start + 0.2, turn.start + 0.85)
            board.mark(cells[winner], turn.start + 0.1)
        else:
            divisor = _divisor(board.step, len(read), len(real))
            worked[index] = sum(xs[at] for at in real) / divisor
            cell.formula = f"({joined([term(xs[at]) for at in real])}) / {divisor}"
            arrive(board, number, turn, cell.sources)
    confirm(worked, out.tensor)
    follow(board, turns, windows)
    follow(board, turns, [[cell] for cell in out.cells.values()])


def _divisor(step: Step, with_padding: int, without: int) -> int:
    usual = with_padding if setting(step, "count_include_pad", True) else without
    return int(setting(step, "divisor_override", usual))
