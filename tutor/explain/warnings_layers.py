"""Warnings about layers that are no part of their model, or are never used."""

import ast
import re
from collections.abc import Iterator

from ..i18n import _
from ..trace.model import ModuleCall
from . import gradients, words
from .clues import callee
from .suspicion import Finding, Run, RunCheck
from .words import say

_LISTS = (ast.List, ast.ListComp, ast.Tuple, ast.BinOp)
_DICTS = (ast.Dict, ast.DictComp)


def _strays(run: Run) -> Iterator[ModuleCall]:
    """The first call at each place of a layer with weights that is no part of its caller."""
    seen = set()
    trained = {p.id for p in run.training.parameters if p.held or p.changed}
    for call in run.trace.modules:
        if call.layer.registered or not call.layer.parameters or call.span in seen:
            continue
        seen.add(call.span)
        steps = run.steps[call.start : call.stop]
        given = {outline.id for outline in call.inputs}
        inputs = (x for step in steps for x in step.inputs if x.id not in given)
        weights = {x.id for x in inputs if x.requires_grad and not x.grad_fn}
        if weights and not weights & trained:
            yield call


def _container(run: Run, called: ast.expr) -> tuple[ast.expr, str] | None:
    """The plain list or dict on `self` that a called layer was taken from, and its remedy."""
    clues = run.clues
    for value in (called, *(clues.values(called) if isinstance(called, ast.Name) else ())):
        for part in ast.walk(value):
            given = clues.values(part) if isinstance(part, ast.Attribute) else []
            kinds = [kind_of_container(v) for each in given for v in _through_variable(run, each)]
            if kinds and kinds[0] and all(kinds):
                return given[0], kinds[0]
    return None


def _through_variable(run: Run, value: ast.expr) -> list[ast.expr]:
    """What a variable holds, or what a function of the learner's returns."""
    for node in run.clues.nodes if callee(value) else ():
        if isinstance(node, ast.FunctionDef) and node.name == callee(value):
            results = [n.value for n in ast.walk(node) if isinstance(n, ast.Return) and n.value]
            value = results[0] if len(results) == 1 else value
            break
    return (run.clues.values(value) if isinstance(value, ast.Name) else []) or [value]


def kind_of_container(value: ast.expr) -> str | None:
    if isinstance(value, _LISTS) or callee(value) in ("list", "tuple"):
        return "ModuleList"
    return (
        "ModuleDict"
        if isinstance(value, _DICTS) or callee(value) in ("dict", "OrderedDict")
        else None
    )


def _unregistered_layer(run: Run) -> Iterator[Finding]:
    for call in _strays(run):
        node = run.clues.node(call.span)
        found = _container(run, node.func) if isinstance(node, ast.Call) else None
        if found is None or (target := run.clues.target(found[0])) is None:
            continue
        container, kind = found
        # The parts of a `Sequential` made on the spot may be registered all the same.
        owner = run.trace.modules[call.parent or 0].layer
        is_wrapped = callee(getattr(node, "func", None)) == "Sequential"
        if is_wrapped and (owner.parameters >= call.layer.parameters):
            continue
        if re.search("ema|teacher", ast.unparse(target)):
            continue
        text = _(
            "{name} is a plain Python container, so the model does not know of the layers in it: "
            "`parameters()`, `state_dict()` and `to()` all miss them. Keep them in an {fix}."
        )
        name, fix = run.clues.text(target), f"nn.{kind}"
        text = say(text, name=words.code(name), fix=words.code(fix))
        yield Finding(text, run.clues.span(container), call.start)


def made_in_forward(run: Run, call: ModuleCall) -> ast.Call | None:
    """The code that makes a layer anew in each call of the method that uses it."""
    clues = run.clues
    node = clues.node(call.span)
    if not isinstance(node, ast.Call) or (call.parent is None and not _is_remade(run, call)):
        return None
    for value in (node.func, *clues.values(node.func)):
        made = value
        while callee(made) in ("to", "cuda", "float", "double") and isinstance(made, ast.Call):
            made = getattr(made.func, "value", made.func)
        if not isinstance(made, ast.Call) or callee(made) != call.layer.type:
            continue
        # `Sequential(*self.layers)` makes no weights, and `if self.fc is None` makes them once.
        wraps = call.layer.type == "Sequential" and not any(map(callee, made.args))
        is_lazy = isinstance(node.func, ast.Attribute) and clues.around(made, ast.If)
        if clues.function(made) is clues.function(node) and not (wraps or is_lazy):
            return made
    return None


def _is_remade(run: Run, call: ModuleCall) -> bool:
    """Whether the code at a call had other weights the next time, and none that were trained."""
    untrained = {p.id for p in run.training.parameters if p.has_gradient and not p.held}
    steps = (step for step in run.steps if step.span == call.span and step.layer)
    weights = {step.inputs[-1].id for step in steps}
    return run.training.updates > 0 and len(weights) > 1 and len(weights & untrained) > 1


def _layer_in_forward(run: Run) -> Iterator[Finding]:
    seen = set()
    for call in run.trace.modules:
        if not call.layer.parameters or (call.span, call.layer.type) in seen:
            continue
        seen.add((call.span, call.layer.type))
        made = made_in_forward(run, call)
        function = run.clues.function(made)
        # Weights that are set right there are a fixed filter.
        if (
            made is None
            or function is None
            or re.search(r"\.weight|load_state", ast.unparse(function))
        ):
            continue
        text = _(
            "This makes a new {kind} with fresh weights each time the model is called, "
            "so it can never be trained. Make it once, where the other layers are made."
        )
        text = say(text, kind=words.code(call.layer.type))
        yield Finding(text, run.clues.span(made), call.start)


def _unused_layer(run: Run) -> Iterator[Finding]:
    clues = run.clues
    if run.trace.failures or clues.calls("getattr", "children", "named_children"):
        return
    if not any(parameter.has_gradient for parameter in run.training.parameters):
        return
    for parameter in run.training.parameters:
        if parameter.has_gradient or not parameter.stepped or gradients.uses_of(run, parameter):
            continue
        unread = set(parameter.label.split(".")) - clues.attributes
        for node in clues.nodes:
            if isinstance(node, ast.Attribute) and node.attr in unread and clues.function(node):
                text = _(
                    "{name} is made here but never used, so its parameters get no gradient. "
                    "Was `forward` meant to use it?"
                )
                yield Finding(say(text, name=words.code(clues.text(node))), clues.span(node))


CHECKS = (
    RunCheck("unregistered-layer", None, _unregistered_layer),
    RunCheck("layer-in-forward", None, _layer_in_forward),
    RunCheck("unused-layer", None, _unused_layer),
)
