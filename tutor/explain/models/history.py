"""Where a tensor's shape came from, in words, and edits to what a layer is given."""

import ast
import re
from math import prod

from ...i18n import _
from ...trace.model import Step, TensorState
from ..diagnosis import Case, Diagnosis
from ..program import Code, Edit
from ..words import code, say
from .building import callee, constructor, enclosing

WINDOWS = re.compile(r"(conv|conv_transpose|(?:adaptive_)?(?:max|avg|lp)_pool)([123])d\w*")
RECURRENT = ("rnn", "gru", "lstm", "rnn_cell", "gru_cell", "lstm_cell")
RESHAPES = ("flatten", "view", "reshape")
_MOST_STAGES = 6


def name_of(step: Step) -> str:
    """A step's layer, or else its function."""
    if step.layer is None:
        return code(step.op)
    # One that is made on the spot is called by all of its arguments.
    return code(step.layer.type if "(" in step.layer.name else step.layer.name)


def setting(step: Step, name: str, otherwise: object = None) -> object:
    given = step.layer.settings if step.layer else step.arguments
    return given.get(name, otherwise)


def member(step: Step, name: str) -> TensorState:
    """The tensor that an argument or a parameter is."""
    return step.inputs[int(step.arguments[name]["tensor"])]


def times(sizes: tuple[int, ...]) -> str:
    return " × ".join(map(str, sizes))


def product(sizes: tuple[int, ...]) -> str:
    """Such as "16 × 5 × 5 = 400"."""
    return f"{times(sizes)} = {prod(sizes)}" if len(sizes) > 1 else times(sizes)


def spatial_dims(step: Step) -> int:
    """How many dims a convolution or a pooling slides along; 0 for any other step."""
    found = WINDOWS.fullmatch(step.op)
    return int(found[2]) if found else 0


def shaper(case: Case, tensor: TensorState) -> Step | None:
    """The last step that gave a tensor its shape, passing over activations and the like."""
    for step in case.program.lineage(tensor):
        keeps = step.inputs and step.outputs and step.inputs[0].shape == step.outputs[0].shape
        if not keeps or step.op in ("linear", *RECURRENT) or step.op.startswith("conv"):
            return step
    return None


def windows_behind(case: Case, tensor: TensorState) -> list[Step]:
    """The convolutions and poolings that a tensor has just been through, latest first."""
    found = []
    for step in case.program.lineage(tensor):
        if not step.inputs or len(step.inputs[0].shape) != len(tensor.shape):
            break
        if spatial_dims(step) or step.op in ("interpolate", "upsample"):
            found.append(step)
        elif step.inputs[0].shape[2:] != step.outputs[0].shape[2:]:
            break
    return found


def stages(case: Case, tensor: TensorState) -> str:
    """How the sizes of an image came to be what they are."""
    steps = windows_behind(case, tensor)
    count = max(map(spatial_dims, steps), default=0)
    changes = [s for s in steps if s.inputs[0].shape[-count:] != s.outputs[0].shape[-count:]]
    if not count or not changes:
        return ""
    shown = changes[:_MOST_STAGES][::-1]
    chain = [times(changes[-1].inputs[0].shape[-count:]), *["…"][: len(changes) > len(shown)]]
    chain += [f"{times(step.outputs[0].shape[-count:])} ({name_of(step)})" for step in shown]
    return say(_("On the way the size went {chain}."), chain=" → ".join(chain))


def made_on(case: Case, step: Step) -> str:
    made = constructor(case, step)
    if not made:
        return ""
    facts = {"layer": name_of(step), "line": case.where(made.code)}
    if made.shared_by:
        text = _("{layer} is made on {line}, by the call on {call}.")
        return say(text, call=case.where(made.shared_by), **facts)
    return say(_("{layer} is made on {line}."), **facts)


def as_written(case: Case, step: Step) -> str:
    """As `name_of`, but an operator or an index is quoted, since `gt` is not what was typed."""
    node = case.program.code(step.span).node
    is_quoted = isinstance(node, ast.expr) and not isinstance(node, ast.Call)
    return code(case.program.syntax.label(node)) if node and is_quoted else name_of(step)


def origin(case: Case, tensor: TensorState, dim: int) -> Step | None:
    """The step that brought in an axis of a tensor."""
    axis = case.axes(tensor)[dim]
    having = (s for s in case.program.steps if any(axis in case.axes(out) for out in s.outputs))
    return next(having, None)


def line_of(case: Case, step: Step) -> str:
    """Where a step's layer is made, which is where its sizes are written; or else the step."""
    return case.where(constructor(case, step).code or step)


def wrong_size(case: Case, sentence: str, name: str, dim: int, *edits: Edit | None) -> Diagnosis:
    """A layer was made for another size than it gets along `dim`. `name` is its setting."""
    size, source = case.x.shape[dim], origin(case, case.x, dim)
    made, text, cause = constructor(case, case.step), str(size), ""
    if source is not None:
        cause = say(
            _("The {size} comes from {source}, on {line}."),
            size=size,
            source=as_written(case, source),
            line=line_of(case, source),
        )
        if source.op == "cat":
            text = " + ".join(str(part.shape[dim]) for part in source.inputs)
            adds = _("`cat` on {line} adds the sizes up: {terms} = {size}.")
            cause = say(adds, line=case.where(source), terms=text, size=size)
        maker = constructor(case, source)
        for output in ("out_features", "out_channels", "embedding_dim", "hidden_size"):
            written = maker.argument(output).code
            scopes = (enclosing(each, ast.FunctionDef) for each in (written, made.code))
            if written and setting(source, output) == size and len(set(scopes)) == 1:
                # In a loop, the same words need not have the same value.
                is_looped = enclosing(written, ast.For | ast.ListComp)
                text = text if is_looped else written.text
        if setting(source, "bidirectional") and size == 2 * member(source, "weight_hh_l0").shape[1]:
            cause = say(
                _("{source} is bidirectional, so it gives 2 × {hidden} = {size} features."),
                source=name_of(source),
                hidden=size // 2,
                size=size,
            )
            if made.argument(name) and setting(case.step, name) == size // 2:
                text = f"2 * {made.argument(name).code.atom}"
    resized = made.argument(name).replace(text, resizing(case.step, size))
    return Diagnosis([sentence, cause, made_on(case, case.step)], *edits, resized)


def resizing(step: Step, size: object) -> str:
    return say(_("Make {layer} for the size that it gets, {size}."), layer=name_of(step), size=size)


def entrances(case: Case, tensor: TensorState) -> list[Code]:
    """The arguments by which a tensor went into the modules now running, outermost first."""
    found = []
    for call in case.calls(case.step):
        given = case.program.code(call.span).arguments
        around = case.trace.modules[call.parent] if case.trace and call.parent is not None else None
        is_written = around is None or around.span != call.span
        if given and is_written and call.inputs and call.inputs[0].id == tensor.id:
            found.append(given[0])
    if case.step.layer is None and case.x.id == tensor.id:
        found.append(case.operand(0))
    return found


def on_input(case: Case, method: str, reason: str, layer: str = "") -> list[Edit | None]:
    """Call a method on the failing layer's input; inside a `Sequential`, put `layer` before it."""
    edits = [given.append(method, reason) for given in entrances(case, case.x)]
    made = constructor(case, case.step).code
    if layer and callee(made.parent.node) == "Sequential" and made.node:
        prefix = made.text.partition(callee(made.node))[0]
        indent = case.program.syntax.indent(made.node.lineno)
        gap = f"\n{indent}" if len(indent) == made.node.col_offset else " "
        edits.insert(0, made.replace(f"{prefix}{layer},{gap}{made.text}", reason))
    return edits


def unbatched(case: Case, tensor: TensorState, rule: str) -> Diagnosis | None:
    """If a tensor went through convolutions as one sample, which they allow and others do not."""
    steps = [s for s in windows_behind(case, tensor) if s.op.startswith("conv")]
    if not steps or len(tensor.shape) != spatial_dims(steps[0]) + 1:
        return None
    sample = steps[-1].inputs[0]
    text = _(
        "{x} went into {first} on {line} with shape {shape}: one sample, with no batch dim. "
        "A convolution allows that, but later its channels are taken for the batch."
    )
    reason = _("Add a batch dim of size 1.")
    earlier = [step.inputs[0] for step in case.program.lineage(sample) if step.inputs]
    ways_in = [
        way
        for each in (*earlier[::-1], sample)
        for way in entrances(case, each)
        if len(each.shape) == len(sample.shape)
    ]
    first = {"first": name_of(steps[-1]), "line": case.where(ways_in[0] if ways_in else steps[-1])}
    name = code(ways_in[0].text if ways_in else sample.label)
    ways_in.append(case.program.operand(steps[-1], 0))
    return Diagnosis(
        [rule, say(text, x=name, shape=sample.shape, **first)],
        ways_in[0].append(".unsqueeze(0)", reason),
    )
