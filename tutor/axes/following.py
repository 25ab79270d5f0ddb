"""Follows every axis through a trace, step by step."""

import ast
import re
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache

from ..trace.model import Binding, ModuleCall, Outline, Step, TensorState, Trace
from ..trace.syntax import parsable
from . import computing, layers, moving
from .clashes import clash, matched
from .model import Authority, Axes, Axis, CallAxes, Link, Place, StepAxes, TraceAxes, terms
from .patterns import annotated_words, einops_pattern, einops_words, name_by
from .sizes import Lookup, Sizes
from .source import Source
from .work import Links, Work

_NO_RULE = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)
"""What a rule raises on a form of its operation that it does not know. Those axes get no names."""
_RULES = moving.RULES | computing.RULES
_KEEPS_AXES = re.compile(
    r".*(norm|normalize|dropout\w*|elu6?|softmax|softmin|loss|entropy\w*|sigmoid|tanh|shrink)"
    r"|identity|detach|data|real|imag|conj|softplus|mish|silu|hardswish|bernoulli|kl_div"
)
_REORDERS = frozenset({"rot90", "diag", "diagflat"})
"""Copies whose dims may have the sizes that they had, and yet be other ones."""

_latest: deque[tuple[Trace, TraceAxes]] = deque(maxlen=8)
"""Several, because requests are answered side by side, and each tries fixes."""
_source = lru_cache(maxsize=32)(Source)


def axes_of(trace: Trace) -> TraceAxes:
    for earlier, found in list(_latest):
        if earlier is trace:
            return found
    found = _Follower(trace).follow()
    _latest.append((trace, found))
    return found


class _Follower:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.source = _source(parsable(trace.source, [part.line for part in trace.parts]))
        self.sizes = Sizes(self.source)
        self.by_id: dict[int, Axes] = {}
        self.by_memory: dict[tuple[object, ...], Axes] = {}
        """`nn.Parameter(x)` is another object than `x`, and no step."""
        self.by_label: dict[str, Axes] = {}
        self.every: list[Axis] = []

    def follow(self) -> TraceAxes:
        trace = self.trace
        starts: dict[int, list[int]] = {}
        stops: dict[int, list[int]] = {}
        for number, call in enumerate(trace.modules):
            starts.setdefault(call.start, []).append(number)
            stops.setdefault(call.stop, []).append(number)
        steps: list[StepAxes] = []
        entered: dict[int, tuple[Axes, ...]] = {}
        left: dict[int, tuple[Axes, ...]] = {}
        for number in range(len(trace.steps) + 1):
            for call_number in starts.get(number, ()):
                if not self._is_inner(trace.modules[call_number]):
                    entered[call_number] = self._enter(trace.modules[call_number])
            for call_number in stops.get(number, ()):
                call = trace.modules[call_number]
                if self._is_inner(call):
                    around = entered.get(call.parent or 0, ())
                    entered[call_number], left[call_number] = self._inner(call, around)
                else:
                    left[call_number] = self._leave(call)
            if number < len(trace.steps):
                steps.append(self._step(number))
        if trace.steps and not (trace.error or trace.unrecorded):
            with suppress(*_NO_RULE):
                self.sizes.catch_up(self.source.syntax.tree, self._lookup(trace.steps[-1].names))
        for axis in self.every:
            _name_merger(axis)
        calls = (CallAxes(entered.get(n, ()), left.get(n, ())) for n in range(len(trace.modules)))
        return TraceAxes(tuple(steps), tuple(calls))

    def _known(self, tensor: int, shape: Sequence[int]) -> Axes | None:
        return _if_fitting(self.by_id.get(tensor), shape)

    def _axes(self, tensor: TensorState | Outline) -> Axes:
        """A tensor that no step made, such as a parameter, has axes of its own."""
        axes = self._known(tensor.id, tensor.shape)
        if axes is None and isinstance(tensor, TensorState):
            axes = self.by_memory.get(_memory(tensor)) or self._of_gradient(tensor)
        self.by_id[tensor.id] = axes = axes or tuple(map(Axis, tensor.shape))
        return axes

    def _of_gradient(self, tensor: TensorState) -> Axes | None:
        owner = tensor.label.removesuffix(".grad")
        return (
            _if_fitting(self.by_label.get(owner), tensor.shape) if owner != tensor.label else None
        )

    def _lookup(self, bindings: Sequence[Binding], inputs: Sequence[TensorState] = ()) -> Lookup:
        def lookup(name: str) -> Axes | None:
            for tensor in inputs:
                if tensor.label == name:
                    return self._axes(tensor)
            for binding in bindings:
                if binding.name == name:
                    known = self._known(binding.tensor, binding.shape)
                    if known is None:
                        known = self.by_id[binding.tensor] = tuple(map(Axis, binding.shape))
                    return known
            return None

        return lookup

    def _is_inner(self, call: ModuleCall) -> bool:
        """Whether it is a part of a built-in layer, whose tensors are in no step."""
        around = None if call.parent is None else self.trace.modules[call.parent].layer.built_in
        return bool(around and around != "Sequential" and call.stop == call.start + 1) and (
            call.start < len(self.trace.steps)
            and self.trace.steps[call.start].layer not in (None, call.layer)
        )

    def _inner(
        self, call: ModuleCall, around: Sequence[Axes]
    ) -> tuple[tuple[Axes, ...], tuple[Axes, ...]]:
        main = around[0] if around else ()

        def axes(tensor: Outline, like: Axes) -> Axes:
            if self._known(tensor.id, tensor.shape) is None:
                found = layers.inside_transformer(call.layer.path, like, tensor.shape)
                pairs = zip(found, tensor.shape, strict=True)
                self.by_id[tensor.id] = tuple(axis or Axis(size) for axis, size in pairs)
            return self.by_id[tensor.id]

        inputs = tuple(axes(tensor, main) for tensor in call.inputs)
        like = main if call.layer.built_in == "Linear" or not inputs else inputs[0]
        return inputs, tuple(axes(t, () if n else like) for n, t in enumerate(call.outputs))

    def _enter(self, call: ModuleCall) -> tuple[Axes, ...]:
        """The next step is in the module's own code, so the caller's names are read here."""
        if call.layer.built_in not in (None, "Sequential") and call.start < call.stop:
            for tensor in self.trace.steps[call.start].inputs if self.trace.steps else ():
                self._axes(tensor)
        inputs = tuple(map(self._axes, call.inputs))
        node = self.source.node(call.span)
        is_callee = call.parent is None or self.trace.modules[call.parent].span != call.span
        if is_callee and isinstance(node, ast.Call) and len(node.args) == len(inputs):
            given = {getattr(a, "id", ""): x for a, x in zip(node.args, inputs, strict=True)}
            with suppress(*_NO_RULE):
                self.sizes.catch_up(node, given.get)
        _name_by_einops_layer(call, 0, inputs)
        return inputs

    def _leave(self, call: ModuleCall) -> tuple[Axes, ...]:
        outputs = tuple(map(self._axes, call.outputs))
        _name_by_einops_layer(call, -1, outputs)
        return outputs

    def _step(self, number: int) -> StepAxes:
        steps = self.trace.steps
        step = steps[number]
        inputs = tuple(map(self._axes, step.inputs))
        bindings = steps[number - 1].names if number and not step.folded else ()
        lookup = self._lookup(bindings, step.inputs)
        node = self.source.node(step.span)
        work = Work(step, number, inputs, node, self.source, self.sizes, lookup)
        found: Sequence[Links | None] = ()
        clashing: tuple[Place, ...] = ()
        groups: tuple[tuple[Place, ...], ...] = ()
        asked: Links = []
        with suppress(*_NO_RULE):
            if node is not None:
                self.sizes.catch_up(node, lookup)
            layers.name_parameters(work, self.trace.modules)
        with suppress(*_NO_RULE):
            if step.error:
                clashing = clash(work)
                groups = matched(work) if clashing else ()
                asked = moving.asked_for(work)
            elif step.outputs:
                found = self._links(work)
                groups = matched(work) if step.op.endswith(("_loss", "cross_entropy")) else ()
        links, outputs = [], []
        for place, tensor in enumerate(step.outputs):
            made = (found[place] if place < len(found) else None) or []
            axes = _if_fitting(tuple(link.axis for link in made), tensor.shape)
            links.append(() if axes is None else tuple(made))
            if axes is None and step.op == "DataLoader":
                axes = self._known(tensor.id, tensor.shape)
            axes = axes or self._of_gradient(tensor) or tuple(map(work.axis, tensor.shape))
            self.by_id[tensor.id] = self.by_memory[_memory(tensor)] = axes
            outputs.append(axes)
            self.every += axes
        for tensor, axes in zip((*step.inputs, *step.outputs), (*inputs, *outputs), strict=True):
            self.by_label[tensor.label] = axes
        if node is not None:
            self._name_by_einops(work, outputs)
            if self._is_last(number):
                self._name_by_return(node, outputs)
        self.every += (link.axis for link in asked)
        contracted = tuple(work.contracted)
        return StepAxes(
            inputs, tuple(outputs), tuple(links), contracted, clashing, tuple(asked), groups
        )

    def _links(self, work: Work) -> Sequence[Links | None]:
        step = work.step
        if step.op == "DataLoader":
            # A tensor that the learner's own `collate_fn` made has its axes already.
            pairs = zip(step.outputs, layers.batched(work), strict=True)
            return [None if tensor.id in self.by_id else links for tensor, links in pairs]
        if step.family == "backward":
            return ()
        if (links := layers.layer_links(work)) is not None:
            return links
        if step.family == "split":
            return moving.parted(work)
        if step.effect in ("write", "same") and work.op not in _RULES:
            places = {tensor.id: n for n, tensor in reversed(list(enumerate(step.inputs)))}
            if step.family != "elementwise" or step.layer or "out" in step.arguments:
                return [work.kept(places[tensor.id]) for tensor in step.outputs]
            lined_up = zip(work.kept(), _shared_links(work) or (), strict=True)
            return [[Link(own.axis, both.sources) for own, both in lined_up]]
        return [_shared_links(work)] * len(step.outputs)

    def _is_last(self, number: int) -> bool:
        """Whether its result is that of the learner's call, which may be several steps."""
        step, *later = self.trace.steps[number : number + 2]
        return not any(_continues(step, after) for after in later)

    def _name_by_einops(self, work: Work, outputs: Sequence[Axes]) -> None:
        """One call of einops is several steps: its pattern names what goes in and comes out."""
        pattern = einops_pattern(work.node)
        if pattern is None:
            return
        left, _arrow, right = pattern.partition("->")
        steps, number, step = self.trace.steps, work.number, work.step
        if not (number and _continues(steps[number - 1], step)):
            for side, axes in zip(left.split(","), work.inputs, strict=False):
                name_by(einops_words(side), axes, Authority.PATTERN)
            if step.op == "reshape" and outputs and re.search(r"\(\s*\w", left):
                opened = left.replace("(", " ").replace(")", " ")
                name_by(einops_words(opened), outputs[0], Authority.PATTERN)
        if outputs and self._is_last(number):
            name_by(einops_words(right), outputs[0], Authority.PATTERN)

    def _name_by_return(self, node: ast.AST, outputs: Sequence[Axes]) -> None:
        source = self.source
        function = source.function(node) if "->" in source.text and len(outputs) == 1 else None
        words = function and annotated_words(function.returns)
        if not function or not words:
            return
        match function.body[-1]:
            case ast.Return(ast.Name(name)) if source.value(name, function.body[-1]) is node:
                name_by(words, outputs[0], Authority.VARIABLE)
        if isinstance(source.syntax.parent(node), ast.Return):
            name_by(words, outputs[0], Authority.VARIABLE)


def _shared_links(work: Work) -> Links | None:
    """For an operation whose outputs all have the same axes."""
    family, op = work.step.family, work.op
    if op in _RULES:
        return _RULES[op](work)
    if family == "create":
        return moving.created(work)
    if family == "elementwise" and not work.step.layer:
        return work.broadcast(range(len(work.inputs)))
    if family == "reduce":
        return computing.reduced(work)
    if family == "sort":
        return computing.sorted_along(work)
    if family == "join":
        return moving.joined(work)
    in_place = family in ("elementwise", "scan", "scatter", "copy") and op not in _REORDERS
    if in_place or _KEEPS_AXES.fullmatch(op):
        return work.kept() if work.shape else []
    return None


def _continues(step: Step, after: Step) -> bool:
    made = {tensor.id for tensor in step.outputs}
    return step.span == after.span and any(tensor.id in made for tensor in after.inputs)


def _name_by_einops_layer(call: ModuleCall, side: int, tensors: Iterable[Axes]) -> None:
    pattern = call.layer.settings.get("pattern")
    if call.layer.type in ("Rearrange", "Reduce") and isinstance(pattern, str):
        for axes in tensors:
            name_by(einops_words(pattern.split("->")[side]), axes, Authority.PATTERN)


def _name_merger(axis: Axis) -> None:
    """Last of all, since a factor may get its name after it was merged."""
    factors = axis.factors
    if not factors or axis.authority > Authority.LAYER or len(factors) > 4:
        return
    words = [term for factor in factors for term in terms(factor.name) or [""]]
    # `channels*height*width` would say less than its sizes do.
    most = 4 if any(factor.authority > Authority.LAYER for factor in factors) else 2
    if len(words) <= most and all(word.isidentifier() or word.isdigit() for word in words):
        axis.call("*".join(words), Authority.SETTING)


def _if_fitting(axes: Axes | None, shape: Sequence[int]) -> Axes | None:
    return axes if axes is not None and [axis.size for axis in axes] == list(shape) else None


def _memory(tensor: TensorState) -> tuple[object, ...]:
    return tensor.storage, tensor.shape, tensor.strides, tensor.offset
