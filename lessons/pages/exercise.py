"""An exercise: its task, an editor, the verdict, hints and the solution."""

import streamlit as st

from lessons import markup
from lessons.pages import visitor
from lessons.pages.editor import Editor
from lessons.pages.parts import eyebrow, notice, prose
from lessons.pages.stage import show_counterexample, show_stage
from lessons.pages.workbench import source_to_run
from lessons.report import program_calling
from lessons.server.site import current_site, exercise_place
from tutor.exercises import Exercise, Verdict, check
from tutor.i18n import N_, _
from tutor.store import ExerciseRecord

_DIFFICULTIES = {"easy": N_("easy"), "medium": N_("medium"), "hard": N_("hard")}


@visitor.fragment
def show_exercise(exercise: Exercise, *, unfolded: bool) -> None:
    """A folded exercise costs nothing to draw, so a lesson may have many."""
    is_open = f"open-{exercise.id}"
    st.session_state.setdefault(is_open, unfolded)
    with st.container(key=f"card-exercise-{exercise.id}"):
        heading = st.container(key=f"fold-{exercise.id}")
        if st.session_state[is_open]:
            _show_body(exercise)
        # Drawn last, because a check in the body may just have passed.
        passed = visitor.progress().exercise(exercise.id).passed
        state = _("solved") if passed else _(_DIFFICULTIES[exercise.difficulty])
        heading.button(
            f"{exercise.title} :{'green' if passed else 'gray'}-badge[{state}]",
            key=f"toggle-{exercise.id}",
            icon=":material/expand_more:"
            if st.session_state[is_open]
            else ":material/chevron_right:",
            type="tertiary",
            width="stretch",
            on_click=st.session_state.update,
            args=({is_open: not st.session_state[is_open]},),
        )


def _show_body(exercise: Exercise) -> None:
    editor = Editor(exercise_place(exercise), exercise.starter)
    rules = "".join(f"<li>{markup.inline_markdown(rule)}</li>" for rule in exercise.requirements)
    prose(markup.markdown(exercise.prompt) + f'<ul class="page-rules">{rules}</ul>')
    editor_place, messages, picture = st.container(), st.container(), st.container()
    results = st.session_state.setdefault(f"results-{exercise.id}", {})
    pressed = editor.take_press()
    if pressed:
        with messages:
            results.clear()
            results.update(_act(pressed, exercise, editor))
    with editor_place:
        editor.show({"check": _("Check"), "watch": _("Watch it run"), "reset": _("Reset")})

    verdict: Verdict | None = results.get("verdict")
    if verdict is not None:
        with messages:
            _show_verdict(verdict)
    with picture:
        target = verdict.counterexample if verdict else current_site().exercise_example(exercise)
        if "trace" in results:
            show_stage(results["trace"], key=f"watch-{exercise.id}", start=-1)
        elif target is not None:
            show_counterexample(target, key=f"counterexample-{exercise.id}")
        if verdict is not None:
            st.session_state[f"case-{exercise.id}"] = verdict.counterexample
    _show_help(exercise, visitor.progress().exercise(exercise.id))


def _act(pressed: str, exercise: Exercise, editor: Editor) -> dict[str, object]:
    site = current_site()
    if pressed == "reset":
        editor.replace(exercise.starter)
        return {}
    source = source_to_run(editor)
    if source is None:
        return {}
    if pressed == "watch":
        case = st.session_state.get(f"case-{exercise.id}") or site.exercise_example(exercise)
        program = source if case is None else program_calling(source, case)
        return {"trace": site.runner.run(program, show_last=True)}
    verdict = check(exercise, source, site.runner)
    if verdict.status != "unchecked":
        learner = visitor.learner()
        site.store.record_attempt(learner, exercise.id, verdict.passed, verdict.misconception)
    return {"verdict": verdict}


def _show_verdict(verdict: Verdict) -> None:
    feedback = markup.sentences(verdict.feedback)
    if verdict.passed:
        notice("right", _("Solved"), feedback)
    elif verdict.status == "unchecked":
        notice("warning", _("This could not be checked"), feedback)
    else:
        notice("wrong", _("Not yet"), feedback)


def _show_help(exercise: Exercise, record: ExerciseRecord) -> None:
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
