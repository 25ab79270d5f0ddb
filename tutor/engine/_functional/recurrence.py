"""Recurrent layers: a cell turns a state and one input into the next state, step after step."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .._core import (
    Tensor,
    Tensors,
    also_save,
    contiguous_format,
    dtypes,
    has_values,
    operation,
    track,
)
from .._ops.moving.joining import cat, stack
from .dropout import dropout
from .layers import linear
from .whole_layers import without_sources

State = Sequence[Tensor]
"""The hidden state, which is also the output; for an LSTM, the cell state too."""

Cell = Callable[[Tensor, Tensor, State], State]
"""It is given the input and the hidden state, each times its weights, and the whole state."""


def _lstm(from_input: Tensor, from_hidden: Tensor, state: State) -> State:
    admit, forget, candidate, reveal = (from_hidden + from_input).chunk(4, 1)
    memory = forget.sigmoid() * state[1] + admit.sigmoid() * candidate.tanh()
    return reveal.sigmoid() * memory.tanh(), memory


def _gru(from_input: Tensor, from_hidden: Tensor, state: State) -> State:
    size = state[0].shape[1]
    input_gates, input_part = from_input.split([2 * size, size], 1)
    hidden_gates, hidden_part = from_hidden.split([2 * size, size], 1)
    reset, keep = (hidden_gates + input_gates).sigmoid().chunk(2, 1)
    candidate = (input_part + hidden_part * reset).tanh()
    return ((state[0] - candidate) * keep + candidate,)


_CELLS: dict[str, Cell] = {
    "rnn_tanh": lambda from_input, from_hidden, state: ((from_hidden + from_input).tanh(),),
    "rnn_relu": lambda from_input, from_hidden, state: ((from_hidden + from_input).relu(),),
    "gru": _gru,
    "lstm": _lstm,
}


class Weights(NamedTuple):
    """Those of one layer, in one direction."""

    weight_ih: Tensor
    weight_hh: Tensor
    bias_ih: Tensor | None = None
    bias_hh: Tensor | None = None
    weight_hr: Tensor | None = None
    """It projects an LSTM's hidden state to a smaller size."""


def _step(cell: Cell, from_input: Tensor, state: State, weights: Weights) -> State:
    hidden, *rest = cell(from_input, linear(state[0], weights.weight_hh, weights.bias_hh), state)
    return hidden if weights.weight_hr is None else linear(hidden, weights.weight_hr), *rest


def _sweep(
    cell: Cell, data: Tensor, sizes: list[int] | None, state: State, weights: Weights, back: bool
) -> tuple[Tensor, State]:
    """One pass through time. Packed data has `sizes`: how many sequences reach each step."""
    projected: Any = linear(data, weights.weight_ih, weights.bias_ih)
    if not has_values(projected):
        # With shapes only, every step is like the first.
        state = _step(cell, projected[: sizes[0]] if sizes else projected[0], state, weights)
        every = (state[0][:1] if sizes else state[0]).expand(*data.shape[:-1], -1)
        name = "CatBackward0" if sizes else "StackBackward0"
        return _named(every.clone(memory_format=contiguous_format), name), state
    steps = list(projected.unbind() if sizes is None else projected.split(sizes))
    outputs: list[Tensor] = []
    for from_input in reversed(steps) if back else steps:
        running = len(from_input)
        if sizes is None and len(outputs) > 1 and state[0]._storage.absence:
            # With no values, every further step would give what this one gave.
            new = state
        elif running == len(state[0]):
            new = state = _step(cell, from_input, state, weights)
        else:
            # The longest sequences come first. The others keep the state that they have.
            new = _step(cell, from_input, [part[:running] for part in state], weights)
            state = [cat([part, old[running:]]) for part, old in zip(new, state, strict=True)]
        outputs.append(new[0])
    join = stack if sizes is None else cat
    return join(outputs[::-1] if back else outputs), state


def _named(output: Tensor, grad_fn: str) -> Tensor:
    return track(output._alias(), grad_fn, (output, lambda grad: grad))


def _define_layers(name: str) -> Callable[..., Any]:
    @without_sources
    def run(
        input: Tensor,
        batch_sizes: Tensor | None,
        hx: Tensors,
        params: list[Weights],
        dropout_p: float,
        bidirectional: object,
        batch_first: object,
    ) -> tuple[Tensor, ...]:
        sizes = None if batch_sizes is None else batch_sizes.tolist()
        is_turned = batch_first and sizes is None
        data = input.transpose(0, 1) if is_turned else input
        if len(data) == 0:
            raise RuntimeError("Expected sequence length to be larger than 0 in RNN")
        # PyTorch leaves an ordinary LSTM to the oneDNN library, which shows in its `grad_fn`.
        in_one_dnn = name == "lstm" and sizes is None and params[0].weight_hr is None
        in_one_dnn = in_one_dnn and input.dtype is dtypes.float32 and input.numel() > 0
        directions, finals = 2 if bidirectional else 1, []
        for first in range(0, len(params), directions):
            data = dropout(data, dropout_p) if first else data
            outputs = []
            for at in range(first, first + directions):
                start = [part[at] for part in hx]
                output, final = _sweep(_CELLS[name], data, sizes, start, params[at], at > first)
                if in_one_dnn:
                    output = _named(output, "MkldnnRnnLayerBackward0")
                    also_save(output, output)
                outputs.append(output)
                finals.append(final)
            data = cat(outputs, -1) if bidirectional else outputs[0]
        states = (stack(parts) for parts in zip(*finals, strict=True))
        if is_turned:
            # That PyTorch turns the others' output in place shows in their `grad_fn`.
            data = data.transpose(0, 1) if name == "lstm" else data.transpose_(0, 1)
        return data, *states

    summary = (
        "Runs stacked recurrent layers. It gives the last one's outputs, and every last state."
    )
    return operation("other", name=name, function=False, method=False, summary=summary)(run)


def _define_cell(name: str) -> Callable[..., Any]:
    @without_sources
    def step(input: Tensor, hx: Tensors, weights: Weights) -> State:
        if len(hx) != 2 and name == "lstm":
            raise RuntimeError("lstm_cell expects two hidden states")
        inputs, hidden = weights.weight_ih.shape[1], weights.weight_hh.shape[1]
        if input.shape[1] != inputs:
            raise RuntimeError(
                f"input has inconsistent input_size: got {input.shape[1]} expected {inputs}"
            )
        for place, part in enumerate(hx):
            if len(part) != len(input):
                raise RuntimeError(
                    f"Input batch size {len(input)} doesn't match hidden{place} batch size "
                    f"{len(part)}"
                )
            if part.size(1) != hidden:
                raise RuntimeError(
                    f"hidden{place} has inconsistent hidden_size: got {part.size(1)}, expected "
                    f"{hidden}"
                )
        return _step(_CELLS[name], linear(input, weights.weight_ih, weights.bias_ih), hx, weights)

    summary = "One step of a recurrent layer."
    define = operation("other", name=f"{name}_cell", function=False, method=False, summary=summary)
    return define(step)


LAYERS = {name: _define_layers(name) for name in _CELLS}
CELLS = {name: _define_cell(name) for name in _CELLS}
