"""A question to answer before the picture that settles it is shown."""

from html import escape

import streamlit as st

from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.figure import show_figure
from tensor_tutor.hosts.app.pages.parts import eyebrow, notice, prose
from tensor_tutor.hosts.app.pages.stage import pick_cells
from tensor_tutor.hosts.app.server.site import current_site
from tensor_tutor.lessons.activities.practice import SKIPPED
from tensor_tutor.lessons.catalog import Prediction
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.practice import Kind, answers
from tensor_tutor.tutor.practice.results import ERROR, Asked, Result, UnanswerableError, find_result
from tensor_tutor.visual import markup


@visitor.fragment
def show_prediction(key: str, prediction: Prediction, sequel: str = "") -> None:
    """`sequel` is the HTML that follows. It tends to give the answer away, so it waits for one."""
    with st.container(key=f"card-predict-{key}"):
        prose(eyebrow(_("Predict")) + markup.markdown(prediction.question), "page-question")
        prose(markup.code(prediction.source))
        answered = pose(key, prediction, markup.markdown(prediction.explanation))
    if answered:
        show_figure(key, prediction.code)
    if sequel and answered:
        st.html(f'<div class="page-sequel">{sequel}</div>')
    elif sequel:
        summary = f"<summary>{escape(_('Read on without answering'))}</summary>"
        st.html(f'<details class="page-sequel">{summary}{sequel}</details>')


def pose(key: str, question: Asked, explanation: str) -> bool:
    """Take an answer, or show the verdict on the one stored under `key`; true if there is one.

    Call it inside a fragment.
    """
    try:
        result = find_result(question, current_site().course_trace)
    except UnanswerableError as reason:
        notice("warning", _("This question cannot be run"), markup.sentences(str(reason)))
        return False
    record = visitor.progress().predictions.get(key)
    if record is None:
        _ask(key, question.kind, result)
        return False
    _show_verdict(question.kind, result, record.answer, record.correct, explanation)
    return True


def _ask(key: str, kind: Kind, result: Result) -> None:
    typed = _take_answer(key, kind, result)
    if typed is None:
        return
    try:
        correct = typed != SKIPPED and answers.is_right(kind, typed, result)
    except answers.UnreadableAnswerError as advice:
        notice("plain", "", markup.sentences(str(advice)))
        return
    current_site().store.record_prediction(visitor.learner(), key, typed, correct)
    st.rerun(scope="fragment")


def _take_answer(key: str, kind: Kind, result: Result) -> str | None:
    choices = {answer: _(label) for answer, label in answers.CHOICES.get(kind, {}).items()}
    typing = not choices and result.grid is None
    if result.grid is not None:
        cells = pick_cells(result.grid, key=f"cells-{key}")
        label = _("These cells change") if cells else _("No cell changes")
        choices = {answers.cells_as_answer(cells, result.grid): label}
    with (
        st.form(f"form-{key}", border=False),
        st.container(horizontal=True, vertical_alignment="center"),
    ):
        answer = None
        if typing:
            text = st.text_input(
                answers.how_to_answer(kind),
                placeholder=_("like 7, or [7, 9]") if kind == "value" else _("like (7, 9)"),
                label_visibility="collapsed",
                autocomplete="off",
                width=220,
            )
            if st.form_submit_button(_("Check"), type="primary"):
                answer = text
        if kind == "shape":
            choices = {ERROR: _("It raises an error")}
        for number, (choice, label) in enumerate(choices.items()):
            if st.form_submit_button(label, key=f"choice-{number}-{key}"):
                answer = choice
        if st.form_submit_button(_("Just show me"), type="tertiary"):
            answer = SKIPPED
    return answer


def _show_verdict(kind: Kind, result: Result, typed: str, correct: bool, explanation: str) -> None:
    right = answers.describe(kind, result.answer, result.grid)
    if correct:
        notice("right", _("Right: {answer}").format(answer=right), explanation)
        return
    title = _("The answer: {answer}").format(answer=right)
    try:
        said = answers.describe(kind, answers.read_answer(kind, typed), result.grid)
    except answers.UnreadableAnswerError:
        notice("plain", title, explanation)
    else:
        answer = f'<div class="page-answer">{markup.sentences(title)}</div>'
        notice("wrong", _("You said: {answer}").format(answer=said), answer + explanation)
