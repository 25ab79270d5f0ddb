"""Explaining, in the learner's language, an error that an answer raised."""

from collections.abc import Collection

from tensor_tutor.tutor.exercises.cases import Case
from tensor_tutor.tutor.exercises.drawing import call_text, setup_text
from tensor_tutor.tutor.exercises.model import Exercise
from tensor_tutor.tutor.explain import notes
from tensor_tutor.tutor.i18n import N_, _
from tensor_tutor.tutor.runner import BackendName, Runner
from tensor_tutor.tutor.trace.model import Failure, Trace

_INDENTATION = N_("Lines of one block must be indented alike, and further than the line above it.")
_MEANINGS = {
    "AssertionError": N_("The condition of an `assert` is false."),
    "AttributeError": N_("The value before a dot has nothing of that name. Check the spelling."),
    "IndentationError": _INDENTATION,
    "IndexError": N_("An index or a dim is outside the range that exists. Both count from 0."),
    "KeyError": N_("The dictionary has no such key."),
    "NameError": N_("That name has no value here. Check its spelling, or define or import it."),
    "NotImplementedError": N_("Something is not written yet, or does not exist for this dtype."),
    "RecursionError": N_("The function calls itself without end."),
    "RuntimeError": N_("PyTorch cannot do this with these shapes, dtypes or values."),
    "SyntaxError": N_("Look for a missing or stray bracket, colon, comma or quote near that line."),
    "TabError": _INDENTATION,
    "TypeError": N_("A call or an operator got the wrong kind, or the wrong number, of values."),
    "UnboundLocalError": N_("The variable is read before the function has given it a value."),
    "ValueError": N_("A value is of the right type, but has a size or content that does not fit."),
    "ZeroDivisionError": N_("A Python number was divided by zero."),
}


def trace_call(
    exercise: Exercise,
    source: str,
    lines: Collection[int],
    case: Case,
    runner: Runner,
    backend: BackendName,
) -> Trace:
    """Record one call of an answer, of which only these lines are run."""
    numbered = enumerate(source.replace("\r\n", "\n").replace("\r", "\n").split("\n"), start=1)
    code = "\n".join(text if number in lines else "" for number, text in numbered)
    # By position, since the learner may have named the parameters differently.
    call = call_text(exercise, case, by_name=False)
    return runner.run(f"{code}\n{setup_text(case)}\n{call}\n", backend=backend)


def explain(error: Failure, trace: Trace | None = None) -> list[str]:
    """A paragraph on the rule that was broken, or else on errors of this type; or none."""
    if trace and trace.error and trace.error.message.startswith(error.message):
        for note in notes(trace):
            if note.severity == "error":
                return [note.text]
    return [_(_MEANINGS[error.type])] if error.type in _MEANINGS else []
