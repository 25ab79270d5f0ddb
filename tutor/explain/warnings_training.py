"""Warnings about the order of a training loop, and about the states that it keeps."""

import ast
import re
from collections.abc import Iterator

from ..i18n import _
from ..trace.model import Lapse, Span
from . import gradients, words
from .clues import LOOPS, callee
from .flow import is_loss
from .suspicion import Finding, Run, RunCheck
from .words import say

_FEW = 5
_COPYING = ("deepcopy", "save", "load_state_dict", "print")


def _lapses(run: Run, kind: str) -> Iterator[Lapse]:
    return (lapse for lapse in run.training.lapses if lapse.kind == kind)


def _method(run: Run, span: Span, name: str) -> str:
    """A call of another method of the optimizer that is used at `span`."""
    owner = run.program.code(span).receiver.text
    is_optimizer = owner and "scaler" not in owner.lower()
    return words.code(f"{owner}.{name}()" if is_optimizer else f"{name}()")


def _uncalled(run: Run, name: str) -> ast.Attribute | None:
    """A statement such as `optimizer.step`, without its brackets."""
    for node in run.clues.nodes:
        match node:
            case ast.Expr(ast.Attribute(attr=attr) as method) if attr == name:
                return method
    return None


def _without_brackets(run: Run, method: ast.Attribute, step: int | None) -> Finding:
    text = _("{method} has no brackets, so it is never called. Write {fix}.")
    written = run.clues.text(method)
    text = say(text, method=words.code(written), fix=words.code(f"{written}()"))
    return Finding(text, run.clues.span(method), step)


def _missing_zero_grad(run: Run) -> Iterator[Finding]:
    for lapse in _lapses(run, "uncleared"):
        if lapse.backward is None or gradients.are_cleared_by_hand(run):
            continue
        place = run.place(lapse.step)
        if method := _uncalled(run, "zero_grad"):
            yield _without_brackets(run, method, place)
            continue
        text = _(
            "The gradients were not cleared after the last `step`, so `backward` added to them, "
            "and the `step` on {line} used the old ones again. "
            "Call {fix} before the first `backward` of each update."
        )
        fix = _method(run, lapse.step, "zero_grad")
        yield Finding(say(text, line=run.where(lapse.step.line), fix=fix), lapse.backward, place)


def _misplaced_zero_grad(run: Run) -> Iterator[Finding]:
    for lapse in run.training.lapses:
        if lapse.kind not in ("wiped", "discarded") or not (lapse.cause and lapse.backward):
            continue
        clearing, step, backward = map(run.clues.node, (lapse.cause, lapse.step, lapse.backward))
        conditions = run.clues.around(clearing, ast.If)
        # Clearing gradients that have gone wrong is a way to skip an update.
        tests = [ast.unparse(each.test) for each in conditions if isinstance(each, ast.If)]
        if any(re.search("nan|finite|inf|norm|skip", test, re.IGNORECASE) for test in tests):
            continue
        lines = {"backward": run.where(lapse.backward.line), "step": run.where(lapse.step.line)}
        span = lapse.cause
        is_alongside = run.clues.function(step) is run.clues.function(backward)
        outside = set(run.clues.around(backward, *LOOPS)) - set(run.clues.around(step, *LOOPS))
        if lapse.kind == "discarded":
            # Clearing once an epoch drops only the few passes that were left over.
            loop = run.clues.around(backward, *LOOPS)[:1]
            is_each_turn = loop == run.clues.around(clearing, *LOOPS)[:1]
            if not (is_each_turn and _is_waste(run, step, is_outside=bool(outside))):
                continue
        if lapse.kind == "discarded" and is_alongside and outside:
            text = _(
                "`zero_grad` runs in every turn of this loop, but the `step` on {step} runs "
                "only after it, so only the last turn's gradients are used. "
                "Move `step` into the loop."
            )
        elif lapse.kind == "discarded":
            text = _(
                "This `zero_grad` clears gradients that no `step` has used, so the `step` on "
                "{step} sees only the last `backward`. To add up several, clear only after `step`."
            )
        elif is_alongside and lapse.cause.line <= lapse.step.line < lapse.backward.line:
            span = lapse.step
            text = _(
                "This `step` runs after `zero_grad` and before the `backward` on {backward}, "
                "so it has no gradients to use. Move it after `backward`."
            )
        else:
            text = _(
                "This `zero_grad` wipes the gradients from {backward} before the `step` on "
                "{step} can use them, so nothing is learned. "
                "Move it before the first `backward` of each update."
            )
        yield Finding(say(text, **lines), span, run.place(span))


def _is_waste(run: Run, step: ast.AST | None, *, is_outside: bool) -> bool:
    """Whether passes were to be added up, rather than used by hand, or skipped for a reason."""
    tests = (each.test for each in run.clues.around(step, ast.If) if isinstance(each, ast.If))
    counts = any(re.search("%|accum", ast.unparse(test)) for test in tests)
    return (is_outside or counts) and not gradients.are_applied_by_hand(run)


def _missing_step(run: Run) -> Iterator[Finding]:
    training, clues = run.training, run.clues
    waiting = [p for p in training.parameters if p.has_gradient and not (p.stepped or p.changed)]
    if training.updates:
        waiting = [parameter for parameter in waiting if parameter.held]
    if not waiting or not clues.optimizers or gradients.are_applied_by_hand(run):
        return
    passes = [n for n, step in enumerate(run.steps) if step.op == "backward"]
    if passes and (method := _uncalled(run, "step")):
        yield _without_brackets(run, method, passes[0])
        return
    if run.trace.failures and clues.calls("step"):
        return
    # A pass or two, or a loop that shows its gradients, is there to be looked at.
    spans = [run.steps[n].span for n in passes]
    repeated = [n for n in passes if spans.count(run.steps[n].span) > 1]
    is_training = training.updates or (training.passes > _FEW and any(map(is_loss, run.steps)))
    if not repeated or ("grad" in clues.attributes and not is_training):
        return
    ids = {parameter.id for parameter in waiting}
    clearing = (step for step in run.steps if step.op == "zero_grad" and step.inputs)
    own = next((step for step in clearing if any(x.id in ids for x in step.inputs)), None)
    text = _(
        "`backward` fills the gradients of {names}, but their optimizer's `step` never runs, "
        "so they never change. Call it after `backward`."
    )
    names = words.listed(map(words.code, gradients.owners(waiting)))
    later = (n for n in repeated if own and run.steps[n].span.line > own.span.line)
    place = next(later, repeated[0])
    yield Finding(say(text, names=names), run.steps[place].span, place)


def _missing_backward(run: Run) -> Iterator[Finding]:
    if run.training.passes or any(p.has_gradient for p in run.training.parameters):
        return
    for lapse in _lapses(run, "no-pass"):
        place = run.place(lapse.step)
        made = (out for step in run.steps[:place] for out in step.outputs)
        # With no loss, the loop only shows a schedule of learning rates.
        if run.trace.failures or not any(out.grad_fn and out.numel == 1 for out in made):
            continue
        if method := _uncalled(run, "backward"):
            yield _without_brackets(run, method, place)
            continue
        text = _(
            "No `backward` ever runs, so `step` has no gradients and changes nothing. "
            "Call `backward` on the loss first."
        )
        yield Finding(text, lapse.step, place)


def _kept_state_dict(run: Run) -> Iterator[Finding]:
    for lapse in _lapses(run, "kept-state"):
        call = run.clues.node(lapse.cause)
        if not isinstance(call, ast.Call) or callee(call) != "state_dict":
            continue
        if _is_kept_for_later(run, call, lapse.step):
            text = _(
                "`state_dict()` shares memory with the model, so the `step` on {line} "
                "changes what is kept here too. To keep these values, write {fix}."
            )
            fix = words.code(f"copy.deepcopy({ast.unparse(call)})")
            text = say(text, line=run.where(lapse.step.line), fix=fix)
            yield Finding(text, run.clues.span(call), run.place(lapse.step))


def _is_kept_for_later(run: Run, call: ast.Call, update: Span) -> bool:
    """Whether it is read after more training, as if it still held the old values."""
    clues = run.clues
    if any(callee(outer) in _COPYING for outer in clues.around(call, ast.Call)):
        return False
    statement = run.program.code(clues.span(call)).statement.node
    if isinstance(statement, ast.Expr):
        return callee(statement.value) == "append"
    if isinstance(statement, ast.Return):
        name = getattr(clues.function(call), "name", "")
        return any(_is_collected(run, caller) for caller in clues.calls(name))
    if not isinstance(statement, ast.Assign):
        return False
    target = clues.target(call) or statement.targets[0]
    is_one_of_many = isinstance(target, ast.Subscript) and isinstance(target.slice, ast.Name)
    name = ast.unparse(target.value if isinstance(target, ast.Subscript) else target)
    if re.search("ema|live|shadow|current", name, re.IGNORECASE):
        return False
    reads = [
        node
        for node in clues.nodes
        if isinstance(node, ast.Name | ast.Attribute)
        and isinstance(node.ctx, ast.Load)
        and ast.unparse(node) == name
        and _reads_values(run, node)
    ]
    loops = clues.around(call, *LOOPS)
    rebound = (v.lineno for v in clues.values(target) if v.lineno > call.lineno)
    end = min(
        (n for n in rebound if not loops or n > (getattr(loops[0], "end_lineno", 0))), default=None
    )
    if end and isinstance(target, ast.Name):
        reads = [node for node in reads if node.lineno <= end]
    # An early stopper keeps it on `self`, for another method to restore.
    is_read_elsewhere = any(clues.function(node) is not clues.function(call) for node in reads)
    if clues.function(call) and isinstance(target, ast.Attribute) and is_read_elsewhere:
        return True
    if not loops:
        trainers = [n.lineno for n in clues.nodes if isinstance(n, (*LOOPS, ast.Call))]
        is_direct = clues.function(clues.node(update)) is clues.function(call)
        between = [update.line] if is_direct else trainers
        return any(call.lineno < line < node.lineno for node in reads for line in between)
    is_chosen = any(loops[0] in clues.around(c, *LOOPS) for c in clues.around(call, ast.If))
    for node in reads:
        if loops[0] not in clues.around(node, *LOOPS):
            if (is_chosen or is_one_of_many) and node.lineno > call.lineno:
                return True
        elif call.lineno < update.line < node.lineno:
            return True
    return False


def _is_collected(run: Run, call: ast.Call) -> bool:
    outer = run.program.syntax.parent(call)
    return isinstance(outer, ast.ListComp | ast.DictComp) or callee(outer) == "append"


def _reads_values(run: Run, node: ast.expr) -> bool:
    """False for a look at its keys or shapes, which never change."""
    code = run.program.code(run.clues.span(node))
    if re.search(r"\.shape|\.size\(|\.numel\(", code.statement.text):
        return False
    match code.parent.node:
        case ast.Attribute(attr=method):
            return method in ("items", "values")
        case ast.Call() as call:
            return callee(call) not in ("len", "list", "sorted", "set", "type")
    return not isinstance(code.parent.node, ast.If | ast.For | ast.Compare | ast.UnaryOp | None)


CHECKS = (
    RunCheck("missing-zero-grad", None, _missing_zero_grad),
    RunCheck("misplaced-zero-grad", None, _misplaced_zero_grad),
    RunCheck("missing-step", None, _missing_step),
    RunCheck("missing-backward", None, _missing_backward),
    RunCheck("kept-state-dict", None, _kept_state_dict),
)
