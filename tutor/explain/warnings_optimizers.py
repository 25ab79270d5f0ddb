"""Warnings about parameters that get gradients, but that no optimizer has."""

import ast
import re
from collections.abc import Iterator
from itertools import dropwhile, groupby

from msgspec.structs import replace

from ..i18n import _
from ..trace.model import Step, Trainable
from . import gradients, words
from .clues import callee
from .gradients import uses_of
from .suspicion import Finding, Run, RunCheck
from .warnings_layers import kind_of_container, made_in_forward
from .words import say

_WEIGHT = re.compile(
    r"([wb]|weights?|bias|theta|beta|alpha|gamma|slope|intercept|scale)(\d*|_\w+)|log_\w+", re.I
)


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
    idle = [p for p in held if not p.has_gradient and not uses_of(run, p)]
    labels = {p.label for p in idle}
    replaced = [p for p in left if len(idle) == len(held) or labels & {p.label, ""}]
    replaced = replaced if idle else [p for p in left if _meets_an_empty_step(run, p)]
    if replaced:
        left = replaced
        text = _(
            "This optimizer holds parameters that the loss does not use, and lacks those of "
            "{names}, which get gradients but never change. "
            "Make it from the model that is trained, after that model's last change."
        )
    elif _repeats_an_optimizer(run):
        text = _(
            "This optimizer is given the same parameters as another, and none has those of "
            "{names}, which get gradients but never change."
        )
    elif thawed := [p for p in left if _was_frozen(run, p)]:
        left = thawed
        text = _(
            "This optimizer lacks the parameters of {names}, which were frozen at first. They get "
            "gradients now, but nothing applies them. Add them with `add_param_group`."
        )
    elif listed := [replace(p, label=name) for p in left if (name := _plain_list(run, p))]:
        left = listed
        text = _(
            "The model's `parameters()` leave out those in the plain list {names}, so this "
            "optimizer never applies their gradients. Keep them in an `nn.ParameterList`."
        )
    elif loose := [p for p in left if _is_loose_attribute(p)]:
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
    if step is None or step.effect == "write":
        return None
    code = run.program.code(step.span)
    # `nn.Parameter(x).to(dtype)` is a plain tensor again.
    while isinstance(code.parent.node, ast.Attribute) and callee(code.parent.parent.node):
        code = code.parent.parent
    target = run.clues.target(code.node)
    return ast.unparse(target) if target and callee(code.node) != "Parameter" else None


def _is_weight(run: Run, parameter: Trainable) -> bool:
    """Not an input that requires grad, nor a weight of a layer that has a note of its own."""
    uses = uses_of(run, parameter)
    if not uses:
        return False
    calls = [run.trace.modules[n] for n in uses[0].modules]
    if any(not call.layer.registered or made_in_forward(run, call) for call in calls):
        return False
    is_input = any(given.id == parameter.id for call in calls for given in call.inputs)
    return not is_input and (
        bool(calls) or _is_loose_attribute(parameter) or _is_declared(run, parameter)
    )


def _is_declared(run: Run, parameter: Trainable) -> bool:
    """Whether it was made to be learned. Data may require grad too, so its name has to say so."""
    for call in run.clues.calls("Parameter", "zeros", "ones", "randn", "rand", "tensor"):
        target = run.clues.target(call)
        if target and ast.unparse(target) == parameter.label:
            return callee(call) == "Parameter" or bool(_WEIGHT.fullmatch(parameter.label))
    return False


def _plain_list(run: Run, parameter: Trainable) -> str | None:
    """The attribute that holds it, if that is a plain list."""
    made = (s for s in run.steps if s.op == "Parameter" and s.outputs[0].id == parameter.id)
    for step in made:
        match run.program.code(step.span).statement.node:
            case ast.Assign(targets=[ast.Attribute() as items]):
                pass
            case ast.Expr(ast.Call(ast.Attribute(ast.Attribute() as items, "append"))):
                pass
            case _:
                continue
        if "ModuleList" in map(kind_of_container, run.clues.values(items)):
            return ast.unparse(items)
    return None


def _meets_an_empty_step(run: Run, parameter: Trainable) -> bool:
    """Whether the `step` after its pass had no gradient to apply."""
    first = uses_of(run, parameter)[0]
    later = dropwhile(lambda step: step is not first, run.steps)
    update = next((step for step in later if step.op == "step"), None)
    filled = update.arguments.get("has_grad") if update else None
    return isinstance(filled, list) and not any(filled)


def _repeats_an_optimizer(run: Run) -> bool:
    """Whether the last of two that are made in a row has the parameters of the first."""
    pair = run.clues.optimizers[-2:]
    given = {ast.unparse(call.args[0]) for call in pair if call.args}
    names = {ast.unparse(target) for call in pair if (target := run.clues.target(call))}
    return len(names) == 2 and len(given) == 1 and pair[1].lineno - pair[0].lineno < 3


def _was_frozen(run: Run, parameter: Trainable) -> bool:
    states = (x for step in uses_of(run, parameter) for x in step.inputs if x.id == parameter.id)
    runs = [flag for flag, _states in groupby(x.requires_grad for x in states)]
    # A discriminator is frozen and thawed in turns.
    return runs == [False, True]


def _is_loose_attribute(parameter: Trainable) -> bool:
    """A parameter goes by its path. Only a plain tensor goes by its variable."""
    return parameter.label.startswith("self.")


def _is_forgotten(run: Run, parameter: Trainable, held: list[Trainable]) -> bool:
    """Training only a head, or only an input, is common, so a part before those is left alone."""
    first = uses_of(run, parameter)[0]
    calls = [run.trace.modules[n] for n in first.modules]
    if gradients.is_meant_to_be_fixed(run, parameter) or run.clues.calls("load_state_dict", "load"):
        return False
    if any(call.layer.settings.get("training") is False for call in calls):
        return False
    if run.clues.calls("named_parameters", "filter"):
        return False
    trained = [uses[0] for p in held if _is_weight(run, p) and (uses := uses_of(run, p))]
    if not trained or not calls:
        return bool(trained)
    name = calls[0].layer.name
    models = {run.trace.modules[step.modules[0]].layer.name for step in trained if step.modules}
    is_last = _follows(run, [first], trained) and not _follows(run, trained, [first])
    if name in models:
        return is_last and not any(step is first for step in trained)
    if _follows(run, [first], trained):
        # A network that sees the output and the target alike is a part of the loss.
        return len({call.span for call in run.trace.modules if call.layer.name == name}) == 1
    is_half = name.lower().startswith("enc") and any(m.lower().startswith("dec") for m in models)
    return len(models) > 1 or is_half or first.op == "embedding"


def _follows(run: Run, later: list[Step], earlier: list[Step]) -> bool:
    places = {id(each): n for n, each in enumerate(run.steps)}
    wanted = {places[id(step)] for step in later}
    starts = {places[id(step)] for step in earlier}
    return any(wanted.intersection(run.flow.after(start)) for start in starts)


CHECKS = (RunCheck("not-in-optimizer", None, _not_in_optimizer),)
