"""Warnings about what a loss is given, and about what becomes of it."""

import ast
from collections.abc import Iterator

from ..i18n import _
from ..trace.model import Step
from . import words
from .clues import LOOPS, callee
from .flow import is_loss, rearranges
from .suspicion import Check, Finding, Moment, Run, RunCheck
from .words import say


def _source(at: Moment) -> Step | None:
    """The step that computed the numbers in the first input."""
    return next((step for step in at.program.lineage(at.x) if not rearranges(step)), None)


def _softmax_twice(at: Moment) -> Finding | None:
    if at.step.op not in ("cross_entropy", "softmax", "log_softmax"):
        return None
    first = _source(at)
    if first is None or first.op != "softmax":
        return None
    if at.step.op == "softmax" and first.dims != at.step.dims:
        return None
    text = _(
        "{op} on {line} applies softmax itself, and {x} has been through this one already. "
        "Twice over, it flattens the scores. Leave this one out, and give it the raw scores."
    )
    return _about_first(at, first, text)


def _sigmoid_twice(at: Moment) -> Finding | None:
    first = _source(at) if at.step.op == "binary_cross_entropy_with_logits" else None
    if first is None or first.op != "sigmoid":
        return None
    text = _(
        "{op} on {line} applies sigmoid itself, and {x} has been through this one already, "
        "so no probability can fall below 0.5. Leave this one out, and give it the raw scores."
    )
    return _about_first(at, first, text)


def _about_first(at: Moment, first: Step, text: str) -> Finding:
    op = words.code(at.step.layer.type if at.step.layer else at.step.op)
    x = words.code(at.program.operand(at.step, 0).text or at.x.label)
    return Finding(
        say(text, op=op, x=x, line=at.run.where(at.step.span.line)), at.run.origin(first)
    )


def _missing_log(at: Moment) -> str | None:
    step = at.step
    # Unreduced, it is also a way to pick each sample's entry.
    first = _source(at) if step.op == "nll_loss" and not at.out.shape else None
    if first is None or first.op not in ("softmax", "linear"):
        return None
    if first.op == "softmax":
        text = _(
            "{op} takes log-probabilities, and got probabilities from the softmax on {line}. "
            "Use `log_softmax` there."
        )
    else:
        text = _(
            "{op} takes log-probabilities, and got raw scores from {line}, so the loss can "
            "fall for ever. Use cross-entropy, which takes raw scores."
        )
    op = words.code(step.layer.type if step.layer else step.op)
    return say(text, op=op, line=at.run.where(at.run.origin(first).line))


def _summed_graphs(run: Run) -> Iterator[Finding]:
    if run.training.passes:
        yield from _running_totals(run)
        yield from _collected(run)


def _running_totals(run: Run) -> Iterator[Finding]:
    sums = [n for n, s in enumerate(run.steps) if s.op in ("add", "add_") and _is_scalar(s)]
    for span in dict.fromkeys(run.steps[n].span for n in sums):
        total, term = _total_and_term(run.clues.node(span), run)
        places = [n for n in sums if run.steps[n].span == span]
        if total is None or term is None or len(places) < 2:
            continue
        if any(run.flow.backward_after(n) is not None for n in places) or _is_used(run, total):
            continue
        if _adds_a_loss(run, places[1]):
            text = _(
                "{total} adds up each turn's loss with its autograd graph, so all those graphs "
                "stay in memory, and no `backward` needs them. Add {fix} instead."
            )
            fix = words.code(f"{run.program.code(span).at(term).atom}.detach()")
            yield Finding(say(text, total=words.code(ast.unparse(total)), fix=fix), span, places[0])


def _is_scalar(step: Step) -> bool:
    return bool(step.outputs) and step.outputs[0].numel == 1 and bool(step.outputs[0].grad_fn)


def _total_and_term(node: ast.AST | None, run: Run) -> tuple[ast.expr | None, ast.expr | None]:
    """Of `total += term` or `total = total + term`."""
    if isinstance(node, ast.AugAssign):
        return node.target, node.value
    total = run.clues.target(node)
    if isinstance(node, ast.BinOp) and total is not None:
        for old, term in ((node.left, node.right), (node.right, node.left)):
            if ast.unparse(old) == ast.unparse(total):
                return total, term
    return None, None


def _is_used(run: Run, total: ast.expr) -> bool:
    """Whether a pass that the trace does not hold may start from it."""
    if run.trace.error or run.trace.unrecorded:
        return True
    passes = run.clues.calls("backward", "grad")
    name = ast.unparse(total)
    return any(ast.unparse(part) == name for call in passes for part in ast.walk(call))


def _adds_a_loss(run: Run, place: int) -> bool:
    for given in run.steps[place].inputs:
        for origin in run.flow.before(given, lambda step: step.op in ("mul", "div")):
            step = run.steps[origin]
            users = run.flow.users(step.outputs[0].id)
            if is_loss(step) or any(run.steps[n].op == "backward" for n in users):
                return True
    return False


def _collected(run: Run) -> Iterator[Finding]:
    """`losses.append(loss)` is no step, but the pass from `loss` beside it is."""
    passes = {s.span: n for n, s in reversed(list(enumerate(run.steps))) if s.op == "backward"}
    for span, place in passes.items() if run.training.passes > 1 else ():
        loss = run.program.code(span).receiver.node
        loops = run.clues.around(loss, *LOOPS)
        if not isinstance(loss, ast.Name) or not loops:
            continue
        # After `loss = loss.item()`, the name no longer holds the graph.
        if any(
            callee(v) in ("item", "detach", "float") or "data" in ast.unparse(v).split(".")
            for v in run.clues.values(loss)
        ):
            continue
        for call in run.clues.calls("append"):
            is_beside = loops[-1] in run.clues.around(call, *LOOPS)
            if is_beside and [ast.unparse(given) for given in call.args] == [loss.id]:
                if not _is_same_value(run, loss, call):
                    continue
                text = _(
                    "This keeps each turn's {loss} with its autograd graph, so all those graphs "
                    "stay in memory. Append {fix} instead."
                )
                fix = words.code(f"{loss.id}.detach()")
                text = say(text, loss=words.code(loss.id), fix=fix)
                yield Finding(text, run.clues.span(call), place)


def _is_same_value(run: Run, loss: ast.Name, other: ast.expr) -> bool:
    first, last = sorted((loss.lineno, other.lineno))
    return not any(first < value.lineno <= last for value in run.clues.values(loss))


CHECKS: tuple[Check | RunCheck, ...] = (
    Check("softmax-twice", None, _softmax_twice),
    Check("sigmoid-twice", None, _sigmoid_twice),
    Check("missing-log", None, _missing_log),
    RunCheck("summed-graphs", None, _summed_graphs),
)
