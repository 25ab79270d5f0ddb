"""Warnings about dropout and batch norm in the wrong mode."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..i18n import _
from ..trace.model import Layer, ModuleCall
from . import words
from .flow import is_loss
from .suspicion import Check, Finding, Moment, Run, RunCheck
from .words import say

_ON_PURPOSE = r"\bmc\b|mc_|_mc|mcdrop|monte|uncertain|calibrat|adabn|test.time|update_bn|不确定"
_EVALUATION = re.compile(
    r"pred|y_?hat|infer|evalu|accura|(^|[^a-z])(eval|test|val|valid\w*|dev|acc)([^a-z]|$)|测试|验证|预测",
    re.IGNORECASE,
)
_JUDGING = ("argmax", "max", "topk", "softmax", "sigmoid", "round", "gt", "ge", "eq", "multinomial")


class _Use(NamedTuple):
    """A call of a model, with its first part that has two modes."""

    call: ModuleCall
    part: str
    is_norm: bool
    place: int
    has_graph: bool

    @property
    def is_training(self) -> bool:
        return self.call.layer.settings.get("training") is True


def _has_modes(layer: Layer) -> bool:
    kind, settings = layer.built_in or "", layer.settings
    if "Dropout" in kind:
        return bool(settings.get("p"))
    if "BatchNorm" in kind:
        return bool(settings.get("track_running_stats"))
    return kind in ("RNN", "LSTM", "GRU", "MultiheadAttention") and (
        bool(settings.get("dropout")) and settings.get("num_layers") != 1
    )


def _uses(run: Run) -> list[_Use]:
    calls = run.trace.modules
    parts: dict[int, tuple[str, bool, int]] = {}
    models: list[int] = []
    for number, call in enumerate(calls):
        models.append(number if call.parent is None else models[call.parent])
        mode, layer = calls[models[-1]].layer.settings.get("training"), call.layer
        # A dropout or a batch norm by itself is being tried out, and is no model.
        is_model = call.parent is not None or "dropout" in layer.settings
        if is_model and _has_modes(layer) and layer.settings["training"] == mode:
            parts.setdefault(models[-1], (layer.name, "Norm" in layer.type, call.start))
    for place, step in enumerate(run.steps):
        is_function = step.op == "dropout" and step.modules and not step.layer
        if (
            is_function
            and step.arguments.get("p") != 0
            and ".training" in run.program.code(step.span).text
        ):
            parts.setdefault(step.modules[0], ("dropout", False, place))
    found = []
    for number, part in sorted(parts.items()):
        steps = run.steps[calls[number].start : calls[number].stop]
        has_graph = any(out.grad_fn for step in steps for out in step.outputs)
        if steps and not calls[number].failed:
            found.append(_Use(calls[number], *part, has_graph))
    return found


def _model(run: Run, use: _Use) -> str:
    """What the code that calls the model calls it."""
    node = run.clues.node(use.call.span)
    return ast.unparse(node.func) if isinstance(node, ast.Call) else use.call.layer.name


def _weights(run: Run, use: _Use) -> set[int]:
    return {x.id for step in run.steps[use.call.start : use.call.stop] for x in step.inputs}


def _missing_eval(run: Run) -> Iterator[Finding]:
    uses = _uses(run)
    if not uses or run.clues.says(_ON_PURPOSE):
        return
    sites: dict[object, list[_Use]] = {}
    for use in uses:
        if use.is_training:
            sites.setdefault((use.call.span, use.has_graph), []).append(use)
    for alike in sites.values():
        if any(run.flow.backward_after(use.place) is not None for use in alike):
            continue
        first = next((use for use in alike if _is_evaluation(run, use)), None)
        if first is None or _is_chosen(run, first, uses):
            continue
        use = first
        if use.is_norm:
            text = _(
                "{model} is evaluated here in training mode, so {layer} normalises by this "
                "batch's own statistics, and updates its running averages. Call {fix} first."
            )
        else:
            text = _(
                "{model} is evaluated here in training mode, so {layer} still drops values at "
                "random, and the result changes from call to call. Call {fix} first."
            )
        model = _model(run, use)
        names = {"model": model, "layer": use.part, "fix": f"{model}.eval()"}
        text = say(text, **{field: words.code(name) for field, name in names.items()})
        yield Finding(text, use.call.span, use.place)


def _is_evaluation(run: Run, use: _Use) -> bool:
    call = use.call
    # The pass that its result goes into may not have been recorded, or not have been reached.
    passes = [n for n, step in enumerate(run.steps) if step.family == "backward"]
    if (run.trace.unrecorded or run.trace.failures) and not any(n > use.place for n in passes):
        return False
    scope = run.steps[call.start].scope
    learning = {parameter.id for parameter in run.training.parameters if parameter.has_gradient}
    is_trained = any(n < use.place for n in passes) and learning & _weights(run, use)
    if "__init__" in scope or not (is_trained or run.clues.calls("load_state_dict", "load")):
        return False
    statement = run.program.code(call.span).statement.text
    shows_size = re.search(r"\.shape|\.size\(", statement) is not None
    is_named = any(_EVALUATION.search(text) for text in (statement, *scope))
    later = (run.steps[n] for n in run.flow.after(use.place) if n >= call.stop)
    is_judged = any(step.op in _JUDGING or is_loss(step) for step in later)
    if use.has_graph:
        # `pred` is a usual name in training too, so only the data's or the function's name counts.
        node = run.program.code(call.span)
        names = (*scope, *(argument.text for argument in node.arguments))
        return any(map(_EVALUATION.search, names)) and not shows_size
    return is_judged or (is_named and not shows_size)


def _is_chosen(run: Run, use: _Use, uses: list[_Use]) -> bool:
    """Whether the program asks for training mode here, samples from it, or compares the modes."""
    given = [outline.id for outline in use.call.inputs]
    for other in uses:
        if other is not use and [outline.id for outline in other.call.inputs] == given:
            start, stop = sorted((other.place, use.place))
            between = run.steps[start : stop + 1]
            is_same = other.call.layer.name == use.call.layer.name and not other.has_graph
            is_sampled = other.call.span == use.call.span or not other.is_training
            if is_same and is_sampled and not any(s.family == "backward" for s in between):
                return True
    node = run.clues.node(use.call.span)
    earlier = [
        call
        for call in run.clues.calls()
        if call.lineno <= use.call.span.line
        and run.clues.function(call) is run.clues.function(node)
    ]
    for call in reversed(earlier):
        name = getattr(call.func, "attr", None)
        if name == "train" and not call.args:
            # It is this use's own unless a loop, which trains, stands in between.
            loops = (n for n in run.clues.nodes if isinstance(n, ast.For | ast.While))
            around = run.clues.around(node, ast.For, ast.While)
            inside = range(call.lineno, use.call.span.line)
            return not any(n.lineno in inside and n not in around for n in loops)
        if name in ("backward", "step", "eval") or (
            isinstance(call.func, ast.Name) and "train" in call.func.id
        ):
            break
    return False


def _missing_train(run: Run) -> Iterator[Finding]:
    trained = set()
    for use in _uses(run):
        site = (use.call.span, use.call.layer.name)
        place = run.flow.backward_after(use.place) if use.has_graph else None
        if place is None:
            continue
        update = next((s for s in run.steps[place:] if s.op in ("step", "zero_grad")), None)
        weights = _weights(run, use)
        if update is None or update.op != "step" or weights.isdisjoint(x.id for x in update.inputs):
            continue
        if use.is_training:
            trained.add(site)
        elif site in trained and not run.clues.says("froz|freez|冻结"):
            text = _(
                "{model} is still in eval mode when training goes on here, so {layer} no longer "
                "works as it did in training. After evaluating, call {fix}."
            )
            model = _model(run, use)
            names = {"model": model, "layer": use.part, "fix": f"{model}.train()"}
            text = say(text, **{field: words.code(name) for field, name in names.items()})
            yield Finding(text, use.call.span, use.place)


def _dropout_in_eval(at: Moment) -> str | None:
    step = at.step
    if "dropout" not in step.op or not step.modules:
        return None
    layers = [at.run.trace.modules[n].layer for n in step.modules]
    owner = next((layer for layer in reversed(layers) if layer.built_in is None), None)
    if owner is None or owner.settings.get("training") or at.run.clues.says(_ON_PURPOSE):
        return None
    if step.layer:
        if step.layer.registered or not (
            _has_modes(step.layer) and step.layer.settings["training"]
        ):
            return None
        return _(
            "The model is in eval mode, but this dropout layer is no part of it, so `eval()` "
            "missed it, and it still drops values. Make it an attribute of the model in `__init__`."
        )
    is_told = at.code.keyword("training") or len(at.code.arguments) > 2
    if is_told or not step.op.startswith("dropout") or step.arguments.get("p") == 0:
        return None
    return _(
        "The model is in eval mode, but the function `dropout` does not know that, and still "
        "drops values. Pass `training=self.training`."
    )


CHECKS: tuple[Check | RunCheck, ...] = (
    RunCheck("missing-eval", None, _missing_eval),
    RunCheck("missing-train", None, _missing_train),
    Check("dropout-in-eval", None, _dropout_in_eval),
)
