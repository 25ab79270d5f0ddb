"""Turns the calls that a learner's program makes into steps. Standard library only.

A back end reports each outermost call with `before`, and then `after` or `failed`. Between steps
the recorder holds no tensor, so objects die exactly when they would without it.
"""

import ast
import sys
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from math import prod
from types import CodeType
from typing import Any

from . import effects, frames, labels, modules
from .arguments import encode_arguments, tensors_in
from .backward import Visit, graph_nodes, stored_gradient
from .effects import Sources
from .errors import message_of
from .pixels import thumbnail
from .snapshot import Data, Snapshots, Tensor, Value
from .syntax import SourceRange, Syntax

__all__ = ["Call", "Recorder", "Visit", "Whole"]

_MOST_TENSORS = 64
"""Inputs, outputs or names in one step."""
_MOST_ALIASES = 8
_LONGEST_NAMED_LIST = 8
_SOURCES_A_STEP = 8_192
_SOURCES_A_RUN = 200_000
_VALUES_A_RUN = 900_000
_THUMBNAILS_A_RUN = 48
_LONGEST_MESSAGE = 4_000


class Whole:
    """A call into the library that is one step, whatever tensor calls it makes."""

    def __init__(
        self, op: str, family: str, arguments: dict[str, Any], inputs: list[Tensor]
    ) -> None:
        self.op, self.family, self.arguments, self.inputs = op, family, arguments, inputs
        self.run: modules.Run | None = None
        self.describe: Callable[[], Data] | None = None
        """For a layer: its call, and what gives its `Layer` record."""
        self.label: str | None = None
        """For a result that the learner's code never sees."""
        self.listens = False
        self.inner: list[Call] = []
        """The first tensor calls that it made, if it `listens`."""


class _Harmless:
    """Whatever goes wrong while recording costs a step, and never stops the program."""

    def __init__(self, faults: list[str]) -> None:
        self._faults = faults

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, fault: BaseException | None, _traceback: object) -> bool:
        if not isinstance(fault, Exception) or isinstance(fault, MemoryError):
            return False
        if len(self._faults) < _MOST_TENSORS:
            self._faults.append(repr(fault))
        return True


class Call:
    """A call that has begun. It holds the call's tensors: drop it as soon as the call is over."""

    def __init__(
        self,
        op: str,
        family: str,
        arguments: Mapping[str, object],
        inputs: Sequence[Tensor],
        node: labels.Node | None,
        named: dict[str, Tensor],
        step: Data,
    ) -> None:
        self.op, self.family, self.arguments, self.inputs = op, family, arguments, inputs
        self.node, self.named, self.step = node, named, step
        self.before: dict[int, dict[int, Value]] = {}
        """For a write: the values of each storage beforehand."""
        self.left_behind: list[Data] = []
        """For `set_`: the storage that the tensor is about to leave."""
        self.whole: Whole | None = None
        self.result: object = None
        self.dims: Sequence[int] = ()
        self.sources: Sources | None = None
        """These three are kept only for a call inside a `Whole`, which has no `step`."""


class Recorder:
    """Records one run of `source`, which was compiled under `filename`."""

    def __init__(
        self,
        torch: Any,
        source: str,
        filename: str,
        *,
        printed: Callable[[], int] = int,
        max_steps: int = 500,
        on_open: Callable[[Data], object] | None = None,
        on_step: Callable[[Data], object] | None = None,
    ) -> None:
        self.steps: list[Data] = []
        self.unrecorded = 0
        self.faults: list[str] = []
        """Why steps were left out, such as for a sparse tensor, which has no strides."""
        self.harmless = _Harmless(self.faults)
        self.total = 0
        """How many steps have begun."""
        self.calls = modules.Calls()
        self.names = modules.Names()
        self.run: modules.Run | None = None
        """The innermost module call in progress."""
        self.inside: Whole | None = None
        self.loading = False
        """Whether a data loader is fetching a batch."""
        self.snapshots = Snapshots(torch)
        self._syntax = Syntax(source)
        self.filename = filename
        self._printed = printed
        self._max_steps = max_steps
        self._on_open = on_open
        """Hears of a step at once, before it has its `names` and `printed`."""
        self._on_step = on_step
        self._open: Data | None = None
        self._nodes: dict[tuple[CodeType, int], labels.Node | None] = {}
        self._made_by: dict[int, str] = {}
        self._graph_labels: dict[int, str] = {}
        self._sources_left = _SOURCES_A_RUN
        self._values_left = _VALUES_A_RUN
        self._thumbnails_left = _THUMBNAILS_A_RUN

    @property
    def full(self) -> bool:
        """Whether further calls are only counted."""
        return len(self.steps) >= self._max_steps or self._values_left < 0

    def before(
        self,
        op: str,
        family: str,
        arguments: Mapping[str, object],
        inputs: Sequence[Tensor] | None = None,
        whole: Whole | None = None,
    ) -> Call | None:
        """A call is about to run. None means that it is not recorded."""
        if effects.is_query(op, arguments):
            return None
        if self.inside is not None:
            if len(self.inside.inner) > 1:
                return None
            self.inside.inner.append(Call(op, family, arguments, inputs or (), None, {}, {}))
            return self.inside.inner[-1]
        self.total += 1
        if self.full and self._open is None:
            self.unrecorded += 1
            return None
        with self.harmless:
            running = list(frames.learner_frames(sys._getframe(), self.filename))
            if not running:
                return None
            variables = frames.variables(running)
            named = self._named(variables)
            self._close(named)
            if self.full:
                self.unrecorded += 1
                return None
            if inputs is None:
                inputs = list(tensors_in(list(arguments.values()), self.snapshots.is_tensor))
            if any(type(x).__name__ == "Parameter" and not self.names.tensor(x) for x in inputs):
                self.learn_names()
            node = self._node(running[0].f_code, running[0].f_lasti)
            step: Data = {
                "span": _span(self._place(node, running[0].f_lineno, op)),
                "op": op,
                "arguments": encode_arguments(arguments, inputs[:_MOST_TENSORS]),
                "inputs": self._input_states(inputs[:_MOST_TENSORS], node, variables, named),
                "more_inputs": max(0, len(inputs) - _MOST_TENSORS),
                "scope": frames.function_names(running)[-_MOST_TENSORS:],
            }
            call = Call(op, family, arguments, inputs[:_MOST_TENSORS], node, named, step)
            call.whole = whole
            if whole is not None and whole.describe is not None:
                step["layer"] = whole.describe()
            self._add_thumbnails(step["inputs"], inputs)
            if effects.writes_values(op, arguments):
                watched = [*call.inputs, *self._aliases(call.inputs, named).values()]
                call.before = {s["id"]: s["values"] for s in self.snapshots.storages(watched)}
            if op == "set_":
                call.left_behind = self.snapshots.storages(call.inputs[:1])
            return call
        return None

    def after(
        self,
        call: Call,
        result: object,
        *,
        dims: Sequence[int] = (),
        sources: Sources | None = None,
        written: Container[int] | None = None,
        graph: Sequence[Visit] | None = None,
    ) -> None:
        """The call returned `result`. `written` holds the slots that it wrote to, if known."""
        if not call.step:
            call.result, call.dims, call.sources = result, dims, sources
            return
        with self.harmless:
            step, snapshots = call.step, self.snapshots
            wrote = effects.writes_values(call.op, call.arguments)
            outputs = list(tensors_in(result, snapshots.is_tensor))
            if wrote and not outputs:
                outputs = list(call.inputs[:1])
            names = self._output_labels(call, outputs, result)
            if graph is not None:
                self.learn_names()
                visited = [self._visit_label(visit, call) for visit in graph]
                step["graph"] = graph_nodes(snapshots, graph, visited)
                if not outputs:
                    stored = zip(visited, map(stored_gradient, graph), strict=True)
                    filled = [(name, grad) for name, grad in stored if grad is not None]
                    names = [f"{name}.grad" for name, _grad in filled]
                    outputs = [grad for _name, grad in filled]
            step["more_outputs"] = max(0, len(outputs) - _MOST_TENSORS)
            outputs = outputs[:_MOST_TENSORS]
            if outputs and not snapshots.knows_unset(outputs[0]):
                if wrote and written is None and call.op != "step":
                    written = effects.written_slots(
                        snapshots.torch, call.op, call.family, call.arguments, outputs[0]
                    )
                effects.track_unset(snapshots, call.op, call.arguments, outputs[0], written, wrote)

            aliases = self._aliases(outputs, call.named)
            step["outputs"] = list(map(snapshots.tensor, outputs, names))
            self._add_thumbnails(step["outputs"], outputs)
            step["aliases"] = [snapshots.tensor(alias, name) for name, alias in aliases.items()]
            step["storages"] = snapshots.storages([*call.inputs, *outputs, *aliases.values()])
            in_use = {storage["id"] for storage in step["storages"]}
            step["storages"] += [old for old in call.left_behind if old["id"] not in in_use]
            step["dims"] = list(dims)
            if wrote:
                step["effect"] = "write"
                step["writes"] = effects.writes(step, call.before, written)
            else:
                step["effect"] = effects.effect_of(
                    call.op, call.family, step["inputs"], step["outputs"]
                )
            step["sources"] = list(self._sources(call, sources if graph is None else None))
            self._remember(call, outputs, result)
            self._add(call)

    def failed(self, call: Call, error: BaseException, kind: str = "exception") -> None:
        """The call raised `error`."""
        if not call.step:
            return
        with self.harmless:
            step = call.step
            step["effect"] = "error"
            step["storages"] = self.snapshots.storages(call.inputs)
            step["error"] = {**_described(error, kind), "span": step["span"]}
            self._add(call)

    def finish(self, namespace: Mapping[str, Any], error: BaseException | None = None) -> None:
        """The program has ended, with these globals, and perhaps with an uncaught `error`."""
        with self.harmless:
            entry = None if error is None else frames.last_learner_entry(error, self.filename)
            variables = namespace if entry is None else frames.variables([entry.tb_frame])
            self._close(self._named(variables))
        self._close({})

    def failure(self, error: BaseException, kind: str = "exception") -> Data:
        """A `Failure` that marks the innermost expression of the learner's that raised `error`."""
        entry = frames.last_learner_entry(error, self.filename)
        if entry is None:
            return _described(error, kind)
        node = self._node(entry.tb_frame.f_code, entry.tb_lasti)
        return {**_described(error, kind), "span": _span(self._place(node, entry.tb_lineno))}

    def span(self) -> Data | None:
        """What the learner's code is running, if it is."""
        frame = next(frames.learner_frames(sys._getframe(), self.filename), None)
        if frame is None:
            return None
        return _span(self._place(self._node(frame.f_code, frame.f_lasti), frame.f_lineno))

    def callee(self) -> str | None:
        """How the learner's code names what it is calling."""
        frame = next(frames.learner_frames(sys._getframe(), self.filename))
        node = self._node(frame.f_code, frame.f_lasti)
        return self._syntax.label(node.func) if isinstance(node, ast.Call) else None

    def learn_names(self) -> None:
        """Find the paths in the models that the running code can see."""
        running = list(frames.learner_frames(sys._getframe(), self.filename))[-_MOST_ALIASES:]
        seen = [frames.variables([frame]) for frame in reversed(running)]
        self.names.learn(pair for variables in seen for pair in modules.models_in(variables))

    def ran_without_steps(self, run: modules.Run) -> None:
        self.calls.include(run, len(self.steps), len(self.steps))

    def _node(self, code: CodeType, instruction: int) -> labels.Node | None:
        if (code, instruction) not in self._nodes:
            node = self._syntax.running(code, instruction)
            self._nodes[code, instruction] = node and labels.marked_node(self._syntax, node)
        return self._nodes[code, instruction]

    def _place(self, node: labels.Node | None, line: int | None, op: str = "") -> SourceRange:
        if node is None:
            return self._syntax.whole_line(line or 1)
        parent = self._syntax.parent(node)
        # `x[i] += 1` ends by storing into `x[i]`, which is the whole statement's doing.
        if op == "setitem" and isinstance(parent, ast.AugAssign):
            node = parent
        return self._syntax.place(node)

    def _named(self, variables: Mapping[str, Any]) -> dict[str, Tensor]:
        """The variables that hold a tensor, and the items of those that hold a few."""
        is_tensor = self.snapshots.is_tensor
        named = {}
        for name, value in variables.items():
            if not isinstance(name, str) or not name.isidentifier() or name.startswith("__"):
                continue
            if is_tensor(value):
                named[name] = value
            elif type(value) in (list, tuple) and len(value) <= _LONGEST_NAMED_LIST:
                named.update((f"{name}[{i}]", x) for i, x in enumerate(value) if is_tensor(x))
        return {name: x for name, x in named.items() if self.snapshots.has_strides(x)}

    def _close(self, named: Mapping[str, Tensor]) -> None:
        """Complete the last step, now that its result has been bound or printed."""
        step, self._open = self._open, None
        if step is None:
            return
        step["printed"] = self._printed()
        step["names"] = [
            {
                "name": name,
                "tensor": self.snapshots.tensor_id(tensor),
                "storage": self.snapshots.storage_id(tensor),
                "shape": list(tensor.shape),
            }
            for name, tensor in list(named.items())[-_MOST_TENSORS:]
        ]
        if self._on_step is not None:
            self._on_step(step)

    def _add(self, call: Call) -> None:
        step = call.step
        step["family"] = call.family
        for key in ("inputs", "outputs", "aliases", "storages"):
            self._values_left -= sum(len(state["values"]) for state in step.get(key, ()))
        self._close(call.named)
        step["modules"] = self.calls.include(self.run, len(self.steps), len(self.steps) + 1)
        self.steps.append(step)
        self._open = step
        if self._on_open is not None:
            self._on_open(step)

    def _input_states(
        self,
        inputs: Sequence[Tensor],
        node: labels.Node | None,
        variables: Mapping[str, Any],
        named: Mapping[str, Tensor],
    ) -> list[Data]:
        is_tensor = self.snapshots.is_tensor
        written = list(labels.mentioned(self._syntax, node, variables, is_tensor)) if node else []
        states = []
        for tensor in inputs:
            # In `a + b` with `a is b`, each operand keeps the name that was written for it.
            mention = next((pair for pair in written if pair[1] is tensor), None)
            written = [pair for pair in written if pair is not mention]
            label = mention[0] if mention else self._label(tensor, named)
            states.append(self.snapshots.tensor(tensor, label))
        return states

    def _label(self, tensor: Tensor, named: Mapping[str, Tensor]) -> str:
        if path := self.names.tensor(tensor):
            return path
        names = [name for name, value in named.items() if value is tensor]
        if names:
            return min(reversed(names), key=lambda name: not name.isidentifier())
        return self._made_by.get(self.snapshots.tensor_id(tensor), "tensor")

    def _output_labels(self, call: Call, outputs: Sequence[Tensor], result: object) -> list[str]:
        if call.node is None:
            return ["tensor"] * len(outputs)
        names = labels.result_labels(self._syntax, call.node, len(outputs), result)
        if call.op == "DataLoader":
            names = labels.item_labels(self._syntax, call.node, len(outputs), result) or names
        if call.whole and call.whole.label:
            names = [call.whole.label] * len(outputs)
        in_place = call.op.endswith("_") or call.op == "zero_grad"
        if not (in_place or effects.writes_values(call.op, call.arguments)):
            return names
        # A tensor that was changed in place keeps the name that it had.
        states = reversed(call.step["inputs"])
        had = {id(x): state["label"] for x, state in zip(call.inputs[::-1], states, strict=True)}
        return [had.get(id(output), name) for output, name in zip(outputs, names, strict=True)]

    def _remember(self, call: Call, outputs: Sequence[Tensor], result: object) -> None:
        """Keep a label for each new tensor, for when no variable holds it."""
        if call.node is None:
            return
        if call.step["effect"] not in ("write", "same") and call.family != "backward":
            texts = labels.result_labels(self._syntax, call.node, len(outputs), result, bound=False)
            if call.whole and call.whole.label:
                texts = [call.whole.label] * len(outputs)
            for state, text in zip(call.step["outputs"], texts, strict=True):
                self._made_by.setdefault(state["id"], text)
        for output, state in zip(outputs, call.step["outputs"], strict=True):
            if state["grad_fn"]:
                number = self.snapshots.node_id(output.grad_fn)
                self._graph_labels.setdefault(number, state["label"])

    def _aliases(self, tensors: Sequence[Tensor], named: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """The other named tensors over the storages of `tensors`, each under one name."""
        storages = {self.snapshots.storage_id(tensor) for tensor in tensors}
        seen = {id(tensor) for tensor in tensors}
        aliases: dict[str, Tensor] = {}
        for name, tensor in named.items():
            if id(tensor) not in seen and self.snapshots.storage_id(tensor) in storages:
                seen.add(id(tensor))
                aliases[name] = tensor
        return dict(list(aliases.items())[:_MOST_ALIASES])

    def _sources(self, call: Call, sources: Sources | None) -> Iterator[Any]:
        inputs = call.step["inputs"]
        budget = min(_SOURCES_A_STEP, self._sources_left)
        for number, output in enumerate(call.step["outputs"]):
            table, used = None, 0
            # Even asking for the sources of one element of a large reduction is slow.
            group = prod(inputs[0]["shape"]) // max(1, prod(output["shape"])) if inputs else 0
            if sources and budget > 0 and not (call.family == "reduce" and group > budget):
                table, used = effects.sources_within(budget, sources, number, output, inputs)
            if table is None and budget > 0 and call.step["effect"] in ("view", "same"):
                table = effects.shared_slot_sources(output, inputs)
                used += sum(map(len, table or ()))
            budget -= used
            self._sources_left -= used
            yield table

    def _visit_label(self, visit: Visit, call: Call) -> str:
        number = self.snapshots.node_id(visit.node)
        if number in self._graph_labels:
            return self._graph_labels[number]
        return "" if visit.tensor is None else self._label(visit.tensor, call.named)

    def _add_thumbnails(self, states: Sequence[Data], tensors: Sequence[Tensor]) -> None:
        for state, tensor in zip(states[:2], tensors, strict=False):
            if self.names.tensor(tensor):
                continue
            if self._thumbnails_left > 0 and (image := thumbnail(self.snapshots, tensor)):
                state["image"] = image
                self._thumbnails_left -= 1


def _span(place: SourceRange) -> Data:
    return dict(zip(("line", "column", "end_line", "end_column"), place, strict=True))


def _described(error: BaseException, kind: str) -> Data:
    message = message_of(error, _LONGEST_MESSAGE)
    return {"kind": kind, "type": type(error).__name__, "message": message}
