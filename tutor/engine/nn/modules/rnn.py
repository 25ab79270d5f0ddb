"""Recurrent layers, which read a whole sequence, and their cells, which take one step."""

from __future__ import annotations

from collections.abc import Sequence
from math import sqrt
from numbers import Real
from typing import Any, ClassVar

from ..._core import Refusal, Tensor, warn
from ..._functional.recurrence import CELLS, LAYERS, Weights
from ..._missing import refuse_the_rest
from ..utils.rnn import PackedSequence
from ._layer import Layer, owning
from ._weights import blank, draw_within, zeros

__all__ = ["GRU", "LSTM", "RNN", "GRUCell", "LSTMCell", "RNNBase", "RNNCell", "RNNCellBase"]

_GATES = {"RNN_TANH": 1, "RNN_RELU": 1, "GRU": 3, "LSTM": 4}
"""How many weight matrices each kind stacks into one."""


def _check_types(kind: type, **settings: Any) -> None:
    for name, value in settings.items():
        if not isinstance(value, kind):
            raise TypeError(
                f"{name} should be of type {kind.__name__}, got: {type(value).__name__}"
            )


def _check_dropout(dropout: Any, num_layers: int) -> None:
    if not isinstance(dropout, Real) or isinstance(dropout, bool) or not 0 <= float(dropout) <= 1:
        raise ValueError(
            "dropout should be a number in range [0, 1] representing the probability of an element "
            "being zeroed"
        )
    if dropout and num_layers == 1:
        warn(
            "dropout option adds dropout after all but last recurrent layer, so non-zero dropout "
            f"expects num_layers greater than 1, but got dropout={dropout} and num_layers=1"
        )


class RNNBase(Layer):
    """Stacked recurrent layers over (length, batch, features), unless they are `batch_first`.

    The state is always (layers * directions, batch, hidden_size).
    """

    _bare = ("input_size", "hidden_size")
    _unless: ClassVar = {
        "proj_size": 0,
        "num_layers": 1,
        "bias": True,
        "batch_first": False,
        "dropout": 0,
        "bidirectional": False,
    }

    def __init__(
        self,
        mode: str,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        proj_size: int = 0,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.mode, self.input_size, self.hidden_size = mode, input_size, hidden_size
        self.num_layers, self.bias, self.batch_first = num_layers, bias, batch_first
        self.dropout, self.bidirectional, self.proj_size = float(dropout), bidirectional, proj_size
        _check_dropout(dropout, num_layers)
        self._check_settings()
        gates, outputs = _GATES[mode] * hidden_size, proj_size or hidden_size
        for layer, suffix in self._passes():
            inputs = outputs * (2 if bidirectional else 1) if layer else input_size
            shapes: dict[str, Any] = {"weight_ih": (gates, inputs), "weight_hh": (gates, outputs)}
            shapes |= {"bias_ih": (gates,), "bias_hh": (gates,)} if bias else {}
            shapes |= {"weight_hr": (proj_size, hidden_size)} if proj_size else {}
            for name, shape in shapes.items():
                setattr(self, name + suffix, blank(shape, device, dtype))
        self.reset_parameters()

    def _check_settings(self) -> None:
        _check_types(bool, bias=self.bias, batch_first=self.batch_first)
        _check_types(int, input_size=self.input_size, hidden_size=self.hidden_size)
        for name in ("input_size", "hidden_size", "num_layers"):
            if getattr(self, name) <= 0:
                raise ValueError(f"{name} must be greater than zero")
        if self.proj_size < 0:
            raise ValueError(
                "proj_size should be a positive integer or zero to disable projections"
            )
        if self.proj_size >= self.hidden_size:
            raise ValueError("proj_size has to be smaller than hidden_size")
        if self.mode not in _GATES:
            raise ValueError(f"Unrecognized RNN mode: {self.mode}")

    def _passes(self) -> list[tuple[int, str]]:
        """Each layer, once for each direction, with how its parameters' names end."""
        ends = ("", "_reverse") if self.bidirectional else ("",)
        return [(layer, f"_l{layer}{end}") for layer in range(self.num_layers) for end in ends]

    def _weights(self) -> list[Weights]:
        return [
            Weights._make(getattr(self, name + suffix, None) for name in Weights._fields)
            for _layer, suffix in self._passes()
        ]

    @property
    def _all_weights(self) -> list[list[str]]:
        """The names of `all_weights`. Recipes for a forget gate's bias go through them."""
        names = ([name + suffix for name in Weights._fields] for _layer, suffix in self._passes())
        return [[name for name in each if hasattr(self, name)] for each in names]

    @property
    def all_weights(self) -> list[list[Tensor]]:
        return [[weight for weight in each if weight is not None] for each in self._weights()]

    def reset_parameters(self) -> None:
        draw_within(1 / sqrt(self.hidden_size), self.parameters())

    def flatten_parameters(self) -> None:
        """This arranges memory for cuDNN. On the CPU there is nothing to do."""

    def _state_shapes(self, batch: int) -> list[tuple[int, ...]]:
        sizes = [self.proj_size or self.hidden_size, self.hidden_size][: 1 + (self.mode == "LSTM")]
        return [(len(self._passes()), batch, size) for size in sizes]

    def _given_state(self, hx: Any, rank: int) -> list[Tensor]:
        """The state as a list of 3-D tensors, for an input with `rank` dims."""
        state = [hx[0], hx[1]] if self.mode == "LSTM" else [hx]
        if any(part.dim() != rank for part in state):
            start = f"For {'batched' if rank == 3 else 'unbatched'} {rank}-D input, hx"
            found = ", ".join(f"{part.ndim}-D" for part in state)
            if self.mode == "LSTM":
                raise RuntimeError(
                    f"{start} and cx should also be {rank}-D but got ({found}) tensors"
                )
            raise RuntimeError(f"{start} should also be {rank}-D but got {found} tensor")
        if self.mode == "LSTM" and (isinstance(hx, Tensor) or len(hx) != 2):
            raise Refusal("An LSTM whose state is not a pair of tensors")
        return state if rank == 3 else [part.unsqueeze(1) for part in state]

    def _check_sizes(self, data: Tensor, state: Sequence[Tensor], batch: int) -> None:
        own, given = self._weights()[0].weight_ih.dtype, data.dtype
        if given is not own:
            raise ValueError(
                f"RNN input dtype ({given}) does not match weight dtype ({own}). Convert input: "
                f"input.to({own}), or convert model: model.to({given})"
            )
        if data.shape[-1] != self.input_size:
            raise RuntimeError(
                f"input.size(-1) must be equal to input_size. Expected {self.input_size}, got "
                f"{data.shape[-1]}"
            )
        for place, (part, shape) in enumerate(zip(state, self._state_shapes(batch), strict=True)):
            if part.shape != shape:
                name = f"hidden[{place}]" if self.mode == "LSTM" else "hidden"
                raise RuntimeError(f"Expected {name} size {shape}, got {list(part.shape)}")
            if self.mode == "LSTM" and part.dtype is not own:
                raise Refusal("An LSTM whose state has another dtype than its weights")

    def _run(
        self,
        data: Tensor,
        batch: int,
        state: Sequence[Tensor] | None,
        packed: PackedSequence | None = None,
    ) -> Any:
        if state is None:
            state = [zeros(shape, data) for shape in self._state_shapes(batch)]
            self._check_sizes(data, state, batch)
        else:
            self._check_sizes(data, state, batch)
            state = _reordered(state, packed and packed.sorted_indices)
        return LAYERS[self.mode.lower()](
            data,
            packed and packed.batch_sizes,
            state,
            self._weights(),
            self.dropout if self.training else 0.0,
            self.bidirectional,
            self.batch_first,
        )

    def forward(self, input: Any, hx: Any = None) -> tuple[Any, Any]:
        if isinstance(input, PackedSequence):
            if input.data.ndim != 2:
                raise RuntimeError(f"input must have 2 dimensions, got {input.data.ndim}")
            given = hx if hx is None or self.mode == "LSTM" else [hx]
            data, *state = self._run(input.data, input.batch_sizes[0].item(), given, input)
            output, state = input._replace(data=data), _reordered(state, input.unsorted_indices)
        else:
            rank, dim = input.dim(), 0 if self.batch_first else 1
            if rank not in (2, 3):
                kind = self.mode.partition("_")[0]
                found = f"{rank}D tensor" if kind == "RNN" else f"{rank}D"
                raise ValueError(f"{kind}: Expected input to be 2D or 3D, got {found} instead")
            batch = input if rank == 3 else input.unsqueeze(dim)
            given = None if hx is None else self._given_state(hx, rank)
            output, *state = self._run(batch, batch.shape[dim], given)
            if rank == 2:
                output, state = output.squeeze(dim), [part.squeeze(1) for part in state]
        return output, tuple(state) if self.mode == "LSTM" else state[0]


refuse_the_rest(RNNBase, "torch.nn.RNNBase")


def _reordered(state: Sequence[Tensor], order: Tensor | None) -> list[Tensor]:
    return [part if order is None else part.index_select(1, order) for part in state]


def _check_no_projection(options: dict[str, Any]) -> None:
    if "proj_size" in options:
        raise ValueError("proj_size argument is only supported for LSTM, not RNN or GRU")


@owning("forward")
class RNN(RNNBase):
    """The plainest recurrence: the next state is `tanh` or `relu` of a sum."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        _check_no_projection(kwargs)
        # Its fourth argument is one that the other kinds lack.
        self.nonlinearity = args[3] if len(args) > 3 else kwargs.pop("nonlinearity", "tanh")
        if self.nonlinearity not in ("tanh", "relu"):
            raise ValueError(
                f"Unknown nonlinearity '{self.nonlinearity}'. Select from 'tanh' or 'relu'."
            )
        super().__init__(f"RNN_{self.nonlinearity.upper()}", *args[:3], *args[4:], **kwargs)


@owning("forward")
class GRU(RNNBase):
    """Gates decide how much of the state to keep. It returns `output, h`."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        _check_no_projection(kwargs)
        super().__init__("GRU", *args, **kwargs)


@owning("forward")
class LSTM(RNNBase):
    """Gates guard a second state, the cell's memory. It returns `output, (h, c)`."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__("LSTM", *args, **kwargs)


refuse_the_rest(LSTM, "torch.nn.LSTM")


class RNNCellBase(Layer):
    """One step of one recurrent layer, on (batch, features) or on a single vector."""

    _bare = ("input_size", "hidden_size")
    _unless: ClassVar = {"bias": True}

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool,
        num_chunks: int,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.input_size, self.hidden_size, self.bias = input_size, hidden_size, bias
        gates = num_chunks * hidden_size
        self.weight_ih = blank((gates, input_size), device, dtype)
        self.weight_hh = blank((gates, hidden_size), device, dtype)
        for name in ("bias_ih", "bias_hh"):
            self.register_parameter(name, blank(gates, device, dtype, wanted=bias))
        self.reset_parameters()

    def reset_parameters(self) -> None:
        draw_within(1 / sqrt(self.hidden_size) if self.hidden_size else 0, self.parameters())

    def _step(self, label: str, kind: str, input: Tensor, state: Any) -> list[Tensor]:
        """`state` is a sequence of tensors, or None to start from zeros."""
        parts = enumerate(() if state is None else state)
        named = {f"hx[{place}]" if kind == "lstm" else "hidden": part for place, part in parts}
        for name, tensor in {"input": input, **named}.items():
            if tensor.dim() not in (1, 2):
                raise ValueError(
                    f"{label}: Expected {name} to be 1D or 2D, got {tensor.ndim}D instead"
                )
        batch = input if input.ndim == 2 else input.unsqueeze(0)
        if state is None:
            state = [zeros((len(batch), self.hidden_size), batch)] * (2 if kind == "lstm" else 1)
        elif batch is not input:
            state = [part.unsqueeze(0) for part in state]
        if kind not in CELLS:
            raise RuntimeError(f"Unknown nonlinearity: {self.nonlinearity}")
        weights = Weights(self.weight_ih, self.weight_hh, self.bias_ih, self.bias_hh)
        new = CELLS[kind](batch, state, weights)
        return [part if batch is input else part.squeeze(0) for part in new]


class RNNCell(RNNCellBase):
    """One step of `RNN`."""

    _unless: ClassVar = {"bias": True, "nonlinearity": "tanh"}

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        nonlinearity: str = "tanh",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 1, device, dtype)
        self.nonlinearity = nonlinearity

    def forward(self, input: Tensor, hx: Tensor | None = None) -> Tensor:
        state = None if hx is None else [hx]
        return self._step("RNNCell", f"rnn_{self.nonlinearity}", input, state)[0]


class GRUCell(RNNCellBase):
    """One step of `GRU`."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, _GATES["GRU"], device, dtype)

    def forward(self, input: Tensor, hx: Tensor | None = None) -> Tensor:
        return self._step("GRUCell", "gru", input, None if hx is None else [hx])[0]


class LSTMCell(RNNCellBase):
    """One step of `LSTM`. Its state is the pair `(h, c)`."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, _GATES["LSTM"], device, dtype)

    def forward(self, input: Tensor, hx: Any = None) -> tuple[Tensor, ...]:
        return tuple(self._step("LSTMCell", "lstm", input, hx))
