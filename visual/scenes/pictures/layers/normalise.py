"""A norm layer: cells of one colour share a mean and a spread, and each is rescaled by those."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from tensor_tutor.tutor.explain.layer_rules import Normalising, given, normalising_of, setting
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import Step

from ...arrange import Group
from ...board import Board
from ...grid import Grid
from ...memory import Index
from ...model import Cell, Earlier, Point, TextRun, Window
from ...text import BODY, cell_font, cell_value, whole_value
from ...tones import TONES
from .frames import turns_for
from .working import checked, confirm, joined, needed, numbers, operand, result, term

_GROUPED = 0.25
_IN_A_PIECE = 4
_HEADING = 1.38
_MOST_FLIGHTS = 48
_EPSILONS = {"float64": 2**-52}


class _Statistic(NamedTuple):
    name: str
    value: float
    formula: str


@checked
def draw(board: Board) -> None:
    step, rule = board.step, normalising_of(board.step)
    if rule is None:
        raise ValueError(step.op)
    source = operand(board, "input")
    xs, groups = numbers(source.tensor), _groups(step, rule, source)
    statistics = [
        _statistics(step, rule, [xs[at] for at in group], _channel(step, rule, group[0]))
        for group in groups
    ]
    columns = _draw_statistics(board, statistics)
    # A new layer multiplies by 1 and adds 0, which would only crowd the picture.
    affine = [
        (sign, operand(board, name, sign))
        for name, sign, neutral in (("weight", "×", 1), ("bias", "+", 0))
        if any(value != neutral for value in numbers(given(step, name)).values())
    ]
    scales = [(sign, grid, numbers(grid.tensor)) for sign, grid in affine]
    out, worked = result(board), {}
    for count, turn in enumerate(turns_for(len(groups))):
        members = [source.cells[at] for at in groups[count]]
        _gather(board, [] if rule.is_running else members, columns[count], turn)
        *centre, spread = (each.value for each in statistics[count])
        for at in groups[count]:
            cell, own = board.cells[out.cells[at]], board.cells[source.cells[at]]
            own.earlier = Earlier(_GROUPED, own.text, own.tone, own.look)
            own.tone = cell.tone = count % TONES
            cell.enter = Window(turn.end - 0.1, turn.end + 0.35)
            cell.sources = [*([source.cells[at]] if rule.is_running else members), *columns[count]]
            worked[at] = (xs[at] - sum(centre)) / spread
            shifted = f"({xs[at]:.4g} − {term(centre[0])})" if centre else term(xs[at])
            cell.formula = f"{shifted} / {term(spread)}"
            for sign, grid, values in scales:
                key = _channel(step, rule, at)
                worked[at] = worked[at] * values[key] if sign == "×" else worked[at] + values[key]
                cell.formula += f" {sign} {term(values[key])}"
                cell.sources.append(grid.cells[key])
    confirm(worked, out.tensor)


def _channel(step: Step, rule: Normalising, index: Index) -> Index:
    """Where an element's weight, bias and stored statistics are."""
    if step.op in ("layer_norm", "rms_norm"):
        return tuple(index[dim] for dim in rule.dims)
    return (index[rule.dims[0] - 1 if step.op == "instance_norm" else 1],)


def _groups(step: Step, rule: Normalising, source: Grid) -> list[list[Index]]:
    groups: dict[Index, list[Index]] = {}
    for index in source.cells:
        kept = (
            i // rule.channels if d == 1 else i for d, i in enumerate(index) if d not in rule.dims
        )
        groups.setdefault(
            _channel(step, rule, index) if rule.is_running else tuple(kept), []
        ).append(index)
    return list(groups.values())


def _statistics(
    step: Step, rule: Normalising, xs: Sequence[float], channel: Index
) -> list[_Statistic]:
    """What a group's elements are divided by, after any mean that is taken from them."""
    if step.op == "rms_norm":
        eps = setting(step, "eps", _EPSILONS.get(step.outputs[0].dtype, 2**-23))
        squares = joined([f"{term(x)}²" for x in xs])
        value = math.sqrt(sum(x * x for x in xs) / len(xs) + eps)
        return [_Statistic("rms", value, f"√(({squares}) / {len(xs)} + {eps:.2g})")]
    eps = setting(step, "eps", 1e-5)
    if rule.is_running:
        mean, variance = (numbers(needed(step, f"running_{n}"))[channel] for n in ("mean", "var"))
        centre, spread = f"running_mean[{channel[0]}]", f"running_var[{channel[0]}]"
    else:
        mean = sum(xs) / len(xs)
        variance = sum((x - mean) ** 2 for x in xs) / len(xs)
        centre = f"({joined([term(x) for x in xs])}) / {len(xs)}"
        spread = f"({joined([f'{term(x - mean)}²' for x in xs])}) / {len(xs)}"
    return [
        _Statistic(_("mean"), mean, centre),
        _Statistic(_("std"), math.sqrt(variance + eps), f"√({spread} + {eps:.2g})"),
    ]


def _draw_statistics(board: Board, statistics: Sequence[Sequence[_Statistic]]) -> list[list[int]]:
    """A column of cells for each group, level with the tensors' first row."""
    names = board.piece()
    # Without the arrow, the names read as labels of the input's rows.
    board.label(Point(names, 0.0, len(statistics[0]) / 2), [TextRun("→", "muted")], 0.5)
    for row, each in enumerate(statistics[0]):
        board.label(Point(names, 0.9, row + 0.5), [TextRun(each.name, "strong")], BODY, prose=True)
    board.reach(names, board.size(names)[0] + 0.15, len(statistics[0]))
    group = Group(board.piece(0.0, _HEADING), lead=names)
    board.tensors.append(group)
    font = cell_font([cell_value(each.value) for column in statistics for each in column])
    columns = []
    for count, column in enumerate(statistics):
        if count % _IN_A_PIECE == 0:
            group.body.append(board.piece(0.0, len(column) + 0.2))
        cells = []
        for row, each in enumerate(column):
            at = Point(group.body[-1], count % _IN_A_PIECE + 0.5, row + 0.5)
            cell = Cell(at, cell_value(each.value), font, count % TONES)
            cell.value, cell.formula = whole_value(each.value), f"{each.name} = {each.formula}"
            cells.append(board.cell(cell))
        columns.append(cells)
    return columns


def _gather(board: Board, members: list[int], column: list[int], turn: Window) -> None:
    """A group lights up, and slides together into its statistics."""
    landing = turn.start + 0.7 * (turn.end - turn.start)
    for member in members:
        board.cells[member].glows.append(turn)
        if len(members) <= _MOST_FLIGHTS and turn.end - turn.start > 0.4:
            board.fly(member, column[0], Window(turn.start, landing))
    for cell in column:
        board.cells[cell].sources = members
        board.cells[cell].enter = Window(landing - 0.1, landing + 0.2)
