"""Errors of autograd."""

import ast
import textwrap

from ..i18n import _
from ..trace.model import Step
from . import words
from .diagnosis import Case, Diagnosis, Rule
from .program import Edit
from .words import say


def _integer_gradient(case: Case) -> Diagnosis:
    text = _(
        "A gradient measures the effect of a tiny change, "
        "so only floating-point tensors can have one."
    )
    reason = _("Make the tensor float32.")
    float32 = f"{case.program.torch}.float32"
    if not case.code.keyword("requires_grad") or case.code.receiver:
        maker = case.program.maker(case.x) if case.failed_step and case.step.inputs else None
        made = case.program.code(maker.span if maker else None)
        return Diagnosis(text, made.append(".float()", reason))
    dtype = case.code.keyword("dtype")
    edit = dtype.replace(float32, reason) or case.code.add_argument(f"dtype={float32}", reason)
    return Diagnosis(text, edit)


def _leaf_in_place(case: Case) -> Diagnosis:
    text = _(
        "A leaf that requires grad cannot be changed in place while autograd records, "
        "and this would change one through {x}."
    )
    return Diagnosis(say(text, x=case.x), _under_no_grad(case))


def _under_no_grad(case: Case) -> Edit | None:
    statement = case.code.statement
    if not isinstance(statement.node, ast.Assign | ast.AugAssign | ast.Expr):
        return None
    indent = statement.program.syntax.indent(statement.node.lineno)
    inner = "\t" if "\t" in indent else "    "
    body = textwrap.indent(indent + statement.text, inner)
    reason = _("Update it where autograd is not recording, as an optimizer does.")
    return statement.replace(f"with {case.program.torch}.no_grad():\n{body}", reason)


def _not_a_scalar(case: Case) -> Diagnosis:
    text = _("Gradients start from one number, such as a loss, but {x} has {elements}.")
    return Diagnosis(
        say(text, x=case.x, elements=words.elements(case.x.numel)),
        case.operand(0).append(".sum()", _("Add the elements up, and start from their sum.")),
    )


def _no_graph(case: Case) -> Diagnosis:
    text = _(
        "Autograd has no record of how {x} was made: nothing behind it requires grad, "
        "or the link was cut by `detach` or `no_grad`."
    )
    reason = _("Ask for its gradient before it is used.")
    starts = [step for step in case.program.lineage(case.x) if not _has_float_input(step)][:1]
    edits = [case.program.code(step.span).append(".requires_grad_()", reason) for step in starts]
    return Diagnosis(say(text, x=case.x), *edits)


def _has_float_input(step: Step) -> bool:
    return any("float" in given.dtype for given in step.inputs)


def _second_backward(case: Case) -> Diagnosis:
    text = _(
        "An earlier backward pass freed the values that the graph behind {x} had saved. "
        "Compute {x} again, or keep the graph."
    )
    passes = [s for s in case.program.steps if s.family == "backward" and s.effect != "error"]
    reason = _("Keep the graph in the earlier pass. The two gradients then add up in `.grad`.")
    edits = [
        case.program.code(s.span).add_argument("retain_graph=True", reason) for s in passes[-1:]
    ]
    return Diagnosis(say(text, x=case.x), *edits)


def _saved_tensor_changed(case: Case) -> Diagnosis:
    shape = case.sizes(1)
    writes = [
        step
        for step in case.program.steps
        if step.effect == "write" and step.outputs and step.outputs[0].shape == shape
    ]
    edits = [case.out_of_place(case.program.code(step.span)) for step in reversed(writes[-3:])]
    if len(writes) != 1:
        text = _(
            "A tensor of shape {shape} was saved for the backward pass, "
            "and then overwritten in place."
        )
        return Diagnosis(say(text, shape=shape), *edits)
    text = _("{x} was saved for the backward pass, and then overwritten in place on line {line}.")
    return Diagnosis(say(text, x=writes[0].outputs[0], line=writes[0].span.line), *edits)


def _numpy_with_gradient(case: Case) -> Diagnosis:
    text = _(
        "NumPy would share this tensor's memory, and autograd could not see what it does there."
    )
    tensor = case.code.receiver or next(iter(case.code.arguments), case.code.receiver)
    return Diagnosis(text, tensor.append(".detach()", _("Step out of the graph first.")))


def _missing_gradient(case: Case) -> Diagnosis | None:
    operands = [case.code.receiver, *case.code.operands]
    gradients = [part for part in operands if part.text.endswith(".grad")]
    if not gradients:
        return None
    text = _(
        "{grad} is None. `backward` fills it only once it has run, "
        "and only on leaves that require grad."
    )
    sentence = say(text, grad=words.code(gradients[0].text))
    return Diagnosis(sentence, misconception="every-tensor-gets-grad")


RULES = (
    Rule(
        "integer-gradient", "nly Tensors of floating point .*require gradients", _integer_gradient
    ),
    Rule("leaf-in-place", "leaf Variable that requires grad is being used", _leaf_in_place),
    Rule("backward-not-scalar", "implicitly created only for scalar outputs", _not_a_scalar),
    Rule("no-graph", "does not require grad and does not have a grad_fn", _no_graph),
    Rule("second-backward", "backward through the graph a second time", _second_backward),
    Rule(
        "saved-tensor-changed",
        r"by an inplace operation: \[\S+ \[([\d, ]*)\]",
        _saved_tensor_changed,
    ),
    Rule("numpy-with-gradient", r"Can't call numpy\(\) on Tensor that", _numpy_with_gradient),
    Rule("missing-gradient", "'NoneType'", _missing_gradient),
)
