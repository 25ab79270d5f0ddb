"""Warnings about layers and parameters that training does not reach."""

import ast
import re
from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from ..i18n import _
from ..trace.model import ModuleCall, Step, Trainable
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


def _container(run: Run, called: ast.expr) -> ast.expr | None:
    """The plain list or dict on `self` that a called layer was taken from."""
    clues = run.clues
    for value in (called, *(clues.values(called) if isinstance(called, ast.Name) else ())):
        for part in ast.walk(value):
            given = clues.values(part) if isinstance(part, ast.Attribute) else []
            given = [v for each in given for v in _through_variable(run, each)]
            if given and all(_kind_of_container(each) for each in given):
                return given[0]
    return None


def _through_variable(run: Run, value: ast.expr) -> list[ast.expr]:
    return (run.clues.values(value) if isinstance(value, ast.Name) else []) or [value]


def _kind_of_container(value: ast.expr) -> str | None:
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
        container = _container(run, node.func) if isinstance(node, ast.Call) else None
        target = run.clues.target(container)
        if container is None or target is None or re.search("ema|teacher", ast.unparse(target)):
            continue
        text = _(
            "{name} is a plain Python container, so the model does not know of the layers in it: "
            "`parameters()`, `state_dict()` and `to()` all miss them. Keep them in an {fix}."
        )
        name, fix = run.clues.text(target), f"nn.{_kind_of_container(container)}"
        text = say(text, name=words.code(name), fix=words.code(fix))
        yield Finding(text, run.clues.span(container), call.start)


def _made_in_forward(run: Run, call: ModuleCall) -> ast.Call | None:
    """The code that makes a layer anew in each call of the method that uses it."""
    clues = run.clues
    node = clues.node(call.span)
    if not isinstance(node, ast.Call) or call.parent is None:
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


def _layer_in_forward(run: Run) -> Iterator[Finding]:
    seen = set()
    for call in run.trace.modules:
        if not call.layer.parameters or (call.span, call.layer.type) in seen:
            continue
        seen.add((call.span, call.layer.type))
        made = _made_in_forward(run, call)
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
            "so it can never be trained. Make it once, in `__init__`."
        )
        text = say(text, kind=words.code(call.layer.type))
        yield Finding(text, run.clues.span(made), call.start)


def _uses(run: Run, parameter: Trainable) -> list[Step]:
    """The steps that compute with it."""
    steps = (run.steps[n] for n in run.flow.users(parameter.id))
    return [step for step in steps if step.effect not in ("write", "same") and step.op != "data"]


def _not_in_optimizer(run: Run) -> Iterator[Finding]:
    training = run.training
    if run.trace.failures or run.trace.unrecorded or not training.updates:
        return
    left = [p for p in training.parameters if p.has_gradient and not (p.held or p.changed)]
    left = [replace(p, label=_variable(run, p) or p.label) for p in left]
    left = [p for p in left if _is_weight(run, p) and not gradients.is_written_by_hand(run, p)]
    if not left or not run.clues.optimizers or gradients.are_applied_by_hand(run):
        return
    held = [p for p in training.parameters if p.stepped]
    idle = [p for p in held if not p.has_gradient and not _uses(run, p)]
    labels = {p.label for p in idle}
    replaced = [p for p in left if len(idle) == len(held) or labels & {p.label, ""}]
    if idle and replaced:
        left = replaced
        text = _(
            "This optimizer holds parameters that the loss does not use, and lacks those of "
            "{names}, which get gradients but never change. "
            "Make it from the model that is trained, after that model's last change."
        )
    elif thawed := [p for p in left if _was_frozen(run, p)]:
        left = thawed
        text = _(
            "This optimizer lacks the parameters of {names}, which were frozen at first. They get "
            "gradients now, but nothing applies them. Add them with `add_param_group`."
        )
    elif loose := [p for p in left if _is_loose_attribute(run, p)]:
        left = loose
        text = _(
            "The model's `parameters()` leave out {names}, as they do any plain tensor, so this "
            "optimizer never applies the gradients. Wrap each such tensor in `nn.Parameter`."
        )
    else:
        left = [p for p in left if _is_forgotten(run, p, held)]
        text = _(
            "No optimizer updates {names}, so the gradients go unused and the first "
            "values stay. Give those parameters to this optimizer too."
        )
    if left:
        names = words.listed(map(words.code, gradients.owners(left)))
        place = next((n for n, step in enumerate(run.steps) if step.op == "step"), None)
        yield Finding(say(text, names=names), run.clues.span(run.clues.optimizers[-1]), place)


def _variable(run: Run, parameter: Trainable) -> str | None:
    """What a plain tensor that requires grad was assigned to."""
    made = (step for step in run.steps if any(x.id == parameter.id for x in step.outputs))
    step = next((step for step in made if step.op not in ("step", "zero_grad")), None)
    if step is None or step.op == "Parameter" or step.effect == "write":
        return None
    statement = run.program.code(step.span).statement.node
    return ast.unparse(statement.targets[0]) if isinstance(statement, ast.Assign) else None


def _is_weight(run: Run, parameter: Trainable) -> bool:
    """Not an input that requires grad, nor a weight of a layer that has a note of its own."""
    uses = _uses(run, parameter)
    if not uses:
        return False
    calls = [run.trace.modules[n] for n in uses[0].modules]
    if any(not call.layer.registered or _made_in_forward(run, call) for call in calls):
        return False
    is_input = any(given.id == parameter.id for call in calls for given in call.inputs)
    return not is_input and (bool(calls) or _is_declared(run, parameter))


def _is_declared(run: Run, parameter: Trainable) -> bool:
    """Whether it was made once, to be learned: as `b = torch.zeros(1, requires_grad=True)` is."""
    for call in run.clues.calls("Parameter", "zeros", "ones", "randn", "rand", "tensor"):
        target = run.clues.target(call)
        if target and ast.unparse(target) == parameter.label:
            is_data = re.match(r"(x|z|t|inp|data|noise|im)", parameter.label, re.IGNORECASE)
            return not is_data and not run.clues.around(call, ast.For, ast.While)
    return False


def _was_frozen(run: Run, parameter: Trainable) -> bool:
    states = (x for step in _uses(run, parameter) for x in step.inputs if x.id == parameter.id)
    runs = [flag for flag, _states in groupby(x.requires_grad for x in states)]
    # A discriminator is frozen and thawed in turns.
    return runs == [False, True]


def _is_loose_attribute(run: Run, parameter: Trainable) -> bool:
    """A parameter goes by its path. Only a plain tensor goes by the code that reads it."""
    return parameter.label.startswith("self.")


def _is_forgotten(run: Run, parameter: Trainable, held: list[Trainable]) -> bool:
    """Training only a head, or only an input, is common, so a part before those is left alone."""
    first = _uses(run, parameter)[0]
    calls = [run.trace.modules[n] for n in first.modules]
    if gradients.is_meant_to_be_fixed(run, parameter) or run.clues.calls("load_state_dict", "load"):
        return False
    if any(call.layer.settings.get("training") is False for call in calls):
        return False
    trained = [uses[0] for p in held if _is_weight(run, p) and (uses := _uses(run, p))]
    if not trained:
        return False
    if not calls:
        return True
    models = {run.trace.modules[s.modules[0]].layer.name for s in trained if s.modules}
    if calls[0].layer.name not in models:
        # A network that sees the output and the target alike is a part of the loss.
        spans = {call.span for call in run.trace.modules if call.layer.name == calls[0].layer.name}
        return len(spans) == 1 or not _follows(run, first, trained)
    return _follows(run, first, trained)


def _follows(run: Run, step: Step, others: list[Step]) -> bool:
    places = {id(each): n for n, each in enumerate(run.steps)}
    return any(places[id(step)] in run.flow.after(places[id(other)]) for other in others)


def _unused_layer(run: Run) -> Iterator[Finding]:
    clues = run.clues
    if run.trace.failures or clues.calls("getattr", "children", "named_children"):
        return
    if not any(parameter.has_gradient for parameter in run.training.parameters):
        return
    for parameter in run.training.parameters:
        if parameter.has_gradient or not parameter.stepped or _uses(run, parameter):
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
    RunCheck("not-in-optimizer", None, _not_in_optimizer),
    RunCheck("unused-layer", None, _unused_layer),
)
