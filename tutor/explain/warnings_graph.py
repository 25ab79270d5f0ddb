"""Warnings about gradients that stop on their way from the loss to the parameters."""

import ast
from collections.abc import Iterator

from ..i18n import _, paragraph
from ..trace.model import Span, Step, Trainable
from . import gradients, words
from .clues import callee
from .flow import is_loss
from .suspicion import Finding, Moment, Run, RunCheck
from .words import say

_OUT_OF_TORCH = ("item", "numpy", "tolist")
_MOST_HOPS = 4


def _starved(run: Run) -> list[Trainable]:
    """The parameters that an optimizer has, and that no pass ever reached."""
    if run.trace.failures or not run.training.passes:
        return []
    found = (p for p in run.training.parameters if p.stepped and not p.has_gradient)
    return [p for p in found if not gradients.is_written_by_hand(run, p)]


def _is_cut(step: Step) -> bool:
    if step.effect in ("write", "same") or step.family == "backward" or not step.outputs:
        return False
    return any(x.requires_grad for x in step.inputs) and not any(x.grad_fn for x in step.outputs)


def _cut_after(run: Run, start: int) -> int | None:
    """The step at which the graph ends, though its values go on into a loss."""
    places = [start] if _is_cut(run.steps[start]) else run.flow.after(start, _keeps_graph)
    cuts = (n for n in places if _is_cut(run.steps[n]) and "_like" not in run.steps[n].op)
    return next((n for n in cuts if run.flow.backward_after(n) is not None), None)


def _keeps_graph(step: Step) -> bool:
    return not _is_cut(step)


def _way_out(run: Run, node: ast.AST | None, hops: int = _MOST_HOPS) -> ast.Call | None:
    """The `item()`, `numpy()` or `tolist()` that an expression's numbers have been through."""
    for part in ast.walk(node) if node else ():
        if isinstance(part, ast.Call) and callee(part) in _OUT_OF_TORCH:
            return part
        for value in run.clues.values(part) if isinstance(part, ast.Name) and hops else ():
            if found := _way_out(run, value, hops - 1):
                return found
    return None


def _detour_after(run: Run, start: int) -> tuple[int, ast.Call] | None:
    """A tensor that goes into a loss, and is made of plain numbers that came from this step."""
    derived = [run.steps[n] for n in (start, *run.flow.after(start))]
    spans = {step.span for step in derived}
    labels = {out.label for step in derived for out in step.outputs}
    for place in range(start, len(run.steps)):
        step = run.steps[place]
        if step.family != "create" or not (way := _way_out(run, run.clues.node(step.span))):
            continue
        parts = [part for part in ast.walk(way) if isinstance(part, ast.expr)]
        is_ours = any(run.clues.span(p) in spans or ast.unparse(p) in labels for p in parts)
        if is_ours and run.flow.backward_after(place) is not None:
            return place, way
    return None


def _cut_graph(run: Run) -> Iterator[Finding]:
    causes: dict[tuple[str, Span, int], list[Trainable]] = {}
    by_step: dict[int, list[Trainable]] = {}
    for parameter in _starved(run):
        uses = run.flow.users(parameter.id)
        # Setting a parameter's first values is no use of it.
        uses = [n for n in uses if run.steps[n].effect not in ("write", "same")]
        if not uses and (cause := _read_as_number(run, parameter)):
            causes.setdefault(cause, []).append(parameter)
        for place in {run.steps[n].span: n for n in reversed(uses)}.values():
            by_step.setdefault(place, []).append(parameter)
    for place, parameters in sorted(by_step.items()):
        if cause := _cause(run, place, parameters[0]):
            causes.setdefault(cause, []).extend(parameters)
    for span in dict.fromkeys(span for _text, span, _place in causes):
        text, _span, place = next(cause for cause in causes if cause[1] == span)
        starved = [p for cause, found in causes.items() if cause[1] == span for p in found]
        names = words.listed(map(words.code, gradients.owners(starved)))
        effect = say(_("No gradient ever reaches {names}."), names=names)
        yield Finding(paragraph([effect, text]), span, place)
    yield from _constant_terms(run)


def _cause(run: Run, start: int, parameter: Trainable) -> tuple[str, Span, int] | None:
    if wrapped := _wrapped(run, start):
        return wrapped
    place = _cut_after(run, start)
    if place is None:
        if detour := _detour_after(run, start):
            text = _(
                "{op} turns the tensor into plain numbers, and a tensor made from those has no "
                "graph. Compute with PyTorch's own operations instead."
            )
            op = words.code(f"{callee(detour[1])}()")
            return say(text, op=op), run.clues.span(detour[1]), detour[0]
        return _dropped(run, start)
    step = run.steps[place]
    x = run.program.operand(step, 0).text or step.inputs[0].label
    is_copy = step.family == "create"
    if is_copy and len(step.inputs) > 1:
        text = _("{op} copies these tensors without their graphs. Join them with `torch.stack`.")
    elif is_copy:
        text = _("{op} copies {x} without its graph. Go on with {x} itself.")
    elif "float" not in step.outputs[0].dtype:
        text = _(
            "{op} gives whole numbers or truth values, which have no gradient. "
            "Compute the loss from the scores before it."
        )
    elif gradients.is_meant_to_be_fixed(run, parameter):
        return None
    elif step.op in ("detach", "data"):
        text = _(
            "{op} cuts {x} from its graph. "
            "Only a loss computed without this cut can train that part."
        )
    else:
        text = _(
            "This runs with gradients turned off, as under `torch.no_grad()`, so it builds no "
            "graph. If that part is to learn, run it outside."
        )
    op = callee(run.clues.node(step.span)) or step.op
    return say(text, op=words.code(op), x=words.code(x)), step.span, place


def _wrapped(run: Run, start: int) -> tuple[str, Span, int] | None:
    """`Variable(x)` starts a new graph. On PyTorch it is no step."""
    for call in run.clues.calls("Variable"):
        x = run.program.code(run.clues.span(call)).arguments[0]
        for place in (start, *run.flow.after(start, _keeps_graph)):
            step = run.steps[place]
            labels = [out.label for out in step.outputs if out.grad_fn]
            if labels and (run.clues.node(step.span) is x.node or x.text in labels):
                text = _("{op} copies {x} without its graph. Go on with {x} itself.")
                return say(text, op="`Variable`", x=words.code(x.text)), run.clues.span(call), place
    return None


def _read_as_number(run: Run, parameter: Trainable) -> tuple[str, Span, int] | None:
    """A parameter that goes into the loss only as `p.item()`."""
    for call in run.clues.calls("item"):
        code = run.program.code(run.clues.span(call))
        name = code.receiver.node
        made = run.clues.values(name) if isinstance(name, ast.Name | ast.Attribute) else []
        own = (s.span for s in run.steps if any(x.id == parameter.id for x in s.outputs))
        if set(own).isdisjoint(map(run.clues.span, made)):
            continue
        for place, step in enumerate(run.steps):
            is_user = any(each.node is call for each in run.program.code(step.span).operands)
            if is_user and run.flow.backward_after(place) is not None:
                text = _("`item()` gives a plain number, with no graph. Use {x} itself.")
                return say(text, x=words.code(code.receiver.text)), run.clues.span(call), place
    return None


def _dropped(run: Run, start: int) -> tuple[str, Span, int] | None:
    """A layer's result that nothing in `forward` goes on with."""
    step = run.steps[start]
    if len(step.modules) < 2 or run.trace.unrecorded:
        return None
    places = [start, *run.flow.after(start)]
    made = {out.id for n in places for out in run.steps[n].outputs}
    model = run.trace.modules[step.modules[0]]
    owners = [run.trace.modules[n] for n in step.modules]
    owner = next((call for call in reversed(owners) if call.layer.built_in is None), None)
    if owner is None or places[-1] >= model.stop or made & {out.id for out in owner.outputs}:
        return None
    last = run.steps[places[-1]]
    target = run.clues.target(run.clues.node(last.span))
    if isinstance(target, ast.Attribute) or not model.outputs:
        return None
    if isinstance(target, ast.Name):
        uses = Moment(run, places[-1]).later_uses(target.id)
        if any(run.clues.function(use.node) is run.clues.function(target) for use in uses):
            return None
    text = _("The result of this line is not used in what `forward` returns.")
    return text, last.span, places[-1]


def _constant_terms(run: Run) -> Iterator[Finding]:
    """A term of a loss that has lost its graph, while the other terms keep training going."""
    roots = {s.span: s.inputs[0] for s in reversed(run.steps) if s.op == "backward" and s.inputs}
    for root in roots.values():
        for place in run.flow.before(root, lambda step: step.op in ("add", "add_")):
            step = run.steps[place]
            if step.op not in ("add", "add_") or step.outputs[0].numel != 1:
                continue
            if (span := _constant_term(run, step)) is not None:
                text = _(
                    "This term of the loss has lost its graph, so it is only a constant, "
                    "and has no effect on training. Add the tensor that has the graph."
                )
                yield Finding(text, span, place)


def _constant_term(run: Run, step: Step) -> Span | None:
    def is_scaling(step: Step) -> bool:
        return step.op in ("mul", "div", "sum", "mean") and len(step.inputs) == 1

    if not any(x.requires_grad for x in step.inputs):
        return None
    for given in step.inputs:
        for place in run.flow.before(given, is_scaling) if not given.requires_grad else ():
            made = run.steps[place]
            if _is_cut(made) and made.inputs[0].numel == 1 and _is_only_use(run, made):
                return made.span
    for operand in run.program.code(step.span).operands if len(step.inputs) == 1 else ():
        factors = [operand.node]
        while isinstance(product := factors[-1], ast.BinOp) and isinstance(product.op, ast.Mult):
            factors[-1:] = [product.right, product.left]
        has_tensor = any(ast.unparse(f) == step.inputs[0].label for f in factors if f)
        made_here = run.program.maker(step.inputs[0])
        if has_tensor or (made_here and run.clues.node(made_here.span) is operand.node):
            continue
        for factor in factors:
            for value in run.clues.values(factor) if isinstance(factor, ast.Name) else [factor]:
                if isinstance(value, ast.Call) and _is_item_of_graph(run, value):
                    return run.clues.span(value)
    return None


def _is_item_of_graph(run: Run, call: ast.Call) -> bool:
    tensor = run.program.code(run.clues.span(call)).receiver
    if callee(call) != "item" or tensor.node is None:
        return False
    span = run.clues.span(tensor.node)
    made = ((step, out) for step in run.steps for out in step.outputs if out.grad_fn)
    return any(step.span == span or out.label == tensor.text for step, out in made)


def _is_only_use(run: Run, cut: Step) -> bool:
    """In `x - x.detach()`, and in a straight-through estimate, the graph is there as well."""
    source = run.program.maker(cut.inputs[0])
    is_term = source is not None and (is_loss(source) or source.family == "reduce")
    users = (run.steps[n] for n in run.flow.users(cut.inputs[0].id))
    return is_term and not any(user.outputs and user.outputs[0].grad_fn for user in users)


CHECKS = (RunCheck("cut-graph", None, _cut_graph),)
