"""Turning one case and its results into a Counterexample that the stage can draw."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from math import prod
from typing import Any

from tensor_tutor.tutor.engine.geometry.sizes import itemsize
from tensor_tutor.tutor.exercises.cases import Case, LayerCase, Spelt, TensorCase, leaves
from tensor_tutor.tutor.exercises.compare import in_brief, layout_of
from tensor_tutor.tutor.exercises.model import Exercise
from tensor_tutor.tutor.exercises.observation import (
    Call,
    SeenInput,
    SeenLayout,
    SeenNone,
    tensors_in,
)
from tensor_tutor.tutor.exercises.values import as_dtype
from tensor_tutor.tutor.exercises.verdict import Counterexample
from tensor_tutor.tutor.exercises.worker.observing import LARGEST_RESULT
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import StorageState, TensorState, Value
from tensor_tutor.tutor.trace.snapshot import kept_positions, kept_slots, plain
from tensor_tutor.tutor.trace.window import kept_elements

_MOST_WEIGHTS_DRAWN = 4
"""Parameters. With more, nobody would work the result out from them."""


def call_text(
    exercise: Exercise, case: Case, *, by_name: bool = True, in_eval: bool = False
) -> str:
    """Such as `column(x, j=1)`. Numbers are named while no tensor follows them."""
    name, python = exercise.function, exercise.python
    if python is None or python.form == "function":
        return f"{name}({_arguments(case, exercise.parameters, by_name)})"
    if python.form == "autograd":
        return f"{name}.apply({_arguments(case, python.called_with, by_name=False)})"
    built, called = (
        _arguments(case, one, by_name) for one in (python.built_with, python.called_with)
    )
    return f"{name}({built}){'.eval()' * in_eval}({called})"


def _arguments(case: Case, names: Sequence[str], by_name: bool) -> str:
    parts: list[str] = []
    for name in reversed(names):
        is_built = _needs_setup(case.arguments[name])
        by_name &= not is_built
        text = name if is_built else repr(case.arguments[name])
        parts.insert(0, f"{name}={text}" if by_name else text)
    return ", ".join(parts)


def _needs_setup(value: Any) -> bool:
    return any(isinstance(one, TensorCase | LayerCase) for _name, one in leaves("", value))


def draw(
    exercise: Exercise,
    case: Case,
    yours: Call | None,
    expected: Call,
    about_input: str | None = None,
    aspect: tuple[str, str] | None = None,
) -> Counterexample:
    """With `about_input`, the two sides show that input after the call instead of the results.

    With `aspect`, the calls' results are that aspect of them.
    """
    if (
        about_input is None
        and aspect is None
        and "in-place" in exercise.rules
        and isinstance(expected.result, SeenNone)
    ):
        about_input = next(iter(case.tensors), None)
    training = expected.aspect("training", "")
    is_training = aspect is not None and aspect[0].startswith("training")
    in_eval = (
        training is not None
        and not is_training
        and (bool(case.random) or training.result != expected.result)
    )
    board = _Board(case)
    expected_tensors, expected_text = board.side(_("expected"), expected, about_input)
    your_tensors, your_text = board.side(_("yours"), yours, about_input) if yours else ((), "")
    return Counterexample(
        call=call_text(exercise, case, in_eval=in_eval),
        setup=setup_text(case),
        inputs=board.inputs,
        yours=your_tensors,
        expected=expected_tensors,
        storages=board.storages(),
        yours_text=your_text,
        expected_text=expected_text,
        about_input=about_input,
        shows=_shown(*aspect) if aspect else "",
    )


def _shown(kind: str, name: str) -> str:
    if kind.endswith("gradient"):
        return f"{name.removeprefix('self.')}.grad"
    if kind == "afterwards":
        return _("{name} afterwards").format(name=name)
    return "train()" if kind == "training" else "eval()"


def setup_text(case: Case) -> str:
    """Code that builds a case's tensors, with their layouts."""
    lines = ["import torch"]
    for name, value in case.arguments.items():
        lines += [f"{name} = {_code(value)}"] if _needs_setup(value) else []
    for name, layer in case.layers.items():
        lines += [f"{name}.load_state_dict({_code(layer.state)})"] if layer.state else []
    return "\n".join(lines)


def _code(value: Any, tensor_text: Callable[[TensorCase], str] | None = None) -> str:
    match value:
        case TensorCase():
            return (tensor_text or _tensor_code)(value)
        case LayerCase():
            return value.code
        case dict():
            pairs = (f"{key!r}: {_code(item, tensor_text)}" for key, item in value.items())
            return f"{{{', '.join(pairs)}}}"
        case list() | tuple():
            items = ", ".join(_code(item, tensor_text) for item in value)
            return (
                f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
            )
    return repr(value)


def argument_text(value: Any) -> str:
    """An argument for a reader, with each tensor as nested lists."""
    return _code(value, values_text)


def values_text(tensor: TensorCase) -> str:
    """A tensor's values as nested lists."""
    parts = [repr(_shortest(tensor.memory[slot], tensor.dtype)) for slot in tensor.layout.slots()]
    for size in reversed(tensor.layout.shape if parts else ()):
        parts = [f"[{', '.join(parts[n : n + size])}]" for n in range(0, len(parts), size)]
    return parts[0] if parts else "[]"


def _shortest(value: Any, dtype: str) -> Any:
    """0.37 for the float32 that is nearest to it."""
    if isinstance(value, str):
        return Spelt(f"{'complex' if dtype.startswith('complex') else 'float'}({value!r})")
    short = round(value, 3)
    return short if dtype == "float32" and as_dtype([short], dtype) == (value,) else value


def _tensor_code(tensor: TensorCase) -> str:
    memory = [_shortest(value, tensor.dtype) for value in tensor.memory]
    code = f"torch.tensor({memory}, dtype=torch.{tensor.dtype})"
    layout = tensor.layout
    if layout.is_contiguous() and len(tensor.memory) == layout.numel:
        code += "" if layout.ndim == 1 else f".view({layout.shape})"
    else:
        code += f".as_strided({layout.shape}, {layout.strides}, {layout.offset})"
    return code + ".requires_grad_()" * tensor.requires_grad


def _drawn(value: Value) -> Value:
    """A complex number is reported with more digits than a cell holds."""
    if isinstance(value, str) and value.endswith("j"):
        with suppress(ValueError):
            return plain(complex(value))
    return value


class _Board:
    """The tensors and storages of one picture. The inputs' storages come first."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self._ids = count()
        self._memories: list[tuple[str, int, dict[int, Value]]] = []
        self._shown: list[TensorState] = []
        self.inputs = tuple(
            self._over_memory(name, layout_of(number, tensor), tensor.memory)
            for number, (name, tensor) in enumerate(case.tensors.items())
        )
        weights = case.weights | {
            f"{name}.{key}": one
            for name, layer in case.layers.items()
            for key, one in layer.state.items()
        }
        if len(weights) <= _MOST_WEIGHTS_DRAWN:
            self.inputs += tuple(
                self._over_memory(name, layout_of(0, one), one.memory)
                for name, one in weights.items()
            )

    def side(
        self, label: str, call: Call, about_input: str | None
    ) -> tuple[tuple[TensorState, ...], str]:
        """What one side of the picture shows, and the same in a few words."""
        if call.error is not None:
            return (), call.error.type
        if about_input is None:
            return self._results(label, call), in_brief(call.result)
        after = call.inputs[list(self._case.tensors).index(about_input)]
        label = _("{name} afterwards ({side})").format(name=about_input, side=label)
        if not _fits(after):
            return (), label
        return (self._over_memory(label, after.layout, after.memory),), label

    def storages(self) -> tuple[StorageState, ...]:
        states = []
        for number, (dtype, size, values) in enumerate(self._memories):
            slots = {slot for (slot,) in kept_elements((size,))}
            for tensor in self._shown:
                if tensor.storage == number:
                    slots.update(kept_slots(tensor.shape, tensor.strides, tensor.offset))
            kept = {slot: _drawn(values.get(slot)) for slot in sorted(slots) if slot < size}
            nbytes = size * itemsize(dtype)
            states.append(
                StorageState(id=number, dtype=dtype, size=size, nbytes=nbytes, values=kept)
            )
        return tuple(states)

    def _results(self, label: str, call: Call) -> tuple[TensorState, ...]:
        results = tensors_in(call.result)
        storage_ids = {number: number for number in range(len(self._case.tensors))}
        states = []
        for place, result in enumerate(results):
            layout = result.layout
            if result.values is None:
                return ()
            if layout.storage not in storage_ids:
                storage_ids[layout.storage] = len(self._memories)
                self._memories.append((layout.dtype, result.size, dict(enumerate(result.memory))))
            storage = storage_ids[layout.storage]
            if storage >= len(self._case.tensors):
                slots = layout.strided.slots()
                self._memories[storage][2].update(zip(slots, result.values, strict=True))
            name = label if len(results) == 1 else f"{label}[{place}]"
            states.append(self._tensor(name, layout, storage, result.values))
        return tuple(states)

    def _over_memory(self, label: str, layout: SeenLayout, memory: Sequence[Value]) -> TensorState:
        self._memories.append((layout.dtype, len(memory), dict(enumerate(memory))))
        values = [memory[slot] for slot in layout.strided.slots()]
        return self._tensor(label, layout, len(self._memories) - 1, values)

    def _tensor(
        self, label: str, layout: SeenLayout, storage: int, values: Sequence[Value]
    ) -> TensorState:
        state = TensorState(
            id=next(self._ids),
            label=label,
            storage=storage,
            dtype=layout.dtype,
            shape=layout.shape,
            strides=layout.strides,
            offset=layout.offset,
            contiguous=layout.strided.is_contiguous(),
            values=tuple(_drawn(values[position]) for position in kept_positions(layout.shape)),
        )
        self._shown.append(state)
        return state


def _fits(after: SeenInput) -> bool:
    """False when `resize_` or `set_` has taken a tensor beyond the memory that it was given."""
    layout = after.layout
    return prod(layout.shape) <= LARGEST_RESULT and layout.strided.extent <= len(after.memory)
