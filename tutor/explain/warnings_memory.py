"""Warnings about writes that miss their target or reach too far, and about lost results."""

import ast
import re
from itertools import takewhile

from ..i18n import _
from ..trace.model import Step, TensorState
from ..trace.window import CELL_BUDGET, kept_elements
from . import layouts, words
from .program import Code
from .suspicion import Check, Moment
from .words import say

_MAY_LOOK_LIKE_VIEWS = frozenset(
    {"getitem", "reshape", "flatten", "ravel", "contiguous", "index_select", "masked_select"}
)
_SOUND_IN_PLACE = frozenset(
    {"add", "sub", "mul", "div", "clamp", "abs", "round", "sort", "masked_fill", "scatter"}
    | {"scatter_add", "index_add", "index_fill"}
)
_CELL_MARK = re.compile(r"#\s*(%%|In\s*\[|COMMAND -|<codecell>)|#{20}|\"{3}")


def _slots(tensor: TensorState) -> set[int]:
    return set(map(tensor.slot, kept_elements(tensor.shape)))


def _written(step: Step) -> set[int]:
    return {write.slot for write in step.writes}


def _views_behind(at: Moment) -> list[Step]:
    """The views through which the tensor written to was reached, nearest first."""
    return list(takewhile(lambda step: step.effect == "view", at.program.lineage(at.out)))


def _is_statement(call: Code) -> bool:
    return isinstance(call.parent.node, ast.Expr)


def _write_to_copy(at: Moment) -> str | None:
    if at.step.effect != "write" or not (at.step.op == "setitem" or _is_statement(at.code)):
        return None
    views = _views_behind(at)
    copy = at.program.maker(views[-1].inputs[0] if views else at.out)
    if copy is None or copy.effect != "copy" or copy.op not in _MAY_LOOK_LIKE_VIEWS:
        return None
    original = copy.inputs[0]
    if not at.is_in_statement(copy) and not _is_never_read(at, original, copy):
        return None
    text = _(
        "{copy} is a copy, not a view, so this write lands in the copy and {x} does not change. "
        "Write through one index on {x} itself."
    )
    return say(text, copy=copy.outputs[0], x=original)


def _is_never_read(at: Moment, original: TensorState, copy: Step) -> bool:
    """Whether the program goes on with the original, and never looks at the copy again."""
    name = copy.outputs[0].label
    if at.is_inside(ast.For, ast.While) or copy.scope != at.step.scope or at.step.aliases:
        return False
    only_here = sum(isinstance(use.ctx, ast.Load) for use in at.program.mentions.get(name, ())) == 1
    return only_here and at.out.label == name and bool(at.later_uses(original.label))


def _swap_through_views(at: Moment) -> str | None:
    step = at.step
    if step.op != "setitem" or len(step.inputs) < 2:
        return None
    value = step.inputs[-1]
    maker = at.program.maker(value)
    if value.storage != at.out.storage or maker is None:
        return None
    since = takewhile(lambda other: other is not maker, reversed(at.since_folded_write))
    first = next((other for other in since if other.effect == "write"), None)
    if first is None or first.op != "setitem" or first.inputs[-1].storage != value.storage:
        return None
    there, back = _written(first), _written(step)
    if not there or there == back or there != _slots(value) or back != _slots(first.inputs[-1]):
        return None
    text = _(
        "{value} is a view, and the first half of this swap has already overwritten it, "
        "so both places end up equal. Keep its values with `clone()`."
    )
    return say(text, value=value)


def _write_to_expanded(at: Moment) -> str | None:
    if at.step.effect != "write" or not at.step.writes:
        return None
    through = [at.out, *(view.inputs[0] for view in _views_behind(at))]
    expanded = next(filter(layouts.repeating_dims, through), None)
    # Filling all of it does just what it seems to do.
    if expanded is None or (expanded.id == at.out.id and at.step.op in ("fill_", "zero_")):
        return None
    text = _(
        "{x} has stride 0 on {dims}, so each slot written here shows at several positions. "
        "For separate elements, `clone()` it first."
    )
    return say(text, x=expanded, dims=words.dims_text(layouts.repeating_dims(expanded)))


def _write_to_detached(at: Moment) -> str | None:
    if at.step.effect != "write":
        return None
    detach = next((view for view in _views_behind(at) if view.op == "detach"), None)
    if detach is None or at.is_in_statement(detach):
        return None
    if "detach" not in at.program.code(detach.span).text:
        return None  # `Variable(x)` detaches too, and is meant to share.
    original = [alias for alias in at.step.aliases if alias.id == detach.inputs[0].id]
    if not original:
        return None
    text = _(
        "`detach` does not copy, so this write to {detached} changes {x} as well. "
        "For a separate tensor, write `detach().clone()`."
    )
    return say(text, detached=detach.outputs[0], x=original[0])


def _repeated_indices(at: Moment) -> str | None:
    step = at.step
    if step.op != "setitem" or not isinstance(at.code.node, ast.AugAssign):
        return None
    picked, distinct = step.inputs[-1], len(step.writes)
    small = all(storage.size <= CELL_BUDGET for storage in step.storages)
    if (
        not (small and at.out.computed)
        or picked.storage == at.out.storage
        or picked.numel <= distinct
    ):
        return None
    text = _(
        "The index picks {picked} but reaches only {distinct} of {x}, "
        "and each slot is updated once however often it is named. "
        "To count every repeat, use `index_add_`, or `index_put_` with `accumulate=True`."
    )
    return say(text, picked=words.elements(picked.numel), distinct=words.slots(distinct), x=at.out)


def _same_tensor_collected(at: Moment) -> str | None:
    step = at.step
    if step.family != "join" or len(step.inputs) < 2 or len({x.id for x in step.inputs}) > 1:
        return None
    name = at.code.operands[0].text
    appended = [
        use.lineno
        for use in at.program.mentions.get(name, ())
        if at.code.at(use).parent.text == f"{name}.append"
    ]
    writes = [s for s in at.earlier if s.effect == "write" and s.outputs[0].id == at.x.id]
    folded = sum(s.folded.writes for s in (*at.earlier, step) if s.folded) if writes[1:] else 0
    if not appended or len(writes) + folded < len(step.inputs) - 1:
        return None
    text = _(
        "Every item of {items} is one and the same tensor, which was changed in place, "
        "so they all show its last values. Append a `clone()` on {line}."
    )
    return say(text, items=words.code(name), line=at.run.where(appended[0]))


def _discarded_result(at: Moment) -> str | None:
    step, call = at.step, at.code
    if not isinstance(call.node, ast.Call) or not _is_statement(call) or step.op.endswith("_"):
        return None
    if step.family not in ("view", "copy") and step.op not in _SOUND_IN_PLACE:
        return None
    # Inside `try` or `with`, a bare call is usually there to see whether it raises.
    if step.effect in ("write", "read") or at.is_inside(ast.Try, ast.With):
        return None
    name = call.receiver.text
    # A module's methods, such as `to`, change it in place.
    if not step.inputs or step.inputs[0].label != name or _ends_cell(at):
        return None
    # In a notebook or a console, a bare expression is there to be shown, and so is the next one.
    uses = [use for use in at.later_uses(name) if not _is_shown(use)]
    if not uses:
        return None
    text = _(
        "{op} returns its result and leaves {x} as it is, and nothing keeps that result. "
        "To keep it, write {fix}."
    )
    kept = at.program.syntax.label(call.node) + ".values" * (step.op == "sort")
    return say(text, op=words.code(step.op), x=words.code(name), fix=words.code(f"{name} = {kept}"))


def _ends_cell(at: Moment) -> bool:
    """Whether a notebook shows this statement's value, or would before it became a script."""
    statement, body = at.code.statement.node, at.program.syntax.tree.body
    if statement is None or statement not in body[:-1]:
        return False
    end, following = statement.end_lineno or 0, body[body.index(statement) + 1].lineno
    if at.run.trace.locate(end) != at.run.trace.locate(following):
        return True
    return any(_CELL_MARK.match(at.run.clues.line(line)) for line in range(end + 1, following))


def _is_shown(use: Code) -> bool:
    statement = use.statement
    return isinstance(statement.node, ast.Expr) and statement.text.startswith(use.text)


def _size_for_value(at: Moment) -> str | None:
    step = at.step
    if not step.op.endswith("Tensor") or not at.out.values or set(at.out.values) != {None}:
        return None
    filled = any(s.effect == "write" and s.outputs[0].storage == at.out.storage for s in at.later)
    if len(at.out.shape) != 1 or filled:
        return None
    text = _(
        "{call} makes {slots} that hold leftovers, not the number {size}. "
        "For that number, write `torch.tensor({size})`."
    )
    size = at.out.numel
    return say(text, call=words.code(f"{step.op}({size})"), slots=words.slots(size), size=size)


def _uninitialised(at: Moment) -> str | None:
    step = at.step
    if step.family not in ("elementwise", "reduce", "scan", "matmul"):
        return None
    # These need not read what they are given.
    if step.op.startswith(("where", "masked_fill", "fill", "zero")):
        return None
    target = words.tensor_argument(step, step.arguments.get("out"))
    unset = [given for given in step.inputs if given is not target and None in given.values]
    if not unset:
        return None
    text = _(
        "Some elements of {x} were never written, so {op} computes with leftovers that change "
        "from run to run. Start from `torch.zeros` instead."
    )
    return say(text, x=unset[0], op=words.code(step.op))


CHECKS = (
    Check("write-to-copy", "indexing-always-views", _write_to_copy),
    Check("swap-through-views", "indexing-copies", _swap_through_views),
    Check("write-to-expanded", "expand-copies", _write_to_expanded),
    Check("write-to-detached", "detach-copies", _write_to_detached),
    Check("repeated-indices", "repeated-indices-add", _repeated_indices),
    Check("same-tensor-collected", None, _same_tensor_collected),
    Check("discarded-result", "methods-mutate", _discarded_result),
    Check("size-for-value", "tensor-constructor", _size_for_value),
    Check("uninitialised", None, _uninitialised),
)
