"""Attention: a query meets every key to make a row of weights, and that row mixes the values."""

import math
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from tensor_tutor.tutor.explain.layer_rules import given, setting
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import Step, TensorState

from ...arrange import Group
from ...board import Board
from ...body import draw_body, is_shown_whole
from ...grid import Grid, brief_heading
from ...memory import Index
from ...model import Cell, TextRun, Window
from ...text import SMALL, cell_font, cell_value, whole_value
from .frames import follow, turns_for, under
from .working import Numbers, checked, confirm, joined, needed, numbers, operand, products, result

_TONE = 6

Vectors = list[list[float]]


class _Row(NamedTuple):
    """One query in one head."""

    scores: list[float]
    weights: list[float]
    mixed: list[float]


class _Use(NamedTuple):
    """The cells that one row of weights is made from, and those that it goes into."""

    query: list[int]
    keys: list[list[int]]
    values: list[list[int]]
    out: list[int]


@checked
def draw(board: Board) -> None:
    step = board.step
    has_heads = step.op == "multi_head_attention_forward"
    rows = _projected_rows(step) if has_heads else _plain_rows(step)
    drawn: dict[int, Grid] = {}

    def grid(name: str, lead: str = "") -> Grid:
        """Self-attention passes one tensor three times."""
        tensor = needed(step, name)
        if tensor.id not in drawn:
            drawn[tensor.id] = operand(board, name, lead)
        return drawn[tensor.id]

    query, key = grid("query"), grid("key")
    weights = _draw_weights(board, rows, has_heads)
    value, out = grid("value", "" if has_heads else "@"), result(board, "→" if has_heads else "=")
    place = _places(step) if has_heads else lambda outer, token: (*outer, token)
    count = len(next(iter(rows.values())).weights)

    def cells(of: Grid, index: Index, token: int) -> list[int]:
        return under(of, _within(place(index[:-1], token), of.tensor.shape[:-1]))

    uses = [
        _Use(
            cells(query, index, index[-1]),
            [cells(key, index, token) for token in range(count)],
            [cells(value, index, token) for token in range(count)],
            cells(out, index, index[-1]),
        )
        for index in rows
    ]
    turns, xs = turns_for(len(rows)), numbers(value.tensor)
    for (index, row), use, turn in zip(rows.items(), uses, turns, strict=True):
        middle = (turn.start + turn.end) / 2
        seen = [token for token in range(count) if row.scores[token] > -math.inf]
        for token, cell in enumerate(weights[index]):
            board.cells[cell].enter = Window(turn.start + 0.1, middle + 0.1)
            board.cells[cell].sources = [*use.query, *use.keys[token]] if token in seen else []
        for feature, number in enumerate(use.out):
            cell_made = board.cells[number]
            cell_made.enter = Window(middle + 0.1, turn.end + 0.15)
            # A projection mixes every feature of a value, and the last one mixes the heads.
            mixed = [use.values[t] if has_heads else [use.values[t][feature]] for t in seen]
            found = [*(weights[index][t] for t in seen), *(c for each in mixed for c in each)]
            cell_made.sources = list(dict.fromkeys([*cell_made.sources, *found]))
            if not has_heads:
                terms = [xs[board.cells[each[0]].index] for each in mixed]
                cell_made.formula = products(
                    zip((row.weights[t] for t in seen), terms, strict=True)
                )
    follow(board, turns, [use.query for use in uses])
    follow(board, turns, list(weights.values()))
    follow(board, turns, [use.out for use in uses])


def _within(index: Index, shape: Index) -> Index:
    """The index into a tensor that is broadcast."""
    return tuple(i if n > 1 else 0 for i, n in zip(index[-len(shape) :], shape, strict=True))


def _dot(left: list[float], right: list[float]) -> float:
    return sum(a * b for a, b in zip(left, right, strict=True))


def _row(
    query: list[float], keys: Vectors, values: Vectors, scale: float, mask: list[float]
) -> _Row:
    scores = [_dot(query, key) * scale + shift for key, shift in zip(keys, mask, strict=True)]
    powers = [math.exp(score - max(scores)) for score in scores]
    weights = [power / sum(powers) for power in powers]
    return _Row(scores, weights, [_dot(weights, list(each)) for each in zip(*values, strict=True)])


def _vector(values: Numbers, tensor: TensorState, index: Index) -> list[float]:
    return [values[*_within(index, tensor.shape[:-1]), k] for k in range(tensor.shape[-1])]


def _shifts(mask: TensorState | None, hides: bool) -> Callable[[Index], float]:
    """What a mask adds to a score. One of bools shuts out the keys where it equals `hides`."""
    values = numbers(mask)
    if mask is None:
        return lambda index: 0.0
    if mask.dtype == "bool":
        values = {index: -math.inf if value == hides else 0.0 for index, value in values.items()}
    return lambda index: values[_within(index, mask.shape)]


def _plain_rows(step: Step) -> dict[Index, _Row]:
    query, key, value = (needed(step, name) for name in ("query", "key", "value"))
    qs, ks, vs = map(numbers, (query, key, value))
    scale = setting(step, "scale", query.shape[-1] ** -0.5)
    shift, tokens = _shifts(given(step, "attn_mask"), hides=False), range(key.shape[-2])
    is_causal, rows = setting(step, "is_causal"), {}
    for index in product(*map(range, step.outputs[0].shape[:-1])):
        keys = [_vector(ks, key, (*index[:-1], token)) for token in tokens]
        values = [_vector(vs, value, (*index[:-1], token)) for token in tokens]
        mask = [-math.inf if is_causal and t > index[-1] else shift((*index, t)) for t in tokens]
        rows[index] = _row(_vector(qs, query, index), keys, values, scale, mask)
    worked = {(*index, k): x for index, row in rows.items() for k, x in enumerate(row.mixed)}
    confirm(worked, step.outputs[0])
    return rows


def _places(step: Step) -> Callable[[Index, int], Index]:
    """Where a `MultiheadAttention` keeps a token, given the sample (if any) and head before it."""
    if setting(step, "batch_first"):
        return lambda outer, token: (*outer[:-1], token)
    return lambda outer, token: (token, *outer[:-1])


def _projected_rows(step: Step) -> dict[Index, _Row]:
    query, key, place = needed(step, "query"), needed(step, "key"), _places(step)
    heads, width = int(setting(step, "num_heads")), query.shape[-1]
    size, along = width // heads, -2 if setting(step, "batch_first") else 0
    samples = [(n,) for n in range(query.shape[0 if along else 1])] if query.shape[2:] else [()]
    packed, packed_bias = (
        numbers(needed(step, "in_proj_weight")),
        numbers(given(step, "in_proj_bias")),
    )
    last, last_bias = (
        numbers(needed(step, "out_proj.weight")),
        numbers(given(step, "out_proj.bias")),
    )
    mask = given(step, "attn_mask")
    shift, padding = _shifts(mask, hides=True), _shifts(given(step, "key_padding_mask"), hides=True)

    def through(
        weight: Numbers, bias: Numbers, features: range, vector: list[float]
    ) -> list[float]:
        matrix = ([weight[n, k] for k in range(width)] for n in features)
        return [
            _dot(row, vector) + bias.get((n,), 0.0) for n, row in zip(features, matrix, strict=True)
        ]

    def projected(third: int, name: str, outer: Index) -> Vectors:
        tensor, first = needed(step, name), third * width + outer[-1] * size
        held = numbers(tensor)
        tokens = (_vector(held, tensor, place(outer, t)) for t in range(tensor.shape[along]))
        return [through(packed, packed_bias, range(first, first + size), each) for each in tokens]

    rows, worked = {}, {}
    for sample in samples:
        for head in range(heads):
            outer = (*sample, head)
            qs, ks, vs = (
                projected(n, name, outer) for n, name in enumerate(("query", "key", "value"))
            )
            for token, vector in enumerate(qs):
                at = (sum(sample) * heads + head, token)
                shifts = [shift((*at, t)) + padding((*sample, t)) for t in range(key.shape[along])]
                rows[*outer, token] = _row(vector, ks, vs, size**-0.5, shifts)
        for token in range(query.shape[along]):
            mixed = [x for head in range(heads) for x in rows[*sample, head, token].mixed]
            for k, x in enumerate(through(last, last_bias, range(width), mixed)):
                worked[*place((*sample, 0), token), k] = x
    confirm(worked, step.outputs[0])
    return rows


def _draw_weights(board: Board, rows: dict[Index, _Row], has_heads: bool) -> dict[Index, list[int]]:
    """They are no tensor of the program's, and so have no place in memory."""
    last = next(reversed(rows))
    shape = (*(i + 1 for i in last), len(rows[last].weights))
    if not is_shown_whole(shape):
        raise ValueError(shape)
    head = brief_heading(board, TextRun(_("attention weights"), "accent"), shape)
    body, foot = draw_body(board, shape), board.piece(0.0, 0.1)
    about = _("a block for each head") if has_heads else _("softmax of the scores")
    for line in (about, _("row: query · column: key")):
        board.write(foot, [TextRun(line, "muted")], SMALL, prose=True)
    board.tensors.append(Group(head, list(body.pieces), body.gap, foot=foot))
    font = cell_font([cell_value(weight) for row in rows.values() for weight in row.weights])
    cells: dict[Index, list[int]] = {}
    for index, at in body.spots:
        row = rows[index[:-1]]
        weight, score = row.weights[index[-1]], row.scores[index[-1]]
        cell = Cell(at, cell_value(weight), font, _TONE, value=whole_value(weight))
        powers = joined([f"exp({each:.4g})" for each in row.scores if each > -math.inf])
        cell.formula = f"exp({score:.4g}) / ({powers})"
        if score == -math.inf:
            cell.look, cell.formula = "faded", "exp(−∞)"
        elif weight == max(row.weights) > min(row.weights):
            cell.look = "marked"
        cells.setdefault(index[:-1], []).append(board.cell(cell))
    return cells
