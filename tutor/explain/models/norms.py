"""Normalisation layers: which dim they read, how many dims they take, and batches of one."""

import ast

from ...i18n import _
from ..diagnosis import Case, Diagnosis, Rule
from ..program import Edit
from ..words import code, integers, say
from . import history
from .building import Written, calls_of, constructor
from .history import name_of, on_input, setting
from .windows import channels_first, layout

_SIZE = (
    r"should contain \d+ elements not|normalized_shape|Expected weight to be a vector"
    r"|to match num_features|number of channels in input to be divisible"
)
_RANK = r"expected \dD( or \dD)? input \(got \dD input\)"


def _last_dims(case: Case) -> bool:
    return case.step.op in ("layer_norm", "rms_norm")


def _wanted(case: Case) -> tuple[str, tuple[int, ...]]:
    for name in ("normalized_shape", "num_features", "num_channels"):
        if sizes := integers(setting(case.step, name)):
            return name, sizes
    return "", case.step.inputs[1].shape


def _rule(case: Case) -> str:
    if "norm" not in case.step.op:
        raise LookupError("this is no normalisation")
    sizes = _wanted(case)[1]
    text = _("{layer} expects size {wanted} in dim 1, the channels, but gets shape {shape}.")
    if _last_dims(case):
        text = _("{layer} expects its input to end in {wanted}, but gets shape {shape}.")
    wanted = sizes if len(sizes) > 1 else sizes[0]
    return say(text, layer=name_of(case.step), wanted=wanted, shape=case.shape(case.x))


def _there_and_back(case: Case, there: str, back: str) -> Edit | None:
    calls = case.calls(case.step)
    if len(calls) > 1 and calls[-2].span == case.step.span:
        return None
    call, given = case.code, case.operand(0)
    start, opening, rest = call.text.partition(
        call.at(getattr(call.node, "func", None)).text or "("
    )
    text = start + opening + rest.replace(given.text, given.atom + there, 1) + back
    return call.replace(text, _("Move that dim to where the layer reads it, and back afterwards."))


def _axis(case: Case) -> Diagnosis | None:
    rule, sizes, shape = _rule(case), _wanted(case)[1], case.x.shape
    read, other = (-1, 1) if _last_dims(case) else (1, -1)
    if len(shape) < 3 or sizes != (shape[other],):
        return None
    # A layer that has just made the dim that is read has put the features there.
    source = history.origin(case, case.x, read)
    if source and (source.op == "linear" if _last_dims(case) else source.op.startswith("conv")):
        is_channels = case.axes(case.x)[read] in case.axes(source.inputs[1])
        if is_channels:
            return None
    first = channels_first(len(shape))
    last = (
        first
        if len(shape) == 3
        else f".permute({', '.join(map(str, [0, *range(2, len(shape)), 1]))})"
    )
    if _last_dims(case):
        cause = say(_("The {size} is in dim {dim}."), size=sizes[0], dim=1)
        return Diagnosis([rule, cause], _there_and_back(case, last, first))
    cause = say(
        _("The {size} is in the last dim, where linear layers keep their features."), size=sizes[0]
    )
    if source is None or source.inputs or len(shape) == 3:
        return Diagnosis([rule, cause], _there_and_back(case, first, last))
    return Diagnosis(
        [rule, cause], *on_input(case, first, _("Move the channels in front of the positions."))
    )


def _size(case: Case) -> Diagnosis:
    rule, (name, sizes) = _rule(case), _wanted(case)
    if found := history.unbatched(case, case.x, rule):
        return found
    if len(sizes) == 1:
        return history.wrong_size(case, rule, name, -1 if _last_dims(case) else 1)
    got = case.x.shape[-len(sizes) :]
    edit = (
        constructor(case, case.step)
        .argument(name)
        .replace(str(got), history.resizing(case.step, got))
    )
    return Diagnosis([rule, history.stages(case, case.x), history.made_on(case, case.step)], edit)


def _takes(case: Case) -> str:
    kind = case.step.layer.built_in or "" if case.step.layer else ""
    count = int(kind[-2])
    form = layout(count)
    if kind == "BatchNorm1d":
        form = _("{first} or {second}").format(first=layout(0), second=form)
    text = _("{layer} is a {kind}, which takes {layout}, but it gets shape {shape}.")
    return say(
        text, layer=name_of(case.step), kind=code(kind), layout=form, shape=case.shape(case.x)
    )


def _missing_batch(case: Case) -> Diagnosis | None:
    rule, shape = _takes(case), case.x.shape
    if found := history.unbatched(case, case.x, rule):
        return found
    if len(shape) != 1 or shape[0] != setting(case.step, "num_features"):
        return None
    samples = [step.inputs[0] for step in case.program.lineage(case.x) if step.inputs]
    ways_in = [
        way
        for x in (*samples[::-1], case.x)
        if len(x.shape) == 1
        for way in history.entrances(case, x)
    ]
    edits = [way.append(".unsqueeze(0)", _("Add a batch dim of size 1.")) for way in ways_in[:1]]
    return Diagnosis([rule, _("That is one sample, with no batch dim.")], *edits)


def _rank(case: Case) -> Diagnosis:
    rule, shape, made = _takes(case), case.x.shape, constructor(case, case.step).code
    if (
        not 2 <= len(shape) <= 5
        or shape[1] != setting(case.step, "num_features")
        or not case.step.layer
    ):
        return Diagnosis([rule, history.made_on(case, case.step)])
    right = f"{(case.step.layer.built_in or '')[:-2]}{max(1, len(shape) - 2)}d"
    advice = say(_("The layer for that shape is {kind}."), kind=code(right))
    edit = made.rename(right, say(_("Write {right}."), right=code(right)))
    return Diagnosis([rule, advice, history.made_on(case, case.step)], edit)


def _batch_of_one(case: Case) -> Diagnosis:
    text = _(
        "In training, {layer} takes each channel's mean and variance over the batch, "
        "and shape {shape} has just one value a channel."
    )
    rule = say(text, layer=name_of(case.step), shape=case.shape(case.x))
    batch = next((s for s in case.program.lineage(case.x) if s.op == "DataLoader"), None)
    earlier = [s for s in case.program.steps if batch and s.span == batch.span and s.outputs]
    if batch and any(step.outputs[0].shape[0] > 1 for step in earlier):
        cause = say(
            _("The last batch of the loader on {line} has one sample left."), line=case.where(batch)
        )
        reason = _("Leave out a last batch that is not full.")
        loaders = [case.code.at(node) for node in calls_of(case.program, "DataLoader")]
        edits = [
            each.keyword("drop_last").replace("True", reason)
            or each.add_argument("drop_last=True", reason)
            for each in loaders
        ]
        return Diagnosis([rule, cause], *edits)
    advice = _(
        "Train on larger batches; to predict for one sample, call `eval()` on the model first."
    )
    calls, edit = case.calls(case.step), None
    if calls and "backward" not in case.program.syntax.source:
        call = case.program.code(calls[0].span)
        model, statement = call.at(getattr(call.node, "func", None)), call.statement
        if isinstance(model.node, ast.Name) and isinstance(statement.node, ast.Assign | ast.Expr):
            indent = case.program.syntax.indent(statement.node.lineno)
            reason = _("Predict in evaluation mode, which uses the stored mean and variance.")
            edit = statement.replace(f"{model.text}.eval()\n{indent}{statement.text}", reason)
    return Diagnosis([rule, advice], edit)


def _groups(case: Case) -> Diagnosis | None:
    made = Written(case.code)
    groups: int | None
    channels: int | None
    if case.found[1]:
        channels, groups = int(case.found[1]), int(case.found[2])
    else:
        groups = made.argument("groups").number()
        channels = made.argument(f"{case.found[3]}_channels").number()
    if not (groups and channels and channels % groups):
        return None
    text = _(
        "Each group takes an equal share of the channels, but {channels} = {groups} × {each} + "
        "{rest}."
    )
    each, rest = divmod(channels, groups)
    return Diagnosis(say(text, channels=channels, groups=groups, each=each, rest=rest))


RULES = (
    Rule("norm-axis", _SIZE, _axis),
    Rule("norm-size", _SIZE, _size),
    Rule("missing-batch", _RANK, _missing_batch),
    Rule("layer-rank", _RANK, _rank),
    Rule("batch-of-one", "Expected more than 1 value per channel", _batch_of_one),
    Rule(
        "groups-divide",
        r"num_channels \((\d+)\) must be divisible by num_groups \((\d+)|(in"
        r"|out)_channels must be div",
        _groups,
    ),
)
