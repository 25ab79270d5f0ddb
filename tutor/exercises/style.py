"""The rules on how an answer is written: no loops, and no forbidden operations."""

import re
from dataclasses import dataclass

from tensor_tutor.tutor.exercises.model import Exercise
from tensor_tutor.tutor.exercises.observation import Report
from tensor_tutor.tutor.i18n import _

_SYNONYMS = [
    "abs absolute",
    "as_strided as_strided_copy set",
    "sort argsort msort",
    "cat concat concatenate",
    "clamp clip clamp_min clamp_max",
    "diagonal diag diagonal_copy",
    "div divide true_divide truediv",
    "expand expand_as broadcast_to broadcast_tensors expand_copy",
    "flatten ravel",
    "flip fliplr flipud",
    "floor_divide floordiv",
    "ge greater_equal",
    "gt greater",
    "le less_equal",
    "lt less",
    "matmul mm bmm mv dot",
    "max amax",
    "min amin",
    "movedim moveaxis",
    "mul multiply",
    "ne not_equal",
    "neg negative",
    "nonzero argwhere",
    "norm vector_norm",
    "numpy array dlpack",
    "outer ger",
    "permute permute_copy",
    "remainder mod",
    "repeat tile",
    "reshape reshape_as",
    "sub subtract",
    "transpose swapaxes swapdims t T mT H mH adjoint transpose_copy t_copy",
    "unfold unfold_copy",
    "view view_as view_copy",
    "vstack row_stack",
    "bitwise_and and",
    "bitwise_or or",
    "bitwise_xor xor",
    "bitwise_not invert",
]
_FIRST_NAME = {name: group.split()[0] for group in _SYNONYMS for name in group.split()}
_OPERATOR_FORM = re.compile(r"^[ri](?=(add|sub|mul|div|truediv|floordiv|mod|pow|matmul|and|x?or)$)")
"""The first letter of `radd` and `iadd`."""

_FIXED_COUNTS = 3
"""Code without loops runs an operation a fixed number of times, give or take a few branches."""


@dataclass(frozen=True)
class Breach:
    """A broken rule."""

    kind: str
    text: str
    line: int | None


def canonical(name: str) -> str:
    """One name for an operation's aliases, operators and in-place form: `__rtruediv__` is `div`."""
    name = name.partition(".")[0].strip("_")
    name = name.removeprefix("linalg_").removeprefix("special_")
    name = _OPERATOR_FORM.sub("", name)
    return _FIRST_NAME.get(name, name)


def find_breach(exercise: Exercise, report: Report) -> Breach | None:
    breach = _forbidden_use(exercise, report) if exercise.forbidden else None
    return breach or (_loop(report) if "no-loops" in exercise.rules else None)


def _forbidden_use(exercise: Exercise, report: Report) -> Breach | None:
    forbidden = {canonical(name): name for name in exercise.forbidden}
    for call in report.calls:
        for name, use in call.operations.items():
            operation = canonical(name)
            if operation in forbidden:
                text = _("This exercise asks you to do without `{name}`, under any of its names.")
                return Breach(operation, text.format(name=forbidden[operation]), use.line)
            # What happens in NumPy cannot be seen from here.
            if operation == "numpy":
                return Breach(operation, _("Solve this one with tensors, not NumPy."), use.line)
    return None


def _loop(report: Report) -> Breach | None:
    if report.loop_line is not None:
        text = _("This exercise asks for no loops or comprehensions. Work on whole tensors.")
        return Breach("loop", text, report.loop_line)
    counts: dict[str, set[int]] = {}
    for call in report.calls:
        for name, use in call.operations.items():
            counts.setdefault(name, set()).add(use.count)
            if len(counts[name]) > _FIXED_COUNTS:
                text = _(
                    "Your function runs `{name}` more often as the input grows: that is a loop "
                    "in disguise, such as recursion or Python's own `sum`. Work on whole tensors."
                )
                return Breach("loop", text.format(name=canonical(name)), use.line)
    return None
