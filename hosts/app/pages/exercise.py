"""An exercise: its task, an editor, the verdict, hints and the solution."""

from dataclasses import dataclass

import streamlit as st

from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.backends import waiting_for
from tensor_tutor.hosts.app.pages.editor import Editor
from tensor_tutor.hosts.app.pages.parts import eyebrow, notice, prose
from tensor_tutor.hosts.app.pages.stage import show_counterexample, show_stage
from tensor_tutor.hosts.app.pages.workbench import source_to_run
from tensor_tutor.hosts.app.server.site import current_site, exercise_place
from tensor_tutor.lessons.activities.report import program_calling
from tensor_tutor.tutor.exercises import Counterexample, Exercise, Verdict, check
from tensor_tutor.tutor.i18n import N_, _
from tensor_tutor.tutor.store import ExerciseRecord
from tensor_tutor.tutor.trace.model import Trace
from tensor_tutor.visual import markup

_DIFFICULTIES = {
    "easy": N_("easy exercise"),
    "medium": N_("medium exercise"),
    "hard": N_("hard exercise"),
}


@dataclass
class _Card:
    unfolded: bool
    verdict: Verdict | None = None
    case: Counterexample | None = None
    """The last call that went wrong, which is the one worth watching."""
    watched: Trace | None = None

    def toggle(self) -> None:
        self.unfolded = not self.unfolded


@visitor.fragment
def show_exercise(exercise: Exercise, *, unfolded: bool) -> None:
    """A folded exercise costs nothing to draw, so a lesson may have many."""
    card: _Card = st.session_state.setdefault(f"{exercise.id}:card", _Card(unfolded))
    with st.container(key=f"card-exercise-{exercise.id}"):
        heading = st.container(key=f"fold-{exercise.id}")
        if card.unfolded:
            _show_body(exercise, card)
        # Drawn last, because a check in the body may just have passed.
        badge = f":gray-badge[{_(_DIFFICULTIES[exercise.difficulty])}]"
        if visitor.progress().exercise(exercise.id).passed:
            badge = f":green-badge[✓ {_('solved')}]"
        heading.button(
            f"{exercise.title} {badge}",
            key=f"toggle-{exercise.id}",
            icon=":material/expand_more:" if card.unfolded else ":material/chevron_right:",
            type="tertiary",
            width="stretch",
            on_click=card.toggle,
        )


def show_puzzle(exercise: Exercise, heading: str) -> None:
    """Always open, with the picture beside the editor. `heading` is HTML."""
    card: _Card = st.session_state.setdefault(f"{exercise.id}:card", _Card(unfolded=True))
    words, picture = st.columns([1, 1], gap="medium")
    with words:
        prose(heading)
        _show_task(exercise, card)
        _show_help(exercise, visitor.progress().exercise(exercise.id))
    with picture, st.container(gap="xsmall"):
        _show_attempt(exercise, card)
        _show_target(exercise)


def _show_body(exercise: Exercise, card: _Card) -> None:
    _show_task(exercise, card)
    with st.container(gap="xsmall"):
        _show_attempt(exercise, card)
        if card.verdict is None and card.watched is None:
            _show_target(exercise)
    _show_help(exercise, visitor.progress().exercise(exercise.id))


def show_prompt(exercise: Exercise) -> None:
    rules = "".join(f"<li>{markup.inline_markdown(rule)}</li>" for rule in exercise.requirements)
    prose(markup.markdown(exercise.prompt) + (rules and f'<ul class="page-rules">{rules}</ul>'))


def _show_task(exercise: Exercise, card: _Card) -> None:
    editor = Editor(exercise_place(exercise), exercise.starter)
    show_prompt(exercise)
    editor_place = st.container()
    with st.container():
        if pressed := editor.take_press():
            with waiting_for("auto"):
                _act(pressed, exercise, editor, card)
        if card.verdict is not None:
            _show_verdict(card.verdict)
    with editor_place:
        editor.show({"check": _("Check"), "watch": _("Watch it run"), "reset": _("Reset")})


def _act(pressed: str, exercise: Exercise, editor: Editor, card: _Card) -> None:
    site = current_site()
    card.verdict = card.watched = None
    if pressed == "reset":
        editor.replace(exercise.starter)
        return
    source = source_to_run(editor)
    if source is None:
        return
    if pressed == "watch":
        case = card.case or site.exercise_example(exercise)
        program = source if case is None else program_calling(source, case)
        card.watched = site.runner.run(program, show_last=True)
        return
    verdict = check(exercise, source, site.runner)
    card.verdict, card.case = verdict, verdict.counterexample
    if verdict.status != "unchecked":
        learner = visitor.learner()
        with editor.saving():
            site.store.record_attempt(learner, exercise.id, verdict.passed, verdict.misconception)


def _show_attempt(exercise: Exercise, card: _Card) -> None:
    if card.watched is not None:
        inside = (number for number, step in enumerate(card.watched.steps) if step.scope)
        show_stage(card.watched, key=f"watch-{exercise.id}", start=next(inside, -1))
    elif card.verdict is not None and (wrong := card.verdict.counterexample):
        legend = _("The call that went wrong: `{call}`").format(call=wrong.call)
        prose(markup.sentences(legend), "page-small")
        show_counterexample(wrong, key=f"counterexample-{exercise.id}")


def _show_target(exercise: Exercise) -> None:
    if case := current_site().exercise_example(exercise):
        prose(markup.sentences(_("For example: `{call}`").format(call=case.call)), "page-small")
        show_counterexample(case, key=f"target-{exercise.id}")


def _show_verdict(verdict: Verdict) -> None:
    feedback = markup.sentences(verdict.feedback)
    if verdict.passed:
        notice("right", _("Solved"), feedback)
    elif verdict.status == "unchecked":
        notice("warning", _("This could not be checked"), feedback)
    else:
        notice("wrong", _("Not yet"), feedback)


def _show_help(exercise: Exercise, record: ExerciseRecord) -> None:
    if current_site().withholds(exercise):
        text = _("This is set as homework, so its hints and solution wait until marks are out.")
        prose(markup.sentences(text), "page-small")
        return
    store, learner = current_site().store, visitor.learner()
    solved = record.passed or record.solution_shown
    for number, hint in enumerate(exercise.hints[: record.hints], start=1):
        title = _("Hint {number} of {count}").format(number=number, count=len(exercise.hints))
        prose(eyebrow(title) + markup.markdown(hint), "page-help")
    if solved:
        solution = markup.code(exercise.solution) + markup.markdown(exercise.explanation)
        prose(eyebrow(_("One solution")) + solution, "page-help")
        return
    with st.container(horizontal=True, gap="medium"):
        if record.hints < len(exercise.hints):
            st.button(
                _("Another hint") if record.hints else _("Give me a hint"),
                key=f"hint-{exercise.id}",
                icon=":material/lightbulb:",
                type="tertiary",
                on_click=store.record_hints,
                args=(learner, exercise.id, record.hints + 1),
            )
        st.button(
            _("Show a solution"),
            key=f"solution-{exercise.id}",
            icon=":material/visibility:",
            type="tertiary",
            on_click=store.record_solution_shown,
            args=(learner, exercise.id),
        )
