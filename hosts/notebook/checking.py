"""`tensor_tutor.check`: the verdict on a function, with its picture."""

import os
import sys
from collections.abc import Callable

from tensor_tutor.hosts.notebook import kernel, stills
from tensor_tutor.hosts.notebook.answers import CannotCopy, program_of
from tensor_tutor.hosts.notebook.outputs import Output
from tensor_tutor.lessons.catalog.finding import find_exercise
from tensor_tutor.tutor import exercises
from tensor_tutor.tutor.exercises import Exercise, Verdict
from tensor_tutor.tutor.exercises.fairness import unchecked
from tensor_tutor.tutor.exercises.sealed import Sealed
from tensor_tutor.tutor.i18n import N_, _, current_language, using_language
from tensor_tutor.tutor.source.notebooks import SEAL
from tensor_tutor.visual import markup
from tensor_tutor.visual.reel import still_of
from tensor_tutor.visual.scenes.comparison import comparison

_HEADLINES: dict[str, tuple[markup.Mood, str]] = {
    "passed": ("right", N_("{exercise}: passed")),
    "failed": ("wrong", N_("{exercise}: not yet")),
    "unchecked": ("warning", N_("{exercise}: could not be checked")),
}


class Checked(Output):
    """The verdict on an answer. It is true if the answer passed."""

    def __init__(self, name: str, verdict: Verdict) -> None:
        self.status = verdict.status
        self.passed = verdict.passed
        self.feedback = verdict.feedback
        mood, headline = _HEADLINES[verdict.status]
        headline = _(headline).format(exercise=name)
        self._text = f"{headline}\n\n{verdict.feedback}"
        self._html = stills.notice(mood, headline, markup.sentences(verdict.feedback))
        if case := verdict.counterexample:
            yours, expected = case.yours or case.yours_text, case.expected or case.expected_text
            scene = comparison(
                case.inputs, yours, expected, case.storages, case.about_input, case.shows
            )
            legend = _("The call that went wrong: `{call}`").format(call=case.call)
            self._html += markup.sentences(legend) + stills.image(scene)
            parts = [{"html": markup.notice(mood, headline, markup.sentences(verdict.feedback))}]
            call = {"legend": markup.sentences(legend), "still": still_of(scene)}
            self._opening = lambda: {"parts": [*parts, {"call": call}]}

    def __bool__(self) -> bool:
        return self.passed


def check(exercise: str | os.PathLike[str], answer: Callable[..., object] | None = None) -> Checked:
    """Check a function against an exercise, given by its id or its file, and show the verdict.

    A handout's cell gives the exercise's visible checks instead.
    Without `answer`, it is the caller's function that has the name which the exercise asks for.
    It runs in a worker, under the grader's limits, so it cannot change your variables.
    """
    name = os.fspath(exercise)
    task = Sealed.read(name) if name.startswith(SEAL) else find_exercise(name, kernel.course)
    found = sys._getframe(1).f_globals.get(task.function) if answer is None else answer
    with using_language(task.language if isinstance(task, Sealed) else current_language()):
        checked = Checked(task.id, _verdict(task, found))
    checked._show()
    return checked


def _verdict(task: Exercise | Sealed, answer: object) -> Verdict:
    if answer is not None and not callable(answer):
        text = _("`check` needs the function itself, as in `check({exercise!r}, {function})`.")
        raise TypeError(text.format(exercise=task.id, function=task.function))
    try:
        source = "" if answer is None else program_of(answer, task.function)
    except CannotCopy as reason:
        return unchecked(str(reason))
    if isinstance(task, Sealed):
        return task.check(source, kernel.runner())
    return exercises.check(task, source, kernel.runner())
