"""An exercise: its task, the verdict on an answer, a run of that answer, hints and the solution."""

from typing import Literal

from tensor_tutor.lessons.activities.drafts import draft_at, exercise_place
from tensor_tutor.lessons.activities.example import gone
from tensor_tutor.lessons.activities.pictures import call_picture, picture
from tensor_tutor.lessons.activities.program import source_to_run
from tensor_tutor.lessons.activities.report import program_calling
from tensor_tutor.lessons.activities.visit import Json, Request, Visit
from tensor_tutor.tutor.exercises import Counterexample, Exercise, Verdict, check
from tensor_tutor.tutor.i18n import N_, _
from tensor_tutor.tutor.store import ExerciseRecord, StoreError
from tensor_tutor.visual import markup

_DIFFICULTIES = {
    "easy": N_("easy exercise"),
    "medium": N_("medium exercise"),
    "hard": N_("hard exercise"),
}


class OpenExercise(Request, tag="exercise"):
    id: str
    folded: bool = False
    """A folded exercise is only its heading, and runs no code, so a lesson may have many."""

    def reply(self, visit: Visit) -> Json:
        exercise = _exercise(visit, self.id)
        task = None if self.folded else task_of(visit, exercise, exercise_place(exercise))
        return _state(visit, exercise) | {"id": self.id, "title": exercise.title, "task": task}


class CheckAnswer(Request, tag="check"):
    id: str
    source: str
    again: bool = False
    """The same check once more, for its feedback in another language. It is not an attempt."""

    def reply(self, visit: Visit) -> Json:
        exercise = _exercise(visit, self.id)
        source, messages = source_to_run(visit, self.source)
        verdict = check(exercise, source, visit.runner)
        if verdict.status != "unchecked" and not self.again:
            try:
                passed, misconception = verdict.passed, verdict.misconception
                visit.store.record_attempt(visit.learner, self.id, passed, misconception)
            except StoreError as error:
                messages += markup.notice("warning", _("Not saved"), markup.sentences(str(error)))
        wrong = verdict.counterexample
        return _state(visit, exercise) | {
            "source": source,
            "messages": messages,
            "verdict": verdict_notice(exercise, verdict),
            "call": wrong_call(verdict),
            "failing": wrong and {"setup": wrong.setup, "call": wrong.call},
        }


class WatchAnswer(Request, tag="watch"):
    """Plays one call of an answer: the one given, which went wrong, or else the example."""

    id: str
    source: str
    setup: str = ""
    call: str = ""

    def reply(self, visit: Visit) -> Json:
        source, messages = source_to_run(visit, self.source)
        case: Counterexample | None = Counterexample(call=self.call, setup=self.setup)
        if not self.call:
            case = visit.runs.example(_exercise(visit, self.id))
        program = source if case is None else program_calling(source, case)
        trace = visit.runner.run(program, show_last=True)
        start = next((number for number, step in enumerate(trace.steps) if step.scope), -1)
        shown = picture(visit, trace, start, with_code=True)
        return {"source": source, "messages": messages, "picture": shown}


class AskForHelp(Request, tag="help"):
    id: str
    want: Literal["hint", "solution"]

    def reply(self, visit: Visit) -> Json:
        exercise = _exercise(visit, self.id)
        if visit.withholds(exercise):
            return _state(visit, exercise)
        if self.want == "solution":
            visit.store.record_solution_shown(visit.learner, self.id)
        else:
            shown = visit.progress().exercise(self.id).hints
            visit.store.record_hints(visit.learner, self.id, min(shown + 1, len(exercise.hints)))
        return _state(visit, exercise)


def task_of(visit: Visit, exercise: Exercise, place: str) -> Json:
    return {
        "prompt": prompt_of(exercise),
        "starter": exercise.starter,
        "draft": draft_at(visit, place, exercise.starter),
        "target": call_picture(visit.runs.example(exercise), _("For example: `{call}`")),
    }


def prompt_of(exercise: Exercise) -> str:
    rules = "".join(f"<li>{markup.inline_markdown(rule)}</li>" for rule in exercise.requirements)
    prompt = markup.markdown(exercise.prompt, exercise.path.parent)
    return prompt + (rules and f'<ul class="page-rules">{rules}</ul>')


def solution_of(exercise: Exercise) -> str:
    why = markup.markdown(exercise.explanation, exercise.path.parent)
    solution = markup.code(exercise.solution) + why
    return markup.prose(markup.eyebrow(_("One solution")) + solution, "page-help")


def wrong_call(verdict: Verdict) -> Json | None:
    return call_picture(verdict.counterexample, _("The call that went wrong: `{call}`"))


def verdict_notice(exercise: Exercise, verdict: Verdict, above: str = "") -> str:
    feedback = markup.feedback(verdict.feedback, exercise)
    if verdict.passed:
        return markup.notice("right", _("Solved"), feedback)
    if verdict.status == "unchecked":
        return markup.notice("warning", _("This could not be checked"), feedback)
    return markup.notice("wrong", _("Not yet"), above + feedback)


def _exercise(visit: Visit, id: str) -> Exercise:
    exercise = visit.course.exercise(id)
    if exercise is None:
        raise gone()
    return exercise


def _state(visit: Visit, exercise: Exercise) -> Json:
    record = visit.progress().exercise(exercise.id)
    badge = f"✓ {_('solved')}" if record.passed else _(_DIFFICULTIES[exercise.difficulty])
    return {"solved": record.passed, "badge": badge, "help": _help(visit, exercise, record)}


def _help(visit: Visit, exercise: Exercise, record: ExerciseRecord) -> Json:
    """What has been shown so far, and the labels of what may still be asked for."""
    if visit.withholds(exercise):
        text = _("This is set as homework, so its hints and solution wait until marks are out.")
        return {"html": markup.prose(markup.sentences(text), "page-small"), "offers": {}}
    html, offers = "", {}
    for number, hint in enumerate(exercise.hints[: record.hints], start=1):
        title = _("Hint {number} of {count}").format(number=number, count=len(exercise.hints))
        said = markup.markdown(hint, exercise.path.parent)
        html += markup.prose(markup.eyebrow(title) + said, "page-help")
    if record.passed or record.solution_shown:
        return {"html": html + solution_of(exercise), "offers": {}}
    if record.hints < len(exercise.hints):
        offers["hint"] = _("Another hint") if record.hints else _("Give me a hint")
    return {"html": html, "offers": offers | {"solution": _("Show a solution")}}
