"""The rules on how an answer is written: no loops, and no forbidden operations."""

from dataclasses import dataclass

from tensor_tutor.tutor.exercises.model import Exercise
from tensor_tutor.tutor.exercises.observation import Report
from tensor_tutor.tutor.exercises.operations import canonical, permitted, stands_in_for
from tensor_tutor.tutor.i18n import _

_FIXED_COUNTS = 3
"""Code without loops runs an operation a fixed number of times, give or take a few branches."""


@dataclass(frozen=True)
class Breach:
    """A broken rule."""

    kind: str
    text: str
    line: int | None


def find_breach(exercise: Exercise, report: Report, solution: Report) -> Breach | None:
    breach = _forbidden_use(exercise, report, solution) if exercise.forbidden else None
    breach = breach or (_unlisted_use(exercise, report) if exercise.allowed else None)
    return breach or (_loop(report) if "no-loops" in exercise.rules else None)


def _forbidden_use(exercise: Exercise, report: Report, solution: Report) -> Breach | None:
    forbidden = {canonical(name): name for name in exercise.forbidden}
    ran = _operations(report)
    # Such as Python's own `min` on two sizes, where the solution needs it too.
    named = {name: line for name, line in report.mentions.items() if name not in solution.mentions}
    # What happens in NumPy cannot be seen from here, and lists are one more way to get there.
    if "tolist" not in ran and "numpy" not in forbidden:
        named.pop("numpy", None)
    used = {canonical(name): line for name, line in named.items()} | ran
    for name, line in used.items():
        if name in forbidden:
            text = _("This exercise asks you to do without `{name}`, under any of its names.")
            return Breach(name, text.format(name=forbidden[name]), line)
    if "numpy" in used:
        return Breach("numpy", _("Solve this one with tensors, not NumPy."), used["numpy"])
    for name, line in used.items():
        for operation, listed in forbidden.items():
            if stands_in_for(name, operation) and not _has_stand_in(solution, operation):
                text = _("This exercise asks you to do without `{name}`; `{other}` does its work.")
                text = text.format(name=listed, other=name.partition(":")[0])
                return Breach(operation, text, line)
    return None


def _unlisted_use(exercise: Exercise, report: Report) -> Breach | None:
    allowed = permitted(exercise.allowed)
    for name, line in _operations(report).items():
        if name.partition(":")[0] not in allowed:
            text = _("`{name}` is not among the operations that this exercise allows.")
            spelt = _("indexing") if name in ("getitem", "setitem") else name
            return Breach(name, text.format(name=spelt), line)
    return None


def _operations(report: Report) -> dict[str, int | None]:
    """Each operation that ran, with the first line to run it."""
    lines: dict[str, int | None] = {}
    for call in report.calls:
        for name, use in call.operations.items():
            lines.setdefault(canonical(name), use.line)
    return lines


def _has_stand_in(solution: Report, operation: str) -> bool:
    """If so, the exercise is about another way to spell the operation, as `einsum` for `@`."""
    return any(stands_in_for(name, operation) for name in _operations(solution))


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
