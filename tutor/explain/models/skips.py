"""Skip connections whose two paths have ended with different shapes."""

import ast

from ...i18n import _
from ...trace.model import Step, TensorState
from ..diagnosis import Case, Diagnosis, Rule, together
from ..program import Edit
from ..words import integers, listed, say
from . import history
from .building import constructor, enclosing
from .history import name_of, setting, spatial_dims, times

_MOST_NAMED = 3


def _paths(case: Case, a: TensorState, b: TensorState) -> tuple[TensorState, list[Step]]:
    """The tensor at which two paths part, and the steps of both from there that change a shape."""
    trails = [list(case.program.lineage(end)) for end in (a, b)]
    passed = [
        [end, *(s.inputs[0] for s in trail if s.inputs)]
        for end, trail in zip((a, b), trails, strict=True)
    ]
    others = [tensor.id for tensor in passed[1]]
    first = [place for place, tensor in enumerate(passed[0]) if tensor.id in others][:1].pop()
    fork = passed[0][first]
    steps = [*trails[0][:first][::-1], *trails[1][: others.index(fork.id)][::-1]]
    if not any(step.layer or step.op == "linear" or spatial_dims(step) for step in steps):
        raise LookupError("no layer is on either path")
    return fork, [step for step in steps if step.inputs[0].shape != step.outputs[0].shape]


def _story(case: Case, fork: TensorState, steps: list[Step]) -> str:
    text = _("{layer} ({line}) makes it {shape}")
    changes = [
        say(
            text, layer=name_of(step), line=history.line_of(case, step), shape=step.outputs[0].shape
        )
        for step in (steps if len(steps) <= _MOST_NAMED + 1 else steps[-_MOST_NAMED:])
    ]
    return say(
        _("The two paths part at shape {shape}; then {changes}."),
        shape=fork.shape,
        changes=listed(changes),
    )


def _unpadded(steps: list[Step]) -> list[tuple[Step, int]]:
    """The convolutions that lose a border, each with the padding that would keep it."""
    found = []
    for step in steps:
        if step.op.startswith("conv") and "transpose" not in step.op:
            gap = (integers(setting(step, "dilation")) or (1,))[0]
            reaches = {gap * (size - 1) for size in step.inputs[1].shape[2:]}
            padding = integers(setting(step, "padding", 0))
            if (
                len(reaches) == 1
                and padding
                and (reach := min(reaches)) % 2 == 0
                and reach != 2 * padding[0]
            ):
                found.append((step, reach // 2))
    return found


def _padded(case: Case, unpadded: list[tuple[Step, int]]) -> Edit | None:
    reason = _("Pad the convolutions, so that they keep the size.")
    return together(
        *(
            constructor(case, step).set("padding", str(padding), reason)
            if step.layer
            else case.program.code(step.span).add_argument(f"padding={padding}", reason)
            for step, padding in unpadded
        )
    )


def _sum(case: Case) -> Diagnosis | None:
    if case.step.op not in ("add", "add_") or len(case.x.shape) != len(case.step.inputs[1].shape):
        return None
    a, b = case.step.inputs
    fork, steps = _paths(case, a, b)
    text = _(
        "A skip connection adds two tensors of one shape, but {a} has {a_shape} and {b} has "
        "{b_shape}."
    )
    sentences = [
        say(text, a=a, b=b, a_shape=case.shape(a), b_shape=case.shape(b)),
        _story(case, fork, steps),
    ]
    if unpadded := _unpadded(steps):
        sentences.append(
            _("A convolution loses a border unless it is padded by half of its kernel.")
        )
    strided = any(max(integers(setting(step, "stride")) or (1,)) > 1 for step in steps)
    if any(map(spatial_dims, steps)):
        if strided or a.shape[1] != b.shape[1]:
            sentences.append(
                _(
                    "The shortcut needs the same change, as from a 1 × 1 convolution with that "
                    "stride."
                )
            )
    elif steps and all(step.op == "linear" for step in steps):
        sentences.append(
            _(
                "End the path with the width that it began with, or give the shortcut a linear "
                "layer."
            )
        )
    return Diagnosis(sentences, _padded(case, unpadded) or _projected(case, fork, steps))


def _projected(case: Case, fork: TensorState, steps: list[Step]) -> Edit | None:
    """A 1 × 1 convolution on a bare shortcut, in the words that made the other path."""
    if not steps or not all(
        s.layer and s.layer.built_in == f"Conv{spatial_dims(s)}d" for s in steps
    ):
        return None
    made = [constructor(case, step) for step in steps]
    shortcut = (
        case.operand(case.place_of(lambda given: given.id == fork.id))
        if fork.id in [x.id for x in case.step.inputs]
        else None
    )
    owner, last = enclosing(case.code, ast.ClassDef), made[-1].code.statement
    if (
        not shortcut
        or not owner
        or "shortcut" in owner.text
        or not isinstance(last.node, ast.Assign)
    ):
        return None
    sizes = [
        made[0].argument("in_channels").code.text,
        made[-1].argument("out_channels").code.text,
        "1",
    ]
    strides = [each.argument("stride").code for each in made]
    stride = " * ".join(each.text for each in strides if each.text not in ("", "1"))
    kind = made[-1].code.text.partition("(")[0]
    line = f"self.shortcut = {kind}({', '.join([*sizes, *[f'stride={stride}'][: bool(stride)]])})"
    reason = _("Give the shortcut a 1 × 1 convolution.")
    indent = case.program.syntax.indent(last.node.lineno)
    return together(
        last.replace(f"{last.text}\n{indent}{line}", reason),
        shortcut.replace(f"self.shortcut({shortcut.text})", reason),
    )


def _halves_odd(step: Step) -> bool:
    count = spatial_dims(step)
    sizes = zip(step.inputs[0].shape[-count:], step.outputs[0].shape[-count:], strict=False)
    return bool(count) and any(old % 2 and abs(2 * new - old) == 1 for old, new in sizes)


def _join(case: Case) -> Diagnosis | None:
    parts, dim = case.step.inputs, int(case.found[1])
    a, b = parts[0], parts[int(case.found[2])]
    if (
        len(a.shape) < 3
        or a.shape[0] != b.shape[0]
        or not history.windows_behind(case, a) + history.windows_behind(case, b)
    ):
        return None
    shapes = {"a": a, "b": b, "a_shape": case.shape(a), "b_shape": case.shape(b)}
    if a.shape[2:] == b.shape[2:]:
        text = _(
            "{a} {a_shape} and {b} {b_shape} differ in their channels, but `cat` joins along dim "
            "{dim}. "
            "Channels are joined with `dim=1`."
        )
        reason, call = _("Join the channels."), case.code
        written = call.keyword("dim") or next(iter(call.arguments[1:]), call.at(None))
        return Diagnosis(
            say(text, dim=dim, **shapes),
            written.replace("1", reason) or call.add_argument("dim=1", reason),
        )
    if dim != 1:
        return None
    text = _(
        "To join their channels, {a} {a_shape} and {b} {b_shape} need the same size, not {first} "
        "and {second}."
    )
    fork, steps = _paths(case, a, b)
    sentences = [
        say(text, first=times(a.shape[2:]), second=times(b.shape[2:]), **shapes),
        _story(case, fork, steps),
    ]
    halved = any(map(_halves_odd, steps))
    if unpadded := _unpadded(steps):
        sentences.append(
            _("A convolution loses a border unless it is padded by half of its kernel.")
        )
    elif halved:
        sentences.append(_("An odd size does not come back when it is halved and doubled."))
    return Diagnosis(sentences, _padded(case, unpadded), _resized(case, fork) if halved else None)


def _resized(case: Case, fork: TensorState) -> Edit | None:
    sizes = [part.shape[2:] for part in case.step.inputs]
    if len(sizes) != 2 or fork.shape[2:] not in sizes:
        return None
    kept = sizes.index(fork.shape[2:])
    skip, other = case.operand(kept), case.operand(1 - kept)
    names = {full: name for name, full in case.program.imported.items()}
    functional = names.get("torch.nn.functional", f"{case.program.torch}.nn.functional")
    text = f"{functional}.interpolate({other.text}, size={skip.atom}.shape[2:])"
    return other.replace(text, _("Resize the path that came back up to the size of the skip."))


RULES = (
    Rule("skip-shape", "must match the (size of tensor b|existing size)|broadcast shape", _sum),
    Rule("skip-shape", r"match except in dimension (\d+).* tensor number (\d+)", _join),
)
