"""Warnings about shapes that are legal, but probably not the ones meant."""

import re

from ..i18n import _
from ..trace.model import Step, TensorState
from . import words
from .program import Program
from .suspicion import Check, Moment
from .warnings_reshapes import RESHAPES
from .words import say

_LOSSES = ("mse_loss", "l1_loss", "smooth_l1_loss", "huber_loss")
_COMPARING = ("sub", "subtract", "eq", "ne")
_PAIRS = re.compile(r"pair|outer|table|matrix|grid|kernel|dist|one_?hot|两两", re.IGNORECASE)
_PREDICTION = re.compile(r"(y_?)?(pred|hat)|out(put)?s?\b|logit|estimate", re.IGNORECASE)
_TARGET = re.compile(r"y(b|s|_?(true|train|test|val|batch))?\b|target|label|truth|actual", re.I)


def _column_with_vector(at: Moment) -> str | None:
    step = at.step
    if len(step.inputs) != 2 or not (step.family == "elementwise" or step.op in _LOSSES):
        return None
    vector, column = sorted(step.inputs, key=lambda given: len(given.shape))
    if len(vector.shape) != 1 or vector.numel < 2 or column.shape != (vector.numel, 1):
        return None
    if step.op not in _LOSSES and _is_deliberate_table(at, column, vector):
        return None
    text = _(
        "{column} has shape {column_shape} and {vector} has {vector_shape}, "
        "so they do not pair up: every element meets every other, in shape {shape}. "
        "To pair them, write {fix}."
    )
    fix = f"{at.written(step, step.inputs.index(column))}.squeeze(1)"
    made = at.program.maker(column)
    if made and at.is_in_statement(made) and _makes_column(made) and len(made.inputs[0].shape) == 1:
        fix = at.written(made, 0)
        text = _(
            "{column} has shape {column_shape} and {vector} has {vector_shape}, "
            "so they do not pair up: every element meets every other, in shape {shape}. "
            "To pair them, use {fix} as it is."
        )
    shapes = {"column_shape": column.shape, "vector_shape": vector.shape, "shape": vector.shape * 2}
    return say(text, column=column, vector=vector, fix=words.code(fix), **shapes)


def _is_deliberate_table(at: Moment, column: TensorState, vector: TensorState) -> bool:
    """Whether the program shows that it wants every pair."""
    history = list(at.program.lineage(column))
    shapings = [made for made in history if _makes_column(made)]
    for made in shapings:
        is_akin = _kin(at.program, made.inputs[0]) & _kin(at.program, vector)
        if made.inputs[0].id == vector.id or (is_akin and at.is_in_statement(made)):
            return True
    if shapings and _is_used_as_table(at):
        return True
    if at.step.op in _COMPARING and _is_prediction_and_target(at, column, vector):
        return False
    # Otherwise, making a column on the spot has no other purpose.
    if any(map(at.is_in_statement, shapings)):
        return not (at.step.op in _COMPARING and _is_mean_square(at))
    if at.step.op in _COMPARING and _ends_as_one_number(at):
        return False
    counter = at.program.maker(vector)
    if at.step.op in ("eq", "ne") and counter is not None and counter.op == "arange":
        # Labels against 0, 1, 2, ... is how a one-hot table is made.
        return True
    shaping = next(filter(_makes_column, history), None)
    if shaping is not None:
        return shaping.op not in RESHAPES or at.step.op not in _COMPARING
    if not history or history[0].family != "create":
        return False
    # Adding a written-out column to a row is how tutorials show broadcasting.
    makes_table = at.step.op == "mul" or (at.step.op == "add" and history[0].op == "tensor")
    return makes_table and not _ends_as_one_number(at)


def _is_prediction_and_target(at: Moment, *pair: TensorState) -> bool:
    def is_prediction(tensor: TensorState) -> bool:
        made = (at.run.steps[n] for n in at.run.flow.before(tensor))
        from_model = tensor.grad_fn is not None or any(step.layer for step in made)
        return from_model or _PREDICTION.match(tensor.label) is not None

    if any(_TARGET.match(one.label) and is_prediction(other) for one, other in (pair, pair[::-1])):
        return True
    return sum(map(is_prediction, pair)) == 1 and _ends_as_one_number(at)


def _is_used_as_table(at: Moment) -> bool:
    """Whether it is called one, is among others, or is read along a dim or by a product."""
    columns = (step for step in at.run.steps if step.outputs and _makes_column(step))
    beside = {step.span for step in columns if at.is_in_statement(step)}
    if len(beside) > 1 or _PAIRS.search(at.run.clues.line(at.step.span.line)):
        return True
    for place in at.run.flow.after(at.place, lambda step: step.family in ("elementwise", "copy")):
        step = at.run.steps[place]
        if step.family in ("gather", "scan", "sort") or step.op in ("triu", "tril", "linear"):
            return True
        if step.family == "reduce" and len(step.dims) == 1:
            return True
        if step.family == "elementwise" and any(len(x.shape) == 1 for x in step.inputs):
            return True
    return False


def _is_mean_square(at: Moment) -> bool:
    """Whether a difference is squared and then summed whole, or a comparison counted."""
    plain = ("pow", "square", "float", "mul")
    later = [at.run.steps[n] for n in at.run.flow.after(at.place, lambda step: step.op in plain)]
    is_squared = at.step.op in ("eq", "ne") or any(s.op in ("pow", "square") for s in later)
    return is_squared and any(step.family == "reduce" for step in later)


def _makes_column(step: Step) -> bool:
    if step.family != "view" or not step.inputs:
        return False
    given, out = step.inputs[0], step.outputs[0]
    return out.shape == (given.numel, 1) and given.shape != out.shape


def _ends_as_one_number(at: Moment) -> bool:
    """Whether the result is summed or averaged whole, as a loss or an accuracy is."""
    derived = {at.out.id}
    for step in at.later:
        if step.outputs and any(given.id in derived for given in step.inputs):
            if step.family == "reduce" and not step.outputs[0].shape:
                return True
            if step.family in ("elementwise", "copy"):
                derived.add(step.outputs[0].id)
    return False


def _kin(program: Program, tensor: TensorState) -> set[int]:
    """A tensor, and those that it was computed from position by position."""
    found = {tensor.id}
    for step in program.lineage(tensor):
        if step.family not in ("elementwise", "copy"):
            break
        found.update(given.id for given in step.inputs if given.shape == tensor.shape)
    return found


def _missing_keepdim(at: Moment) -> str | None:
    if at.step.family != "elementwise" or len(at.step.inputs) != 2:
        return None
    part, whole = sorted(at.step.inputs, key=lambda given: len(given.shape))
    history = (s for s in at.program.lineage(part) if s.family not in ("elementwise", "copy"))
    reduction = next(history, None)
    if reduction is None or reduction.family != "reduce" or part.numel < 2:
        return None
    source = reduction.inputs[0]
    if source.shape != whole.shape or not _kin(at.program, source) & _kin(at.program, whole):
        return None
    kept = [dim for dim in range(len(whole.shape)) if dim not in reduction.dims]
    if len(kept) != len(part.shape):
        return None
    landing = range(len(whole.shape) - len(kept), len(whole.shape))
    moved = [
        (a, b) for a, b, size in zip(kept, landing, part.shape, strict=True) if a != b and size > 1
    ]
    if not moved:
        return None
    text = _(
        "{part} has one value for each index of dim {meant} of {whole}, "
        "but broadcasting lines it up with dim {actual}. "
        "Pass `keepdim=True` to {op} on {line}."
    )
    op, (meant, actual) = words.code(reduction.op), moved[0]
    return say(
        text,
        part=part,
        whole=whole,
        meant=meant,
        actual=actual,
        op=op,
        line=at.run.where(reduction.span.line),
    )


def _bare_squeeze(at: Moment) -> str | None:
    if at.step.op not in ("squeeze", "squeeze_") or len(at.step.arguments) > 1:
        return None
    dropped = [dim for dim, size in enumerate(at.x.shape) if size == 1]
    # The danger is a batch of one that goes along with a later dim.
    if len(dropped) < 2 or dropped[0] != 0 or dropped[-1] == len(dropped) - 1:
        return None
    text = _(
        "With no dim given, `squeeze` removed {dims} of {x}, so {old} became {new}. "
        "Name what you mean to remove, as in `squeeze({meant})`."
    )
    dims, meant = words.dims_text(dropped), words.dims_argument(dropped[1:])
    return say(text, dims=dims, x=at.x, old=at.x.shape, new=at.out.shape, meant=meant)


def _fewer_chunks(at: Moment) -> str | None:
    if at.step.op != "chunk":
        return None
    wanted, got = words.plain_arguments(at.step)[0], len(at.step.outputs) + at.step.more_outputs
    if got >= wanted:
        return None
    text = _(
        "`chunk` was asked for {wanted} pieces and made {got}: "
        "it fills each piece before it starts the next. "
        "`tensor_split({wanted})` makes exactly {wanted}."
    )
    return say(text, wanted=wanted, got=got)


def _softmax_of_one(at: Moment) -> str | None:
    if at.step.op != "softmax" or len(at.x.shape) != 2 or at.x.numel < 2:
        return None
    dim = at.step.dims[0]
    if at.x.shape[dim] != 1:
        return None
    text = _(
        "Dim {dim} of {x} has size 1, so each softmax is over one number and gives 1. "
        "The numbers lie along dim {other}."
    )
    return say(text, dim=dim, x=at.x, other=1 - dim)


CHECKS = (
    Check("column-with-vector", "column-with-vector", _column_with_vector),
    Check("missing-keepdim", "keepdim-cosmetic", _missing_keepdim),
    Check("bare-squeeze", "bare-squeeze", _bare_squeeze),
    Check("fewer-chunks", "chunk-count", _fewer_chunks),
    Check("softmax-of-one", "dim-means-each", _softmax_of_one),
)
