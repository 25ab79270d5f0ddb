"""Makes one step of a call into the library: a layer's, an optimizer's or a data loader's."""

import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from types import CodeType
from typing import Any, Protocol

from . import modules
from .arguments import tensors_in
from .calls import Call, Whole
from .glance import Glance
from .modules import Module, Place, Run
from .recorder import Recorder
from .snapshot import Data, Snapshots, Tensor, WeakTable

_OPS = {
    "BCELoss": "binary_cross_entropy",
    "BCEWithLogitsLoss": "binary_cross_entropy_with_logits",
    "CrossEntropyLoss": "cross_entropy",
    "KLDivLoss": "kl_div",
    "LogSigmoid": "logsigmoid",
    "MultiheadAttention": "multi_head_attention_forward",
}
_MOST_INNER_CALLS = 256


class Hush(Protocol):
    def __call__(self) -> AbstractContextManager[object]:
        """A block in which the back end reports no tensor call."""


@cache
def op_of(built_in: str) -> str:
    """The function that does a layer's work: `max_pool2d` for `MaxPool2d`."""
    name = re.sub(r"(?<=Norm)\dd$", "", built_in).replace("PReLU", "Prelu").replace("LU", "lu")
    name = name.replace("RRelu", "Rrelu").replace("Elu", "ELU")
    return _OPS.get(built_in) or re.sub(r"(?<=.)(?=[A-Z][a-z])", "_", name).lower()


class _Known:
    """What stays the same from one call of a module to the next."""

    def __init__(self, module: Module, place: Place, snapshots: Snapshots) -> None:
        self.place = place
        self.parameters = modules.parameter_sizes(snapshots, module)
        self.layer = modules.layer_of(module, place)
        self.training = vars(module).get("training")
        built_in = modules.built_in_class(module)
        is_whole = built_in != "Sequential" and all(
            modules.built_in_class(part) or _holds(part) for _path, part in modules.walk(module)
        )
        self.op = op_of(built_in) if built_in and is_whole else None
        """None unless a call of it is one step."""
        self.is_lazy = any(
            type(part).__name__.startswith("Lazy") for _path, part in modules.walk(module)
        )
        """Whether its next call may make its parameters."""


def _holds(module: Module) -> bool:
    """Whether this is a `ModuleList` or the like, which is never called."""
    return type(module).__module__.startswith("torch.nn.")


class Library:
    """A back end hands each such call to the method for its kind, which makes it."""

    def __init__(self, recorder: Recorder, hush: Hush) -> None:
        self._recorder = recorder
        self._hush = hush
        self._known: WeakTable[_Known] = WeakTable()
        self._running: list[Module] = []

    def module(self, run: Callable[..., Any], module: Module, /, *args: Any, **kwargs: Any) -> Any:
        recorder, outer, entered = self._recorder, self._recorder.run, None
        with self._hush(), recorder.harmless:
            entered = self._enter(module, args, kwargs)
        if entered is None:
            return run(module, *args, **kwargs)
        this, whole = entered
        steps_before = recorder.total
        try:
            recorder.run = this
            self._running.append(module)
            if whole is None:
                result = run(module, *args, **kwargs)
            else:
                result = self._as_one_step(whole, lambda: run(module, *args, **kwargs))
            with self._hush(), recorder.harmless:
                this.record["outputs"] = modules.outlines(recorder.snapshots, result)
                if (known := self._known.get(module)) and known.is_lazy:
                    known.is_lazy = False
                    self._describe(module, known, this)
            return result
        except BaseException:
            this.record["failed"] = True
            raise
        finally:
            recorder.run = outer
            self._running.pop()
            if recorder.total == steps_before and recorder.inside is None:
                recorder.ran_without_steps(this)

    def optimizer(self, run: Callable[..., Any], owner: Any, /, *args: Any, **kwargs: Any) -> Any:
        """`step` or `zero_grad`. A model has the second too."""
        recorder, whole = self._recorder, None
        has_closure = any(map(callable, (*args, *kwargs.values())))
        if recorder.inside is None:
            with self._hush(), recorder.harmless:
                whole = _update(run.__name__, owner)
                if whole.op == "step":
                    recorder.ledger.updating(whole.inputs, recorder.span(), judge=not has_closure)
                else:
                    holds = not modules.is_module(owner)
                    recorder.ledger.clearing(whole.inputs, recorder.span(), holds=holds)
        # A closure is the learner's own code, whose steps must be seen.
        if whole is None or has_closure:
            return run(owner, *args, **kwargs)
        result = self._as_one_step(whole, lambda: run(owner, *args, **kwargs))
        with self._hush(), recorder.harmless:
            recorder.ledger.settled(whole.inputs, applied=whole.op == "step")
        return result

    def state(self, run: Callable[..., Any], module: Module, /, *args: Any, **kwargs: Any) -> Any:
        """`state_dict`, which is no step. A model calls that of its parts with arguments."""
        state = run(module, *args, **kwargs)
        if not (args or kwargs):
            with self._hush(), self._recorder.harmless:
                parameters = modules.members(module, ["_parameters"])
                self._recorder.ledger.state_taken(parameters, state, self._recorder.span())
        return state

    def loader(self, run: Callable[..., Any], /, *args: Any) -> Any:
        """A data loader's next batch. The learner's own dataset has steps of its own before it."""
        recorder, was_loading = self._recorder, self._recorder.loading
        try:
            recorder.loading = True
            batch = run(*args)
        finally:
            recorder.loading = was_loading
        if recorder.inside is None:
            outputs = list(batch.values()) if type(batch) is dict else batch
            self._as_one_step(Whole("DataLoader", "create", {}, []), lambda: outputs)
        return batch

    def _as_one_step(self, whole: Whole, run: Callable[[], Any]) -> Any:
        recorder = self._recorder
        with self._hush():
            training = recorder.run and recorder.run.record["layer"]["settings"].get("training")
            glance = recorder.glance(whole.op, [*whole.arguments.values(), training])
            call = self._begin(glance, whole) if glance and glance.in_full else None
        try:
            try:
                recorder.inside = whole
                with nullcontext() if call and whole.listens else self._hush():
                    result = run()
            finally:
                recorder.inside = None
        except BaseException as error:
            with self._hush():
                if call := call or self._begin(glance, whole):
                    self._failed(call, whole, error)
            raise
        outputs = whole.inputs if whole.op in ("step", "zero_grad") else result
        with self._hush():
            if glance and not glance.in_full:
                tensors = list(tensors_in(outputs, recorder.snapshots.is_tensor))
                call = None if recorder.fold(glance, tensors) else self._begin(glance, whole)
            if call is not None:
                self._returned(call, whole, outputs)
        return result

    def _begin(self, glance: Glance | None, whole: Whole) -> Call | None:
        if glance is None:
            return None
        model = glance.variant.model
        family = model.family if model else whole.family
        return self._recorder.before(glance, whole.op, family, whole.arguments, whole.inputs, whole)

    def _failed(self, call: Call, whole: Whole, error: BaseException) -> None:
        if len(whole.inner) == 1:
            call.family = whole.inner[0].family
        if isinstance(error, Exception):
            self._recorder.failed(call, error)
        elif type(error).__name__ == "Refusal":
            self._recorder.failed(call, error, "refusal")

    def _returned(self, call: Call, whole: Whole, result: object) -> None:
        """A layer that is one function gets that function's picture."""
        if len(whole.inner) != 1 or whole.inner[0].result is not result:
            model = call.glance.variant.model
            self._recorder.after(call, result, dims=model.dims if model else ())
            return
        [inner] = whole.inner
        call.family = inner.family
        places = {id(tensor): place for place, tensor in reversed(list(enumerate(call.inputs)))}

        def sources(output: int, element: int) -> list[tuple[int, int]] | None:
            found = inner.sources and inner.sources(output, element)
            if found is None or any(id(inner.inputs[place]) not in places for place, _ in found):
                return None
            return [(places[id(inner.inputs[place])], source) for place, source in found]

        self._recorder.after(call, result, dims=inner.dims, sources=sources)

    def _enter(
        self, module: Module, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> tuple[Run, Whole | None] | None:
        recorder = self._recorder
        span = recorder.span()
        if span is None:
            return None
        known = self._known.get(module)
        if known is None or known.training is not vars(module).get("training"):
            known = _Known(module, self._place(module), recorder.snapshots)
            self._known.set(module, known)
        inputs = modules.outlines(recorder.snapshots, (*args, *kwargs.values()))
        this = Run(known.layer, recorder.run, span, inputs)
        this.parameters = known.parameters
        if recorder.inside is not None:
            if recorder.run is not None and len(recorder.run.inner) < _MOST_INNER_CALLS:
                recorder.run.inner.append(this)
            return this, None
        if known.op is None:
            return this, None

        names = _parameter_names(type(module).forward.__code__)
        arguments = dict(zip(names, args, strict=False)) | kwargs
        given = list(tensors_in([*args, *kwargs.values()], recorder.snapshots.is_tensor))
        members = modules.members(module)
        whole = Whole(known.op, "other", arguments | members, [*given, *members.values()])
        if vars(module).get("inplace") is True and (known.training or "dropout" not in known.op):
            whole.arguments["inplace"] = True
        whole.listens = not (modules.children(module) or "running_mean" in members)
        whole.describe = lambda: self._describe(module, known, this)
        if not self._gives_the_result(module, span):
            whole.label = f"{known.place.name}(…)"
        return this, whole

    def _describe(self, module: Module, known: _Known, this: Run) -> Data:
        """Afresh, since the program may have changed a setting or replaced a parameter."""
        known.layer = this.record["layer"] = modules.layer_of(module, known.place)
        known.parameters = this.parameters = modules.parameter_sizes(
            self._recorder.snapshots, module
        )
        return known.layer

    def _place(self, module: Module) -> Place:
        recorder = self._recorder
        names = recorder.names
        if names.place(module) is None:
            recorder.learn_names()
        place = names.place(module)
        outer = self._running and names.place(self._running[0])
        if place is None or (outer and not self._is_part(module)):
            # A layer in a plain list, or one that `forward` makes, goes by what the code calls it.
            place = Place("", recorder.callee() or type(module).__name__, not self._running)
            names.adopt(module, place)
        return place

    def _is_part(self, module: Module) -> bool:
        # Its caller is nearly always its owner, and has the fewest parts to look through.
        callers = reversed(self._running)
        return any(part is module for m in callers for _path, part in modules.walk(m))

    def _gives_the_result(self, module: Module, span: Data) -> bool:
        """False for a layer whose result only goes to the next one in a `Sequential`."""
        run = self._recorder.run
        for container in reversed(self._running):
            if run is None or run.record["span"] != span or not run.record["layer"]["built_in"]:
                break
            parts: Sequence[Module] = list(modules.children(container).values())
            if run.record["layer"]["built_in"] != "Sequential" or parts[-1] is not module:
                return False
            module, run = container, run.parent
        return True


@cache
def _parameter_names(forward: CodeType) -> tuple[str, ...]:
    return forward.co_varnames[1 : forward.co_argcount]


def _update(op: str, owner: Any) -> Whole:
    parameters: list[Tensor]
    if modules.is_module(owner):
        parameters = list(modules.members(owner, ["_parameters"]).values())
    else:
        parameters = [each for group in owner.param_groups for each in group["params"]]
    arguments = {
        "owner": type(owner).__name__,
        "params": parameters,
        "has_grad": [each.is_leaf and each.grad is not None for each in parameters],
    }
    if op == "step":
        arguments["lr"] = owner.param_groups[0].get("lr")
    return Whole(op, "other", arguments, parameters)
