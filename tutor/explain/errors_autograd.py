"""Errors of autograd."""

import ast
import textwrap

from ..i18n import _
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


def _numpy_with_gradient(case: Case) -> Diagnosis:
    text = _(
        "NumPy would share this tensor's memory, and autograd could not see what it does there."
    )
    tensor = case.code.receiver or next(iter(case.code.arguments), case.code.receiver)
    return Diagnosis(text, tensor.append(".detach()", _("Step out of the graph first.")))


RULES = (
    Rule(
        "integer-gradient", "nly Tensors of floating point .*require gradients", _integer_gradient
    ),
    Rule("leaf-in-place", "leaf Variable that requires grad is being used", _leaf_in_place),
    Rule("backward-not-scalar", "implicitly created only for scalar outputs", _not_a_scalar),
    Rule("numpy-with-gradient", r"Can't call numpy\(\) on Tensor that", _numpy_with_gradient),
)
