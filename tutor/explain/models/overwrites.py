"""Writes that autograd cannot follow: into what it saved, or into the pieces of a split."""

import ast
from math import prod
from typing import NamedTuple

from ...i18n import _
from ...trace.model import Step, TensorState
from ..diagnosis import Case, Diagnosis, Rule, together
from ..program import Edit
from ..words import code, say
from . import history
from .building import constructor
from .graphs import steps_behind, updates
from .history import name_of

_CHANGED = (
    r"by an inplace operation: \[\S+ \[([\d, ]*)\]\](?:, which is output \d+ of ([A-Za-z]+))?"
)
_PIECE = r"is a view and (is being|its base).* a function that returns multiple views"
_FAMILIES_THAT_SAVE_NOTHING = ("view", "split", "join", "assign")
_OPS_THAT_SAVE_NOTHING = ("add", "add_", "sub", "sub_", "clone", "sum", "mean")


class _Use(NamedTuple):
    """A tensor that a step read or made, and may have saved."""

    place: int
    tensor: TensorState


def _is_from_named_node(case: Case, tensor: TensorState) -> bool:
    """Whether the message's "which is output 0 of ..." fits a tensor."""
    return (tensor.grad_fn or "").startswith((case.found[2] or "?").removesuffix("Backward"))


def _uses(case: Case) -> list[_Use]:
    """Those of the message's size. A product saves its operands transposed or reshaped."""
    return [
        _Use(place, tensor)
        for place, step in enumerate(case.program.steps)
        if step.family not in _FAMILIES_THAT_SAVE_NOTHING
        and step.op not in _OPS_THAT_SAVE_NOTHING
        and any(out.grad_fn for out in step.outputs)
        for tensor in (*step.inputs, *(x for x in step.outputs if _is_from_named_node(case, x)))
        if tensor.numel == prod(case.sizes(1))
    ]


def _spoilt(case: Case, uses: list[_Use], write: int) -> list[_Use]:
    """Views share one version counter, so a write to any part of a storage spoils them all."""
    storage = case.program.steps[write].outputs[0].storage
    return [use for use in uses if use.place < write and use.tensor.storage == storage]


def _overwrites(case: Case, uses: list[_Use]) -> list[int]:
    """The places of the writes that can be the one which the message is about."""
    steps, behind = case.program.steps, set(steps_behind(case, case.x))
    of_weights = {id(step) for step in updates(steps)}
    writes = [
        place
        for place, step in enumerate(steps)
        if step.effect == "write" and step.outputs and id(step) not in of_weights
    ]
    shape = case.sizes(1)
    alike = [place for place in writes if steps[place].outputs[0].shape == shape]
    named = [
        place
        for place in alike
        if any(_is_from_named_node(case, x) for x in steps[place].inputs[:1])
    ]
    # A fold breaks the trail from the loss, and then any use counts.
    if not any(step.folded for step in steps):
        uses = [use for use in uses if use.place in behind] or uses
    exact = [use for use in uses if use.tensor.shape == shape]
    found = (
        [place for place in named if place in behind]
        or named
        or [place for place in writes if _spoilt(case, exact, place)]
        or [place for place in writes if _spoilt(case, uses, place)]
        or [place for place in alike if place in behind]
        or alike
    )
    last = {(steps[p].span, (layer := steps[p].layer) and layer.name): p for p in found}
    return list(last.values())


def _early_update(case: Case) -> Diagnosis | None:
    steps, behind = case.program.steps, steps_behind(case, case.x)
    used = {x.id: place for place in behind for x in steps[place].inputs}
    shape = sorted(case.sizes(1))
    for update in reversed(updates(steps)):
        place = next(n for n, step in enumerate(steps) if step is update)
        early = [x for x in update.inputs if used.get(x.id, place) < place]
        if any(sorted(x.shape) == shape for x in early):
            text = _(
                "{op} on {line} changed {weight} after the forward pass had saved it for this "
                "`backward`. "
                "Run every `backward` before the update, or do the forward pass again after it."
            )
            weight = max(early, key=lambda x: (len(x.shape) > 1, used[x.id]))
            return Diagnosis(say(text, op=code(update.op), line=case.where(update), weight=weight))
    return None


def _not_in_place(case: Case, step: Step) -> Edit | None:
    reason = _("Make a new tensor instead of writing into the old one.")
    call = case.program.code(step.span)
    match call.node:
        case ast.Assign(targets=[ast.Subscript(value=ast.Name(id=name))], lineno=line):
            copy = f"{name} = {name}.clone()\n{case.program.syntax.indent(line)}"
            return call.replace(copy + call.text, _("Write into a copy."))
    given = (
        constructor(case, step).argument("inplace").code if step.layer else call.keyword("inplace")
    )
    return given.replace("False", reason) or (None if step.layer else case.out_of_place(call))


def _reading_copies(case: Case, uses: list[_Use]) -> Edit | None:
    reason = _("Compute with a copy, which later writes do not reach.")
    edits = []
    for place, tensor in uses:
        step = case.program.steps[place]
        if tensor in step.inputs:
            operand = case.program.operand(step, step.inputs.index(tensor))
            edits.append(operand.append(".clone()", reason))
    return together(*edits)


def _through_a_view(case: Case, write: Step, saved: _Use) -> str:
    text = _(
        "{saved} on {line} was saved for the backward pass, and shares its memory with {x}. "
        "A write to any part of that memory counts as a change, and there is one on {write}."
    )
    line = case.where(case.program.steps[saved.place])
    return say(text, saved=saved.tensor, line=line, x=write.outputs[0], write=case.where(write))


def _saved_tensor_changed(case: Case) -> Diagnosis:
    steps, uses = case.program.steps, _uses(case)
    places = _overwrites(case, uses)
    writes = [steps[place] for place in places]
    edits = [_not_in_place(case, step) for step in reversed(writes)]
    edits = [*edits[:3], together(*edits)]
    spoilt = sorted(
        (use for place in places for use in _spoilt(case, uses, place)), key=lambda use: use.place
    )
    written = [step.outputs[0] for step in writes]
    if (
        spoilt
        and len({x.storage for x in written}) == 1
        and not {x.id for x in written} & {use.tensor.id for use in spoilt}
        and not any(step.layer for step in writes)
    ):
        copies = _reading_copies(case, spoilt)
        return Diagnosis(_through_a_view(case, steps[max(places)], spoilt[-1]), copies, *edits)
    if len({(step.span.line, step.layer and step.layer.type) for step in writes}) != 1:
        text = _(
            "A tensor of shape {shape} was saved for the backward pass, and then overwritten in "
            "place."
        )
        return Diagnosis(say(text, shape=case.sizes(1)), *edits)
    step = writes[-1]
    makers = [
        s
        for s in steps[: places[-1]]
        if s.effect != "same" and step.inputs[0].id in [x.id for x in s.outputs]
    ]
    maker = makers[-1] if makers else None
    if step.layer and maker:
        text = _(
            "The result of {maker} was saved for the backward pass, and {layer}, "
            "made on {line} with `inplace=True`, overwrote it."
        )
        return Diagnosis(
            say(text, maker=name_of(maker), layer=name_of(step), line=history.line_of(case, step)),
            *edits,
        )
    text = _("{x} was saved for the backward pass, and then overwritten in place on {line}.")
    return Diagnosis(say(text, x=step.outputs[0], line=case.where(step)), *edits)


def _split_piece(case: Case) -> Diagnosis:
    splits = [
        (x, step)
        for x in case.step.inputs
        for step in case.program.lineage(x)
        if step.family == "split" and step.inputs[0].storage == x.storage
    ]
    piece, split = splits[0]
    if case.found[1] == "its base":
        writes = [s for s in case.program.steps if s.effect == "write" and s.outputs]
        write = [s for s in writes if s.outputs[0].storage == piece.storage][-1]
        text = _(
            "{x} views one of the pieces made on {line}, and their memory was then written to on "
            "{write}. Autograd cannot follow that: write first, and take the pieces afterwards."
        )
        return Diagnosis(say(text, x=piece, line=case.where(split), write=case.where(write)))
    text = _(
        "{x} views one of the pieces made on {line}. Autograd cannot follow a write into views "
        "that were made together, as by `chunk`, `split`, `unbind` or a loop over a tensor."
    )
    # Out of place, the change would no longer reach the whole tensor.
    later = case.program.mentions.get(split.inputs[0].label, [])
    is_for_whole = isinstance(case.program.code(split.span).statement.node, ast.For) or any(
        name.lineno > case.step.span.line for name in later
    )
    edit = None if is_for_whole else _not_in_place(case, case.step)
    return Diagnosis(say(text, x=piece, line=case.where(split)), edit)


RULES = (
    Rule("early-update", _CHANGED, _early_update),
    Rule("saved-tensor-changed", _CHANGED, _saved_tensor_changed),
    Rule("write-to-piece", _PIECE, _split_piece),
)
