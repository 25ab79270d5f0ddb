"""Turns the calls that a learner's program makes into steps. Standard library only.

A back end reports each outermost call with `glance`. If that is `in_full`, it goes on to `before`,
makes the call, and ends with `after` or `failed`. Otherwise it makes the call and offers it to
`fold`, and reports it in full only if it failed or is refused. Between steps the recorder holds no
tensor, so objects die exactly when they would without it.
"""

import ast
import sys
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from math import prod
from types import CodeType, FrameType
from typing import Any

from . import effects, frames, labels, modules
from .arguments import encode_arguments, tensors_in
from .backward import Visit, graph_nodes, stored_gradient
from .calls import Call, Whole
from .effects import Sources
from .errors import message_of
from .folding import Folder, changes
from .frozen import Freezer
from .glance import MOST_TENSORS, Glance, Model
from .naming import Naming
from .pixels import thumbnail
from .sites import Sites
from .snapshot import Data, Snapshots, Tensor
from .syntax import SourceRange, Syntax
from .training import Ledger

__all__ = ["Call", "Recorder", "Visit", "Whole"]

_MOST_ALIASES = 8
_LONGEST_NAMED_LIST = 8
_SOURCES_A_STEP = 8_192
_SOURCES_A_RUN = 200_000
_VALUES_A_RUN = 900_000
_THUMBNAILS_A_RUN = 48
_LONGEST_MESSAGE = 4_000


class _Harmless:
    """Whatever goes wrong while recording costs a step, and never stops the program."""

    def __init__(self, faults: list[str]) -> None:
        self._faults = faults

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, fault: BaseException | None, _traceback: object) -> bool:
        if not isinstance(fault, Exception) or isinstance(fault, MemoryError):
            return False
        if len(self._faults) < MOST_TENSORS:
            self._faults.append(repr(fault))
        return True


class Recorder:
    """Records one run of `source`, which was compiled under `filename`, or under several."""

    def __init__(
        self,
        torch: Any,
        source: str | Syntax,
        filename: str | Container[str],
        *,
        printed: Callable[[], int] = int,
        max_steps: int = 500,
        on_open: Callable[[Data], object] | None = None,
        on_step: Callable[[Data], object] | None = None,
    ) -> None:
        self.steps: list[Data] = []
        self.faults: list[str] = []
        """Why steps were left out, such as for a sparse tensor, which has no strides."""
        self.harmless = _Harmless(self.faults)
        self.calls = modules.Calls()
        self.names = modules.Names()
        self.run: modules.Run | None = None
        """The innermost module call in progress."""
        self.inside: Whole | None = None
        self.settle: Callable[[Tensor], None] = lambda output: None
        """Lets the engine compute a result that it has put off, now that it will be drawn."""
        self.on_call: Callable[[int], None] | None = None
        """Hears of `total` before each call, and may end the run."""
        self.loading = False
        """Whether a data loader is fetching a batch."""
        self.snapshots = Snapshots(torch)
        self.ledger = Ledger(self.snapshots, self.names.tensor)
        self._syntax = Syntax(source) if isinstance(source, str) else source
        self._naming = Naming(self._syntax, self.snapshots, self.names)
        self.files: Container[str] = {filename} if isinstance(filename, str) else filename
        self._printed = printed
        self._folder = Folder(max_steps, self._recall, self._keep)
        self._freezer = Freezer(self.snapshots)
        self._sites = Sites(self._syntax, self.files, lambda at: self._node(at.f_code, at.f_lasti))
        self._in_scope: Mapping[str, Tensor] = {}
        self._on_open = on_open
        """Hears of a step at once, before it has its `names` and `printed`."""
        self._on_step = on_step
        self._open: Data | None = None
        self._nodes: dict[tuple[int, int], tuple[CodeType, labels.Node | None]] = {}
        self._spans: dict[labels.Node | None, Data] = {}
        self._sources_left = _SOURCES_A_RUN
        self._thumbnails_left = _THUMBNAILS_A_RUN

    @property
    def total(self) -> int:
        """How many steps have run."""
        return self._folder.total

    @property
    def unrecorded(self) -> int:
        return self._folder.total - self._folder.kept - self._folder.folded

    def glance(self, op: str, values: Sequence[object]) -> Glance | None:
        """A call with these arguments is about to run. None means that it is no step."""
        if self.on_call is not None:
            self.on_call(self._folder.total)
        with self.harmless:
            run = self.run
            site = self._sites.find(sys._getframe(1), op, run.name if run else "")
            if site is None:
                return None
            if self._open is not None:
                self._close(self._named(frames.variables(self._running())))
            if op == "backward":
                self.ledger.backward(site, self.span())
            glance = Glance(site, values, self._freezer, run, self._printed())
            self._folder.prepare(glance, may_hold=not self.loading)
            return glance
        return None

    def fold(self, glance: Glance, outputs: Sequence[Tensor]) -> bool:
        """A call that was not `in_full` gave these. False if it has to be described after all."""
        with self.harmless:
            model = glance.variant.model
            assert model is not None
            if model.leaves:
                leaves = (leaf() for leaf in model.leaves)
                outputs = [x.grad for x in leaves if x is not None and x.grad is not None]
            frozen = list(map(self._freezer.freeze, outputs[:MOST_TENSORS]))
            if self._folder.is_new_outcome(glance, model.op, frozen) and not model.leaves:
                return False
            for output, label in zip(frozen, model.made, strict=False):
                output.identity.label = output.identity.label or label
            if model.wrote and self.snapshots.unset:
                self.snapshots.take_as_set(outputs[0])
            self._folder.add(glance, changes=changes(model.op, wrote=model.wrote))
        return True

    def before(
        self,
        glance: Glance | None,
        op: str,
        family: str,
        arguments: Mapping[str, object],
        inputs: Sequence[Tensor] | None = None,
        whole: Whole | None = None,
    ) -> Call | None:
        """Begin to describe a call in full. One that is `inside` a whole has no glance."""
        if effects.is_query(op, arguments):
            return None
        if glance is None:
            if self.inside is None or len(self.inside.inner) > 1:
                return None
            self.inside.inner.append(Call(op, family, arguments, inputs or (), None, {}, {}))
            return self.inside.inner[-1]
        with self.harmless:
            running = self._running()
            variables = frames.variables(running)
            named = self._named(variables)
            if inputs is None:
                inputs = list(tensors_in(list(arguments.values()), self.snapshots.is_tensor))
            if any(type(x).__name__ == "Parameter" and not self.names.tensor(x) for x in inputs):
                self.learn_names()
            node = self._node(running[0].f_code, running[0].f_lasti)
            step: Data = {
                "span": _span(self._place(node, running[0], op)),
                "op": op,
                "arguments": encode_arguments(arguments, inputs[:MOST_TENSORS]),
                "inputs": self._naming.input_states(inputs[:MOST_TENSORS], node, variables, named),
                "more_inputs": max(0, len(inputs) - MOST_TENSORS),
                "scope": frames.function_names(running)[-MOST_TENSORS:],
            }
            call = Call(op, family, arguments, inputs[:MOST_TENSORS], node, named, step)
            call.glance, call.whole = glance, whole
            if whole is not None and whole.describe is not None:
                step["layer"] = whole.describe()
            self._add_thumbnails(step["inputs"], inputs)
            if effects.writes_values(op, arguments):
                watched = [*call.inputs, *self._aliases(call.inputs, named).values()]
                call.before = {s["id"]: s["values"] for s in self.snapshots.storages(watched)}
            if op == "set_":
                call.left_behind = self.snapshots.storages(call.inputs[:1])
            if not glance.in_full:
                self._turn_back(call)
            return call
        return None

    def _turn_back(self, call: Call) -> None:
        """The call has run already, and may have changed its inputs."""
        earlier = {given.identity.number: given for given in call.glance.inputs}
        for state in call.step["inputs"]:
            if state["id"] in earlier:
                state |= earlier[state["id"]].state(state["label"])
        for storage in self._freezer.storages(earlier.values()):
            call.before.get(storage["id"], {}).update(storage["values"])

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
            for output in outputs:
                self.settle(output)
            names = self._naming.of_outputs(call, outputs, result)
            leaves = []
            if graph is not None:
                self.learn_names()
                visited = [self._naming.of_visit(visit, call) for visit in graph]
                step["graph"] = graph_nodes(snapshots, graph, visited)
                if not outputs:
                    stored = zip(visited, map(stored_gradient, graph), strict=True)
                    filled = [(name, grad) for name, grad in stored if grad is not None]
                    names = [f"{name}.grad" for name, _grad in filled]
                    outputs = [grad for _name, grad in filled]
                    leaves = [v.tensor for v in graph if stored_gradient(v) is not None]
                    self.ledger.reached(zip(leaves, (name for name, _grad in filled), strict=True))
            step["more_outputs"] = max(0, len(outputs) - MOST_TENSORS)
            outputs = outputs[:MOST_TENSORS]
            if outputs and not snapshots.knows_unset(outputs[0]):
                if wrote and written is None and call.op != "step":
                    unset = snapshots.storage_id(outputs[0]) in snapshots.unset
                    written = effects.written_slots(
                        snapshots.torch, call.op, call.family, call.arguments, outputs[0], unset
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
            made = self._naming.remember(call, outputs, result)
            glance = call.glance
            if glance.in_full:
                frozen = list(map(self._freezer.freeze, outputs))
                self._folder.is_new_outcome(glance, call.op, frozen)
            step["family"] = call.family
            glance.variant.model = Model(glance, step, made, leaves[:MOST_TENSORS])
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
            self._folder.is_new(call.glance, type(error).__name__)
            self._add(call)

    def finish(self, namespace: Mapping[str, Any], error: BaseException | None = None) -> None:
        """The program has ended, with these globals, and perhaps with an uncaught `error`."""
        with self.harmless:
            entry = None if error is None else frames.last_learner_entry(error, self.files)
            variables = namespace if entry is None else frames.variables([entry.tb_frame])
            self._in_scope = self._named(variables)
            self._close(self._in_scope)
        self._close({})
        with self.harmless:
            self._folder.finish(self._printed(), failed=isinstance(error, Exception))
        self._in_scope = {}

    def failure(self, error: BaseException, kind: str = "exception") -> Data:
        """A `Failure` that marks the innermost expression of the learner's that raised `error`."""
        entry = frames.last_learner_entry(error, self.files)
        if entry is None:
            return _described(error, kind)
        node = self._node(entry.tb_frame.f_code, entry.tb_lasti)
        return {
            **_described(error, kind),
            "span": _span(self._place(node, entry.tb_frame, line=entry.tb_lineno)),
        }

    def span(self) -> Data | None:
        """What the learner's code is running, if it is."""
        frame = next(frames.learner_frames(sys._getframe(), self.files), None)
        if frame is None:
            return None
        node = self._node(frame.f_code, frame.f_lasti)
        if node is None or node not in self._spans:
            self._spans[node] = _span(self._place(node, frame))
        return self._spans[node]

    def callee(self) -> str | None:
        """How the learner's code names what it is calling."""
        frame = next(frames.learner_frames(sys._getframe(), self.files))
        node = self._node(frame.f_code, frame.f_lasti)
        return self._syntax.label(node.func) if isinstance(node, ast.Call) else None

    def learn_names(self) -> None:
        """Find the paths in the models that the running code can see."""
        running = self._running()[-_MOST_ALIASES:]
        seen = [frames.variables([frame]) for frame in reversed(running)]
        self.names.learn(pair for variables in seen for pair in modules.models_in(variables))

    def ran_without_steps(self, run: modules.Run) -> None:
        if not self._folder.is_folding:
            self.calls.include(run, len(self.steps), len(self.steps))

    def _running(self) -> list[FrameType]:
        return list(frames.learner_frames(sys._getframe(), self.files))

    def _node(self, code: CodeType, instruction: int) -> labels.Node | None:
        # Hashing code is slow. It is kept beside its node, so that its id is not reused.
        key = (id(code), instruction)
        if key not in self._nodes:
            node = self._syntax.running(code, instruction)
            self._nodes[key] = code, node and labels.marked_node(self._syntax, node)
        return self._nodes[key][1]

    def _place(
        self, node: labels.Node | None, frame: FrameType, op: str = "", line: int | None = None
    ) -> SourceRange:
        if node is None:
            line = line or frame.f_lineno or 1
            return self._syntax.whole_line(line + self._syntax.shift(frame.f_code, line))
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

    def _bindings(self, named: Mapping[str, Tensor]) -> list[Data]:
        return [
            {
                "name": name,
                "tensor": self.snapshots.tensor_id(tensor),
                "storage": self.snapshots.storage_id(tensor),
                "shape": list(tensor.shape),
            }
            for name, tensor in list(named.items())[-MOST_TENSORS:]
        ]

    def _close(self, named: Mapping[str, Tensor]) -> None:
        """Complete the last described step, now that its result has been bound or printed."""
        step, self._open = self._open, None
        if step is None:
            return
        step["printed"] = self._printed()
        step["names"] = self._bindings(named)
        if self.steps and step is self.steps[-1] and self._on_step is not None:
            self._on_step(step)

    def _add(self, call: Call) -> None:
        step = call.glance.step = call.step
        step["family"] = call.family
        self._close(call.named)
        self._open, self._in_scope = step, call.named
        try:
            self._folder.add(call.glance, changes=changes(call.op, wrote=step["effect"] == "write"))
        finally:
            self._in_scope = {}

    def _recall(self, glance: Glance) -> Data | None:
        model = glance.variant.model
        with self.harmless:
            return model.recall(glance, self._freezer, self._spend_sources) if model else None
        return None

    def _spend_sources(self, count: int) -> bool:
        self._sources_left -= count
        return self._sources_left >= 0

    def _keep(self, kept: list[tuple[Glance, Data]]) -> None:
        recalled = [(glance, step) for glance, step in kept if "recalled" in step]
        # Nobody looked at the variables then, so take today's, without what had yet to be made.
        names = self._bindings(self._in_scope) if recalled else []
        for glance, step in reversed(recalled):
            step |= {"names": names, "printed": glance.printed}
            made = {out["id"] for out in step["outputs"]} - {x["id"] for x in step["inputs"]}
            names = [name for name in names if name["tensor"] not in made]
        for glance, step in kept:
            for key in ("inputs", "outputs", "aliases", "storages"):
                values = sum(len(state["values"]) for state in step.get(key, ()))
                self._folder.spent += values / _VALUES_A_RUN
            step["modules"] = self.calls.include(glance.run, len(self.steps), len(self.steps) + 1)
            self.steps.append(step)
            if self._on_open is not None:
                self._on_open(step)
            if step is not self._open and self._on_step is not None:
                self._on_step(step)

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

    def _add_thumbnails(self, states: Sequence[Data], tensors: Sequence[Tensor]) -> None:
        for state, tensor in zip(states[:2], tensors, strict=False):
            # A model's weights and rows of features are no images, whatever their shapes.
            if self.names.tensor(tensor) or (self.run and tensor.ndim < 3):
                continue
            if self._thumbnails_left > 0 and (image := thumbnail(self.snapshots, tensor)):
                state["image"] = image
                self._thumbnails_left -= 1


def _span(place: SourceRange) -> Data:
    return dict(zip(("line", "column", "end_line", "end_column"), place, strict=True))


def _described(error: BaseException, kind: str) -> Data:
    message = message_of(error, _LONGEST_MESSAGE)
    return {"kind": kind, "type": type(error).__name__, "message": message}
