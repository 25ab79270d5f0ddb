"""Warnings about operations that mix the samples of a batch."""

import ast
import re

from ..i18n import _
from ..trace.model import Step, TensorState
from . import words
from .flow import is_loss, rearranges
from .suspicion import Check, Finding, Moment
from .words import say

_SOFTMAXES = ("softmax", "log_softmax")
_POOLING = ("mean", "sum", "max", "amax")
_CLASS_LOSSES = ("nll_loss", "cross_entropy")
_STACKS = ("TransformerEncoder", "TransformerDecoder")
_TIME = re.compile(r"[TLS]|(seq|src|tgt|max)_?len(gth)?|(n_|num_|time_?)steps|sequence_length")
_PREDICTION = re.compile(r"pred|label|guess|y_?hat|^(cls|class(es)?)$|预测", re.IGNORECASE)


def _keeps_positions(step: Step) -> bool:
    if step.op == "getitem" and step.family == "view":
        return step.outputs[0].shape[-1:] == step.inputs[0].shape[-1:]
    return step.family == "elementwise" or step.op in (*_SOFTMAXES, "detach", "cpu", "to", "data")


def _scoring(at: Moment, tensor: TensorState) -> Step | None:
    """The step that computed these numbers, before any scaling, masking or softmax."""
    return next((step for step in at.program.lineage(tensor) if not _keeps_positions(step)), None)


def _is_linear(step: Step | None) -> bool:
    """Whether it gives a row of scores for each row of its input, as a layer or as `x @ w`."""
    if step is None or step.op not in ("matmul", "mm"):
        return step is not None and step.op == "linear"
    return [x.requires_grad and not x.grad_fn for x in step.inputs] == [False, True]


def _compares_samples(at: Moment, step: Step | None) -> bool:
    """Whether it makes a table of every sample against every other, which reads both ways."""
    if step is None or step.layer or len(step.outputs[0].shape) != 2:
        return False
    rows, columns = step.outputs[0].shape
    has_weights = any(given.requires_grad and not given.grad_fn for given in step.inputs)
    if step.family == "view":
        return _compares_samples(at, _scoring(at, step.inputs[0]))
    is_table = step.family == "matmul" or step.op in ("cdist", "cosine_similarity")
    return rows == columns and is_table and not has_weights


def _softmax_over_batch(at: Moment) -> Finding | None:
    step = at.step
    if step.op not in _SOFTMAXES or len(at.x.shape) < 2:
        return None
    [dim] = step.dims
    if at.x.shape[dim] in (1, at.x.numel) or _compares_samples(at, _scoring(at, at.x)):
        return None
    others = (at.run.steps[n] for n in at.run.flow.users(at.x.id))
    if any(other.op in _SOFTMAXES and other.dims != step.dims for other in others):
        return None
    meant = _dim_of_classes(at)
    if meant is None:
        meant = _dim_within_sample(at, dim)
    if meant is None or meant == dim:
        return None
    text = _(
        "{op} runs along dim {dim} of {x}, which has shape {shape}, so it weighs different "
        "samples against each other. To normalise each one's own scores, use `dim={meant}`."
    )
    text = say(text, op=words.code(step.op), dim=dim, x=at.x, shape=at.x.shape, meant=meant)
    return Finding(text, at.run.origin(step))


def _dim_of_classes(at: Moment) -> int | None:
    """The dim of this step's result that a loss goes on to read as the classes."""
    for place in at.run.flow.after(at.place, lambda s: rearranges(s) or s.family == "elementwise"):
        if at.run.steps[place].op in _CLASS_LOSSES:
            scores, own = at.run.axes.steps[place].inputs[0], at.axes.outputs[0]
            if len(scores) > 1 and scores[1] in own:
                return own.index(scores[1])
    return None


def _dim_within_sample(at: Moment, dim: int) -> int | None:
    """The dim that a softmax should have, if the one that it has is the batch."""
    scoring, rank = _scoring(at, at.x), len(at.x.shape)
    if scoring is None:
        return None
    later = (at.run.steps[n] for n in at.run.flow.after(at.place, rearranges))
    # Attention over a set, and routing by experts' choice, give each row a share on purpose.
    weighs = any(user.family in ("matmul", "sort") or user.op == "mul" for user in later)
    if scoring.op.startswith("conv"):
        return 1 if dim == 0 and rank == len(scoring.inputs[1].shape) else None
    if scoring.family == "matmul" and min(len(given.shape) for given in scoring.inputs) > 2:
        batch = at.run.batches.dim(at.axes.inputs[0])
        is_leading = batch == 0 or (batch is None and scoring.op != "einsum")
        return -1 if dim == 0 and rank > 2 and is_leading else None
    is_model = scoring.op == "linear" or any(given.requires_grad for given in scoring.inputs)
    batch = at.run.batches.dim(at.axes.inputs[0], stated=rank == 2)
    if rank == 2 and weighs and at.step.op == "softmax" and not (batch == dim and is_model):
        return None
    if batch == dim and dim < rank - 1:
        return 1 if rank == 2 or (rank == 3 and at.x.shape[-1] == 1 and dim == 0) else -1
    # The start and the end of a span are each chosen among a passage's rows.
    if at.x.shape[-1] == 2 and at.run.clues.says("span|start"):
        return None
    return 1 if batch is None and (rank, dim) == (2, 0) and _is_linear(scoring) else None


def _reduction_over_batch(at: Moment) -> str | None:
    step = at.step
    index = step.arguments.get("index") if step.op == "getitem" else None
    is_pick = (index[0] if isinstance(index, list) and index else index) in (0, -1)
    if not (step.op in _POOLING and step.family == "reduce") and not is_pick:
        return None
    if len(at.x.shape) < 2 + is_pick or not at.out.shape or not _goes_on_as_features(at):
        return None
    axes = at.axes.inputs[0]
    batch = at.run.batches.dim(axes)
    if batch is None or at.x.shape[batch] == 1 or axes[batch] in at.axes.outputs[0]:
        return None
    is_stated = at.run.batches.dim(axes, stated=True) is not None
    if axes[batch] in at.run.batches.pictures and not is_stated and len(step.dims) < 2:
        return None
    shapes = {"x": at.x, "shape": at.x.shape, "dim": batch}
    if is_pick:
        text = _(
            "Dim {dim} of {x}, which has shape {shape}, is the batch, so this index keeps one "
            "sample and drops the rest. For one position of every sample, index dim 1."
        )
        is_trained = any(is_loss(at.run.steps[n]) for n in at.run.flow.after(at.place))
        return say(text, **shapes) if step.scope or is_trained else None
    text = _(
        "Dim {dim} of {x}, which has shape {shape}, is the batch, so {op} blends different "
        "samples, and its result, {new}, no longer has a row for each. Reduce only other dims."
    )
    return say(text, op=words.code(step.op), new=at.out.shape, **shapes)


def _goes_on_as_features(at: Moment) -> bool:
    """Whether a layer takes the result. Statistics are instead spread over the batch again."""

    def is_no_larger(step: Step) -> bool:
        if step.family == "join":
            return all(len(given.shape) == len(at.out.shape) for given in step.inputs)
        is_plain = rearranges(step) or step.family == "elementwise" or step.op.endswith("norm")
        return is_plain and step.outputs[0].numel <= at.out.numel

    for place in at.run.flow.after(at.place, is_no_larger):
        user = at.run.steps[place]
        if user.op == "linear" and user.layer:
            return at.run.batches.dim(at.run.axes.steps[place].inputs[0][:1]) is None
    return False


def _argmax_over_batch(at: Moment) -> str | None:
    step = at.step
    if step.op not in ("argmax", "max") or len(at.x.shape) != 2 or 1 in at.x.shape:
        return None
    if step.family != "reduce" or 0 not in step.dims or "int" not in step.outputs[-1].dtype:
        return None
    later = [at.run.steps[n] for n in at.run.flow.after(at.place, rearranges)]
    # A flat position is taken apart again with these.
    if any(re.search("div|remainder|mod|unravel|getitem", user.op) for user in later):
        return None
    compared = any(
        user.op in ("eq", "ne") and any(x.shape[:1] == at.x.shape[:1] for x in user.inputs)
        for user in later
    )
    scoring = _scoring(at, at.x)
    statement = at.code.statement.node
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    is_named = any(_PREDICTION.search(ast.unparse(target)) for target in targets)
    is_scores = _is_linear(scoring) or re.search("logit|prob|score", at.x.label)
    if len(step.dims) == 2 and _is_linear(scoring):
        is_named |= at.run.batches.dim(at.axes.inputs[0], stated=True) == 0
    if not (compared or (is_named and is_scores)) or _compares_samples(at, scoring):
        return None
    if len(step.dims) == 2:
        text = _(
            "With no dim given, `argmax` searches all of {x}, which has shape {shape}, and gives "
            "one position for the whole batch. For each sample's class, pass `dim=1`."
        )
    elif _is_linear(scoring):
        text = _(
            "Dim 0 of {x}, which has shape {shape}, is the batch, so this finds the best sample "
            "for each class. For each sample's class, pass `dim=1`."
        )
    else:
        return None
    return say(text, x=at.x, shape=at.x.shape)


def _batch_first(at: Moment) -> Finding | None:
    step = at.step
    if step.layer is None or not step.modules or len(at.x.shape) != 3:
        return None
    # A transformer keeps the setting in its attention layers, which are called in the same step.
    calls = at.run.trace.modules[step.modules[-1] :]
    inner = [call.layer for call in calls if (call.start, call.stop) == (at.place, at.place + 1)]
    taker = next((layer for layer in inner if "batch_first" in layer.settings), None)
    if taker is None:
        return None
    is_first = bool(taker.settings["batch_first"])
    time = int(is_first)
    batch = at.run.batches.dim(at.axes.inputs[0], stated=at.x.shape[1] == 1 or is_first)
    if batch is None and not is_first and _is_time(at, 1) and not _is_time(at, 0):
        batch = 0
    if batch != time and (batch is not None or is_first or not _is_read_by_rows(at)):
        return None
    # A whole batch made into one sequence is how samples attend to each other on purpose.
    if at.x.shape[0] == 1 and (is_first or at.x.shape[1] == 1):
        return None
    fields = {"layer": words.code(step.layer.name), "x": at.x, "shape": at.x.shape}
    if is_first:
        text = _(
            "With `batch_first=True`, {layer} reads {x} as (batch, sequence, features), but dim 1 "
            "of {shape} is the batch, so it runs across different samples. Leave that setting out."
        )
    else:
        text = _(
            "{layer} reads {x} as (sequence, batch, features), but dim 0 of {shape} is the batch, "
            "so it runs across different samples, not along each one. "
            "Make the layer with `batch_first=True`."
        )
    # That of an encoder is given to the layer that it stacks.
    own = next(layer for layer in inner if layer.type not in _STACKS)
    made = at.run.clues.constructor(own, step.span)
    return Finding(say(text, **fields), at.run.clues.span(made) if made else step.span)


def _is_time(at: Moment, dim: int) -> bool:
    return any(map(_TIME.fullmatch, at.axes.inputs[0][dim].aliases))


def _is_read_by_rows(at: Moment) -> bool:
    """Whether the code that follows gives an answer for each index of dim 0, and none for dim 1."""
    first, second, _features = at.axes.outputs[0]
    if second.size == 1:
        return False
    for place in at.run.flow.after(at.place, lambda step: step.op != "linear" or _is_3d(step)):
        user, given = at.run.steps[place], at.run.axes.steps[place].inputs[0]
        if user.op in ("linear", *_CLASS_LOSSES) and len(given) == 2:
            return given[0] is first
        if is_loss(user) and 0 < len(given) < 3:
            return given[0] is first and second not in given
    return False


def _is_3d(step: Step) -> bool:
    return len(step.inputs[0].shape) == 3


CHECKS = (
    Check("softmax-over-batch", "dim-means-each", _softmax_over_batch),
    Check("reduction-over-batch", "dim-means-each", _reduction_over_batch),
    Check("argmax-over-batch", None, _argmax_over_batch),
    Check("batch-first", None, _batch_first),
)
