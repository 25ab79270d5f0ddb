"""Recurrent layers: the shape of their state, their input, and the pair that they return."""

import ast

from ...i18n import _
from ...trace.model import Step, TensorState
from ..diagnosis import Case, Diagnosis, Rule, together
from ..program import Code, Edit
from ..words import code, say
from . import history
from .building import Written, constructor, enclosing
from .history import RECURRENT, name_of, on_input, setting

_STATE = (
    r"Expected hidden|hx (and cx )?should also be|doesn't match hidden\d batch"
    r"|hidden\d has inconsistent"
)
_GIVE_PAIRS = ("rnn", "gru", "lstm", "lstm_cell", "multi_head_attention_forward")


def _states(step: Step) -> list[TensorState]:
    given = step.arguments["hx"]
    return [step.inputs[each["tensor"]] for each in (given if isinstance(given, list) else [given])]


def _number(step: Step, name: str) -> int:
    value = setting(step, name, 0)
    if step.op not in RECURRENT or not isinstance(value, int):
        raise LookupError("this is no recurrent layer")
    return value


def _wanted(case: Case) -> tuple[int, ...]:
    step, shape = case.step, case.x.shape
    if step.op.endswith("cell"):
        return (*shape[:-1], _number(step, "hidden_size"))
    batch = (shape[1 - _number(step, "batch_first")],) if len(shape) == 3 else ()
    layers = _number(step, "num_layers") * (1 + _number(step, "bidirectional"))
    return (layers, *batch, _number(step, "proj_size") or _number(step, "hidden_size"))


def _wrong_state(case: Case) -> tuple[TensorState, str]:
    wanted = _wanted(case)
    state = [each for each in _states(case.step) if each.shape != wanted][:1].pop()
    form = _("(layers × directions, batch, hidden)")
    if case.step.op.endswith("cell"):
        form = _("(batch, hidden)")
    elif len(wanted) == 2:
        form = _("(layers × directions, hidden)")
    text = _(
        "For input {input}, {layer} needs a state of shape {form} = {wanted}, but {state} has "
        "{shape}."
    )
    facts = {
        "input": case.shape(case.x),
        "form": form,
        "wanted": wanted,
        "shape": case.shape(state),
    }
    return state, say(text, layer=name_of(case.step), state=state, **facts)


def batch_first(case: Case, rule: str) -> Diagnosis:
    """A layer read dim 1 as the batch, where everything else says that it is dim 0."""
    text = _(
        "Without `batch_first=True` it reads its input as (sequence, batch, features), "
        "so it takes {length} for the batch size."
    )
    made = constructor(case, case.step)
    if (inner := made.at(next(iter(getattr(made.code.node, "args", ())), None)).value()) and (
        case.step.op in ("transformer_encoder", "transformer_decoder")
    ):
        made = inner
    line = (
        say(_("{layer} is made on {line}."), layer=name_of(case.step), line=case.where(made.code))
        if made
        else ""
    )
    edit = made.set("batch_first", "True", _("Say that the batch comes first."))
    return Diagnosis([rule, say(text, length=case.x.shape[1]), line], edit)


def _batch_first(case: Case) -> Diagnosis | None:
    (state, rule), wanted, shape = _wrong_state(case), _wanted(case), case.x.shape
    if (
        len(shape) != 3
        or setting(case.step, "batch_first")
        or state.shape != (wanted[0], shape[0], wanted[2])
    ):
        return None
    return batch_first(case, rule)


def _sizes_written(case: Case, state: TensorState) -> list[Code]:
    """The sizes in the `zeros(a, b, c)` that a state began as."""
    for step in case.program.lineage(state):
        if step.op in ("zeros", "randn", "rand", "ones", "new_zeros", "empty"):
            sizes = [
                item for given in case.program.code(step.span).arguments for item in given.items
            ]
            is_plain = step.outputs[0].shape == state.shape and len(sizes) == len(state.shape)
            return sizes if is_plain else []
    return []


def _remade(case: Case, state: TensorState, wanted: tuple[int, ...]) -> list[Edit | None]:
    sizes, reason = (
        _sizes_written(case, state),
        say(_("Make the state with shape {shape}."), shape=wanted),
    )
    texts = [size.text for size in sizes]
    if not sizes or len(sizes) > len(wanted):
        return [None]
    if len(sizes) < len(wanted):
        is_rest = state.shape == wanted[1:]
        return [sizes[0].replace(f"{wanted[0]}, {texts[0]}", reason) if is_rest else None]
    if state.shape == (wanted[1], wanted[0], *wanted[2:]):
        return [sizes[0].replace(texts[1], reason), sizes[1].replace(texts[0], reason)]
    edits = []
    for dim, (size, got, right) in enumerate(zip(sizes, state.shape, wanted, strict=True)):
        text = str(right)
        if dim == 0 and right == 2 * got and setting(case.step, "bidirectional"):
            text = f"2 * {size.atom}"
        elif dim == len(wanted) - 2 and len(case.x.shape) + case.step.op.endswith("cell") == 3:
            # A number would be wrong again for a batch of another size.
            along = 0 if case.step.op.endswith("cell") else 1 - _number(case.step, "batch_first")
            text = f"{_input_name(case)}.size({along})"
            size = _beside_the_call(case, size)
        if got != right:
            edits.append(size.replace(text, reason))
    return edits


def _beside_the_call(case: Case, size: Code) -> Code:
    """The size, or the argument that gave it, where the layer's input can be named."""
    here = enclosing(case.code, ast.FunctionDef)
    places = (size, Written(size).passed().code)
    return next(
        (each for each in places if enclosing(each, ast.FunctionDef) == here), size.at(None)
    )


def _input_name(case: Case) -> str:
    """What the input is called where the state is made, as far as can be told."""
    given = case.operand(0)
    names = [n.id for n in ast.walk(given.node) if isinstance(n, ast.Name)] if given.node else []
    return next((name for name in names if name != "self"), given.atom)


def _state_shape(case: Case) -> Diagnosis:
    (state, rule), wanted = _wrong_state(case), _wanted(case)
    cause = ""
    if len(state.shape) == len(wanted) == 3:
        if state.shape == (wanted[1], wanted[0], wanted[2]):
            cause = _(
                "`batch_first` is about the input and the output. "
                "It never moves the state's batch dim."
            )
        elif 2 * state.shape[0] == wanted[0] and setting(case.step, "bidirectional"):
            cause = _("A bidirectional layer has a state for each direction.")
        elif state.shape[1] != wanted[1]:
            text = _("This batch has {batch} samples, and the state was made for {made}.")
            cause = say(text, batch=wanted[1], made=state.shape[1])
    elif len(case.x.shape) == 2 and len(state.shape) == 3:
        cause = _("An input of 2 dims counts as one sequence, with no batch dim.")
    maker = history.shaper(case, state)
    lines = [say(_("{x} is made on {line}."), x=state, line=case.where(maker))] if maker else []
    if (
        maker
        and maker.layer
        and maker.op in RECURRENT
        and state.shape[0] != wanted[0]
        and len(wanted) == 3
    ):
        text = _(
            "It is the last state of {layer}, made on {line}, whose layers × directions are "
            "{layers} × {directions}."
        )
        counts = {
            "layers": _number(maker, "num_layers"),
            "directions": 1 + _number(maker, "bidirectional"),
        }
        lines = [say(text, layer=name_of(maker), line=history.line_of(case, maker), **counts)]
    edits = [
        edit
        for each in _states(case.step)
        for edit in _remade(case, each, wanted)
        if each.shape != wanted
    ]
    return Diagnosis([rule, cause, *lines], together(*edits))


def _state_pair(case: Case) -> Diagnosis | None:
    step = case.step
    is_pair = isinstance(step.arguments["hx"], list)
    if step.op not in RECURRENT or not _states(step) or is_pair == step.op.startswith("lstm"):
        return None
    given = case.code.keyword("hx") or next(iter(case.code.arguments[1:]), case.code.at(None))
    if is_pair:
        text = _("{layer} takes one tensor as its state. Only an LSTM takes a pair.")
        edit = given.replace(given.items[0].text, _("Give it the hidden state alone."))
        return Diagnosis(say(text, layer=name_of(step)), edit if len(given.items) == 2 else None)
    text = _("{layer} takes its state as a pair `(h, c)`, but was given one tensor.")
    pair = f"({given.text}, {case.program.torch}.zeros_like({given.text}))"
    return Diagnosis(
        say(text, layer=name_of(step)), given.replace(pair, _("Add a cell state of zeros."))
    )


def _input_size(case: Case) -> Diagnosis:
    wanted, shape = _number(case.step, "input_size"), case.x.shape
    text = _("{layer} expects size {wanted} in the last dim, the features, but gets shape {shape}.")
    rule = say(text, layer=name_of(case.step), wanted=wanted, shape=case.shape(case.x))
    return history.wrong_size(case, rule, "input_size", -1) if shape else Diagnosis(rule)


def _feature_axis(case: Case) -> Diagnosis | None:
    wanted, shape = _number(case.step, "input_size"), case.x.shape
    text = _("{layer} expects size {wanted} in the last dim, the features, but gets shape {shape}.")
    rule = say(text, layer=name_of(case.step), wanted=wanted, shape=case.shape(case.x))
    if wanted == 1 and len(shape) < 3:
        edits = on_input(case, ".unsqueeze(-1)", _("Add a feature dim of size 1."))
        return Diagnosis([rule, _("Even a single feature needs its dim.")], *edits)
    source = history.origin(case, case.x, -1)
    if (
        len(shape) != 3
        or shape[1] != wanted
        or (source and source.op in ("linear", "embedding", *RECURRENT))
    ):
        return None
    edits = on_input(case, ".transpose(1, 2)", _("Move the features to the last dim."))
    return Diagnosis([rule, say(_("The {size} is in dim {dim}."), size=wanted, dim=1)], *edits)


def _rank(case: Case) -> Diagnosis:
    shape = case.x.shape
    form = (
        _("(batch, sequence, features)")
        if _number(case.step, "batch_first")
        else _("(sequence, batch, features)")
    )
    if case.step.op.endswith("cell"):
        form = _("(batch, features)")
    text = _("{layer} reads its input as {layout}, and gets shape {shape}.")
    rule = say(text, layer=name_of(case.step), layout=form, shape=case.shape(case.x))
    edits = []
    if len(shape) == 4 and shape[1] == 1:
        edits = on_input(case, ".squeeze(1)", _("Remove the extra dim of size 1."))
    elif len(shape) == 1 and _number(case.step, "input_size") == 1:
        edits = on_input(case, ".unsqueeze(-1)", _("Add a feature dim of size 1."))
    return Diagnosis(rule, *edits)


def _returned_pair(case: Case) -> Diagnosis | None:
    failed = case.failed_step
    steps = [step for step in case.program.steps if step.error is None]
    step = next((s for s in reversed(steps) if s.op in _GIVE_PAIRS and s.layer), None)
    if step is None:
        return None
    call = case.program.code(step.span)
    if failed is not None:
        lists = [value for value in failed.arguments.values() if isinstance(value, list)]
        is_used = bool(lists) and step.outputs[0].id in [given.id for given in failed.inputs]
    else:
        parts = [case.code.receiver, *case.code.operands]
        targets = getattr(call.parent.node, "targets", ())
        names = [call.text, *(target.id for target in targets if isinstance(target, ast.Name))]
        is_used = any(part.text in names for part in parts if part)
    if not is_used:
        return None
    text = _("{layer} on {line} returns a pair, {pair}, and here the pair is used as one tensor.")
    pair = {
        "lstm": "(output, (h, c))",
        "lstm_cell": "(h, c)",
        "rnn": "(output, h)",
        "gru": "(output, h)",
    }
    form = code(pair.get(step.op, "(output, weights)"))
    rule = say(text, layer=name_of(step), line=case.where(step), pair=form)
    if any(
        each.layer.built_in == "Sequential" and each.span == step.span for each in case.calls(step)
    ):
        advice = _(
            "A `Sequential` passes the whole pair on, so this layer needs a `forward` of your own."
        )
        return Diagnosis([rule, advice])
    return Diagnosis(rule, call.append("[0]", _("Take the output, which comes first.")))


_INPUT = "must be equal to input_size|inconsistent input_size"

RULES = (
    Rule("state-pair", "", _state_pair),
    Rule("batch-first", _STATE, _batch_first),
    Rule("state-shape", _STATE, _state_shape),
    Rule("feature-axis", _INPUT, _feature_axis),
    Rule("in-features", _INPUT, _input_size),
    Rule("layer-rank", r"Expected input to be \dD or \dD", _rank),
    Rule("returned-pair", "tuple", _returned_pair),
)
