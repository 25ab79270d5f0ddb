"""Ids that an embedding has no row for."""

import ast

from ...i18n import _
from ...trace.model import TensorState
from ...trace.window import CELL_BUDGET
from ..diagnosis import Case, Diagnosis, Rule
from ..words import say
from . import history
from .building import constructor
from .history import member, name_of, on_input


def whole_values(tensor: TensorState) -> list[int]:
    """The kept values that are whole numbers."""
    numbers = [value for value in tensor.values if isinstance(value, int | float)]
    return [int(value) for value in numbers if value == int(value)]


def largest(case: Case, tensor: TensorState) -> int | None:
    """The largest value that a tensor can hold, if that is known. A large one keeps only edges."""
    for step in case.program.lineage(tensor):
        if step.op == "randint" and type(high := step.arguments.get("high")) is int:
            return high - 1
        if step.op == "arange":
            return max(whole_values(step.outputs[0]))
        if step.family not in ("view", "copy", "gather"):
            break
    return max(whole_values(tensor), default=None) if tensor.numel <= CELL_BUDGET else None


def _range(case: Case) -> Diagnosis | None:
    if not case.step.op.startswith("embedding"):
        return None
    rows, ids = member(case.step, "weight").shape[0], member(case.step, "input")
    wrong = [value for value in whole_values(ids) if not 0 <= value < rows]
    text = _("{layer} has {rows} rows, for the ids 0 to {last}, but {ids} holds {id}.")
    if not wrong:
        text = _(
            "{layer} has {rows} rows, for the ids 0 to {last}, but {ids} holds one outside them."
        )
    facts = {"rows": rows, "last": rows - 1, "ids": ids, "id": max(wrong, key=abs, default=0)}
    sentences = [say(text, layer=name_of(case.step), **facts)]
    if wrong and min(wrong) < 0:
        return Diagnosis([*sentences, _("An id cannot be negative, even for padding.")])
    top = largest(case, ids)
    if top is not None and any(step.op == "arange" for step in case.program.lineage(ids)):
        text = _(
            "If these are positions, the sequence is longer than the model was made for: {count} "
            "against {rows}."
        )
        sentences.append(say(text, count=top + 1, rows=rows))
    elif top == rows:
        sentences.append(_("Ids count from 0, so it needs one more row than the largest id."))
    edit = None
    if top is not None and top >= rows:
        reason = say(
            _("Give {layer} a row for every id up to {id}."), layer=name_of(case.step), id=top
        )
        given = constructor(case, case.step).argument("num_embeddings")
        size = str(top + 1)
        if top == rows and given and not given.code.text.isdigit():
            shorter = given.code.text.removesuffix(" - 1")
            size = shorter if shorter != given.code.text else f"{given.code.text} + 1"
        if size.isdigit() and isinstance(given.value().code.node, ast.Constant):
            # Whatever else has that size, such as a mask, grows with it.
            given = given.value()
        edit = given.code.replace(size, reason)
    return Diagnosis([*sentences, history.made_on(case, case.step)], edit)


def _dtype(case: Case) -> Diagnosis:
    ids = member(case.step, "input")
    text = _("{layer} looks rows up by integer ids, but {ids} is {dtype}.")
    rule = say(text, layer=name_of(case.step), ids=ids, dtype=ids.dtype)
    if ids.computed and len(whole_values(ids)) < len(ids.values):
        return Diagnosis(
            [rule, _("Its values are not whole. For such features, use a linear layer.")]
        )
    return Diagnosis(rule, *on_input(case, ".long()", say(_("Convert {x} to integers."), x=ids)))


RULES = (
    Rule("embedding-range", "index out of range in self|Index .* of input takes value", _range),
    Rule("embedding-dtype", "argument #1 'indices' to have one of the following scalar", _dtype),
)
