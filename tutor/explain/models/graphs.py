"""Backward passes that fail: where the graph was used up."""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from ...i18n import _
from ...trace.model import ModuleCall, Step, TensorState
from ..diagnosis import Case, Diagnosis, Rule, together
from ..program import Code, Edit
from ..words import code, say
from .building import enclosing

_LOOPS = ast.For | ast.While
_SECOND = "backward through the graph a second time"


def steps_behind(case: Case, root: TensorState, *, recorded: bool = True) -> list[int]:
    """The places of the steps that a tensor was computed by, latest first."""
    needed, found = {root.id}, []
    for place in reversed(range(len(case.program.steps))):
        step = case.program.steps[place]
        if (
            step.family != "backward"
            and step.op not in ("step", "zero_grad")
            and any(out.id in needed for out in step.outputs)
        ):
            found.append(place)
            needed |= {given.id for given in step.inputs if given.grad_fn or not recorded}
    return found


def _passes(case: Case) -> list[int]:
    steps = enumerate(case.program.steps)
    return [place for place, step in steps if step.family == "backward" and step.error is None]


def updates(steps: Sequence[Step]) -> list[Step]:
    """The steps that changed a parameter."""
    return [
        step
        for step in steps
        if step.op == "step"
        or (
            step.effect == "write"
            and any(x.requires_grad and not x.grad_fn for x in step.inputs[:1])
        )
    ]


class _Crossing(NamedTuple):
    """A tensor from before a backward pass, which is used with its graph after it."""

    tensor: TensorState
    maker: Step
    user: Step
    backward: int


def _crossings(case: Case) -> list[_Crossing]:
    steps, found = case.program.steps, []
    behind = set(steps_behind(case, case.x))
    for last in _passes(case)[:-4:-1]:
        made = {
            out.id: step for step in steps[:last] for out in step.outputs if step.effect != "same"
        }
        # A fold breaks the trail, and then any use counts.
        is_folded = any(step.folded for step in steps[last:])
        for place, step in enumerate(steps[last + 1 :], last + 1):
            if (place in behind or is_folded) and any(out.grad_fn for out in step.outputs):
                found += [
                    _Crossing(x, made[x.id], step, last)
                    for x in step.inputs
                    if x.grad_fn and x.id in made
                ]
        if found:
            break
    return found


def _is_remade(case: Case, crossing: _Crossing) -> bool:
    return any(step.span == crossing.maker.span for step in case.program.steps[crossing.backward :])


def _never_reset(case: Case) -> list[_Crossing]:
    """Where the next turn's start was folded away: variables that the loop only ever builds on."""
    steps, last, loop = case.program.steps, _passes(case)[-1], enclosing(case.code, _LOOPS).node
    if loop is None or not any(step.folded for step in steps[last:]):
        return []
    found, inside = [], set(ast.walk(loop))
    made = {out.id: (out, step) for step in steps[:last] for out in step.outputs if out.grad_fn}
    for binding in steps[last - 1].names:
        mentions = case.program.mentions.get(binding.name.partition("[")[0], [])
        uses = [(n, case.code.at(n).statement) for n in mentions if n in inside]
        reads = {each for n, each in uses if isinstance(n.ctx, ast.Load)}
        stores = {each for n, each in uses if isinstance(n.ctx, ast.Store)}
        if (
            stores
            and stores <= reads
            and binding.tensor in made
            and not any("detach" in s.text for s in stores)
        ):
            tensor, maker = made[binding.tensor]
            found.append(_Crossing(tensor, maker, maker, last))
    return found


def _carried(case: Case) -> Diagnosis | None:
    crossings = [each for each in _crossings(case) if _is_remade(case, each)] or _never_reset(case)
    first, steps = crossings[0], case.program.steps
    if first.tensor.shape == () and first.user.op in ("add", "add_"):
        text = _(
            "{x} on {line} still holds the losses of earlier turns, whose graphs `backward` has "
            "used. "
            "Start it afresh after each `backward`, or call that on this turn's loss alone."
        )
        return Diagnosis(say(text, x=first.tensor, line=case.where(first.user)))
    text = _(
        "{x} is carried into the next turn on {line} with its graph, so this `backward` reaches "
        "back "
        "into the turn before, which is over. Detach it between turns; `retain_graph=True` is no "
        "cure."
    )
    ids = {each.tensor.id for each in crossings}
    held = [each.name for each in steps[first.backward - 1].names if each.tensor in ids]
    reason = _("Keep the state's values, and drop its history.")
    names = dict.fromkeys(name.partition("[")[0] for name in held)
    lines = [_detaching(name, several=name not in held) for name in names]
    edits = [_after(case.program.code(steps[first.backward].span), lines, reason)]
    made = case.program.code(first.maker.span)
    targets = [
        n
        for n in ast.walk(made.statement.node or ast.Pass())
        if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)
    ]
    # Inside the loop over time, it would cut every step off from the last.
    if targets and not enclosing(made, _LOOPS):
        several = len(targets) == 1 and first.maker.op.startswith("lstm")
        edits.append(
            _after(made, [_detaching(made.at(n).text, several=several) for n in targets], reason)
        )
    name = (
        code(next(iter(names)))
        if names
        else code(made.at(targets[0]).text)
        if targets
        else first.tensor
    )
    return Diagnosis(say(text, x=name, line=case.where(first.user)), *edits)


def _detaching(name: str, *, several: bool) -> str:
    return (
        f"{name} = tuple(part.detach() for part in {name})"
        if several
        else f"{name} = {name}.detach()"
    )


def _after(place: Code, lines: list[str], reason: str) -> Edit | None:
    statement = place.statement
    if not lines or not isinstance(statement.node, ast.Expr | ast.Assign):
        return None
    gap = "\n" + place.program.syntax.indent(statement.node.lineno)
    return statement.replace(gap.join([statement.text, *lines]), reason)


def _shared(case: Case) -> Diagnosis | None:
    crossing, steps = _crossings(case)[0], case.program.steps
    earlier, made = steps[crossing.backward], case.program.code(crossing.maker.span).statement
    if earlier.span == case.step.span:
        if found := _no_leaf(case, crossing):
            return found
        text = _(
            "{x} is computed once, on {line}, but every turn sends gradients back through it, and "
            "the first `backward` freed its graph. Compute it in the loop, or detach it if it is "
            "not to be trained."
        )
        return Diagnosis(
            say(text, x=crossing.tensor, line=case.where(crossing.maker)), _into_loop(case, made)
        )
    text = _(
        "{x}, from {made}, is behind two losses, and `backward` on {line} has freed its graph."
    )
    made_as = next(out for out in crossing.maker.outputs if out.id == crossing.tensor.id)
    rule = say(text, x=made_as, made=case.where(crossing.maker), line=case.where(earlier))
    uses = [s for s in steps[: crossing.backward] if crossing.tensor.id in [x.id for x in s.inputs]]
    first, second = (_entering(case, step, crossing.tensor) for step in (uses[-1], crossing.user))
    # One network that scores the same tensor for two losses is a discriminator.
    if first is None or second is None or first.layer.name != second.layer.name:
        advice = _("Add the losses up, and call `backward` once.")
        return Diagnosis([rule, advice], _retained(case, crossing.backward))
    reasons = (
        _("If the first loss trains {layer} alone, detach its input there."),
        _("If the second loss trains {layer} alone, detach its input there."),
    )
    edit = None
    # Only an update between the two passes shows which network the first loss is for.
    for update in updates(steps[crossing.backward :])[:1]:
        makers = {
            x.id for place in steps_behind(case, crossing.tensor) for x in steps[place].inputs
        }
        which = any(x.id in makers for x in update.inputs)
        call = (first, second)[which]
        reason = say(reasons[which], layer=code(call.layer.name))
        edit = case.program.code(call.span).arguments[0].append(".detach()", reason)
    advice = _("Detach it for the loss that is not meant to train what made it.")
    return Diagnosis([rule, advice], edit)


def _no_leaf(case: Case, crossing: _Crossing) -> Diagnosis | None:
    """`w = torch.randn(3, requires_grad=True) * 0.1` was meant to be the parameter itself."""
    made = case.program.code(crossing.maker.span)
    nodes = ast.walk(made.node) if made.node else ()
    if not any(made.at(node).keyword("requires_grad").text == "True" for node in nodes):
        return None
    text = _(
        "{x} on {line} is computed from the tensor that requires grad, so it is no leaf, "
        "and the first `backward` freed its graph."
    )
    edit = made.append(".detach().requires_grad_()", _("Make the result the leaf."))
    return Diagnosis(say(text, x=crossing.tensor, line=case.where(crossing.maker)), edit)


def _entering(case: Case, step: Step, tensor: TensorState) -> ModuleCall | None:
    """The outermost module call around a step that was given this tensor."""
    return next((c for c in case.calls(step) if c.inputs and c.inputs[0].id == tensor.id), None)


def _into_loop(case: Case, statement: Code) -> Edit | None:
    loop = enclosing(case.code, _LOOPS).node
    if statement.node is None:
        return None
    lines = range(statement.node.lineno, (statement.node.end_lineno or 0) + 1)
    # New numbers in every turn would be another program.
    draws = any(s.family == "create" and s.span.line in lines for s in case.program.steps)
    siblings = getattr(case.program.syntax.parent(statement.node), "body", [])
    if (
        draws
        or not isinstance(loop, _LOOPS)
        or loop not in siblings
        or not isinstance(statement.node, ast.Assign)
    ):
        return None
    syntax, first = case.program.syntax, statement.at(loop.body[0])
    following = siblings[siblings.index(statement.node) + 1]
    reason = _("Compute it again in every turn.")
    moved = first.replace(
        f"{statement.text}\n{syntax.indent(loop.body[0].lineno)}{first.text}", reason
    )
    return together(
        moved, Edit((*syntax.place(statement.node)[:2], *syntax.place(following)[:2]), "", reason)
    )


def _retained(case: Case, place: int) -> Edit | None:
    steps = case.program.steps
    if updates(steps[place:]):
        return None
    reason = _("Keep the graph in the earlier pass. The two gradients then add up in `.grad`.")
    return case.program.code(steps[place].span).add_argument("retain_graph=True", reason)


def _second_backward(case: Case) -> Diagnosis:
    text = _(
        "An earlier backward pass freed the values that the graph behind {x} had saved. "
        "Compute {x} again, or keep the graph."
    )
    passes, maker = _passes(case), case.program.maker(case.x)
    is_old = passes and any(step is maker for step in case.program.steps[: passes[-1]])
    if maker and is_old and case.program.steps[passes[-1]].span == case.step.span:
        text = _(
            "{x} is computed once, on {line}, and the first `backward` freed its graph. "
            "Each turn needs a forward pass of its own."
        )
        return Diagnosis(say(text, x=case.x, line=case.where(maker)))
    return Diagnosis(say(text, x=case.x), *(_retained(case, place) for place in passes[-1:]))


RULES = (
    Rule("carried-graph", f"{_SECOND}|by an inplace operation", _carried),
    Rule("shared-graph", _SECOND, _shared),
    Rule("second-backward", _SECOND, _second_backward),
)
