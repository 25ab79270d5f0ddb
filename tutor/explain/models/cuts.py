"""Gradients that are not there: where the graph was cut, or why it never began."""

from ...i18n import _
from ...trace.model import Step
from ..diagnosis import Case, Diagnosis, Rule, together
from ..words import code, say
from .graphs import steps_behind
from .history import as_written, name_of

_NO_GRAPH = "does not require grad and does not have a grad_fn"
_REWRAPS = ("detach", "detach_", "data", "tensor", "Tensor", "numpy", "item", "tolist")
_FROM_NUMBERS = ("tensor", "Tensor", "from_numpy", "FloatTensor")


def _steps(case: Case) -> list[Step]:
    return [case.program.steps[place] for place in steps_behind(case, case.x, recorded=False)]


def _is_cut(step: Step) -> bool:
    """`max` gives values, which have a graph, beside indices, which have none."""
    return any(x.requires_grad for x in step.inputs) and not all(
        x.requires_grad for x in step.outputs
    )


def _cut(case: Case) -> Diagnosis:
    # A target is detached on purpose, so a cut on the way of the first inputs comes first.
    main = [step for step in case.program.lineage(case.x) if _is_cut(step)]
    step = [*main, *filter(_is_cut, _steps(case))].pop(0)
    facts = {"op": as_written(case, step), "line": case.where(step), "x": case.x}
    if step.op in _REWRAPS:
        text = _(
            "{op} on {line} takes the values and leaves their graph behind, so no gradient can "
            "flow back from {x}."
        )
        given, reason = case.program.operand(step, 0), _("Use the tensor itself, with its graph.")
        is_whole = main and given and len(step.inputs) == 1 and not given.text.startswith("[")
        edit = case.program.code(step.span).replace(given.atom, reason) if is_whole else None
        return Diagnosis(say(text, **facts), edit)
    if "float" not in step.outputs[-1].dtype:
        text = _(
            "{op} on {line} gives whole numbers or booleans, which have no gradient, so the "
            "graph ends there. "
            "Compute the loss from the scores before it; `requires_grad_()` would hide the error "
            "and train nothing."
        )
        indices = {"op": code(f"{step.op}(…).indices")} if len(step.outputs) == 2 else {}
        return Diagnosis(say(text, **facts | indices))
    text = _(
        "{op} on {line} ran while gradients were turned off, as under `no_grad`, so no graph "
        "leads to {x}."
    )
    if step.family == "create":
        text = _(
            "{op} on {line} takes the values and leaves their graph behind, so no gradient can "
            "flow back from {x}."
        )
    return Diagnosis(say(text, **facts))


def _no_graph(case: Case) -> Diagnosis:
    steps, source = _steps(case), case.program.syntax.source
    if frozen := [step for step in steps if step.layer and step.layer.parameters]:
        text = _(
            "Every parameter behind {x} is frozen, with `requires_grad` False, up to those of "
            "{layer}. Nothing is left to train."
        )
        return Diagnosis(say(text, x=case.x, layer=name_of(frozen[0])))
    starts = [
        s
        for s in steps[::-1]
        if "float" in s.outputs[0].dtype and not any("float" in x.dtype for x in s.inputs)
    ]
    has_graphs = any(out.grad_fn for step in case.program.steps for out in step.outputs)
    numbers = [step for step in starts if step.op in _FROM_NUMBERS]
    if (
        has_graphs
        and numbers
        and any(w in source for w in (".item()", ".numpy()", ".tolist()", "float("))
    ):
        text = _(
            "{x} goes back to plain numbers, on {line}. Numbers taken out with `item()` or "
            "`numpy()` have no graph."
        )
        return Diagnosis(say(text, x=case.x, line=case.where(numbers[-1])))
    text = _(
        "Autograd has no record of how {x} was made: nothing behind it requires grad, "
        "or the link was cut by `detach` or `no_grad`."
    )
    # The tensor whose gradient the program reads is the one that was meant.
    meant = [step for step in starts if f"{step.outputs[0].label}.grad" in source]
    if not meant and len(starts) == 1 and not has_graphs:
        meant = starts
    reason = _("Ask for its gradient before it is used.")
    edits = (case.program.code(step.span).append(".requires_grad_()", reason) for step in meant)
    return Diagnosis(say(text, x=case.x), together(*edits))


def _missing_gradient(case: Case) -> Diagnosis | None:
    operands = [case.code.receiver, *case.code.operands]
    gradients = [part for part in operands if part.text.endswith(".grad")]
    if not gradients:
        return None
    text = _(
        "{grad} is None. `backward` fills it only once it has run, "
        "and only on leaves that require grad."
    )
    steps = [s for s in case.program.steps if s.family == "backward" or s.op == "zero_grad"]
    cause = ""
    if not any(step.family == "backward" for step in steps):
        cause = _("No `backward` has run yet, so there is nothing to read or to clear.")
    elif steps[-1].op == "zero_grad":
        cause = say(_("`zero_grad` on {line} has set it back to None."), line=case.where(steps[-1]))
    sentence = say(text, grad=code(gradients[0].text))
    return Diagnosis([sentence, cause], misconception=None if cause else "every-tensor-gets-grad")


RULES = (
    Rule("graph-cut", _NO_GRAPH, _cut),
    Rule("no-graph", _NO_GRAPH, _no_graph),
    Rule("missing-gradient", "'NoneType'", _missing_gradient),
)
